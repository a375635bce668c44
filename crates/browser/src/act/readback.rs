//! Judges what a field holds against what it was given.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Same,
    /// The page wrote the same thing in its own way.
    Reformatted,
    Different,
}

pub(crate) fn judge(wanted: &str, held: &str, before: &str) -> Verdict {
    if wanted == held {
        return Verdict::Same;
    }
    if is_in_another_country(wanted, held, before) {
        return Verdict::Different;
    }
    if same_date(wanted, held) {
        return Verdict::Reformatted;
    }
    // A unit that the page adds is its own business. One that it drops or changes is not.
    let letters =
        |text: &str| -> String { text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect() };
    let keeps_letters = letters(wanted).is_empty() || letters(wanted) == letters(held);
    let same_thing = match (amount(wanted), amount(held)) {
        (Some(wanted), Some(held)) => wanted == held && keeps_letters,
        _ => same_words(wanted, held) || same_digits(wanted, held) || same_code(wanted, held),
    };
    let lines = |text: &str| text.lines().filter(|line| !line.trim().is_empty()).count();
    let same_thing = same_thing && lines(held) >= lines(wanted);
    if same_thing { Verdict::Reformatted } else { Verdict::Different }
}

/// A sign or a decimal mark was lost or moved, though no digit need have been.
pub(crate) fn is_another_amount(wanted: &str, held: &str) -> bool {
    wanted.contains(['-', '.', ',']) && amount(wanted).zip(amount(held)).is_some_and(|(wanted, held)| wanted != held)
}

/// The digits of `+47` in `+47 22 12 34 56`.
fn country_code(phone: &str) -> Option<&str> {
    let code = phone.strip_prefix('+')?.split(|c: char| !c.is_ascii_digit()).next()?;
    (1..=3).contains(&code.len()).then_some(code)
}

/// A phone field that stood at one country took the first digits of a national number for the code of another.
fn is_in_another_country(wanted: &str, held: &str, before: &str) -> bool {
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    let Some(code) = country_code(before) else { return false };
    !wanted.trim_start().starts_with('+')
        && held.starts_with('+')
        && !digits(wanted).is_empty()
        && !digits(held).starts_with(code)
}

/// The national number behind the code that the field stood at, if the field lost that code.
pub(crate) fn with_country_code(wanted: &str, held: &str, before: &str) -> Option<String> {
    let code = country_code(before)?;
    is_in_another_country(wanted, held, before).then(|| format!("+{code}{wanted}"))
}

/// `2027-03-09`, or `2027-03-09 - 2027-03-12`.
pub(crate) fn is_iso_date_or_range(text: &str) -> bool {
    let range = [" - ", " – ", " to "].iter().find_map(|between| text.split_once(between));
    range.map_or(is_iso_date(text), |(first, last)| is_iso_date(first) && is_iso_date(last))
}

fn is_iso_date(text: &str) -> bool {
    text.replace(|c: char| c.is_ascii_digit(), "0") == "0000-00-00"
}

/// `2027-03-09` as `March 9, 2027`, `9 Mar 2027` or `09.03.2027`. Only the page knows which of two numbers is its month.
fn same_date(wanted: &str, held: &str) -> bool {
    const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    let numbers = |text: &str| -> Vec<usize> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
    };
    let month_in = |text: &str| {
        let text = text.to_lowercase();
        text.split(|c: char| !c.is_alphabetic()).find_map(|word| MONTHS.iter().position(|name| word.starts_with(name)))
    };
    let without_digits = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    if month_in(wanted).is_some() {
        return numbers(wanted).len() == 2
            && numbers(wanted) == numbers(held)
            && without_digits(wanted) == without_digits(held);
    }
    if !is_iso_date(wanted) {
        return false;
    }
    let [year, month, day] = numbers(wanted)[..] else { return false };
    let held = held.to_lowercase();
    // A field that also takes a time fills in the day's start.
    let is_midnight = |time: &str| time.contains(':') && time.chars().all(|c| "0:".contains(c));
    let day_only = held.rsplit_once(' ').filter(|(_, time)| is_midnight(time)).map(|(day, _)| day);
    let held = day_only.or(held.strip_suffix(" 12:00 am")).unwrap_or(&held);
    match (month_in(held), &numbers(held)[..]) {
        (Some(index), shown) => index + 1 == month && (shown == [day, year] || shown == [year, day]),
        (None, shown) => [[year, month, day], [month, day, year], [day, month, year]].iter().any(|it| it == shown),
    }
}

fn amount(text: &str) -> Option<f64> {
    number(text).or_else(|| with_decimal_comma(text))
}

/// An amount such as `$1,234.50` or `12 kg`.
fn number(text: &str) -> Option<f64> {
    let core = text.trim_matches(|c: char| !c.is_ascii_digit() && c != '-' && c != '.');
    let (whole, fraction) = core.split_once('.').unwrap_or((core, ""));
    let in_thousands = whole.split([',', ' ', '\u{a0}', '\u{202f}']).skip(1).all(|group| group.len() == 3);
    let digits: String = whole.chars().filter(|c| !matches!(c, ',' | ' ' | '\u{a0}' | '\u{202f}')).collect();
    let affix = text.chars().count() - core.chars().count();
    // Past 15 digits, different numbers round to the same float.
    let plausible = in_thousands && affix <= 4 && digits.len() + fraction.trim_end_matches('0').len() <= 15;
    if plausible { format!("{digits}.{fraction}").parse().ok() } else { None }
}

/// Such as `1.234,50 €`. With three digits after it, a comma parts thousands.
fn with_decimal_comma(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once(',')?;
    let places = fraction.chars().take_while(char::is_ascii_digit).count();
    if !(1..=2).contains(&places) {
        return None;
    }
    number(&format!("{}.{fraction}", whole.replace('.', ",")))
}

