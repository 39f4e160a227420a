//! Gradient-boosted histogram trees.

mod bins;
mod boost;
mod grow;
mod histogram;
mod lambdas;

use boost::Boosting;

use crate::settings::setters;
use crate::{Dataset, Error, Kind, Model, Ranker, Settings, Stopping};

/// Boosted regression trees, each fitted to the gradients of NDCG.
///
/// Features are cut into at most 255 bins, and the leaf that gains most is split first.
#[derive(Debug, Clone, Default)]
pub struct LambdaMart(Boosting);

/// [`LambdaMart`] with a random forest in place of each tree.
#[derive(Debug, Clone)]
pub struct RfLambdaMart(Boosting);

impl Default for RfLambdaMart {
    fn default() -> Self {
        Self(Boosting {
            forest: 5,
            row_share: 0.632,
            feature_share: 0.3,
            ..Boosting::default()
        })
    }
}

impl RfLambdaMart {
    setters! {
        /// The trees in each round's forest; 5 by default.
        forest: usize,
        /// The share of the rows that each tree draws; 0.632 by default.
        row_share: f64,
        /// The share of the features that each node chooses among; 0.3 by default.
        feature_share: f64,
    }
}

macro_rules! boosted {
    ($ranker:ident) => {
        impl $ranker {
            setters! {
                /// The most rounds of boosting; 100 by default.
                trees: usize,
                /// The most leaves in a tree; 31 by default.
                leaves: usize,
                /// What each round's output is multiplied by; 0.1 by default.
                rate: f64,
                /// The fewest rows in a leaf. By default 20, or a twentieth of the rows if that
                /// is less.
                min_leaf: usize,
                /// The k of the NDCG@k that training follows; 30 by default.
                cutoff: usize,
                /// When to stop, given validation lists.
                stopping: Stopping,
                /// The source of all randomness, including the order of tied rows.
                seed: u64,
            }

            pub(crate) fn with(settings: &Settings) -> Self {
                Self(Self::default().0.with(settings))
            }
        }

        impl Ranker for $ranker {
            type Model = Model;

            fn fit(&self, train: &Dataset, validation: Option<&Dataset>) -> Result<Model, Error> {
                self.0.fit(Kind::$ranker, train, validation)
            }
        }
    };
}

boosted!(LambdaMart);
boosted!(RfLambdaMart);
