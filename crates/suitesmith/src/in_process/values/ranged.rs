//! Fields that keep to a range.

use std::any::type_name;
use std::ops::{Bound, RangeBounds};

use suitesmith_core::api::{Form, Type, TypeId};
use suitesmith_core::sequence::Value;

use super::literal::{Literal, Types};

/// A type that `#[input(range = …)]` applies to.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "only a number or a `char` can have a range")]
pub trait Ranged: Literal {
    fn form_within(range: &impl RangeBounds<Self>) -> Form;

    fn read_within(value: &Value, range: &impl RangeBounds<Self>) -> Option<Self>;
}

impl Types {
    /// Adds the values of `T` that lie in `range`, as a type of their own.
    pub fn declare_within<T: Ranged>(&mut self, range: &impl RangeBounds<T>) -> TypeId {
        let name = format!("a field of {}", type_name::<T>());
        self.add(Type::new(name, T::form_within(range)))
    }
}

/// The integers in `range`, of a type whose least and greatest values are `limits`.
fn integers<T: Copy>(range: &impl RangeBounds<T>, limits: [T; 2], widen: fn(T) -> i128) -> Form {
    let end = |bound: Bound<&T>, limit: T, inwards: i128| match bound {
        Bound::Included(end) => widen(*end),
        Bound::Excluded(end) => widen(*end).saturating_add(inwards),
        Bound::Unbounded => widen(limit),
    };
    Form::Integer {
        min: end(range.start_bound(), limits[0], 1),
        max: end(range.end_bound(), limits[1], -1),
    }
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        impl Ranged for $type {
            fn form_within(range: &impl RangeBounds<Self>) -> Form {
                integers(range, [Self::MIN, Self::MAX], |it| it as i128)
            }

            fn read_within(value: &Value, range: &impl RangeBounds<Self>) -> Option<Self> {
                Self::read(value).filter(|it| range.contains(it))
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);

impl Ranged for u128 {
    /// A range that crosses `i128::MAX` has no unbroken form, so it acts as a filter.
    fn form_within(range: &impl RangeBounds<Self>) -> Form {
        let middle = i128::MAX.cast_unsigned();
        if range.contains(&middle) && range.contains(&(middle + 1)) {
            return Self::form(&mut Types::default());
        }
        integers(range, [Self::MIN, Self::MAX], Self::cast_signed)
    }

    fn read_within(value: &Value, range: &impl RangeBounds<Self>) -> Option<Self> {
        Self::read(value).filter(|it| range.contains(it))
    }
}

impl Ranged for char {
    fn form_within(range: &impl RangeBounds<Self>) -> Form {
        integers(range, [Self::MIN, Self::MAX], |it| u32::from(it).into())
    }

    fn read_within(value: &Value, range: &impl RangeBounds<Self>) -> Option<Self> {
        Self::from_u32(u32::read(value)?).filter(|it| range.contains(it))
    }
}

macro_rules! floats {
    ($($type:ty),*) => {$(
        impl Ranged for $type {
            fn form_within(_: &impl RangeBounds<Self>) -> Form {
                Self::form(&mut Types::default())
            }

            /// A number outside a range with two ends is wrapped round into it.
            fn read_within(value: &Value, range: &impl RangeBounds<Self>) -> Option<Self> {
                use Bound::{Excluded, Included};
                let number = match (Self::read(value)?, range.start_bound(), range.end_bound()) {
                    (number, ..) if range.contains(&number) => number,
                    (number, Included(start), Included(end) | Excluded(end)) => {
                        start + (number - start).rem_euclid(end - start)
                    }
                    (number, ..) => -number,
                };
                range.contains(&number).then_some(number)
            }
        }
    )*};
}

floats!(f32, f64);
