//! What a test can assert about a value. A mutant counts as killed only through such assertions.

use suitesmith_core::api::TypeId;
use suitesmith_core::sequence::Value;

use crate::model::{Model, Reading, Shape};

/// About the most characters that an expected value may take.
const MAX_WEIGHT: usize = 420;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Assertion {
    /// How many references lie between the variable and the value of type `ty`.
    pub references: usize,
    pub ty: TypeId,
    pub expected: Expected,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Expected {
    Equal(Value),
    /// Within a power of ten, since the last digits depend on the platform's mathematics.
    Near {
        value: f64,
        exponent: i32,
    },
    NotANumber,
    /// Opaque parts match anything.
    Matches(Value),
    Length(usize),
}

impl Assertion {
    /// The strongest assertion that holds of `value`.
    pub fn new(model: &Model, mut ty: TypeId, mut value: &Value) -> Option<Self> {
        let mut references = 0;
        while let (Some(referent), Value::Variant(_, parts)) = (model.ty(ty).core.referent, value) {
            ty = referent.ty;
            value = parts.first()?;
            references += 1;
        }
        let own = model.ty(ty);
        let expected = match (&own.shape, value) {
            (Shape::Float, Value::Float(bits)) => {
                Expected::of_float(f64::from_bits(*bits), own.ty.is_primitive("f32"))
            }
            (Shape::Text(_), Value::Text(_)) => Expected::Equal(value.clone()),
            _ if own.comparable && weight(value) <= MAX_WEIGHT && is_writable(model, ty, value) => {
                Expected::Equal(value.clone())
            }
            (Shape::Text(_) | Shape::Sequence(..), Value::Integer(length)) => {
                Expected::Length(*length as usize)
            }
            (Shape::Sequence(..), Value::Sequence(items)) => Expected::Length(items.len()),
            _ => Some(pattern(model, ty, value))
                .filter(|it| *it != Value::Opaque)
                .map(Expected::Matches)?,
        };
        Some(Self {
            references,
            ty,
            expected,
        })
    }

    pub fn holds(&self, value: &Value) -> bool {
        let Some(value) = (0..self.references).try_fold(value, |value, _| value.parts().first())
        else {
            return false;
        };
        match (&self.expected, value) {
            (Expected::Equal(expected) | Expected::Matches(expected), _) => {
                matches(expected, value)
            }
            (Expected::Near { value, exponent }, Value::Float(bits)) => {
                (f64::from_bits(*bits) - value).abs() < 10_f64.powi(*exponent)
            }
            (Expected::NotANumber, Value::Float(bits)) => f64::from_bits(*bits).is_nan(),
            (Expected::Length(length), Value::Integer(own)) => *length as i128 == *own,
            (Expected::Length(length), Value::Sequence(items)) => *length == items.len(),
            _ => false,
        }
    }

    /// Whether it leaves nothing more to learn about the value.
    pub fn is_whole(&self) -> bool {
        match &self.expected {
            Expected::Matches(pattern) => !pattern.any(&|part| *part == Value::Opaque),
            Expected::Length(length) => *length == 0,
            _ => true,
        }
    }

    pub fn weight(&self) -> usize {
        match &self.expected {
            Expected::Equal(value) | Expected::Matches(value) => weight(value),
            _ => 4,
        }
    }
}

/// About how many characters it takes to write.
pub(crate) fn weight(value: &Value) -> usize {
    match value {
        Value::Text(text) => {
            2 + text
                .chars()
                .map(|it| it.escape_debug().len())
                .sum::<usize>()
        }
        Value::Integer(number) => 1 + number.unsigned_abs().checked_ilog10().unwrap_or(0) as usize,
        _ => {
            4 + value
                .parts()
                .iter()
                .map(|part| 2 + weight(part))
                .sum::<usize>()
        }
    }
}

impl Expected {
    /// `single` is true of an `f32`.
    pub fn of_float(number: f64, single: bool) -> Self {
        if number.is_nan() {
            return Self::NotANumber;
        }
        let digits = if single { 4 } else { 8 };
        match format!("{number:.digits$e}").parse() {
            Ok(value) if value != number && number.is_normal() && f64::is_finite(value) => {
                let exponent = number.abs().log10().floor() as i32 - digits as i32;
                Self::Near { value, exponent }
            }
            _ => Self::Equal(Value::float(number)),
        }
    }
}

fn matches(expected: &Value, value: &Value) -> bool {
    let parts = || {
        expected.parts().len() == value.parts().len()
            && expected
                .parts()
                .iter()
                .zip(value.parts())
                .all(|(a, b)| matches(a, b))
    };
    match (expected, value) {
        (Value::Opaque, _) => true,
        (Value::Float(a), Value::Float(b)) => f64::from_bits(*a) == f64::from_bits(*b),
        (Value::Sequence(_), Value::Sequence(_)) => parts(),
        (Value::Variant(a, _), Value::Variant(b, _)) => a == b && parts(),
        _ => expected == value,
    }
}

fn is_writable(model: &Model, ty: TypeId, value: &Value) -> bool {
    let parts = || {
        let mut parts = model.parts(ty, value).into_iter();
        parts.all(|(ty, part)| is_writable(model, ty, part))
    };
    match (&model.ty(ty).shape, value) {
        (Shape::Float, Value::Float(bits)) => !f64::from_bits(*bits).is_nan(),
        (Shape::Sequence(..), Value::Sequence(_)) | (Shape::Variants(_), Value::Variant(..)) => {
            parts()
        }
        (Shape::Bool, Value::Bool(_))
        | (Shape::Char, Value::Char(_))
        | (Shape::Integer(..), Value::Integer(_))
        | (Shape::Text(Some(_)), Value::Text(_)) => true,
        _ => false,
    }
}

/// The value, opaque wherever a pattern can say nothing.
fn pattern(model: &Model, ty: TypeId, value: &Value) -> Value {
    let own = model.ty(ty);
    let is_pattern = model
        .alternative(ty, value)
        .is_some_and(|it| matches!(it.reading, Reading::Pattern));
    match (&own.shape, value) {
        (Shape::Bool, Value::Bool(_))
        | (Shape::Char, Value::Char(_))
        | (Shape::Integer(..), Value::Integer(_)) => value.clone(),
        (Shape::Text(Some(_)), Value::Text(text))
            if own.core.referent.is_some() && text.len() < 60 =>
        {
            value.clone()
        }
        (Shape::Variants(cases), Value::Variant(position, _)) if is_pattern => {
            let parts = model.parts(ty, value).into_iter();
            let parts: Vec<Value> = parts.map(|(ty, part)| pattern(model, ty, part)).collect();
            let tells = cases.len() > 1 || parts.iter().any(|part| *part != Value::Opaque);
            if tells {
                Value::Variant(*position, parts.into())
            } else {
                Value::Opaque
            }
        }
        _ => Value::Opaque,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_rounded_only_if_it_is_long() {
        assert_eq!(
            Expected::of_float(0.25, false),
            Expected::Equal(Value::float(0.25))
        );
        assert_eq!(
            Expected::of_float(2.0 / 3.0, false),
            Expected::Near {
                value: 0.666666667,
                exponent: -9
            }
        );
        assert_eq!(
            Expected::of_float(f64::MAX, false),
            Expected::Near {
                value: 1.79769313e308,
                exponent: 300
            }
        );
        assert_eq!(Expected::of_float(f64::NAN, true), Expected::NotANumber);
    }
}
