use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::names::key;
use crate::{Error, Stopping};

/// One of this crate's rankers, by name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// [`ListNet`](crate::ListNet)
    ListNet,
    /// [`LambdaMart`](crate::LambdaMart)
    LambdaMart,
    /// [`RfLambdaMart`](crate::RfLambdaMart)
    #[serde(rename = "rf-lambdamart")]
    RfLambdaMart,
    /// [`RankNet`](crate::RankNet)
    RankNet,
}

impl Kind {
    /// Every ranker.
    pub const ALL: &[Self] = &[
        Self::ListNet,
        Self::LambdaMart,
        Self::RfLambdaMart,
        Self::RankNet,
    ];

    /// The name that [`FromStr`] reads.
    pub fn name(self) -> &'static str {
        match self {
            Self::ListNet => "listnet",
            Self::LambdaMart => "lambdamart",
            Self::RfLambdaMart => "rf-lambdamart",
            Self::RankNet => "ranknet",
        }
    }

    /// Whether the model is made of trees, so that leaves can be set.
    pub fn has_trees(self) -> bool {
        matches!(self, Self::LambdaMart | Self::RfLambdaMart)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|kind| key(kind.name()) == key(text));
        found.copied().ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|kind| kind.name()).collect();
            let known = known.join(", ");
            Error::Setting(format!("unknown ranker `{text}`; choose from {known}"))
        })
    }
}

/// A ranker chosen at run time. What is `None` keeps that ranker's default.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// Which ranker.
    pub ranker: Kind,
    /// Trees, forests, or passes over the data.
    pub rounds: Option<usize>,
    /// The most leaves in a tree.
    pub leaves: Option<usize>,
    /// The learning rate.
    pub rate: Option<f64>,
    /// The fewest rows in a leaf.
    pub min_leaf: Option<usize>,
    /// The source of all randomness.
    pub seed: u64,
    /// When to stop, given validation lists.
    #[serde(skip)]
    pub stopping: Stopping,
}

impl Settings {
    /// The ranker with its defaults.
    pub fn new(ranker: Kind) -> Self {
        Self {
            ranker,
            rounds: None,
            leaves: None,
            rate: None,
            min_leaf: None,
            seed: 0,
            stopping: Stopping::default(),
        }
    }

    /// Every combination of these values. An empty slice leaves its setting as it is, and a
    /// ranker without trees ignores `leaves` and `min_leaf`.
    pub fn grid(
        &self,
        rounds: &[usize],
        leaves: &[usize],
        rates: &[f64],
        min_leaf: &[usize],
    ) -> Vec<Self> {
        let mut grid = vary(vec![self.clone()], rounds, |s| &mut s.rounds);
        grid = vary(grid, rates, |s| &mut s.rate);
        if self.ranker.has_trees() {
            grid = vary(grid, leaves, |s| &mut s.leaves);
            grid = vary(grid, min_leaf, |s| &mut s.min_leaf);
        }
        grid
    }
}

fn vary<T: Copy>(
    grid: Vec<Settings>,
    values: &[T],
    field: fn(&mut Settings) -> &mut Option<T>,
) -> Vec<Settings> {
    if values.is_empty() {
        return grid;
    }
    let mut varied = Vec::new();
    for mut settings in grid {
        for &value in values {
            *field(&mut settings) = Some(value);
            varied.push(settings.clone());
        }
    }
    varied
}

/// Builder methods that each set the field of their name in a newtype's contents.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        $($(#[$doc])*
        pub fn $name(mut self, $name: $type) -> Self {
            self.0.$name = $name.into();
            self
        })*
    };
}
pub(crate) use setters;
