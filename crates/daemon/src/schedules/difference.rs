//! Which lines of a watched result have really changed.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use regex::Regex;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};
use tabhand_protocol::chat::ChangedLine;
use tabhand_protocol::text::clip_line;

pub const LONGEST_LINE: usize = 200;
/// How the cells of a collected row are joined.
const BETWEEN_CELLS: &str = " | ";

/// How long ago something was, in English and Chinese. Time alone changes that.
static AGE: LazyLock<Regex> = LazyLock::new(|| {
    let english = r"(?:(?:about|over|almost|less than) )?(?:\d+ ?|an? |one |a few )(?:(?:sec|second|min|minute|hr|hour|day|week|month|year)s?|mo|[smhdwy]) ago|just now|now|today|yesterday|last (?:week|month|year)";
    let chinese = r"\d+ ?(?:秒|分钟|小时|天|周|个月|年)前|刚刚|现在|今天|昨天|前天|上周|上个月|去年";
    Regex::new(&format!(r"(?i)\b(?:{english})\b|{chinese}")).expect("the pattern is fixed")
});

/// Each line that is gone is followed by the one in its place, so that a list that is cut short shows both.
pub fn difference(last: &str, now: &str) -> Vec<ChangedLine> {
    let [last, now] = [last, now].map(|text| text.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>());
    let compare = |key: fn(&str) -> String| {
        let [last, now] = [&last, &now].map(|lines| lines.iter().map(|line| key(line)).collect::<Vec<_>>());
        capture_diff_slices_deadline(Algorithm::Myers, &last, &now, Some(Instant::now() + Duration::from_secs(1)))
    };
    let mut steps = compare(without_ages);
    // Inferred columns follow the first row, so a new row at the top can move every other row's cells.
    if last.len() > 1 && steps.iter().all(|step| step.tag() != DiffTag::Equal) {
        steps = compare(cells_in_any_order);
    }
    let mut changes = Vec::new();
    for (_, gone, new) in steps.iter().filter(|step| step.tag() != DiffTag::Equal).map(DiffOp::as_tag_tuple) {
        let (gone, new) = (&last[gone], &now[new]);
        for index in 0..gone.len().max(new.len()) {
            let pair = [(false, gone.get(index)), (true, new.get(index))].into_iter();
            changes.extend(pair.filter_map(|(is_new, line)| Some(ChangedLine { is_new, text: shown(line?) })));
        }
    }
    changes
}

fn without_ages(line: &str) -> String {
    AGE.replace_all(line.trim_end(), "(age)").into_owned()
}

fn cells_in_any_order(line: &str) -> String {
    let line = without_ages(line);
    let mut cells: Vec<_> = line.split('|').map(str::trim).filter(|cell| !cell.is_empty()).collect();
    cells.sort_unstable();
    cells.join(BETWEEN_CELLS)
}

/// Addresses go last, where they push no words out of a line that is cut short.
fn shown(line: &str) -> String {
    let mut cells: Vec<_> = line.split(BETWEEN_CELLS).collect();
    cells.sort_by_key(|cell| cell.starts_with("http://") || cell.starts_with("https://"));
    clip_line(&cells.join(BETWEEN_CELLS), LONGEST_LINE)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changes(last: &str, now: &str) -> Vec<String> {
        difference(last, now).iter().map(|it| format!("{} {}", if it.is_new { '+' } else { '-' }, it.text)).collect()
    }

    #[test]
    fn the_passing_of_time_is_no_change() {
        let last = "#1 opened now by ada\n#2 opened 59 minutes ago\n#3 刚刚创建";
        assert_eq!(changes(last, "#1 opened 3m ago by ada\n#2 opened an hour ago\n#3 5 分钟前创建"), [""; 0]);
        assert_eq!(changes("Ships in 3 days", "Ships in 9 days"), ["- Ships in 3 days", "+ Ships in 9 days"]);
        assert_eq!(changes("Sold out", "Available now").len(), 2);
    }

    #[test]
    fn columns_that_moved_hide_no_real_change_and_a_moved_value_is_one() {
        let last = "Lamp | bug | https://a.test/1\nDesk | idea | https://a.test/2";
        let now = "New | https://a.test/3 | \nLamp | https://a.test/1 | bug\nDesk | https://a.test/2 | idea";
        assert_eq!(changes(last, now), ["+ New | | https://a.test/3"]);
        assert_eq!(changes("Rent | 90 | 0\nTax | 5 | 0", "Rent | 0 | 90\nTax | 5 | 0").len(), 2);
    }

    #[test]
    fn each_line_that_is_gone_stands_beside_the_one_in_its_place() {
        assert_eq!(changes("a 1\nb 1", "a 2\nb 2"), ["- a 1", "+ a 2", "- b 1", "+ b 2"]);
    }
}
