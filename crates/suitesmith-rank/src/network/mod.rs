//! Rankers trained by gradient descent.

mod descent;
mod loss;

use descent::Descent;

use crate::settings::setters;
use crate::{Dataset, Error, Kind, Model, Ranker, Settings, Stopping};

/// A linear model, trained on the cross entropy between the labels' and the scores' chances of
/// ranking each row first (the Luce model).
///
/// Features are standardised, so their units do not matter. Steps are Adam's.
#[derive(Debug, Clone)]
pub struct ListNet(Descent);

impl Default for ListNet {
    fn default() -> Self {
        Self(Descent::new(0))
    }
}

/// A network with one hidden layer, trained on the logistic loss of each pair of a list's rows.
///
/// Features are standardised, so their units do not matter. Steps are Adam's.
#[derive(Debug, Clone)]
pub struct RankNet(Descent);

impl Default for RankNet {
    fn default() -> Self {
        Self(Descent::new(16))
    }
}

impl RankNet {
    setters! {
        /// The hidden units; 16 by default. With 0 the model is linear.
        hidden: usize,
    }
}

macro_rules! descending {
    ($ranker:ident, $loss:path) => {
        impl $ranker {
            setters! {
                /// The most passes over the data; 50 by default.
                epochs: usize,
                /// The size of the first step, which falls linearly to 0; 0.01 by default.
                rate: f64,
                /// The L2 penalty on the weights, against the loss summed over all lists; 1 by
                /// default.
                penalty: f64,
                /// When to stop, given validation lists.
                stopping: Stopping,
                /// The source of the first weights, and of the order of the lists.
                seed: u64,
            }

            pub(crate) fn with(settings: &Settings) -> Self {
                Self(Self::default().0.with(settings))
            }
        }

        impl Ranker for $ranker {
            type Model = Model;

            fn fit(&self, train: &Dataset, validation: Option<&Dataset>) -> Result<Model, Error> {
                self.0.fit(Kind::$ranker, $loss, train, validation)
            }
        }
    };
}

descending!(ListNet, loss::top_one);
descending!(RankNet, loss::pairwise);
