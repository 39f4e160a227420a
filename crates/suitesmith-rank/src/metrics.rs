use std::fmt;
use std::str::FromStr;

use crate::dataset::list_weight;
use crate::error::require;
use crate::{Dataset, Error, Gain};

/// How well scores order a list, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// NDCG of the first so many rows, with the data's [`Gain`] and discount 1/log₂(rank + 1).
    Ndcg(usize),
    /// Average precision, where a label above 0 is relevant.
    Map,
    /// TCGE's MAP: over the rows, the mean of the expected and the actual rank's smaller divided
    /// by their larger. Rows with equal labels may come in any order.
    TcgeMap,
    /// TCGE's MRR: one over the rank of the first row that has the highest label.
    TcgeMrr,
}

/// What a metric makes of equal scores.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Ties {
    /// The mean over all their orders.
    #[default]
    Average,
    /// They stay in the order given, which flatters a file that is sorted by label.
    InputOrder,
}

impl Metric {
    /// NDCG of the whole list.
    pub const NDCG: Self = Self::Ndcg(usize::MAX);

    /// The metric of one list, given as (label, score), with exponential gain.
    ///
    /// It is `None` where it has no meaning: if a label is not finite or a score is NaN, for NDCG
    /// and MAP if no row is relevant, and for NDCG if a gain is negative or overflows.
    pub fn of(self, list: impl IntoIterator<Item = (f64, f64)>, ties: Ties) -> Option<f64> {
        self.measure(list, ties, Gain::Exponential)
    }

    fn measure(
        self,
        list: impl IntoIterator<Item = (f64, f64)>,
        ties: Ties,
        gain: Gain,
    ) -> Option<f64> {
        // Adding zero turns -0.0 into 0.0, so that the two tie.
        let mut rows: Vec<_> = list.into_iter().map(|(l, s)| (l + 0.0, s + 0.0)).collect();
        if rows.iter().any(|row| !row.0.is_finite() || row.1.is_nan()) {
            return None;
        }
        rows.sort_by(|a, b| b.1.total_cmp(&a.1));
        let groups = rows.chunk_by(|a, b| ties == Ties::Average && a.1 == b.1);
        let groups = groups.map(|group| descending(group.iter().map(|row| row.0)));
        let ideal = descending(rows.iter().map(|row| row.0));
        let best = *ideal.first()?;
        match self {
            Self::Ndcg(cutoff) => ndcg(groups, &ideal, cutoff, gain),
            Self::Map => average_precision(groups),
            Self::TcgeMap => Some(rank_agreement(groups, &ideal)),
            Self::TcgeMrr => reciprocal_rank(groups, best),
        }
    }

    /// The metric of each list of `data`, averaged over ties. As in LightGBM, a list with no
    /// relevant row counts as 1.
    pub fn per_list(self, data: &Dataset, scores: &[f64]) -> Result<Vec<f64>, Error> {
        require(self != Self::Ndcg(0), "NDCG needs a cutoff of at least 1")?;
        let labels = data.labels();
        if scores.len() != labels.len() {
            let message = format!("{} scores for {} rows", scores.len(), labels.len());
            return Err(Error::Data(message));
        }
        if let Some(row) = scores.iter().position(|score| score.is_nan()) {
            return Err(Error::Data(format!("the score of row {row} is NaN")));
        }
        let of = |rows: &Vec<usize>| {
            let list = rows.iter().map(|&row| (labels[row], scores[row]));
            self.measure(list, Ties::Average, data.gain())
                .unwrap_or(1.0)
        };
        Ok(data.lists().iter().map(of).collect())
    }

    /// The mean of [`per_list`](Self::per_list), by the lists' [weights](Dataset::weighted).
    pub fn mean(self, data: &Dataset, scores: &[f64]) -> Result<f64, Error> {
        let values = self.per_list(data, scores)?;
        let rows = data.relative_weights();
        let weights = data.lists().iter().map(|list| list_weight(&rows, list));
        let sum: f64 = weights
            .clone()
            .zip(values)
            .map(|(weight, it)| weight * it)
            .sum();
        Ok(sum / weights.sum::<f64>())
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NDCG => f.pad("ndcg"),
            Self::Ndcg(cutoff) => f.pad(&format!("ndcg@{cutoff}")),
            Self::Map => f.pad("map"),
            Self::TcgeMap => f.pad("tcge-map"),
            Self::TcgeMrr => f.pad("tcge-mrr"),
        }
    }
}

impl FromStr for Metric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_lowercase();
        let cutoff = name.strip_prefix("ndcg@").and_then(|k| k.parse().ok());
        let named = [Self::NDCG, Self::Map, Self::TcgeMap, Self::TcgeMrr];
        let metric = cutoff.filter(|&k| k > 0).map(Self::Ndcg);
        let metric = metric.or_else(|| named.into_iter().find(|m| m.to_string() == name));
        metric.ok_or_else(|| {
            let known = "ndcg, ndcg@K with K from 1, map, tcge-map or tcge-mrr";
            Error::Setting(format!("unknown metric `{text}`; choose {known}"))
        })
    }
}

