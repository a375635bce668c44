use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tabhand_protocol::schedules::Timing;

use super::*;
use crate::schedules::calendar::in_zone;

const ZONE: &str = "Europe/Berlin";

/// A schedule under a clock that the test moves. Each step goes through the stored form, as over a restart.
struct Bench {
    calendar: Calendar,
    agenda: Agenda,
    now: Timestamp,
}

fn time(text: &str) -> Timestamp {
    text.parse::<jiff::civil::DateTime>().unwrap().in_tz(ZONE).unwrap().timestamp()
}

impl Bench {
    fn new(timing: Timing, start: &str) -> Self {
        let calendar = Calendar::new(&timing, ZONE).unwrap();
        let mut agenda = Agenda::default();
        agenda.plan(&calendar, time(start));
        Self { calendar, agenda, now: time(start) }
    }

    fn daily() -> Self {
        Self::new(Timing::Daily { at: "09:00".into() }, "2027-01-04T08:00")
    }

    fn hourly() -> Self {
        Self::new(Timing::Every { seconds: 3600 }, "2027-01-04T08:00")
    }

    fn tick(&mut self, now: Timestamp) -> Option<Trigger> {
        self.now = now;
        self.agenda = serde_json::from_value(serde_json::json!(self.agenda)).unwrap();
        self.agenda.tick(&self.calendar, now).map(|_| self.agenda.runs[0].trigger)
    }

    /// Sets the clock. A run that starts stays running.
    fn start_at(&mut self, now: &str) -> Option<Trigger> {
        self.tick(time(now))
    }

    /// Sets the clock, and lets a run that starts complete.
    fn at(&mut self, now: &str) -> Option<Trigger> {
        self.start_at(now).inspect(|_| self.end(ChatState::Completed))
    }

    fn end(&mut self, state: ChatState) {
        let number = self.agenda.runs.first().map_or(0, |run| run.number);
        self.agenda.finish(number, &Ending::new(state, None, None), self.now);
    }

    fn next(&self) -> String {
        in_zone(self.agenda.next.unwrap(), ZONE)[..16].to_owned()
    }
}

#[test]
fn a_due_time_runs_once_and_run_now_leaves_the_next_alone() {
    for mut bench in [Bench::daily(), Bench::hourly()] {
        assert_eq!(bench.at("2027-01-04T08:59:59"), None);
        assert_eq!(bench.agenda.run_now(bench.now), Ok(1));
        bench.end(ChatState::Completed);
        assert_eq!(bench.next(), "2027-01-04T09:00");
        assert_eq!(bench.at("2027-01-04T09:00:00.2"), Some(Trigger::Due));
        assert_eq!(bench.at("2027-01-04T09:00:00.3"), None);
    }
}

#[test]
fn missed_periods_run_once() {
    for (mut bench, next) in [(Bench::daily(), "2027-01-10T09:00"), (Bench::hourly(), "2027-01-09T15:55")] {
        assert_eq!(bench.at("2027-01-09T14:55"), Some(Trigger::Missed));
        assert_eq!(bench.at("2027-01-09T15:00"), None);
        assert_eq!(bench.next(), next);
    }
}

#[test]
fn an_interval_neither_drifts_nor_follows_daylight_saving() {
    let mut bench = Bench::new(Timing::Every { seconds: 86_400 }, "2027-03-26T09:00");
    assert_eq!(bench.at("2027-03-27T09:00:50"), Some(Trigger::Due));
    assert_eq!(bench.agenda.next, Some(time("2027-03-28T10:00")));
}

#[test]
fn a_clock_set_back_repeats_nothing() {
    for (mut bench, next) in [(Bench::daily(), "2027-01-05T09:00"), (Bench::hourly(), "2027-01-04T10:00")] {
        assert!(bench.at("2027-01-04T09:00").is_some());
        for now in ["2027-01-04T08:50", "2027-01-04T09:00", "2027-01-04T09:50"] {
            assert_eq!(bench.at(now), None, "{now}");
        }
        // A flat battery, until the network has the time again.
        assert_eq!((bench.at("2001-01-01T00:00"), bench.at("2027-01-04T09:55")), (None, None));
        assert_eq!(bench.at(next), Some(Trigger::Due));
    }
}

#[test]
fn a_clock_that_was_far_ahead_loses_nothing_once_it_is_right() {
    for (mut bench, next) in [(Bench::daily(), "2027-01-04T09:00"), (Bench::hourly(), "2027-01-04T09:10")] {
        assert_eq!(bench.at("2037-06-01T12:00"), Some(Trigger::Missed));
        assert_eq!(bench.at("2027-01-04T08:10"), None);
        assert_eq!(bench.at(next), Some(Trigger::Due));
    }
}

#[test]
fn a_time_missed_while_the_clock_was_far_behind_still_runs() {
    let mut bench = Bench::daily();
    assert_eq!((bench.at("2001-01-01T00:00"), bench.at("2027-01-04T08:30")), (None, None));
    assert_eq!((bench.at("2001-01-01T00:00"), bench.at("2027-01-04T11:00")), (None, Some(Trigger::Missed)));
}

