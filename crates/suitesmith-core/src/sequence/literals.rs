use std::sync::Arc;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::catalogue::{Catalogue, UNREACHABLE};
use super::{Seeds, Value, bytes, numbers, text};
use crate::Rng;
use crate::api::{Form, TypeId};

const MAX_ITEMS: usize = 100;
/// How often a type that has samples gets one, when a literal is drawn and when it is varied.
const DRAW_SAMPLE: f64 = 0.8;
const VARY_TO_SAMPLE: f64 = 0.2;

/// Draws and perturbs the literals of any type that has them.
#[derive(Clone, Copy)]
pub(super) struct Literals<'a> {
    pub catalogue: &'a Catalogue,
    pub seeds: &'a Seeds,
}

impl Literals<'_> {
    pub fn draw(self, ty: TypeId, rng: &mut Rng) -> Value {
        self.draw_within(ty, self.catalogue.nesting, rng)
    }

    pub fn vary(self, ty: TypeId, value: &mut Value, rng: &mut Rng) {
        self.vary_within(ty, value, self.catalogue.nesting, rng);
    }

    fn form(&self, ty: TypeId) -> &Form {
        &self.catalogue.api.ty(ty).form
    }

    fn sample(self, ty: TypeId, chance: f64, rng: &mut Rng) -> Option<Value> {
        let sample = self.catalogue.api.ty(ty).samples.choose(rng)?;
        rng.random_bool(chance).then(|| sample.clone())
    }

    fn draw_within(self, ty: TypeId, nesting: u32, rng: &mut Rng) -> Value {
        if let Some(sample) = self.sample(ty, DRAW_SAMPLE, rng) {
            return sample;
        }
        let inner = nesting.saturating_sub(1);
        match *self.form(ty) {
            Form::Opaque => Value::Opaque,
            Form::Bool => Value::Bool(rng.random()),
            Form::Integer { min, max } => {
                Value::Integer(numbers::integer(min, max, self.seeds, rng))
            }
            Form::Float { single } => float(numbers::float(self.seeds, rng), single),
            Form::Char => Value::Char(text::character(self.seeds, rng)),
            Form::Text => Value::Text(text::string(self.seeds, rng)),
            Form::Sequence { .. } if bytes::is_type(&self.catalogue.api, ty) && rng.random() => {
                bytes::draw(self.seeds, rng)
            }
            Form::Sequence { element, length } => {
                let length = length.unwrap_or_else(|| match rng.random_bool(0.7) {
                    _ if nesting == 0 || !self.catalogue.has_literals(element) => 0,
                    short if short || nesting < self.catalogue.nesting => rng.random_range(0..=3),
                    _ => rng.random_range(0..=10),
                });
                Value::Sequence(
                    (0..length)
                        .map(|_| self.draw_within(element, inner, rng))
                        .collect(),
                )
            }
            Form::Variants(ref variants) => {
                let height = |fields: &Vec<TypeId>| self.catalogue.height_of(fields);
                let least = variants.iter().map(height).min().unwrap_or(0);
                let limit = least.max(nesting.min(UNREACHABLE - 1));
                let allowed = (0..)
                    .zip(variants)
                    .filter(|(_, fields)| height(fields) <= limit);
                allowed
                    .choose(rng)
                    .map_or(Value::Opaque, |(index, fields)| {
                        let fields = fields
                            .iter()
                            .map(|field| self.draw_within(*field, inner, rng));
                        Value::Variant(index, fields.collect())
                    })
            }
        }
    }

    fn vary_within(self, ty: TypeId, value: &mut Value, nesting: u32, rng: &mut Rng) {
        if let Some(sample) = self.sample(ty, VARY_TO_SAMPLE, rng) {
            *value = sample;
            return;
        }
        let (form, inner) = (self.form(ty), nesting.saturating_sub(1));
        match (form, &mut *value) {
            (_, Value::Bool(truth)) => *truth ^= true,
            (&Form::Integer { min, max }, Value::Integer(number)) => {
                *number = numbers::vary_integer(*number, min, max, self.seeds, rng);
            }
            (&Form::Float { single }, Value::Float(bits)) => {
                *value = float(
                    numbers::vary_float(f64::from_bits(*bits), self.seeds, rng),
                    single,
                );
            }
            (_, Value::Text(text)) => *text = text::vary_string(text, self.seeds, rng),
            (_, Value::Sequence(items))
                if bytes::is_type(&self.catalogue.api, ty) && rng.random_bool(0.7) =>
            {
                *value = bytes::vary(items, self.seeds, rng);
            }
            (
                &Form::Sequence {
                    element,
                    length: None,
                },
                Value::Sequence(items),
            ) if nesting > 0 && self.catalogue.has_literals(element) && rng.random_bool(0.6) => {
                *value = self.resize(element, items, inner, rng);
            }
            (_, Value::Sequence(parts) | Value::Variant(_, parts))
                if !parts.is_empty() && rng.random_bool(0.8) =>
            {
                let position = rng.random_range(0..parts.len());
                if let Some(ty) = value.part_type(form, position) {
                    self.vary_within(ty, &mut value.parts_mut()[position], inner, rng);
                }
            }
            _ => *value = self.draw_within(ty, nesting, rng),
        }
    }

    fn resize(self, element: TypeId, items: &Arc<[Value]>, nesting: u32, rng: &mut Rng) -> Value {
        let mut items = items.to_vec();
        let at = rng.random_range(0..=items.len());
        match rng.random_range(0..8) {
            0 | 1 if at < items.len() => drop(items.remove(at)),
            2 => items.truncate(at),
            3 if items.iter().all(|item| item.parts().is_empty()) => items.extend_from_within(at..),
            _ => items.insert(at, self.draw_within(element, nesting, rng)),
        }
        items.truncate(MAX_ITEMS);
        Value::Sequence(items.into())
    }
}

pub(super) fn float(number: f64, single: bool) -> Value {
    Value::float(match number {
        // Only the plain NaN can be written down.
        _ if number.is_nan() => f64::NAN,
        _ if single => f64::from(number as f32),
        _ => number,
    })
}
