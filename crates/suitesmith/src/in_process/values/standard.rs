//! The standard library's types as inputs.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use suitesmith_core::api::Form;
use suitesmith_core::sequence::Value;

use super::literal::{Literal, Types};

macro_rules! scalars {
    ($($type:ty: $form:expr, $variant:ident($inner:ident) => $read:expr;)*) => {$(
        impl Literal for $type {
            fn form(_: &mut Types) -> Form {
                $form
            }

            fn read(value: &Value) -> Option<Self> {
                match value {
                    Value::$variant($inner) => $read,
                    _ => None,
                }
            }
        }
    )*};
}

scalars! {
    bool: Form::Bool, Bool(truth) => Some(*truth);
    char: Form::Char, Char(character) => Some(*character);
    String: Form::Text, Text(text) => Some(text.to_string());
    // One above `i128::MAX` wraps, as it does among constants and operands.
    u128: Form::Integer { min: i128::MIN, max: i128::MAX }, Integer(number) => Some(number.cast_unsigned());
    f32: Form::Float { single: true }, Float(bits) => Some(f64::from_bits(*bits) as f32);
    f64: Form::Float { single: false }, Float(bits) => Some(f64::from_bits(*bits));
}

macro_rules! integers {
    ($($type:ty),*) => {
        scalars! {$(
            $type: Form::Integer {
                min: <$type>::MIN as i128,
                max: <$type>::MAX as i128,
            }, Integer(number) => Self::try_from(*number).ok();
        )*}
    };
}

integers!(i8, i16, i32, i64, i128, isize);
integers!(u8, u16, u32, u64, usize);

impl<T: Literal> Literal for Option<T> {
    fn form(types: &mut Types) -> Form {
        Form::Variants(vec![Vec::new(), vec![types.declare::<T>()]])
    }

    fn read(value: &Value) -> Option<Self> {
        let inner = value.parts().first();
        inner.map_or(Some(None), |inner| T::read(inner).map(Some))
    }
}

impl<T: Literal, E: Literal> Literal for Result<T, E> {
    fn form(types: &mut Types) -> Form {
        Form::Variants(vec![vec![types.declare::<T>()], vec![types.declare::<E>()]])
    }

    fn read(value: &Value) -> Option<Self> {
        match (value, value.parts().first()?) {
            (Value::Variant(0, _), inner) => T::read(inner).map(Ok),
            (_, inner) => E::read(inner).map(Err),
        }
    }
}

macro_rules! pointers {
    ($($pointer:ident),*) => {$(
        impl<T: Literal> Literal for $pointer<T> {
            fn form(types: &mut Types) -> Form {
                T::form(types)
            }

            fn read(value: &Value) -> Option<Self> {
                T::read(value).map(Self::new)
            }
        }
    )*};
}

pointers!(Box, Rc, Arc);

macro_rules! collections {
    ($([$($parameters:tt)*] $type:ty: $item:ty;)*) => {$(
        impl<$($parameters)*> Literal for $type {
            fn form(types: &mut Types) -> Form {
                let (element, length) = (types.declare::<$item>(), None);
                Form::Sequence { element, length }
            }

            /// Leaves out the items that a filter refuses, or no long collection would pass.
            fn read(value: &Value) -> Option<Self> {
                Some(value.parts().iter().filter_map(<$item>::read).collect())
            }
        }
    )*};
}

collections! {
    [T: Literal] Vec<T>: T;
    [T: Literal] VecDeque<T>: T;
    [T: Literal + Ord] BTreeSet<T>: T;
    [K: Literal + Ord, V: Literal] BTreeMap<K, V>: (K, V);
    [T: Literal + Eq + Hash, S: BuildHasher + Default + 'static] HashSet<T, S>: T;
    [K: Literal + Eq + Hash, V: Literal, S: BuildHasher + Default + 'static] HashMap<K, V, S>: (K, V);
}

impl Literal for () {
    fn form(_: &mut Types) -> Form {
        Form::Variants(vec![Vec::new()])
    }

    fn read(_: &Value) -> Option<Self> {
        Some(())
    }
}

impl<T: Literal, const N: usize> Literal for [T; N] {
    fn form(types: &mut Types) -> Form {
        let (element, length) = (types.declare::<T>(), Some(N));
        Form::Sequence { element, length }
    }

    fn read(value: &Value) -> Option<Self> {
        Vec::read(value)?.try_into().ok()
    }
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Literal, $($rest: Literal),*> Literal for ($first, $($rest),*) {
            fn form(types: &mut Types) -> Form {
                Form::Variants(vec![vec![types.declare::<$first>(), $(types.declare::<$rest>()),*]])
            }

            fn read(value: &Value) -> Option<Self> {
                let mut parts = value.parts().iter();
                Some(($first::read(parts.next()?)?, $($rest::read(parts.next()?)?),*))
            }
        }

        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L);
