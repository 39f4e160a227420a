//! TCGE, the Test Case Generation Evaluator of Guo, Xu and Chen: a list for each function under
//! test, a row for each generator.
//!
//! ```
//! use suitesmith_rank::tcge::{Rule, SuiteFacts, features};
//!
//! let thorough = SuiteFacts::new([1.0; 6], 8.0, 12);
//! let quick = SuiteFacts::new([1.0, 0.5, 0.75, 0.5, 0.0, 0.5], 1.0, 3);
//! let table = features(&[quick, thorough])?;
//! assert_eq!(Rule::default().labels(&table)?, [0.0, 1.0]);
//! assert_eq!(Rule::new([["time"]]).labels(&table)?, [1.0, 0.0]);
//! # Ok::<(), suitesmith_rank::Error>(())
//! ```

use ndarray::Array2;

use crate::{Error, MAX_LABEL, Table};

/// The eight features: six coverages, then time and test count. Higher is better in all.
pub const FEATURES: [&str; 8] = [
    "statement",
    "decision",
    "condition",
    "cdc",
    "mcdc",
    "path",
    "time",
    "tests",
];

/// Shorter times count as this many seconds, since their ratios are noise.
const TIME_FLOOR: f64 = 1e-3;

/// What one generator achieved on one function.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SuiteFacts {
    /// The first six of [`FEATURES`], from 0 to 1.
    pub coverage: [f64; 6],
    /// The time that it took.
    pub seconds: f64,
    /// The tests that it wrote.
    pub tests: usize,
    /// Further features, by name.
    pub extra: Vec<(String, f64)>,
}

impl SuiteFacts {
    /// A suite with the eight features alone.
    pub fn new(coverage: [f64; 6], seconds: f64, tests: usize) -> Self {
        Self {
            coverage,
            seconds,
            tests,
            extra: Vec::new(),
        }
    }

    /// Adds a feature, which is used as it is. Every suite of a list must add the same ones.
    pub fn with(mut self, name: impl Into<String>, value: f64) -> Self {
        self.extra.push((name.into(), value));
        self
    }
}

/// The features of one function's suites, a row for each.
///
/// `time` is the longest time over this one, and `tests` the logarithm of the largest count over
/// this one, each scaled from 0 to 1 within the list. Where all are equal they are 1. A suite
/// without tests gets 0 in both, and does not count in the scale.
pub fn features(suites: &[SuiteFacts]) -> Result<Table, Error> {
    fn added(suite: &SuiteFacts) -> impl Iterator<Item = &str> {
        suite.extra.iter().map(|(name, _)| name.as_str())
    }
    let extra: Vec<&str> = suites.iter().take(1).flat_map(added).collect();
    if !suites.iter().all(|s| added(s).eq(extra.iter().copied())) {
        return Err(Error::Data("the suites add different features".to_owned()));
    }
    if let Some(suite) = suites
        .iter()
        .find(|s| !(0.0..f64::MAX).contains(&s.seconds))
    {
        return Err(Error::Data(format!("{} is no time", suite.seconds)));
    }
    // Scaling cancels the longest time and the largest count.
    let time = scaled(suites, |suite| suite.seconds.max(TIME_FLOOR).recip());
    let tests = scaled(suites, |suite| -(suite.tests as f64).ln());
    let value = |(row, column): (usize, usize)| match column {
        0..6 => suites[row].coverage[column],
        6 => time[row],
        7 => tests[row],
        _ => suites[row].extra[column - 8].1,
    } as f32;
    let values = Array2::from_shape_fn((suites.len(), 8 + extra.len()), value);
    if values.iter().any(|value| value.is_nan()) {
        return Err(Error::Data("a suite has a feature that is NaN".to_owned()));
    }
    Table::new(FEATURES.iter().chain(&extra), values)
}

fn scaled(suites: &[SuiteFacts], merit: fn(&SuiteFacts) -> f64) -> Vec<f64> {
    let merits = || suites.iter().filter(|suite| suite.tests > 0).map(merit);
    let low = merits().fold(f64::INFINITY, f64::min);
    let high = merits().fold(f64::NEG_INFINITY, f64::max);
    let scale = |suite: &SuiteFacts| match suite.tests {
        0 => 0.0,
        _ if high == low => 1.0,
        _ => (merit(suite) - low) / (high - low),
    };
    suites.iter().map(scale).collect()
}

/// How to label a list: by the mean of some features, and among equals by the mean of the next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rule {
    tiers: Vec<Vec<String>>,
}

impl Default for Rule {
    /// The six coverages, then time and test count.
    fn default() -> Self {
        Self::new([&FEATURES[..6], &FEATURES[6..]])
    }
}

impl Rule {
    /// Takes groups of features, the one that matters most first.
    pub fn new(tiers: impl IntoIterator<Item = impl IntoIterator<Item = impl ToString>>) -> Self {
        let mut named: Vec<Vec<String>> = Vec::new();
        for tier in tiers {
            named.push(tier.into_iter().map(|name| name.to_string()).collect());
        }
        named.retain(|tier| !tier.is_empty());
        Self { tiers: named }
    }

    /// The groups of features.
    pub fn tiers(&self) -> &[Vec<String>] {
        &self.tiers
    }

    /// For each row of one list, the mean of each group, to six decimals.
    pub fn means(&self, list: &Table) -> Result<Vec<Vec<f64>>, Error> {
        let mut means = vec![Vec::new(); list.rows()];
        for tier in &self.tiers {
            for (means, row) in means.iter_mut().zip(list.columns(tier)?.rows()) {
                let mean = row.iter().map(|&x| f64::from(x)).sum::<f64>() / tier.len() as f64;
                means.push((mean * 1e6).round() / 1e6);
            }
        }
        Ok(means)
    }

    /// A label for each row of one list. Of four rows the best gets 3, and every row that beats
    /// a row takes 1 from its label.
    pub fn labels(&self, list: &Table) -> Result<Vec<f64>, Error> {
        let means = self.means(list)?;
        let top = (means.len() as f64 - 1.0).min(MAX_LABEL);
        let beaten = |row: &Vec<f64>| means.iter().filter(|&other| other > row).count() as f64;
        Ok(means
            .iter()
            .map(|row| (top - beaten(row)).max(0.0))
            .collect())
    }
}

/// The name that [`SuiteFacts`] had in the first release.
#[deprecated(note = "use `SuiteFacts`")]
pub type Suite = SuiteFacts;
