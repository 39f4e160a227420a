//! Drawing and perturbing characters and strings, with parsers in mind.

use std::ops::Range;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Seeds, fragments, numbers};
use crate::{Constant, Rng};

/// In bytes. Long enough to pass common length limits, short enough to read in a test.
const MAX_LENGTH: usize = 160;
/// A sample that is longer, such as a document, may grow a little at a time, up to this.
pub(super) const MAX_DOCUMENT: usize = 1024;

/// One of each UTF-8 length, odd case mappings, a wide and a combining character, odd spaces.
const UNUSUAL: [char; 16] = [
    'é', 'É', 'ß', 'µ', 'Σ', 'ς', 'İ', 'ǅ', '–', '€', '中', '😀', '\u{301}', '\u{a0}', '\u{2003}',
    '٣',
];

/// Notations that many languages embed, and that no single edit would stumble on.
const FORMATS: [&str; 12] = [
    "2024-02-29",
    "23:59:58.5",
    "2024-02-29T23:59:58Z",
    "2024-02-29T23:59:58.5+01:30",
    "-1.5e-3",
    "0x1F",
    "1.2.3",
    "10.0.0.1",
    "fe80::1",
    "https://a.b/c?d=e#f",
    "a@b.c",
    "\\u00e9",
];

pub(super) fn character(seeds: &Seeds, rng: &mut Rng) -> char {
    let ascii = |number: i128| {
        u8::try_from(number)
            .ok()
            .filter(u8::is_ascii)
            .map(char::from)
    };
    let seeded = match rng.random_range(0..20) {
        0..=3 => Some(rng.random_range('a'..='e')),
        4 => Some(rng.random_range('a'..='z')),
        5 | 6 => Some(rng.random_range('A'..='Z')),
        7 | 8 => Some(rng.random_range('0'..='9')),
        9 => Some(' '),
        10..=12 => seeds.chars.choose(rng).copied(),
        13 => seeds.integers.choose(rng).and_then(|number| ascii(*number)),
        14 | 15 => match seeds.operands(rng) {
            Some((_, Constant::Char(character))) => Some(*character),
            Some((_, Constant::Integer(number))) => ascii(*number),
            _ => None,
        },
        16 => UNUSUAL.choose(rng).copied(),
        17 => ['\n', '\t', '\r', '\0', '\u{1b}', '\u{7f}', '"', '\\']
            .choose(rng)
            .copied(),
        _ => None,
    };
    seeded.unwrap_or_else(|| rng.random_range(' '..='~'))
}

pub(super) fn string(seeds: &Seeds, rng: &mut Rng) -> Arc<str> {
    let whole = match rng.random_range(0..10) {
        0..=3 => seeds.sample(rng),
        4 => seeds.token(rng),
        _ => None,
    };
    if let Some(whole) = whole {
        return whole.clone();
    }
    let mut text = String::new();
    let most = if rng.random() { 3 } else { 8 };
    for _ in 0..rng.random_range(0..=most) {
        text.push_str(&piece(seeds, rng));
    }
    bounded(&text, MAX_LENGTH)
}

pub(super) fn vary_string(old: &str, seeds: &Seeds, rng: &mut Rng) -> Arc<str> {
    if rng.random_bool(0.03) {
        return string(seeds, rng);
    }
    let limit = match old.len() {
        ..=MAX_LENGTH => MAX_LENGTH,
        length => MAX_DOCUMENT.min(length + 8),
    };
    let mut text = old.to_owned();
    if rng.random_bool(0.06) && old.contains(|it: char| it.is_ascii_digit()) {
        // An overflow often takes two numbers.
        if rng.random() {
            text.extend(seeds.donor(rng).map(|it| &**it));
        }
        return bounded(&at_limits(&text, seeds, rng), limit);
    }
    loop {
        if let Some(hint) = seeds.hints.choose(rng).filter(|_| rng.random_bool(0.3)) {
            put(
                &mut text,
                &spelled(hint, rng.random_bool(0.3)).unwrap_or_default(),
                rng,
            );
        } else if rng.random_bool(0.35) {
            fragments::edit(&mut text, seeds, rng);
        } else {
            edit(&mut text, seeds, rng);
        }
        if text.len() > limit || rng.random_bool(0.55) {
            return bounded(&text, limit);
        }
    }
}

/// The text with most of its numerals at the limit of a type, of a unit or of the code.
fn at_limits(text: &str, seeds: &Seeds, rng: &mut Rng) -> String {
    let characters = Vec::from_iter(text.chars());
    let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let limit = |rng: &mut Rng| match rng.random_range(0..10) {
        0..=2 => Some(u64::MAX.into()),
        3 => Some((1 << [31, 32, 63][rng.random_range(0..3)]) - 1),
        4..=6 => Some(1000_i128.pow(rng.random_range(1..=4))),
        7 | 8 => seeds.integers.choose(rng).copied(),
        _ => None,
    };
    let runs = runs.map(|run| match run[0].is_ascii_digit().then(|| limit(rng)) {
        Some(Some(number)) => number.to_string(),
        _ => String::from_iter(run),
    });
    runs.collect()
}

/// Puts a word before, or in place of, a character or a word. A short test often fails at its end.
fn put(text: &mut String, new: &str, rng: &mut Rng) {
    let least = if rng.random() {
        0
    } else {
        text.len().saturating_sub(1)
    };
    let at = text.floor_char_boundary(rng.random_range(least..=text.len()));
    let range = match rng.random_range(0..4) {
        0 => word(text, at),
        1 => at..text.ceil_char_boundary(at + 1),
        _ => at..at,
    };
    text.replace_range(range, new);
}

