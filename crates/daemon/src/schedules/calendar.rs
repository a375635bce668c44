//! When a timing is due, in its time zone.

use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Seconds, Year};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tabhand_protocol::remedy::Remedy;
use tabhand_protocol::schedules::Timing;
use tabhand_protocol::{Caller, Error, ErrorCode, Result};

/// Anything rarer is a date, which cron says better.
const MAX_INTERVAL_SECONDS: u32 = 366 * 24 * 60 * 60;
/// Room for every minute and hour, listed one by one.
const MAX_EXPRESSION_BYTES: usize = 500;

pub enum Calendar {
    /// Elapsed time, whatever the clock on the wall does.
    Interval(SignedDuration),
    Times(Box<Times>),
}

/// Times on the wall. One in a daylight-saving gap is due when the gap ends, and one in a repeated hour is due once.
pub struct Times {
    cron: Cron,
    zone: TimeZone,
}

impl Calendar {
    pub fn new(timing: &Timing, zone: &str) -> Result<Self> {
        let zone = time_zone(zone)?;
        let expression = match timing {
            Timing::Every { seconds: seconds @ 1..=MAX_INTERVAL_SECONDS } => {
                return Ok(Self::Interval(SignedDuration::from_secs((*seconds).into())));
            }
            Timing::Every { .. } => {
                return Err(Error::new(ErrorCode::InvalidParams, "an interval is from 1 second to 366 days long"));
            }
            Timing::Daily { at } => format!("{} * * *", minute_and_hour(at)?),
            Timing::Weekdays { at } => format!("{} * * 1-5", minute_and_hour(at)?),
            Timing::Cron { expression } => expression.clone(),
        };
        Ok(Self::Times(Box::new(Times { cron: cron(&expression)?, zone })))
    }

    /// Refuses what is well formed but never due, such as 30 February.
    pub fn check(&self, now: Timestamp) -> Result<()> {
        match self {
            Self::Times(times) if times.after(now).is_none() => Err(bad_cron("no date matches it")),
            _ => Ok(()),
        }
    }
}

impl Times {
    pub fn after(&self, time: Timestamp) -> Option<Timestamp> {
        let start = whole_second(time).to_zoned_datetime(self.zone.clone());
        self.cron.find_next_occurrence(&start, false).ok().map(|next| next.timestamp())
    }

    pub fn at_or_before(&self, time: Timestamp) -> Option<Timestamp> {
        let start = whole_second(time).to_zoned_datetime(self.zone.clone());
        self.cron.find_previous_occurrence(&start, true).ok().map(|last| last.timestamp())
    }
}

fn whole_second(time: Timestamp) -> Timestamp {
    Timestamp::from_second(time.as_second()).unwrap_or(time)
}

fn cron(expression: &str) -> Result<Cron> {
    if expression.len() > MAX_EXPRESSION_BYTES {
        return Err(bad_cron(&format!("it is longer than {MAX_EXPRESSION_BYTES} bytes")));
    }
    let fields = expression.split_whitespace().count();
    if fields != 5 && !expression.trim_start().starts_with('@') {
        return Err(bad_cron(&format!("it needs 5 fields, and has {fields}")));
    }
    // As in Vixie cron, `0 1,13 * * *` names times of day, and `*/15 * * * *` a rhythm.
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true);
    let parser = parser.fixed_time_rule(FixedTimeRule::NoWildcard).build();
    parser
        .parse(expression)
        .map_err(|cause| bad_cron(cause.to_string().trim_start_matches("Component error: ").trim_end_matches('.')))
}

fn bad_cron(why: &str) -> Error {
    Error::new(ErrorCode::InvalidParams, format!("the cron expression cannot be used: {why}"))
        .with_hint("Give minute, hour, day, month and weekday, in quotes: '30 9 * * 1-5' is 09:30 on weekdays.")
}

fn minute_and_hour(at: &str) -> Result<String> {
    let number = |text: &str, end: u8| text.parse::<u8>().ok().filter(|number| *number < end);
    let time = at.trim().split_once(':').filter(|(_, minute)| minute.len() == 2);
    let fields = time.and_then(|(hour, minute)| Some(format!("{} {}", number(minute, 60)?, number(hour, 24)?)));
    fields.ok_or_else(|| {
        Error::new(ErrorCode::InvalidParams, "that is not a time of day")
            .with_hint("Write it from 00:00 to 23:59, such as 09:30.")
    })
}

/// By its IANA name, or by a POSIX rule as `TZ` may hold one.
fn time_zone(name: &str) -> Result<TimeZone> {
    match name {
        // It needs no database, and a minimal system has none.
        "UTC" => Ok(TimeZone::UTC),
        _ => TimeZone::get(name).or_else(|_| TimeZone::posix(name)).map_err(|_| unknown_zone(name)),
    }
}

fn unknown_zone(name: &str) -> Error {
    Error::new(
        ErrorCode::InvalidParams,
        format!("there is no time zone {:?}", name.chars().take(80).collect::<String>()),
    )
    .with_hint("Name one such as Europe/Berlin.")
    .and_remedy(Remedy::flag("--time-zone"))
}

/// The name of the zone that the caller's clock shows: its `TZ`, or else the system's. The daemon's `TZ` plays no part.
pub fn zone_of(caller: &Caller, now: Timestamp) -> Result<String> {
    let variable = caller.var("TZ");
    let zone = match (TimeZone::try_system_with_tz_env(variable.map(str::as_bytes)), variable) {
        (Ok(zone), _) => zone,
        (Err(_), Some(name)) => return Err(unknown_zone(name)),
        // As the C library does.
        (Err(_), None) => TimeZone::UTC,
    };
    if let Some(name) = zone.iana_name().or(variable).filter(|name| time_zone(name).is_ok()) {
        return Ok(name.to_owned());
    }
    if zone.to_offset(now).is_zero() && zone.following(now).next().is_none() {
        return Ok("UTC".to_owned());
    }
    Err(Error::new(ErrorCode::InvalidParams, "this system's time zone has no name, so it cannot be stored")
        .with_hint("Name it, such as Europe/Berlin.")
        .and_remedy(Remedy::flag("--time-zone")))
}