#[test]
fn a_running_or_unknown_run_holds_the_others_back() {
    let mut bench = Bench::daily();
    assert!(bench.start_at("2027-01-04T09:00").is_some());
    assert_eq!(bench.start_at("2027-01-05T09:00"), None);
    bench.agenda.clear();
    bench.end(ChatState::Unknown);
    bench.end(ChatState::Completed);
    assert_eq!(bench.start_at("2027-01-06T09:00"), None);
    let unknown = bench.agenda.run_now(bench.now).unwrap_err();
    assert_eq!((unknown.state, unknown.skipped), (ChatState::Unknown, 2));

    bench.agenda.clear();
    assert_eq!(bench.at("2027-01-06T10:00"), None);
    assert_eq!(bench.at("2027-01-07T09:00"), Some(Trigger::Due));
}

#[test]
fn a_pause_owes_nothing() {
    for (mut bench, next) in [(Bench::daily(), "2027-01-07T09:00"), (Bench::hourly(), "2027-01-06T13:00")] {
        bench.agenda.set_paused(true, &bench.calendar, bench.now);
        assert_eq!((bench.at("2027-01-06T12:00"), bench.agenda.next), (None, None));
        bench.agenda.set_paused(false, &bench.calendar, bench.now);
        assert_eq!(bench.at("2027-01-06T12:30"), None);
        bench.agenda.set_paused(false, &bench.calendar, bench.now);
        assert_eq!(bench.next(), next);
    }
}

#[test]
fn only_the_newest_runs_are_kept_and_numbers_go_on() {
    let mut bench = Bench::daily();
    for _ in 0..=KEPT_RUNS {
        bench.agenda.run_now(bench.now).unwrap();
        bench.end(ChatState::Failed);
    }
    assert_eq!((bench.agenda.runs.len(), bench.agenda.runs[0].number as usize), (KEPT_RUNS, KEPT_RUNS + 1));
}

#[derive(Debug, Clone)]
enum Step {
    Minutes(i64),
    ToNextDue,
    RunNow,
    End(ChatState),
    Clear,
    Pause(bool),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let step = prop_oneof![
        4 => (0..200i64).prop_map(Step::Minutes),
        3 => (-200..0i64).prop_map(Step::Minutes),
        1 => (-5000..5000i64).prop_map(Step::Minutes),
        4 => Just(Step::ToNextDue),
        1 => Just(Step::RunNow),
        6 => Just(Step::End(ChatState::Completed)),
        1 => Just(Step::End(ChatState::Unknown)),
        2 => Just(Step::Clear),
        1 => prop::bool::weighted(0.3).prop_map(Step::Pause),
    ];
    prop::collection::vec(step, 0..KEPT_STRETCHES)
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    /// Around both changes of daylight saving, against a plain set of the times that have had their turn.
    #[test]
    fn each_due_time_has_one_turn_whatever_the_clock_does(
        expression in prop::sample::select(vec!["30 2 * * *", "*/20 * * * *", "0 1-3 * * *", "0 9 * * 1-5"]),
        start in prop::sample::select(vec!["2027-03-28T00:10", "2027-10-31T00:10"]),
        steps in steps(),
    ) {
        let timing = Timing::Cron { expression: expression.into() };
        let Calendar::Times(times) = Calendar::new(&timing, ZONE).unwrap() else { unreachable!() };
        // Searching forwards only, unlike the rules under test.
        let latest = |now: Timestamp| {
            let from = |hours| times.after(now - SignedDuration::from_hours(hours)).filter(|time| *time <= now);
            let later = |time: &Timestamp| times.after(*time).filter(|time| *time <= now);
            std::iter::successors(from(2).or_else(|| from(100)), later).last().unwrap()
        };
        let mut bench = Bench::new(timing, start);
        let mut had_turn = BTreeSet::from([latest(bench.now)]);
        for step in steps {
            let before = bench.now;
let owed = bench.agenda.next;
let free = bench.agenda.obstacle().is_none();
            let now = match step {
                Step::Minutes(minutes) => before + SignedDuration::from_mins(minutes),
                Step::ToNextDue => owed.unwrap_or(before),
                _ => before,
            };
            let is_due = owed.is_some_and(|owed| owed <= now) && had_turn.insert(latest(now));
            prop_assert_eq!(bench.tick(now).is_some(), is_due && free);
            match step {
                Step::RunNow => prop_assert_eq!(bench.agenda.run_now(now).is_ok(), free),
                Step::End(state) => bench.end(state),
                Step::Clear => bench.agenda.clear(),
                Step::Pause(paused) => {
                    had_turn.extend((bench.agenda.paused && !paused).then(|| latest(now)));
                    bench.agenda.set_paused(paused, &bench.calendar, now);
                }
                Step::Minutes(_) | Step::ToNextDue => {}
            }
            let mut coming = std::iter::successors(times.after(now), |time| times.after(*time));
            let first_open = coming.find(|time| !had_turn.contains(time));
            prop_assert_eq!(bench.agenda.next, if bench.agenda.paused { None } else { first_open });
            prop_assert!(bench.agenda.runs.iter().skip(1).all(|run| run.ended_at.is_some() && !run.needs_review()));
        }
    }

    #[test]
    fn an_interval_is_never_far_off_and_never_runs_twice_in_a_period(jumps in prop::collection::vec(-150..150i64, 0..60)) {
        let mut bench = Bench::hourly();
let period = SignedDuration::from_hours(1);
        let mut last = bench.now;
        for minutes in jumps {
            let now = bench.now + SignedDuration::from_mins(minutes);
            if bench.tick(now).is_some() {
                prop_assert!(!(last..last + period).contains(&now));
                last = now;
                bench.end(ChatState::Completed);
            }
            let next = bench.agenda.next.unwrap();
            prop_assert!(now < next && next <= now + period);
        }
    }
}
