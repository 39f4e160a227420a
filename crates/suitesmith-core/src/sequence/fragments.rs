//! Edits that move whole pieces of text, and so build on what a parser has accepted before.

use std::ops::Range;

use rand::RngExt;

use super::Seeds;
use crate::Rng;

pub(super) fn edit(text: &mut String, seeds: &Seeds, rng: &mut Rng) {
    let donor = seeds.donor(rng).map_or("", |it| it);
    let place = fragment(text, rng);
    let (range, new) = match rng.random_range(0..12) {
        0..=2 => (
            place.start..place.start,
            donor[fragment(donor, rng)].to_owned(),
        ),
        3 | 4 => (place, donor[fragment(donor, rng)].to_owned()),
        5 => (
            place.start..text.len(),
            donor[boundary(donor, rng)..].to_owned(),
        ),
        6 | 7 => return join(text, donor, rng),
        // The whole text becomes a part of the donor.
        8 => {
            let hole = fragment(donor, rng);
            (
                0..text.len(),
                [&donor[..hole.start], text, &donor[hole.end..]].concat(),
            )
        }
        9 => {
            let at = boundary(text, rng);
            (at..at, text[place].to_owned())
        }
        10 => (place.clone(), nested(&text[place], rng)),
        _ => (
            0..text.len(),
            indented(text, &donor[fragment(donor, rng)], rng),
        ),
    };
    text.replace_range(range, &new);
}

fn boundary(text: &str, rng: &mut Rng) -> usize {
    text.floor_char_boundary(rng.random_range(0..=text.len()))
}

/// The whole text, or a part that is likely to be short.
fn fragment(text: &str, rng: &mut Rng) -> Range<usize> {
    if rng.random_bool(0.25) {
        return 0..text.len();
    }
    let start = boundary(text, rng) * usize::from(rng.random_bool(0.8));
    let most = 2 << rng.random_range(0..5);
    start..text.ceil_char_boundary(start + rng.random_range(1..=most))
}

fn join(text: &mut String, other: &str, rng: &mut Rng) {
    let glue = ["", "\n", "\n", " "][rng.random_range(0..4)];
    let [first, second] = if rng.random() {
        [text, other]
    } else {
        [other, text]
    };
    *text = [first, glue, second].concat();
}

/// Repeats what stands around a middle part, so that `[a]` may become `[[a]]`.
fn nested(text: &str, rng: &mut Rng) -> String {
    let inner = fragment(text, rng);
    let depth = if rng.random_bool(0.9) {
        2
    } else {
        rng.random_range(3..128)
    };
    let (open, close) = (&text[..inner.start], &text[inner.end..]);
    [&open.repeat(depth), &text[inner], &close.repeat(depth)].concat()
}

/// Puts the same start before each line, or each but the first.
fn indented(text: &str, start: &str, rng: &mut Rng) -> String {
    let first = if rng.random() { start } else { "" };
    first.to_owned() + &text.replace('\n', &format!("\n{start}"))
}