fn edit(text: &mut String, seeds: &Seeds, rng: &mut Rng) {
    let at = text.floor_char_boundary(rng.random_range(0..=text.len()));
    let one = at..text.ceil_char_boundary(at + 1);
    let some = at..text.ceil_char_boundary(rng.random_range(at..=text.len()));
    let single = |rng: &mut Rng| character(seeds, rng).to_string();
    let (range, new) = match rng.random_range(0..20) {
        0 | 1 => (one, String::new()),
        2 => (some, String::new()),
        3 => (at..text.len(), String::new()),
        4..=6 => (one, single(rng)),
        7 | 8 => (at..at, single(rng)),
        9 | 10 => (at..at, piece(seeds, rng)),
        11 | 12 => (text.len()..text.len(), piece(seeds, rng)),
        13 => (
            word(text, at),
            seeds
                .token(rng)
                .map_or_else(String::new, |it| it.to_string()),
        ),
        14 | 15 => {
            let digits = text[at..].find(|c: char| c.is_ascii_digit());
            (word(text, at + digits.unwrap_or(0)), numeral(seeds, rng))
        }
        16 => {
            let times = if rng.random_bool(0.8) {
                1
            } else {
                rng.random_range(2..64)
            };
            let unit = if rng.random() { one } else { some };
            (at..at, text[unit].repeat(times))
        }
        17 => match rng.random_range(0..4) {
            0 => (0..text.len(), text.to_uppercase()),
            1 => (0..text.len(), text.to_lowercase()),
            _ => {
                let other = seeds.sample(rng).map_or("", |other| other);
                let start = other.floor_char_boundary(rng.random_range(0..=other.len()));
                (some, other[start..].to_owned())
            }
        },
        _ => splice(text, at, seeds, rng).unwrap_or_else(|| (one, single(rng))),
    };
    text.replace_range(range, &new);
}

/// Finds in `text` the operand of a failed comparison, to put the other operand there.
fn splice(text: &str, at: usize, seeds: &Seeds, rng: &mut Rng) -> Option<(Range<usize>, String)> {
    (0..8).find_map(|_| {
        let (seen, wanted) = seeds.operands(rng)?;
        let decimal = rng.random();
        let seen = spelled(seen, decimal).filter(|seen| !seen.is_empty())?;
        let start = text[at..]
            .find(&seen)
            .map(|found| at + found)
            .or_else(|| text.find(&seen))?;
        let wanted = match wanted {
            // A limit needs a test on each side.
            Constant::Integer(limit) if decimal => limit
                .saturating_add([0, 0, 1, -1][rng.random_range(0..4)])
                .to_string(),
            _ => spelled(wanted, decimal)?,
        };
        Some((start..start + seen.len(), wanted))
    })
}

/// How an operand may have looked in the input: an integer is a numeral, or else a byte.
fn spelled(operand: &Constant, decimal: bool) -> Option<String> {
    match operand {
        Constant::Integer(number @ 0..128) if !decimal => Some(char::from(*number as u8).into()),
        Constant::Integer(number) => Some(number.to_string()),
        Constant::Float(_) => None,
        Constant::Char(character) => Some(character.to_string()),
        Constant::Text(text) => Some(text.to_string()),
        Constant::Bytes(bytes) => str::from_utf8(bytes).ok().map(str::to_owned),
    }
}

/// The run of letters, or of digits, around `at`.
fn word(text: &str, at: usize) -> Range<usize> {
    let digits = text[at..].starts_with(|c: char| c.is_ascii_digit());
    let inside = |c: char| {
        if digits {
            c.is_ascii_digit()
        } else {
            c.is_alphabetic()
        }
    };
    text[..at].trim_end_matches(inside).len()
        ..text.len() - text[at..].trim_start_matches(inside).len()
}

fn piece(seeds: &Seeds, rng: &mut Rng) -> String {
    let token = match rng.random_range(0..10) {
        0..=2 => seeds.token(rng).map(|token| token.to_string()),
        3 | 4 => Some(numeral(seeds, rng)),
        5 if rng.random_bool(0.5) => FORMATS.choose(rng).map(|it| it.to_string()),
        _ => None,
    };
    token.unwrap_or_else(|| character(seeds, rng).to_string())
}

fn numeral(seeds: &Seeds, rng: &mut Rng) -> String {
    match rng.random_range(0..10) {
        0..=2 => rng.random_range(0..10).to_string(),
        3 | 4 => format!("{:02}", rng.random_range(0..=62)),
        5 => (0..rng.random_range(3..=24))
            .map(|_| rng.random_range('0'..='9'))
            .collect(),
        6 | 7 => {
            let bits = [7, 8, 15, 16, 31, 32, 63, 64, 64, 64][rng.random_range(0..10)];
            ((1_i128 << bits) - i128::from(rng.random_bool(0.7))).to_string()
        }
        8 => 10_u128.pow(rng.random_range(1..=20)).to_string(),
        _ => numbers::integer(0, u64::MAX.into(), seeds, rng).to_string(),
    }
}

fn bounded(text: &str, limit: usize) -> Arc<str> {
    text[..text.floor_char_boundary(limit)].into()
}
