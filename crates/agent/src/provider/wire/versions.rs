//! What follows from the version in a model's name.

/// The major and minor version, if `model` is of this family and names one. An alias such as `gemini-flash-latest` does not.
pub(super) fn of(family: &str, model: &str) -> Option<(u8, u8)> {
    // A longer number is a date.
    let number = |word: &str| if word.len() <= 2 { word.parse::<u8>().ok() } else { None };
    let words = model.split_once(family)?.1.split(|c: char| !c.is_ascii_alphanumeric());
    let mut numbers = words.map(number).skip_while(Option::is_none);
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)))
}

pub(super) fn is_before(version: (u8, u8), family: &str, model: &str) -> bool {
    of(family, model).is_some_and(|found| found < version)
}

/// For older models, which take a number of tokens to think in and no effort.
pub(super) fn thinking_budget(effort: &str) -> Option<u32> {
    match effort {
        "minimal" => Some(1024),
        "low" => Some(2048),
        "medium" => Some(8192),
        // The most that Gemini 2.5 Flash takes.
        "high" | "xhigh" | "max" => Some(24_576),
        _ => None,
    }
}