/// RFC 3339, with the offset that `zone` has at that time.
pub fn in_zone(time: Timestamp, zone: &str) -> String {
    let offset = time_zone(zone).unwrap_or(TimeZone::UTC).to_offset(time);
    format!("{:.0}", time.display_with_offset(offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expression(text: &str) -> Timing {
        Timing::Cron { expression: text.into() }
    }

    /// The next `count` due times after `start`, without their year.
    fn due(timing: Timing, zone: &str, start: &str, count: usize) -> Vec<String> {
        let Calendar::Times(times) = Calendar::new(&timing, zone).unwrap() else { panic!("an interval") };
        let all = std::iter::successors(times.after(start.parse().unwrap()), |last| times.after(*last));
        all.take(count).map(|time| in_zone(time, zone)[5..].replacen(":00+", "+", 1).replacen(":00-", "-", 1)).collect()
    }

    #[test]
    fn a_time_in_the_gap_runs_when_the_gap_ends() {
        let times = due(Timing::Daily { at: "2:30".into() }, "Europe/Berlin", "2027-03-27T00:00Z", 3);
        assert_eq!(times, ["03-27T02:30+01:00", "03-28T03:00+02:00", "03-29T02:30+02:00"]);
        let listed = due(expression("15,45 2 * * *"), "America/New_York", "2027-03-14T05:00Z", 2);
        assert_eq!(listed, ["03-14T03:00-04:00", "03-15T02:15-04:00"]);
    }

    #[test]
    fn a_time_in_the_repeated_hour_runs_once_and_a_rhythm_goes_on() {
        let times = due(Timing::Daily { at: "02:30".into() }, "Europe/Berlin", "2027-10-30T12:00Z", 2);
        assert_eq!(times, ["10-31T02:30+02:00", "11-01T02:30+01:00"]);
        let second_pass = due(Timing::Daily { at: "02:30".into() }, "Europe/Berlin", "2027-10-31T02:10+01:00", 1);
        assert_eq!(second_pass, ["11-01T02:30+01:00"]);
        let rhythm = due(expression("*/30 * * * *"), "Europe/Berlin", "2027-10-31T02:10+02:00", 4);
        assert_eq!(rhythm, ["10-31T02:30+02:00", "10-31T02:00+01:00", "10-31T02:30+01:00", "10-31T03:00+01:00"]);
    }

    #[test]
    fn weekdays_are_those_of_the_schedules_own_zone() {
        // Friday morning in Tokyo is still Thursday in UTC.
        let times = due(Timing::Weekdays { at: "07:00".into() }, "Asia/Tokyo", "2027-01-07T12:00Z", 2);
        assert_eq!(times, ["01-08T07:00+09:00", "01-11T07:00+09:00"]);
    }

    #[test]
    fn cron_is_read_as_people_know_it() {
        let next = |text| due(expression(text), "UTC", "2027-01-01T00:00:00.5Z", 2).join(" ").replace("+00:00", "");
        assert_eq!(next("0 9 13 * fri"), "01-01T09:00 01-08T09:00");
        assert_eq!(next("0 0 * * 7"), next("0 0 * * 0"));
        assert_eq!(next(" 5/20  * * * * "), "01-01T00:05 01-01T00:25");
        assert_eq!(next("@daily"), "01-02T00:00 01-03T00:00");
        assert_eq!(next("0 0 29 feb *"), "02-29T00:00 02-29T00:00");
    }

    #[test]
    fn what_cannot_be_due_is_refused() {
        let refused = |timing: Timing, zone| {
            Calendar::new(&timing, zone).and_then(|calendar| calendar.check(Timestamp::UNIX_EPOCH)).is_err()
        };
        let padded = |bytes| format!("{:bytes$}", "* * * * *");
        let bad = ["", "* * * *", "0 * * * * *", "60 * * * *", "*/0 * * * *", "0 0 30 2 *", "@reboot", "é * * * *"];
        for text in bad.into_iter().chain([padded(MAX_EXPRESSION_BYTES + 1).as_str()]) {
            assert!(refused(expression(text), "UTC"), "{text}");
        }
        assert!(!refused(expression(&padded(MAX_EXPRESSION_BYTES)), "UTC"));
        for at in ["24:00", "9", "9:5", "9:60", "9:30pm", "*:00"] {
            assert!(refused(Timing::Daily { at: at.into() }, "UTC"), "{at}");
        }
        let intervals = [0, 1, MAX_INTERVAL_SECONDS, MAX_INTERVAL_SECONDS + 1];
        assert_eq!(intervals.map(|seconds| refused(Timing::Every { seconds }, "UTC")), [true, false, false, true]);
        assert!(refused(expression("* * * * *"), "Mars/Olympus"));
    }

    #[test]
    fn the_zone_is_the_callers() {
        let zone = |tz: &str| {
            zone_of(&Caller { cwd: None, env: [("TZ".to_owned(), tz.to_owned())].into() }, Timestamp::UNIX_EPOCH).ok()
        };
        assert_eq!(zone(":Asia/Tokyo").as_deref(), Some("Asia/Tokyo"));
        assert_eq!(zone("CET-1CEST,M3.5.0,M10.5.0/3").as_deref(), Some("CET-1CEST,M3.5.0,M10.5.0/3"));
        assert_eq!(zone("Mars/Olympus"), None);
    }
}