/// A number plate or voucher: letters and digits, with hyphens between its groups.
fn same_code(wanted: &str, held: &str) -> bool {
    let is_group = |group: &str| !group.is_empty() && group.chars().all(|c| c.is_ascii_alphanumeric());
    let is_mixed = wanted.contains(char::is_alphabetic) && wanted.contains(char::is_numeric);
    is_mixed && wanted.split('-').all(is_group) && same_words(&wanted.replace('-', ""), held)
}

/// The page may change case, spacing and quotation marks, and add separators. It may drop nothing else.
fn same_words(wanted: &str, held: &str) -> bool {
    let essence = |text: &str| -> Vec<char> {
        let plain = text.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase);
        plain
            .map(|c| {
                if "‘’".contains(c) {
                    '\''
                } else if "“”".contains(c) {
                    '"'
                } else {
                    c
                }
            })
            .collect()
    };
    let (wanted, held) = (essence(wanted), essence(held));
    let mut missing = wanted.iter().peekable();
    let only_separators_added = held.iter().all(|c| missing.next_if_eq(&c).is_some() || "()-/.:_+".contains(*c));
    only_separators_added && missing.peek().is_none()
}

/// Phone numbers, card numbers and dates: the separators are the page's to choose.
fn same_digits(wanted: &str, held: &str) -> bool {
    if wanted.chars().any(char::is_alphabetic) || held.chars().any(char::is_alphabetic) {
        return false;
    }
    let groups = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_ascii_digit()).filter(|group| !group.is_empty()).map(str::to_owned).collect()
    };
    let (wanted_groups, held_groups) = (groups(wanted), groups(held));
    let (wanted_digits, held_digits) = (wanted_groups.concat(), held_groups.concat());
    let unpadded = |groups: &[String]| -> Vec<String> {
        groups.iter().map(|group| group.trim_start_matches('0').to_owned()).collect()
    };
    let country_code_added =
        held.starts_with('+') && held_groups.len() > 1 && held_groups[1..].concat() == wanted_digits;
    !wanted_digits.is_empty()
        && ((wanted_digits == held_digits && wanted_digits.len() > 4)
            || country_code_added
            || (wanted_groups.len() > 1 && unpadded(&wanted_groups) == unpadded(&held_groups)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_same_thing_in_the_pages_own_form_is_a_success() {
        for (wanted, held) in [
            ("5551234567", "(555) 123-4567"),
            ("555-123-4567", "+1 (555) 123 4567"),
            ("4242 4242 4242 4242", "4242-4242-4242-4242"),
            ("1000", "$1,000.00"),
            ("12.50", "12.5 kg"),
            ("3/9/2027", "03.09.2027"),
            ("2027-03-09", "March 9, 2027"),
            ("2027-03-09", "2027-03-09 00:00"),
            ("2027-03-09", "2027-03-09 00:00:0"),
            ("March 09, 2027", "March 9, 2027"),
            ("2027-03-09", "Tue, 9 Mar 2027"),
            ("2027-03-09", "03/09/2027"),
            ("1229", "12/29"),
            ("1234.5", "1.234,50 €"),
            ("12,5", "12,50"),
            ("ab-12-cd", "AB12CD"),
            ("sw1a1aa", "SW1A 1AA"),
            ("  Ada ", "Ada"),
            ("it's", "it’s"),
            ("", "(___) ___-____"),
        ] {
            assert_eq!(judge(wanted, held, "old"), Verdict::Reformatted, "{wanted} → {held}");
        }
    }

    #[test]
    fn anything_lost_or_gained_is_a_failure() {
        for (wanted, held) in [
            ("ABCDEFGH", "ABCD"),
            ("me", "root"),
            ("2027-03-09", "May 9, 2027"),
            ("2027-03-09", "March 8, 2027"),
            ("2027-03-09", "2027-09-03"),
            ("2027-02-30", "03/02/2027"),
            ("12.5", "125"),
            ("1250", "12.50"),
            ("12,5", "125"),
            ("1234,5", "12345"),
            ("12345", "123,45"),
            ("100000", "1.000,00 €"),
            ("-5", "5"),
            ("1.234", "1,234"),
            ("a: 1\nb: 2", "a:1b:2"),
            ("5", "-5"),
            ("500", "100"),
            ("a.b@c.de", "abcde"),
            ("Ada", "oldAda"),
            ("abc123", "123"),
            ("555123456789", "(555) 123-4567"),
            ("12345678901234567", "12345678901234568"),
            ("Ada", ""),
            ("", "old"),
        ] {
            assert_eq!(judge(wanted, held, "old"), Verdict::Different, "{wanted} → {held}");
        }
    }

    #[test]
    fn a_national_number_stays_in_the_country_of_its_field() {
        for before in ["+1", "+1 (415) 555-0100"] {
            assert_eq!(judge("2125550147", "+212 555 0147", before), Verdict::Different);
            assert_eq!(with_country_code("2125550147", "+212 555 0147", before).unwrap(), "+12125550147");
            assert_eq!(judge("2125550147", "+1 (212) 555-0147", before), Verdict::Reformatted);
            assert_eq!(judge("12125550147", "+1 (212) 555-0147", before), Verdict::Reformatted);
            assert_eq!(judge("+2125550147", "+212 555 0147", before), Verdict::Reformatted);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), ..ProptestConfig::default() })]

        #[test]
        fn cutting_off_a_letter_or_digit_never_passes(start in "[a-z0-9 .,-]{0,12}", last in "[a-z1-9]") {
            prop_assert_eq!(judge(&format!("{start}{last}"), &start, ""), Verdict::Different);
        }
    }
}
