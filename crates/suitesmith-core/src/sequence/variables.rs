use std::ops::{BitAnd, BitOr, Sub};

/// A set of variables.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Variables(u128);

impl Variables {
    /// Whether the variable is in the set.
    pub fn contains(self, variable: Variable) -> bool {
        self.0 & Self::bit(variable) != 0
    }

    /// Adds a variable.
    pub fn insert(&mut self, variable: Variable) {
        self.0 |= Self::bit(variable);
    }

    /// Whether the set has no member.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The members, latest first, which is the order in which Rust drops them.
    pub fn iter(mut self) -> impl Iterator<Item = Variable> {
        std::iter::from_fn(move || {
            let last = self.0.checked_ilog2()? as Variable;
            self.0 ^= Self::bit(last);
            Some(last)
        })
    }

    /// How many members come before `variable`.
    pub(super) fn rank(self, variable: Variable) -> Variable {
        (self.0 & Self::bit(variable).wrapping_sub(1)).count_ones() as Variable
    }

    pub(super) fn of(variable: Variable) -> Self {
        Self(Self::bit(variable))
    }

    fn bit(variable: Variable) -> u128 {
        1_u128.checked_shl(variable.into()).unwrap_or(0)
    }
}

impl FromIterator<Variable> for Variables {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Self {
        variables
            .into_iter()
            .fold(Self(0), |set, variable| set | Self::of(variable))
    }
}

impl BitOr for Variables {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Variables {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Variables {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// A variable, named by the position of the statement that defines it.
pub type Variable = u8;
