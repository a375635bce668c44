//! A seeded mutation fuzzer, quick enough for every run of the tests.
//! `TABHAND_FUZZ=N` makes a run N times as long, and gives it a seed of its own.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use serde_json::{Value, json};

/// What parsers trip over: syntax, ends of lines, halves of characters and the edges of numbers.
const PIECES: [&[u8]; 22] = [
    b"\"",
    b"\\",
    b"{",
    b"}",
    b"[",
    b"]",
    b":",
    b",",
    b"=",
    b"\n",
    b"\r",
    b"\n\n",
    b"\0",
    b"\xff",
    b"\xe5\xad",
    b"\xef\xbb\xbf",
    b"\\ud800",
    b"-1",
    b"1e999",
    b"18446744073709551615",
    "İß🙂".as_bytes(),
    b"\x01\x02",
];

/// Calls `check` with `cases` spoilt copies of the samples. If it panics, the input is printed.
pub fn bytes(samples: &[impl AsRef<[u8]>], cases: usize, mut check: impl FnMut(&[u8])) {
    each_case(cases, |random| {
        let mut input = samples[random.usize(..samples.len())].as_ref().to_vec();
        for _ in 0..random.usize(1..4) {
            let donor = samples[random.usize(..samples.len())].as_ref();
            spoil_bytes(&mut input, donor, random);
        }
        let passed = catch_unwind(AssertUnwindSafe(|| check(&input))).is_ok();
        assert!(passed, "the input was b\"{}\"", input.escape_ascii());
    });
}

/// The same with one odd value in JSON that stays well-formed, which gets past the first layer of a parser.
/// `check` is also told which sample it came from.
pub fn json(samples: &[Value], cases: usize, mut check: impl FnMut(usize, &Value)) {
    each_case(cases, |random| {
        let sample = random.usize(..samples.len());
        let mut input = samples[sample].clone();
        spoil_json(&mut input, random);
        let passed = catch_unwind(AssertUnwindSafe(|| check(sample, &input))).is_ok();
        assert!(passed, "the input was {input}, from sample {sample}");
    });
}

fn each_case(cases: usize, mut case: impl FnMut(&mut Rng)) {
    let times: usize =
        std::env::var("TABHAND_FUZZ").map_or(1, |times| times.parse().expect("TABHAND_FUZZ is a number"));
    let mut random = Rng::with_seed(times as u64);
    (0..cases * times).for_each(|_| case(&mut random));
}

fn spoil_bytes(input: &mut Vec<u8>, donor: &[u8], random: &mut Rng) {
    let mut span = |length: usize| {
        let start = random.usize(..=length);
        start..length.min(start + random.usize(..24))
    };
    let (ours, theirs) = (span(input.len()), span(donor.len()));
    match random.u8(..6) {
        0 => input.truncate(ours.start),
        1 => drop(input.drain(ours)),
        2 => drop(input.splice(ours, donor[theirs].iter().copied())),
        3 => drop(input.splice(ours.clone(), input[ours].repeat(random.usize(2..200)))),
        4 if !ours.is_empty() => input[ours.start] ^= 1 << random.u8(..8),
        _ => drop(input.splice(ours.start..ours.start, PIECES[random.usize(..PIECES.len())].iter().copied())),
    }
}

fn spoil_json(value: &mut Value, random: &mut Rng) {
    let descend = random.u8(..10) > 0;
    match value {
        Value::Object(fields) if descend && !fields.is_empty() => {
            let place = random.usize(..fields.len());
            spoil_json(fields.values_mut().nth(place).unwrap(), random);
        }
        Value::Array(items) if descend && !items.is_empty() => {
            let place = random.usize(..items.len());
            spoil_json(&mut items[place], random);
        }
        Value::String(text) if descend => {
            let mut bytes = text.clone().into_bytes();
            spoil_bytes(&mut bytes, text.as_bytes(), random);
            *text = String::from_utf8_lossy(&bytes).into_owned();
        }
        Value::Number(_) if descend => {
            let edges = json!([0, -1, 0.5, 255, 65_536, i32::MAX, i32::MIN, u32::MAX, i64::MIN, u64::MAX, 1e308]);
            *value = edges[random.usize(..11)].clone();
        }
        _ => *value = json!([null, true, 0, "", [], {}, [value]])[random.usize(..7)].clone(),
    }
}
