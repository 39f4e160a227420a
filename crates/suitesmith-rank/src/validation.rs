use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use rayon::prelude::*;

use crate::error::require;
use crate::{Dataset, Error, Metric, Ranker, Scorer};

/// One split of a data set, by the numbers of its lists.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fold {
    /// The lists to learn from.
    pub train: Vec<usize>,
    /// The lists to be judged on.
    pub test: Vec<usize>,
}

/// Deals whole lists into `k` parts at random. Each part is the test set of one fold.
pub fn k_fold(data: &Dataset, k: usize, seed: u64) -> Result<Vec<Fold>, Error> {
    let lists = data.lists().len();
    let rule = format!("cannot make {k} folds of {lists} lists: need from 2 to one for each list");
    require((2..=lists).contains(&k), &rule)?;
    let mut part: Vec<usize> = (0..lists).map(|list| list % k).collect();
    part.shuffle(&mut Pcg64::seed_from_u64(seed));
    let fold = |held_out: usize| {
        let (test, train) = (0..lists).partition(|&list| part[list] == held_out);
        Fold { train, test }
    };
    Ok((0..k).map(fold).collect())
}

/// How one ranker did on held-out lists.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// For each metric, its value in each fold. That of a fold that failed is NaN.
    pub folds: Vec<Vec<f64>>,
    /// For each metric, its mean over the folds that did not fail. It is NaN if all did.
    pub means: Vec<f64>,
    /// The number of each fold that failed, and why. Only a [`grid_search`] has any.
    pub failures: Vec<(usize, String)>,
}

/// For each fold, the value of each metric.
type Results = Vec<Result<Vec<f64>, Error>>;

impl Trial {
    fn new(results: &Results, metrics: usize) -> Self {
        let of_metric = |metric: usize| {
            let value =
                |fold: &Result<Vec<f64>, _>| fold.as_ref().map_or(f64::NAN, |it| it[metric]);
            results.iter().map(value).collect()
        };
        let folds: Vec<Vec<f64>> = (0..metrics).map(of_metric).collect();
        let mean = |values: &Vec<f64>| {
            let measured = values.iter().filter(|value| !value.is_nan());
            measured.clone().sum::<f64>() / measured.count() as f64
        };
        let failure = |(fold, result): (usize, &Result<_, Error>)| {
            Some((fold, result.as_ref().err()?.to_string()))
        };
        Self {
            means: folds.iter().map(mean).collect(),
            folds,
            failures: results.iter().enumerate().filter_map(failure).collect(),
        }
    }
}

/// Trains on each fold's training lists, and measures on its test lists.
pub fn cross_validate<R: Ranker + ?Sized>(
    ranker: &R,
    data: &Dataset,
    folds: &[Fold],
    metrics: &[Metric],
) -> Result<Trial, Error> {
    let results = run_folds(ranker, data, folds, metrics)?;
    let trial = Trial::new(&results, metrics.len());
    results
        .into_iter()
        .find_map(Result::err)
        .map_or(Ok(trial), Err)
}

fn run_folds<R: Ranker + ?Sized>(
    ranker: &R,
    data: &Dataset,
    folds: &[Fold],
    metrics: &[Metric],
) -> Result<Results, Error> {
    require(!folds.is_empty(), "there must be a fold")?;
    require(!metrics.is_empty(), "there must be a metric")?;
    let measure = |fold: &Fold| -> Result<Vec<f64>, Error> {
        let model = ranker.fit(&data.subset(&fold.train)?, None)?;
        let test = data.subset(&fold.test)?;
        let scores = model.predict(test.table())?;
        metrics.iter().map(|m| m.mean(&test, &scores)).collect()
    };
    Ok(folds.par_iter().map(measure).collect())
}

/// Cross-validates every candidate on the same folds. Gives each one's index and result, best
/// first by the first metric. [`Settings::grid`](crate::Settings::grid) makes candidates.
///
/// A fold that fails is listed in its [`Trial`], which then ranks below those with fewer failures.
/// It is an error only if every fold of every candidate fails.
pub fn grid_search<R: Ranker>(
    candidates: &[R],
    data: &Dataset,
    folds: &[Fold],
    metrics: &[Metric],
) -> Result<Vec<(usize, Trial)>, Error> {
    let (mut trials, mut first_error) = (Vec::new(), None);
    for (index, ranker) in candidates.iter().enumerate() {
        let results = run_folds(ranker, data, folds, metrics)?;
        trials.push((index, Trial::new(&results, metrics.len())));
        first_error = first_error.or(results.into_iter().find_map(Result::err));
    }
    trials.sort_by(|(_, a), (_, b)| {
        let by_failures = a.failures.len().cmp(&b.failures.len());
        by_failures.then(b.means[0].total_cmp(&a.means[0]))
    });
    match first_error {
        Some(error) if trials[0].1.failures.len() == folds.len() => Err(error),
        _ => Ok(trials),
    }
}
