use std::str::FromStr;

use crate::Error;
use crate::names::key;

/// The highest label under exponential [`Gain`], where more would drown every other row.
pub const MAX_LABEL: f64 = 31.0;

/// Beyond this, whole labels would no longer be exact.
const MAX_LINEAR_LABEL: f64 = 1e15;

/// What a row is worth to NDCG.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Gain {
    /// 2<sup>label</sup> − 1, for grades from 0 to [`MAX_LABEL`].
    #[default]
    Exponential,
    /// The label itself, for amounts such as clicks or sales, from 0 to 10<sup>15</sup>.
    Linear,
}

impl Gain {
    pub(crate) fn of(self, label: f64) -> f64 {
        match self {
            Self::Exponential => label.exp2() - 1.0,
            Self::Linear => label,
        }
    }

    pub(crate) fn max_label(self) -> f64 {
        match self {
            Self::Exponential => MAX_LABEL,
            Self::Linear => MAX_LINEAR_LABEL,
        }
    }

    pub(crate) fn allows(self, label: f64) -> bool {
        (0.0..=self.max_label()).contains(&label)
    }
}

impl FromStr for Gain {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match key(text).as_str() {
            "exponential" => Ok(Self::Exponential),
            "linear" => Ok(Self::Linear),
            _ => Err(Error::Setting(format!(
                "unknown gain `{text}`; choose exponential or linear"
            ))),
        }
    }
}
