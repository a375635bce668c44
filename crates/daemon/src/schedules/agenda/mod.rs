//! One schedule's rules, with no I/O and no clock of its own: what is due, what has run, and what may start.

#[cfg(test)]
mod tests;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tabhand_protocol::Result;
use tabhand_protocol::chat::{ChatState, Ending};
use tabhand_protocol::schedules::{ScheduleRun, Trigger};

use super::calendar::{Calendar, Times};

/// Older runs are still in the history, as conversations.
pub const KEPT_RUNS: usize = 20;
/// Each sleep or jump of the clock starts a stretch. Only a clock that is set back needs the earlier ones.
const KEPT_STRETCHES: usize = 32;
/// A run that starts this long after its time was missed, not just slow.
const LATE: SignedDuration = SignedDuration::from_secs(60);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Agenda {
    pub paused: bool,
    pub next: Option<Timestamp>,
    /// The due times that have had their turn, so that none has a second when the clock passes it again.
    /// An interval has one stretch: its current period.
    served: Vec<Stretch>,
    /// Newest first. Only the newest can be running, or unknown and not cleared.
    pub runs: Vec<ScheduleRun>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Stretch {
    first: Timestamp,
    last: Timestamp,
}

impl Agenda {
    /// Starts counting from `now`, as for a new timing. Nothing earlier is owed.
    pub fn plan(&mut self, calendar: &Calendar, now: Timestamp) {
        self.served.clear();
        self.next = None;
        if !self.paused {
            self.owe_nothing(calendar, now);
        }
    }

    pub fn set_paused(&mut self, paused: bool, calendar: &Calendar, now: Timestamp) {
        match (std::mem::replace(&mut self.paused, paused), paused) {
            (_, true) => self.next = None,
            (true, false) => self.owe_nothing(calendar, now),
            (false, false) => {}
        }
    }

    /// Takes note of the time, which may have moved any way since the last call. Answers with a run to start.
    pub fn tick(&mut self, calendar: &Calendar, now: Timestamp) -> Option<u32> {
        if self.paused {
            return None;
        }
        let due = match calendar {
            Calendar::Interval(every) => self.tick_interval(*every, now),
            Calendar::Times(times) => self.tick_times(times, now),
        }?;
        if self.obstacle().is_some() {
            self.runs[0].skipped = self.runs[0].skipped.saturating_add(1);
            return None;
        }
        Some(self.start(if now.duration_since(due) < LATE { Trigger::Due } else { Trigger::Missed }, now))
    }

    /// Leaves the next due time alone. Refuses with the run that is in the way.
    pub fn run_now(&mut self, now: Timestamp) -> Result<u32, Box<ScheduleRun>> {
        match self.obstacle() {
            Some(run) => Err(Box::new(run.clone())),
            None => Ok(self.start(Trigger::Manual, now)),
        }
    }

    /// The run that keeps any other from starting.
    pub fn obstacle(&self) -> Option<&ScheduleRun> {
        self.runs.first().filter(|run| run.state == ChatState::Running || run.needs_review())
    }

    pub fn running(&self) -> Option<&ScheduleRun> {
        self.runs.first().filter(|run| run.state == ChatState::Running)
    }

    pub fn attach(&mut self, number: u32, conversation: &str) {
        if let Some(run) = self.running_as(number) {
            run.conversation = Some(conversation.to_owned());
        }
    }

    /// Only the first word on how a run ended counts, and only that gets the run as its answer.
    pub fn finish(&mut self, number: u32, ending: &Ending, now: Timestamp) -> Option<&mut ScheduleRun> {
        let run = self.running_as(number)?;
        run.state = ending.state;
        run.verdict = Some(ending.verdict);
        run.error = ending.error.clone();
        run.ended_at = Some(now.as_millisecond());
        Some(run)
    }

    /// The user has looked at the unknown run. It stays unknown, and is not run again.
    pub fn clear(&mut self) {
        self.runs.iter_mut().filter(|run| run.needs_review()).for_each(|run| run.cleared = true);
    }

    fn running_as(&mut self, number: u32) -> Option<&mut ScheduleRun> {
        self.runs.first_mut().filter(|run| run.number == number && run.state == ChatState::Running)
    }

    fn start(&mut self, trigger: Trigger, now: Timestamp) -> u32 {
        let number = self.runs.first().map_or(0, |last| last.number) + 1;
        let started_at = now.as_millisecond();
        self.runs
            .insert(0, ScheduleRun { number, trigger, state: ChatState::Running, started_at, ..Default::default() });
        self.runs.truncate(KEPT_RUNS);
        number
    }

    fn owe_nothing(&mut self, calendar: &Calendar, now: Timestamp) {
        match calendar {
            Calendar::Interval(every) => self.begin_period(now, *every),
            Calendar::Times(times) => {
                if let Some(last) = times.at_or_before(now) {
                    self.serve(times, last);
                }
                self.next = self.first_open(times, now);
            }
        }
    }

    fn tick_interval(&mut self, every: SignedDuration, now: Timestamp) -> Option<Timestamp> {
        let a_period_on = now.checked_add(every).ok()?;
        // After the clock is set back, the wait is still no longer than one period.
        let due = *self.next.insert(self.next.map_or(a_period_on, |next| next.min(a_period_on)));
        if due > now {
            return None;
        }
        // The clock was wrong for a while, and is back in the period that has had its run.
        if let Some(period) = self.served.last().filter(|period| (period.first..period.last).contains(&now)) {
            self.next = Some(period.last);
            return None;
        }
        // A late run starts a new rhythm, or the next would follow on its heels.
        self.begin_period(if now.duration_since(due) < LATE.min(every / 2) { due } else { now }, every);
        Some(due)
    }

    fn begin_period(&mut self, first: Timestamp, every: SignedDuration) {
        self.next = first.checked_add(every).ok();
        self.served = self.next.map(|last| Stretch { first, last }).into_iter().collect();
    }

    fn tick_times(&mut self, times: &Times, now: Timestamp) -> Option<Timestamp> {
        let due = self.next.filter(|next| *next <= now);
        // However many times have passed, one run stands for them, and counts as that of the latest.
        let latest = due.map(|due| times.at_or_before(now).map_or(due, |latest| latest.max(due)));
        let is_new = latest.is_some_and(|latest| self.serve(times, latest));
        self.next = self.first_open(times, now);
        if is_new { due } else { None }
    }

    /// False if `time` has had its turn before.
    fn serve(&mut self, times: &Times, time: Timestamp) -> bool {
        if self.stretch_with(time).is_some() {
            return false;
        }
        let before = self.served.iter().rposition(|stretch| times.after(stretch.last) == Some(time));
        let first = before.map_or(time, |at| self.served.remove(at).first);
        self.served.push(Stretch { first, last: time });
        self.served.drain(..self.served.len().saturating_sub(KEPT_STRETCHES));
        true
    }

    fn first_open(&self, times: &Times, after: Timestamp) -> Option<Timestamp> {
        let mut time = times.after(after)?;
        while let Some(stretch) = self.stretch_with(time) {
            time = times.after(stretch.last)?;
        }
        Some(time)
    }

    fn stretch_with(&self, time: Timestamp) -> Option<&Stretch> {
        self.served.iter().find(|stretch| (stretch.first..=stretch.last).contains(&time))
    }
}
