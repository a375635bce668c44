//! Checks a time zone that a user or an agent names.
//!
//! A POSIX rule counts hours westwards, so `UTC+8` would be the opposite of what people mean. It is refused.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tabhand_protocol::text::clip;
use tabhand_protocol::{Error, ErrorCode, Result};

/// What to suggest for an offset: where most people on it live.
const WELL_KNOWN: &str = "UTC Europe/London Europe/Berlin Africa/Lagos Europe/Athens Africa/Johannesburg Europe/Moscow \
    Europe/Istanbul Asia/Tehran Asia/Dubai Asia/Kabul Asia/Karachi Asia/Kolkata Asia/Kathmandu Asia/Dhaka Asia/Yangon \
    Asia/Bangkok Asia/Jakarta Asia/Shanghai Asia/Singapore Asia/Tokyo Asia/Seoul Australia/Darwin Australia/Adelaide \
    Australia/Brisbane Australia/Sydney Pacific/Noumea Pacific/Fiji Pacific/Auckland Pacific/Tongatapu Pacific/Honolulu \
    America/Anchorage America/Los_Angeles America/Denver America/Phoenix America/Chicago America/Mexico_City \
    America/New_York America/Bogota America/Halifax America/Caracas America/St_Johns America/Sao_Paulo Atlantic/Azores";

pub fn check(name: &str, now: Timestamp) -> Result<()> {
    // Only someone who knows POSIX writes the dates of daylight saving, which follow a comma.
    let is_full_rule = name.contains(',') && TimeZone::posix(name).is_ok();
    if name == "UTC" || TimeZone::get(name).is_ok() || is_full_rule {
        return Ok(());
    }
    let has_offset =
        |zone: &&str| TimeZone::get(zone).is_ok_and(|zone| Some(zone.to_offset(now).seconds()) == seconds_east(name));
    let zones: Vec<_> = WELL_KNOWN.split(' ').filter(has_offset).collect();
    let hint = match zones.is_empty() {
        true => "Name one such as Europe/Berlin, America/New_York or Asia/Shanghai.".to_owned(),
        false => format!("Name the place, such as {}.", zones.join(" or ")),
    };
    let message = format!("{:?} is not the name of a time zone", clip(name, 80));
    Err(Error::new(ErrorCode::InvalidParams, message).with_hint(hint))
}

/// What people mean by `UTC+8`, `GMT-3:30` or `+0530`.
fn seconds_east(written: &str) -> Option<i32> {
    let (prefix, time) = written.split_once(['+', '-'])?;
    if !["", "UTC", "GMT"].contains(&prefix.trim().to_uppercase().as_str()) {
        return None;
    }
    let digits: u16 = time.trim().replace(':', "").parse().ok()?;
    let (hours, minutes) = if time.trim().len() > 2 { (digits / 100, digits % 100) } else { (digits, 0) };
    let seconds = (i32::from(hours) * 60 + i32::from(minutes)) * 60;
    Some(if written.contains('-') { -seconds } else { seconds })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_is_refused_with_the_places_that_have_it() {
        let now = "2027-01-15T00:00Z".parse().unwrap();
        for (written, place) in [
            ("UTC+8", "Asia/Shanghai or Asia/Singapore."),
            ("gmt +08:00", "Asia/Shanghai or Asia/Singapore."),
            ("UTC-8", "as America/Los_Angeles."),
            ("+0530", "as Asia/Kolkata."),
            ("GMT-3:30", "as America/St_Johns."),
            ("CST-8", "Europe/Berlin, "),
            ("UTC+99999999999", "Europe/Berlin, "),
            ("Mars/Olympus", "Europe/Berlin, "),
        ] {
            let hint = check(written, now).unwrap_err().hint;
            assert!(hint.contains(place), "{written}: {hint}");
        }
        for name in WELL_KNOWN.split(' ').chain(["CET-1CEST,M3.5.0,M10.5.0/3"]) {
            assert_eq!(check(name, now), Ok(()));
        }
    }
}
