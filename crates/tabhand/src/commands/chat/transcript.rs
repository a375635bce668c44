//! Journal entries as lines of text, for a reply as it happens and for history alike.

use std::collections::BTreeMap;

use console::{Color, style};
use tabhand_protocol::chat::{
    ChatEvent, ChatState, Ending, Evidence, ResultFile, StepOutcome, TokenUsage, TypeMatch, Verdict, Video,
};

use crate::layout::{count, one_line};
use crate::output::printable;

#[derive(Default)]
pub struct Transcript {
    /// With colours and symbols.
    styled: bool,
    /// Words that were shown ahead of their entry.
    streamed: String,
    mid_line: bool,
    open_steps: BTreeMap<u32, String>,
    questions: BTreeMap<u32, String>,
    pub steps: u32,
    /// How many result files it has named.
    pub files: usize,
    pub usage: TokenUsage,
}

impl Transcript {
    pub fn new(styled: bool) -> Self {
        Self { styled, ..Self::default() }
    }

    /// What is going on, unless a line of the agent's words is.
    pub fn activity(&self) -> Option<String> {
        (!self.mid_line).then(|| self.open_steps.values().last().map_or("thinking".to_owned(), |step| one_line(step)))
    }

    pub fn delta(&mut self, text: &str) -> String {
        let shown = if self.streamed.trim().is_empty() { text.trim_start() } else { text };
        self.streamed.push_str(text);
        if !shown.is_empty() {
            self.mid_line = !shown.ends_with('\n');
        }
        printable(shown).into_owned()
    }

    pub fn retract(&mut self) -> String {
        self.streamed.clear();
        self.end_line()
    }

    pub fn event(&mut self, event: &ChatEvent) -> String {
        match event {
            ChatEvent::RequestStarted { .. } => (self.steps, self.usage) = Default::default(),
            ChatEvent::Text { text } => {
                // If masking has changed words that are already on show, they are not repeated.
                let rest = self.delta(text.strip_prefix(self.streamed.as_str()).unwrap_or_default());
                return rest + &self.retract();
            }
            ChatEvent::Usage { usage } => self.usage.add(*usage),
            ChatEvent::StepStarted { step, call } => {
                self.steps = *step;
                self.open_steps.insert(*step, call.summary.clone());
                return self.end_line();
            }
            ChatEvent::StepEnded { step, result } => {
                self.open_steps.remove(step);
                // A script's own line sums up its thousands of steps.
                let is_routine = result.call.within.is_some() && result.outcome == StepOutcome::Done;
                let step = if is_routine { String::new() } else { self.step(result.outcome, &result.summary) };
                return result.files.iter().fold(step, |text, file| text + &self.file(file));
            }
            ChatEvent::ApprovalAsked { approval } => {
                drop(self.questions.insert(approval.number, approval.summary.clone()))
            }
            ChatEvent::ApprovalAnswered { approval, allowed, .. } => {
                let question = self.questions.remove(approval).unwrap_or_default();
                return if *allowed {
                    String::new()
                } else {
                    // Plain output has the word as its mark already.
                    let text = if self.styled { format!("declined: {question}") } else { question };
                    self.mark("declined", "✗", Color::Yellow, &text)
                };
            }
            ChatEvent::Hint { text, .. } => return self.mark("hint", "!", Color::Yellow, text),
            ChatEvent::Video { video, .. } => {
                self.files += usize::from(matches!(video, Video::Ready { .. }));
                return self.note(&format!("video {video}"));
            }
            ChatEvent::Compacted => {
                return self.note("earlier steps were summarised for the model; the history keeps them");
            }
            ChatEvent::Compared { news } => {
                return news
                    .text
                    .as_deref()
                    .unwrap_or("nothing has changed")
                    .lines()
                    .map(|line| self.note(line))
                    .collect();
            }
            ChatEvent::Paused { .. } => return self.note("paused"),
            ChatEvent::Resumed => return self.note("resumed"),
            ChatEvent::StopRequested => return self.note("stop requested, waiting for confirmation"),
            ChatEvent::RequestEnded { ending } => return self.ending(ending).concat(),
            ChatEvent::Created { .. }
            | ChatEvent::OptionsChanged { .. }
            | ChatEvent::Renamed { .. }
            | ChatEvent::Starred { .. }
            | ChatEvent::Archived { .. }
            | ChatEvent::Continued { .. }
            | ChatEvent::MessageQueued { .. }
            | ChatEvent::MessageEdited { .. }
            | ChatEvent::MessageRemoved { .. }
            | ChatEvent::QueueResumed
            | ChatEvent::ProcessStarted { .. }
            | ChatEvent::ProcessesEnded
            | ChatEvent::PauseRequested
            | ChatEvent::DriftFound { .. }
            | ChatEvent::FileDelivered { .. } => {}
        }
        String::new()
    }

