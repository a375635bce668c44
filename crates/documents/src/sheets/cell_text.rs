//! A cell's value as text: as a person sees it, unless that would hide some of it.

use calamine::{DataRef, ExcelDateTime};
use ssfmt::{FormatOptions, NumberFormat};

const MILLISECONDS_A_DAY: f64 = 86_400_000.0;

/// `None` for a format that changes nothing, or that cannot be understood.
pub(crate) fn number_format(code: &str) -> Option<NumberFormat> {
    if code.eq_ignore_ascii_case("general") || code == "@" { None } else { NumberFormat::parse(code).ok() }
}

pub(crate) fn of(value: DataRef<'_>, format: Option<&NumberFormat>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::String(text) | DataRef::DurationIso(text) => text,
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::Bool(truth) => if truth { "TRUE" } else { "FALSE" }.to_owned(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Int(number) => of_number(number as f64, format),
        DataRef::Float(number) => of_number(number, format),
        DataRef::DateTime(moment) => of_moment(moment),
        DataRef::DateTimeIso(moment) => of_iso_moment(&moment),
    }
}

pub(crate) fn of_number(number: f64, format: Option<&NumberFormat>) -> String {
    match format {
        Some(format) => shown_or_exact(number, &format.format(number, &FormatOptions::default())),
        None => exact(number),
    }
}

/// `shown`, if it has all the digits and the sign of `number`.
pub(crate) fn shown_or_exact(number: f64, shown: &str) -> String {
    let is_percent = shown.contains('%');
    let exact = exact(if is_percent { number * 100.0 } else { number });
    let significant_digits = |text: &str| {
        let digits: String = text.chars().filter(char::is_ascii_digit).collect();
        digits.trim_matches('0').to_owned()
    };
    let digit_count = |text: &str| text.chars().filter(char::is_ascii_digit).skip_while(|digit| *digit == '0').count();
    let has_digits = shown.contains(|character: char| character.is_ascii_digit())
        && significant_digits(shown) == significant_digits(&exact)
        && digit_count(shown) >= digit_count(&exact);
    let has_sign = number >= 0.0 || shown.contains(['-', '−', '(']);
    if has_digits && has_sign {
        // Accounting formats pad with spaces to line up.
        shown.split(' ').filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    } else if is_percent {
        exact + "%"
    } else {
        exact
    }
}

/// Spreadsheets keep 15 digits. What follows is the noise of binary fractions, as in 0.30000000000000004.
fn exact(number: f64) -> String {
    if number == 0.0 {
        return "0".to_owned();
    }
    let rounded = if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) };
    if (1e-10..1e21).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:E}") }
}

fn of_moment(moment: ExcelDateTime) -> String {
    const DAYS_UNTIL_YEAR_10000: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if moment.is_duration() || (0.0..1.0).contains(&days) {
        return of_duration(days * MILLISECONDS_A_DAY);
    }
    if !(0.0..DAYS_UNTIL_YEAR_10000).contains(&days) {
        return exact(days);
    }
    let (year, month, day, hour, minute, second, millisecond) = moment.to_ymd_hms_milli();
    of_iso_moment(&format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{millisecond:03}"))
}

/// Hours, minutes and seconds. It serves for a time of day too.
pub(crate) fn of_duration(milliseconds: f64) -> String {
    let sign = if milliseconds < 0.0 { "-" } else { "" };
    let milliseconds = milliseconds.abs().round() as u64;
    let seconds = milliseconds / 1000;
    let time = format!("{sign}{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    if milliseconds.is_multiple_of(1000) { time } else { format!("{time}.{:03}", milliseconds % 1000) }
}

/// `2025-01-31`, or `2025-01-31 09:30:00` if there is a time.
pub(crate) fn of_iso_moment(moment: &str) -> String {
    let Some((date, time)) = moment.split_once('T') else { return moment.to_owned() };
    let time = time.trim_end_matches(".000");
    if time == "00:00:00" { date.to_owned() } else { format!("{date} {time}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_looks_as_it_is_shown_unless_that_hides_something() {
        let cases = [
            (0.1 + 0.2, "General", "0.3"),
            (501.0, "00000", "00501"),
            (1.5, "0.00", "1.50"),
            (1.234, "0.00", "1.234"),
            (0.001, "0.00", "0.001"),
            (1204.37, "\"€\"#,##0.00", "€1,204.37"),
            (0.125, "0.0%", "12.5%"),
            (0.125, "0%", "12.5%"),
            (-5.0, "0.00;[Red]0.00", "-5"),
            (-5.0, "0.00_);(0.00)", "(5.00)"),
            (0.0, "0;-0;\"-\"", "0"),
            (5_000_000.0, "#,##0,", "5000000"),
            (7.0, ";;;", "7"),
            (4_111_111_111_111_111.0, "General", "4111111111111111"),
            (5_551_234_567.0, "(000) 000-0000", "(555) 123-4567"),
        ];
        for (number, code, text) in cases {
            assert_eq!(of_number(number, number_format(code).as_ref()), text, "{code}");
        }
    }
}
