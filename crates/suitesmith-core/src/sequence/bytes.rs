//! Drawing and perturbing byte strings. They get the edits of a text, and those of a binary format.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Seeds, Value, numbers, text};
use crate::api::{Api, Form, TypeId};
use crate::{Constant, Rng};

const WIDTHS: [usize; 4] = [1, 2, 4, 8];

/// Whether it is a list of bytes of any length.
pub(super) fn is_type(api: &Api, ty: TypeId) -> bool {
    let form = |ty: TypeId| api.types().get(ty as usize).map(|it| &it.form);
    matches!(form(ty), Some(Form::Sequence { element, length: None })
        if form(*element) == Some(&Form::Integer { min: 0, max: 255 }))
}

pub(super) fn draw(seeds: &Seeds, rng: &mut Rng) -> Value {
    let known = seeds.byte_strings.choose(rng);
    match known.filter(|_| rng.random_bool(0.3)) {
        Some(known) => value(known),
        None => value(text::string(seeds, rng).as_bytes()),
    }
}

pub(super) fn vary(items: &[Value], seeds: &Seeds, rng: &mut Rng) -> Value {
    let mut bytes = raw(items);
    if rng.random_bool(0.6) {
        return match str::from_utf8(&bytes) {
            Ok(old) => value(text::vary_string(old, seeds, rng).as_bytes()),
            Err(_) => value(&of_latin1(&text::vary_string(&latin1(&bytes), seeds, rng))),
        };
    }
    let at = rng.random_range(0..=bytes.len());
    let edit = match rng.random_range(0..4) {
        0 | 1 => operand(&bytes, at, seeds, rng),
        2 => seeds
            .byte_strings
            .choose(rng)
            .map(|it| (at, 0, it.to_vec())),
        _ => None,
    };
    let (start, length, new) = edit.unwrap_or_else(|| {
        let width = WIDTHS[rng.random_range(0..WIDTHS.len())];
        let number = numbers::integer(0, (1 << (8 * width)) - 1, seeds, rng);
        let length = width * usize::from(rng.random::<bool>());
        (at, length, field(number, width, rng.random()))
    });
    bytes.splice(start..bytes.len().min(start + length), new);
    bytes.truncate(text::MAX_DOCUMENT);
    value(&bytes)
}

/// Finds the operand of a failed comparison: where it starts, its length, and the other operand.
fn operand(
    bytes: &[u8],
    at: usize,
    seeds: &Seeds,
    rng: &mut Rng,
) -> Option<(usize, usize, Vec<u8>)> {
    (0..8).find_map(|_| {
        let (seen, wanted) = match seeds.operands(rng)? {
            (Constant::Bytes(seen), Constant::Bytes(wanted)) => (seen.to_vec(), wanted.to_vec()),
            (&Constant::Integer(seen), &Constant::Integer(wanted)) => {
                let fits = |width: &usize| {
                    [seen, wanted]
                        .iter()
                        .all(|it| it.unsigned_abs() >> (8 * width) == 0)
                };
                let width = WIDTHS
                    .into_iter()
                    .filter(fits)
                    .nth(rng.random_range(0..3) / 2)?;
                let is_big_endian = rng.random();
                (
                    field(seen, width, is_big_endian),
                    field(wanted, width, is_big_endian),
                )
            }
            _ => return None,
        };
        let start = (at..bytes.len())
            .chain(0..at)
            .find(|it| bytes[*it..].starts_with(&seen))?;
        Some((start, seen.len(), wanted))
    })
}

fn field(number: i128, width: usize, is_big_endian: bool) -> Vec<u8> {
    let mut bytes = number.to_le_bytes()[..width].to_vec();
    if is_big_endian {
        bytes.reverse();
    }
    bytes
}

/// The bytes as a text that others can take fragments from.
pub(super) fn as_text(items: &[Value]) -> String {
    String::from_utf8(raw(items)).unwrap_or_else(|it| latin1(it.as_bytes()))
}

fn latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// An edit may have added a character that is no byte. Its low bits will do.
fn of_latin1(text: &str) -> Vec<u8> {
    text.chars().map(|it| it as u8).collect()
}

fn raw(items: &[Value]) -> Vec<u8> {
    let byte = |item: &Value| match item {
        Value::Integer(byte) => *byte as u8,
        _ => 0,
    };
    items.iter().map(byte).collect()
}

pub(super) fn value(bytes: &[u8]) -> Value {
    Value::Sequence(
        bytes
            .iter()
            .map(|it| Value::Integer((*it).into()))
            .collect(),
    )
}