    pub fn note(&mut self, text: &str) -> String {
        format!("{}{}\n", self.end_line(), self.dim(&one_line(text)))
    }

    pub fn dim(&self, text: &str) -> String {
        if self.styled { style(text).dim().to_string() } else { text.to_owned() }
    }

    pub fn end_line(&mut self) -> String {
        if std::mem::take(&mut self.mid_line) { "\n".to_owned() } else { String::new() }
    }

    /// The steps that have begun and not ended.
    pub fn unfinished(&mut self) -> String {
        std::mem::take(&mut self.open_steps).values().map(|step| self.step(StepOutcome::Unknown, step)).collect()
    }

    fn step(&mut self, outcome: StepOutcome, summary: &str) -> String {
        let (symbol, color, remark) = match outcome {
            StepOutcome::Done => ("✓", Color::Green, ""),
            StepOutcome::Arrived => ("✓", Color::Yellow, " (its effect cannot be read)"),
            StepOutcome::Failed => ("✗", Color::Red, ""),
            StepOutcome::Unknown => ("?", Color::Yellow, " (it may have happened)"),
        };
        self.mark(&outcome.to_string(), symbol, color, &format!("{summary}{remark}"))
    }

    fn file(&mut self, file: &ResultFile) -> String {
        self.files += 1;
        let (symbol, color) =
            if file.type_match == TypeMatch::Differs { ("!", Color::Yellow) } else { ("↓", Color::Cyan) };
        self.mark("file", symbol, color, &file.to_string())
    }

    fn mark(&mut self, word: &str, symbol: &str, color: Color, text: &str) -> String {
        let start = self.end_line();
        let text = one_line(text);
        if self.styled {
            format!("{start}  {} {}\n", style(symbol).fg(color), self.dim(&text))
        } else {
            format!("{start}[{word}] {text}\n")
        }
    }

    /// What was left open, the line with the verdict, and the evidence.
    pub fn ending(&mut self, ending: &Ending) -> [String; 3] {
        let start = self.retract() + &self.unfinished();
        let mut facts = vec![count(self.steps.into(), "step")];
        if self.usage != TokenUsage::default() {
            let TokenUsage { input, cached, output } = self.usage;
            let cached = if cached > 0 { format!(" ({cached} cached)") } else { String::new() };
            facts.push(format!("{} in{cached}, {output} out", count(input, "token")));
        }
        let color = match ending.state {
            ChatState::Completed if ending.verdict == Verdict::ChecksPassed => Color::Green,
            ChatState::Failed => Color::Red,
            _ => Color::Yellow,
        };
        let state = format!("{} · {}", ending.headline(), ending.verdict);
        let state = if self.styled { style(state).fg(color).to_string() } else { state };
        let evidence = Evidence::describe(ending.evidence.as_deref());
        let evidence: String = evidence.iter().map(|(label, text)| self.note(&format!("{label}: {text}"))).collect();
        [start, format!("\n{state}{}\n", self.dim(&format!(" · {}", facts.join(" · ")))), evidence]
    }
}
