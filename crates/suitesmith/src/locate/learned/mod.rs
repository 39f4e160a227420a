//! Ranking statements with a model that has learnt where faults were.

mod evidence;
mod features;
mod program;
mod reasons;
mod training;
mod trials;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use self::evidence::gather;
use self::program::Program;
pub use self::training::{Examples, HeldOut, Sampling};
use crate::faults::Ranking;
use crate::rank::{self, Model, Scorer, Table};
use crate::trial::{Baseline, Error, Progress};

/// The model in the binary, which `cargo suitesmith rank faults` trained.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct ShippedModel;

impl Scorer for ShippedModel {
    fn predict(&self, table: &Table) -> Result<Vec<f64>, rank::Error> {
        static MODEL: LazyLock<Result<Model, String>> = LazyLock::new(|| {
            Model::from_json(include_str!("model.json")).map_err(|it| it.to_string())
        });
        MODEL
            .as_ref()
            .map_err(|it| rank::Error::Data(it.clone()))?
            .predict(table)
    }
}

/// What is said of a statement beside its score.
pub(super) struct Explanation {
    pub reason: String,
    pub features: BTreeMap<String, f32>,
}

/// Gives the ranking, and the explanation of each statement that a failing test runs. `rows` are the
/// baseline's tests that count.
pub(super) fn rank(
    baseline: &Baseline,
    rows: &[usize],
    model: &dyn Scorer,
    progress: &dyn Progress,
) -> Result<(Ranking, BTreeMap<usize, Explanation>), Error> {
    let program = Program::new(baseline.harness)?;
    let suspects = gather(&program, baseline, rows, None, progress)?;
    let table = features::table(&suspects)?;
    let scores = model.predict(&table)?;
    let reasons = reasons::explain(&program, &suspects, &table, model)?;

    // A model's scores have no floor, and what no failing test runs must come last.
    let floor = scores.iter().copied().fold(0.0, f64::min) - 1.0;
    let mut all = vec![floor; program.statements.sites.len()];
    let mut explanations = BTreeMap::new();
    for (row, (suspect, reason)) in suspects.iter().zip(reasons).enumerate() {
        all[suspect.column] = scores.get(row).copied().unwrap_or(floor);
        let features = table
            .names()
            .iter()
            .cloned()
            .zip(table.values().row(row).to_vec())
            .collect();
        explanations.insert(suspect.column, Explanation { reason, features });
    }
    Ok((Ranking::new(all), explanations))
}
