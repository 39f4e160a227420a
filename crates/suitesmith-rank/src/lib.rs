//! Learning to rank: four rankers behind one trait, ranking metrics, cross-validation, LETOR and
//! CSV files, and the features and labels by which [`tcge`] ranks test generators.
//!
//! Training runs on rayon's current thread pool. The model depends on the data and the seed, and
//! not on the number of threads.
//!
//! ```
//! use suitesmith_rank::ndarray::array;
//! use suitesmith_rank::{Dataset, LambdaMart, Metric, Ranker, Scorer, Table};
//!
//! // Two queries, with three documents each.
//! let rows = array![[0.9, 3.0], [0.5, 1.0], [0.1, 2.0], [0.2, 1.0], [0.8, 2.0], [0.6, 3.0]];
//! let table = Table::new(["overlap", "age"], rows)?;
//! let data = Dataset::new(table, vec![2.0, 1.0, 0.0, 0.0, 2.0, 1.0], [7, 7, 7, 8, 8, 8])?;
//!
//! let model = LambdaMart::default().trees(10).min_leaf(1).fit(&data, None)?;
//! let scores = model.predict(data.table())?;
//! assert_eq!(Metric::Ndcg(10).mean(&data, &scores)?, 1.0);
//! assert_eq!(model.importances()[0].0, "overlap");
//! # Ok::<(), suitesmith_rank::Error>(())
//! ```

mod any_ranker;
mod dataset;
mod error;
mod gain;
mod metrics;
mod model;
mod names;
mod network;
mod ranker;
mod read;
mod settings;
mod stopping;
mod table;
pub mod tcge;
mod trees;
mod validation;

pub use dataset::Dataset;
pub use error::Error;
pub use gain::{Gain, MAX_LABEL};
pub use metrics::{Metric, Ties};
pub use model::Model;
pub use ndarray;
pub use network::{ListNet, RankNet};
pub use ranker::{Ranker, Scorer};
pub use read::Reader;
pub use settings::{Kind, Settings};
pub use stopping::Stopping;
pub use table::Table;
pub use trees::{LambdaMart, RfLambdaMart};
pub use validation::{Fold, Trial, cross_validate, grid_search, k_fold};
