use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! operators {
    ($($(#[$attribute:meta])* $variant:ident = $name:literal,)*) => {
        /// A kind of mutant.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Operator {
            $($(#[$attribute])* #[serde(rename = $name)] $variant,)*
        }

        impl Operator {
            /// [`Self::ALL`], and then those that are used only on request.
            pub const KNOWN: &[Self] = &[$(Self::$variant),*];

            /// The name in reports and on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

operators! {
    /// `<` and `<=` swap, as do `>` and `>=`.
    #[default]
    ConditionalsBoundary = "conditionals-boundary",
    /// `+=` and `-=` swap, where the right side is a literal.
    Increments = "increments",
    /// `-x` becomes `x`.
    InvertNegatives = "invert-negatives",
    /// `+` and `-` swap, as do `*` and `/`, and `%` becomes `*`.
    Math = "math",
    /// A comparison becomes its opposite.
    NegateConditionals = "negate-conditionals",
    /// A call whose result is not used is removed.
    VoidCalls = "void-calls",
    /// A returned number becomes 0.
    PrimitiveReturns = "primitive-returns",
    /// `<` and `>` swap, or become `==`.
    Relational = "relational",
    /// The other swaps among `+`, `-`, `*`, `/` and `%`.
    Arithmetic = "arithmetic",
    /// `&&` and `||` swap.
    Logical = "logical",
    /// `&`, `|` and `^` swap.
    Bitwise = "bitwise",
    /// `<<` and `>>` swap.
    Shifts = "shifts",
    /// `!x` becomes `x`.
    Not = "not",
    /// A match guard becomes `true` or `false`.
    MatchGuards = "match-guards",
    /// A match arm is removed, where a `_` arm takes over.
    MatchArms = "match-arms",
    /// A function's whole body becomes a plain value of its return type.
    DefaultReturns = "default-returns",
    /// A number in arithmetic, a comparison, a call or a struct changes by one. Only on request.
    Constants = "constants",
}

impl Operator {
    /// The operators that make a mutation score by default. The set stays, so that scores do.
    pub const ALL: &[Self] = Self::KNOWN.split_at(16).0;

    /// The seven operators with which the SBFL score was defined.
    pub const CLASSIC: &[Self] = Self::ALL.split_at(7).0;

    /// The operators that a name stands for: one, or the sets `classic` and `all`.
    pub fn named(name: &str) -> Result<Vec<Self>, UnknownOperator> {
        match plain(name).as_str() {
            "classic" => Ok(Self::CLASSIC.to_vec()),
            "all" => Ok(Self::ALL.to_vec()),
            _ => Ok(vec![name.parse()?]),
        }
    }
}

fn plain(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace('_', "-")
}

impl fmt::Display for Operator {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Operator {
    type Err = UnknownOperator;

    fn from_str(name: &str) -> Result<Self, UnknownOperator> {
        let wanted = plain(name);
        let found = Self::KNOWN
            .iter()
            .find(|operator| operator.name() == wanted);
        found
            .copied()
            .ok_or_else(|| UnknownOperator(name.to_owned()))
    }
}

/// A name that no [`Operator`] has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown mutation operator `{0}`; expected one of {names}", names = names())]
pub struct UnknownOperator(String);

fn names() -> String {
    let names: Vec<_> = Operator::KNOWN
        .iter()
        .map(|operator| operator.name())
        .collect();
    names.join(", ")
}
