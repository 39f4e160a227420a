//! Simpler neighbours of a literal, for minimising tests.

use super::Value;
use super::literals::float;
use crate::api::{Api, Form, Type, TypeId};

const TRIED_SAMPLES: usize = 8;

impl Value {
    /// Literals of the same type that are easier to read, the boldest steps first.
    ///
    /// Taking one of them again and again always ends.
    pub fn simpler(&self, api: &Api, ty: TypeId) -> Vec<Value> {
        let Some(Type { form, samples, .. }) = api.types().get(ty as usize) else {
            return Vec::new();
        };
        let mut simpler = match self {
            // A sample reads better than what is left of one.
            Self::Text(_) if samples.contains(self) => {
                let plainer = samples.iter().take_while(|it| *it != self);
                plainer.take(TRIED_SAMPLES).cloned().collect()
            }
            Self::Text(text) if !samples.is_empty() => {
                let samples = samples.iter().take(TRIED_SAMPLES).cloned();
                samples.chain(texts(text)).collect()
            }
            Self::Integer(number) => integers(*number).into_iter().map(Self::Integer).collect(),
            Self::Float(bits) => {
                let single = *form == Form::Float { single: true };
                floats(f64::from_bits(*bits), single)
            }
            Self::Char(character) => characters(*character).map(Self::Char).collect(),
            Self::Text(text) => texts(text),
            Self::Sequence(items) => shorter(items)
                .map(|items| Self::Sequence(items.into()))
                .collect(),
            // The first without fields, where the choice does not matter.
            Self::Variant(position, fields) if fields.is_empty() => {
                let mut earlier = (0..*position).map(|it| Self::Variant(it, fields.clone()));
                Vec::from_iter(earlier.find(|it| it.fits(api, ty)))
            }
            _ => Vec::new(),
        };
        simpler.retain(|candidate| candidate.fits(api, ty));
        for (position, part) in self.parts().iter().enumerate() {
            let Some(part_type) = self.part_type(form, position) else {
                continue;
            };
            for part in part.simpler(api, part_type).into_iter().take(8) {
                let mut whole = self.clone();
                whole.parts_mut()[position] = part;
                simpler.push(whole);
            }
        }
        simpler
    }
}

/// Small, then round: `1000` reads better than `937`, and `-1` worse than `1`.
fn integers(number: i128) -> Vec<i128> {
    let weight = |n: i128| {
        let digits = n.unsigned_abs().to_string();
        (
            digits.trim_end_matches('0').len().max(1) + digits.len(),
            n.unsigned_abs(),
            n < 0,
        )
    };
    let mut candidates = vec![0, 1, 2, 3, -1, 5, 10, 100, number.saturating_abs()];
    candidates.extend([number >> 32, number / 1000, number / 10, number / 2]);
    let powers = (1..=number.unsigned_abs().checked_ilog10().unwrap_or(0)).map(|n| 10_i128.pow(n));
    for power in powers.rev().take(3) {
        let floor = number / power * power;
        candidates.extend([floor, floor.saturating_add(power * number.signum())]);
    }
    candidates.retain(|candidate| weight(*candidate) < weight(number));
    candidates
}

fn floats(number: f64, single: bool) -> Vec<Value> {
    let printed = |n: f64| {
        if single {
            format!("{:?}", n as f32)
        } else {
            format!("{n:?}")
        }
    };
    let rounded = (0..4).filter_map(|digits| format!("{number:.digits$e}").parse().ok());
    let candidates = [0.0, 1.0, 0.5, -1.0, number.trunc()]
        .into_iter()
        .chain(rounded);
    let briefer = candidates.filter(|candidate| printed(*candidate).len() < printed(number).len());
    briefer.map(|candidate| float(candidate, single)).collect()
}

fn characters(character: char) -> impl Iterator<Item = char> {
    let plain = character.is_ascii_graphic() || character == ' ';
    let unprintable = character.escape_debug().len() > 2;
    let others = ['a', 'A', ' ', 'é']
        .into_iter()
        .filter(move |_| !plain && character != 'é');
    let digit = matches!(character, '2'..='9').then_some('1');
    others
        .chain(['Σ', '中'].into_iter().filter(move |_| unprintable))
        .chain(digit)
}

fn texts(text: &str) -> Vec<Value> {
    let all: Vec<char> = text.chars().collect();
    let plainer = all.iter().enumerate().flat_map(|(position, old)| {
        let all = &all;
        characters(*old).map(move |new| [&all[..position], &[new], &all[position + 1..]].concat())
    });
    let candidates = shorter(&all).chain(plainer);
    candidates
        .map(|characters| Value::Text(String::from_iter(characters).into()))
        .collect()
}

/// Without everything, without each half, each quarter, and so on down to each item.
#[doc(hidden)]
pub fn shorter<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let sizes = std::iter::successors(Some(items.len()), |size| Some(size / 2));
    sizes.take_while(|size| *size > 0).flat_map(move |size| {
        let starts = (0..items.len()).step_by(size);
        starts.map(move |start| [&items[..start], &items[items.len().min(start + size)..]].concat())
    })
}
