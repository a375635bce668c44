//! Tells the model the user's date, time zone and language, without which "next Friday" is a guess.
//!
//! It goes with each message. In the system prompt it would void the provider's cache every time.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tabhand_protocol::Caller;

pub fn now(caller: &Caller) -> String {
    let zone = TimeZone::try_system_with_tz_env(caller.var("TZ").map(str::as_bytes)).unwrap_or(TimeZone::UTC);
    let name = zone.iana_name().map(|name| format!(" ({name})")).unwrap_or_default();
    let language = language(caller).map(|tag| format!(" Their system's language is {tag}.")).unwrap_or_default();
    let time = Timestamp::now().to_zoned_datetime(zone).strftime("%A %Y-%m-%d %H:%M, UTC%:z").to_string();
    format!("[The user's time is {time}{name}.{language}]")
}

/// Such as `de-AT`, from a locale such as `de_AT.UTF-8`. The locales `C` and `POSIX` name none.
fn language(caller: &Caller) -> Option<String> {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(|name| caller.var(name))?;
    let tag = locale.split(|c: char| !c.is_ascii_alphabetic() && c != '_').next()?;
    tag.starts_with(|c: char| c.is_ascii_lowercase()).then(|| tag.replace('_', "-"))
}