/// The discount at a position counted from 0.
pub(crate) fn discount(position: usize) -> f64 {
    1.0 / (position as f64 + 2.0).log2()
}

pub(crate) fn descending(labels: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut labels: Vec<f64> = labels.collect();
    labels.sort_unstable_by(|a, b| b.total_cmp(a));
    labels
}

pub(crate) fn dcg(labels: &[f64], cutoff: usize, gain: Gain) -> f64 {
    let top = labels.iter().take(cutoff).enumerate();
    top.map(|(at, &label)| gain.of(label) * discount(at)).sum()
}

// Below, `groups` holds the labels of each run of tied rows: best score first, labels descending.

fn ndcg(
    groups: impl Iterator<Item = Vec<f64>>,
    ideal: &[f64],
    cutoff: usize,
    gain: Gain,
) -> Option<f64> {
    let (mut before, mut sum) = (0, 0.0);
    for group in groups {
        if before >= cutoff {
            break;
        }
        let mean_gain = group.iter().map(|&label| gain.of(label)).sum::<f64>() / group.len() as f64;
        let positions = before..cutoff.min(before + group.len());
        sum += positions.map(|at| mean_gain * discount(at)).sum::<f64>();
        before += group.len();
    }
    let best = dcg(ideal, cutoff, gain);
    let is_sound = best.is_finite() && sum.is_finite() && *ideal.last()? >= 0.0;
    (is_sound && best > 0.0).then(|| (sum / best).min(1.0))
}

fn average_precision(groups: impl Iterator<Item = Vec<f64>>) -> Option<f64> {
    let (mut before, mut found, mut sum) = (0.0, 0.0, 0.0);
    for group in groups {
        let size = group.len() as f64;
        let relevant = group.iter().filter(|&&label| label > 0.0).count() as f64;
        // The chance that another row of the group is relevant, given that this one is.
        let other = (relevant - 1.0) / (size - 1.0).max(1.0);
        for at in (0..group.len()).map(|at| at as f64) {
            sum += relevant / size * (found + at * other + 1.0) / (before + at + 1.0);
        }
        before += size;
        found += relevant;
    }
    (found > 0.0).then(|| sum / found)
}

fn rank_agreement(groups: impl Iterator<Item = Vec<f64>>, ideal: &[f64]) -> f64 {
    let shuffle = Shuffle::new(ideal.len());
    // How many rows of each label have been placed, kept at the label's first ideal position.
    let mut placed = vec![0; ideal.len()];
    let (mut before, mut sum) = (0, 0.0);
    for group in groups {
        for equal in group.chunk_by(|a, b| a == b) {
            let first = ideal.partition_point(|&label| label > equal[0]);
            for nth in 0..equal.len() {
                let expected = (first + placed[first] + nth + 1) as f64;
                for (at, chance) in shuffle.positions(group.len(), equal.len(), nth) {
                    let actual = (before + at + 1) as f64;
                    sum += chance * expected.min(actual) / expected.max(actual);
                }
            }
            placed[first] += equal.len();
        }
        before += group.len();
    }
    sum / ideal.len() as f64
}

fn reciprocal_rank(groups: impl Iterator<Item = Vec<f64>>, best: f64) -> Option<f64> {
    let mut before = 0;
    for group in groups {
        let count = group.iter().filter(|&&label| label == best).count();
        if count > 0 {
            let shuffle = Shuffle::new(group.len());
            let positions = shuffle.positions(group.len(), count, 0);
            return Some(positions.map(|(at, p)| p / (before + at + 1) as f64).sum());
        }
        before += group.len();
    }
    None
}

/// Where marked rows land in a random order.
struct Shuffle {
    ln_factorial: Vec<f64>,
}

impl Shuffle {
    fn new(rows: usize) -> Self {
        let mut ln_factorial = vec![0.0; rows + 1];
        for n in 1..=rows {
            ln_factorial[n] = ln_factorial[n - 1] + (n as f64).ln();
        }
        Self { ln_factorial }
    }

    /// Each position that the `nth` of `marked` rows among `rows` can take, and its chance.
    fn positions(
        &self,
        rows: usize,
        marked: usize,
        nth: usize,
    ) -> impl Iterator<Item = (usize, f64)> {
        let f = &self.ln_factorial;
        let choose = move |n: usize, k: usize| f[n] - f[k] - f[n - k];
        (nth..=rows - marked + nth).map(move |at| {
            let ways = choose(at, nth) + choose(rows - at - 1, marked - nth - 1);
            (at, (ways - choose(rows, marked)).exp())
        })
    }
}
