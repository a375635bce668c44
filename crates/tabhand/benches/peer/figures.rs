//! Samples, printed as a Markdown table of medians and their ratios to the peer's.

use crate::tool::{NAMES, Tool};

#[derive(Default)]
pub struct Figures(Vec<(String, [Vec<f64>; 3])>);

impl Figures {
    pub fn record(&mut self, figure: &str, tool: &Tool, sample: f64) {
        let row = self.0.iter().position(|(name, _)| name == figure).unwrap_or_else(|| {
            self.0.push((figure.to_owned(), Default::default()));
            self.0.len() - 1
        });
        self.0[row].1[tool.column].push(sample);
    }

    pub fn print(self) {
        if !self.0.is_empty() {
            println!("| | {} |\n|---|--:|--:|--:|", NAMES.join(" | "));
        }
        for (name, samples) in self.0 {
            let [launched, extension, peer] = samples.map(|mut samples| {
                samples.sort_by(f64::total_cmp);
                samples.get(samples.len() / 2).copied()
            });
            let plain = |value: Option<f64>| {
                value.map(|value| format!("{value:.*}", usize::from(value < 100.0))).unwrap_or_default()
            };
            let with_ratio = |value: Option<f64>| match value.zip(peer) {
                Some((own, peer)) => format!("{} ({:.2})", plain(value), own / peer),
                None => plain(value),
            };
            println!("| {name} | {} | {} | {} |", with_ratio(launched), with_ratio(extension), plain(peer));
        }
    }
}
