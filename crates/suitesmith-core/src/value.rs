use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Plain data: a literal in a test, or what was seen of a result.
///
/// Parts are shared, as the search copies tests far more often than it changes them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// A part of a result that cannot be seen.
    Opaque,
    /// A truth value.
    Bool(bool),
    /// An integer. A `u128` above `i128::MAX` wraps.
    Integer(i128),
    /// The bits of an `f64`, so that NaN equals itself and survives JSON.
    Float(u64),
    /// A character.
    Char(char),
    /// A string.
    Text(Arc<str>),
    /// The items of a slice, array or collection.
    Sequence(Arc<[Value]>),
    /// A variant's position and its fields.
    Variant(u32, Arc<[Value]>),
}

impl Value {
    /// A floating-point value.
    pub fn float(number: f64) -> Self {
        Self::Float(number.to_bits())
    }

    /// The items or fields directly inside.
    pub fn parts(&self) -> &[Value] {
        match self {
            Self::Sequence(parts) | Self::Variant(_, parts) => parts,
            _ => &[],
        }
    }

    /// Whether `test` holds for this value or anything inside it.
    pub fn any(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    /// Whether it holds an integer so large that, as a size or a count, it asks for much work.
    pub fn is_large(&self) -> bool {
        self.any(&|part| matches!(part, Self::Integer(n) if n.unsigned_abs() > MODEST as u128))
    }

    /// The same with every large integer cut down.
    pub(crate) fn modest(&self) -> Self {
        let parts = || self.parts().iter().map(Self::modest).collect();
        match self {
            Self::Integer(number) if self.is_large() => Self::Integer(number % 256 + 1),
            Self::Sequence(_) => Self::Sequence(parts()),
            Self::Variant(index, _) => Self::Variant(*index, parts()),
            _ => self.clone(),
        }
    }

    pub(crate) fn parts_mut(&mut self) -> &mut [Value] {
        match self {
            Self::Sequence(parts) | Self::Variant(_, parts) => Arc::make_mut(parts),
            _ => &mut [],
        }
    }
}

const MODEST: i128 = 4096;
