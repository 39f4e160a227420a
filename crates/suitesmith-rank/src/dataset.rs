use std::collections::HashMap;
use std::hash::Hash;

use crate::{Error, Gain, Table};

/// Labelled rows, grouped into lists (queries). Within a list, a higher label ranks first.
///
/// Rows keep the order in which they were given, whether or not those of a list are adjacent.
#[derive(Debug, Clone, PartialEq)]
pub struct Dataset {
    table: Table,
    labels: Vec<f64>,
    lists: Vec<Vec<usize>>,
    weights: Option<Vec<f64>>,
    gain: Gain,
}

impl Dataset {
    /// Takes a label from 0 to [`MAX_LABEL`](crate::MAX_LABEL) and the name of a list for each row of `table`.
    pub fn new<K: Hash + Eq>(
        table: Table,
        labels: Vec<f64>,
        lists: impl IntoIterator<Item = K>,
    ) -> Result<Self, Error> {
        Self::with_gain(table, labels, lists, Gain::default())
    }

    /// As [`new`](Self::new), with the gain by which NDCG is measured and trees are trained.
    pub fn with_gain<K: Hash + Eq>(
        table: Table,
        labels: Vec<f64>,
        lists: impl IntoIterator<Item = K>,
        gain: Gain,
    ) -> Result<Self, Error> {
        let mut numbers = HashMap::new();
        let mut grouped: Vec<Vec<usize>> = Vec::new();
        for (row, list) in lists.into_iter().enumerate() {
            let number = *numbers.entry(list).or_insert_with(|| {
                grouped.push(Vec::new());
                grouped.len() - 1
            });
            grouped[number].push(row);
        }
        let (rows, listed) = (table.rows(), grouped.iter().map(Vec::len).sum::<usize>());
        if labels.len() != rows || listed != rows {
            let labels = labels.len();
            let message = format!("{rows} rows, but {labels} labels and {listed} list names");
            return Err(Error::Data(message));
        }
        if rows == 0 || table.names().is_empty() {
            let what = if rows == 0 { "rows" } else { "features" };
            return Err(Error::Data(format!("there are no {what}")));
        }
        if u32::try_from(rows).is_err() {
            return Err(Error::Data(format!("more than {} rows", u32::MAX)));
        }
        if let Some(row) = labels.iter().position(|&label| !gain.allows(label)) {
            let (label, most) = (labels[row], gain.max_label());
            let message = format!("the label of row {row} is {label}, not from 0 to {most}");
            return Err(Error::Data(message));
        }
        Ok(Self {
            table,
            labels,
            lists: grouped,
            weights: None,
            gain,
        })
    }

    /// Gives each row a weight of 0 or more. Only their ratios matter.
    ///
    /// Trees scale a row's gradient by its weight. Networks and metrics weigh a whole list, by the
    /// mean of its rows.
    pub fn weighted(mut self, weights: Vec<f64>) -> Result<Self, Error> {
        let (count, rows) = (weights.len(), self.labels.len());
        if count != rows {
            return Err(Error::Data(format!("{count} weights for {rows} rows")));
        }
        if let Some(row) = weights.iter().position(|&weight| !is_weight(weight)) {
            let weight = weights[row];
            let message = format!("the weight of row {row} is {weight}, not a number of 0 or more");
            return Err(Error::Data(message));
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::Data("every weight is 0".to_owned()));
        }
        self.weights = Some(weights);
        Ok(self)
    }

    /// The weight of each row, if they were given.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }

    /// What a label is worth.
    pub fn gain(&self) -> Gain {
        self.gain
    }

    /// Each row's weight, scaled to a mean of 1.
    pub(crate) fn relative_weights(&self) -> Vec<f64> {
        let Some(weights) = &self.weights else {
            return vec![1.0; self.labels.len()];
        };
        let greatest = weights.iter().copied().fold(0.0, f64::max);
        let shares = weights.iter().map(|weight| weight / greatest);
        let mean = shares.clone().sum::<f64>() / weights.len() as f64;
        shares.map(|share| share / mean).collect()
    }

    /// The features.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The label of each row.
    pub fn labels(&self) -> &[f64] {
        &self.labels
    }

    /// The rows of each list. Lists come in the order of their first rows, and none is empty.
    pub fn lists(&self) -> &[Vec<usize>] {
        &self.lists
    }

    /// The lists with these numbers, one after another.
    pub fn subset(&self, lists: &[usize]) -> Result<Self, Error> {
        let (mut rows, mut names) = (Vec::new(), Vec::new());
        for (name, &list) in lists.iter().enumerate() {
            let missing = || Error::Data(format!("there is no list {list}"));
            rows.extend(self.lists.get(list).ok_or_else(missing)?);
            names.resize(rows.len(), name);
        }
        let labels = rows.iter().map(|&row| self.labels[row]).collect();
        let subset = Self::with_gain(self.table.take(&rows), labels, names, self.gain)?;
        match &self.weights {
            Some(weights) => subset.weighted(rows.iter().map(|&row| weights[row]).collect()),
            None => Ok(subset),
        }
    }

    /// The lists that prefer one row to another.
    pub(crate) fn informative(&self) -> Result<Vec<&[usize]>, Error> {
        let differ = |rows: &&[usize]| rows.iter().any(|&r| self.labels[r] != self.labels[rows[0]]);
        let lists: Vec<_> = self
            .lists
            .iter()
            .map(Vec::as_slice)
            .filter(differ)
            .filter(|rows| self.weights().is_none_or(|it| list_weight(it, rows) > 0.0))
            .collect();
        if lists.is_empty() {
            return Err(Error::NoPreferences);
        }
        Ok(lists)
    }
}

pub(crate) fn is_weight(weight: f64) -> bool {
    (0.0..=f64::MAX).contains(&weight)
}

pub(crate) fn list_weight(weights: &[f64], rows: &[usize]) -> f64 {
    rows.iter().map(|&row| weights[row]).sum::<f64>() / rows.len() as f64
}
