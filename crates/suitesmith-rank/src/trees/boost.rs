//! The boosting loop of both LambdaMART rankers.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::bins::Bins;
use super::grow::{Grower, Shape};
use super::histogram::Gradients;
use super::lambdas::Lambdas;
use crate::error::require;
use crate::model::Function;
use crate::model::tree::add_scores;
use crate::stopping::{Monitor, Verdict};
use crate::{Dataset, Error, Kind, Model, Settings, Stopping};

#[derive(Debug, Clone)]
pub(super) struct Boosting {
    pub trees: usize,
    pub leaves: usize,
    pub rate: f64,
    pub min_leaf: Option<usize>,
    pub cutoff: usize,
    pub forest: usize,
    pub row_share: f64,
    pub feature_share: f64,
    pub stopping: Stopping,
    pub seed: u64,
}

impl Default for Boosting {
    fn default() -> Self {
        Self {
            trees: 100,
            leaves: 31,
            rate: 0.1,
            min_leaf: None,
            cutoff: 30,
            forest: 1,
            row_share: 1.0,
            feature_share: 1.0,
            stopping: Stopping::default(),
            seed: 0,
        }
    }
}

impl Boosting {
    pub fn with(self, settings: &Settings) -> Self {
        Self {
            trees: settings.rounds.unwrap_or(self.trees),
            leaves: settings.leaves.unwrap_or(self.leaves),
            rate: settings.rate.unwrap_or(self.rate),
            min_leaf: settings.min_leaf,
            stopping: settings.stopping,
            seed: settings.seed,
            ..self
        }
    }

    fn shape(&self, rows: usize) -> Result<Shape, Error> {
        let is_share = |share: f64| share > 0.0 && share <= 1.0;
        require(self.trees > 0 && self.forest > 0, "there must be a tree")?;
        require(self.leaves >= 2, "a tree needs at least 2 leaves")?;
        require(self.min_leaf != Some(0), "a leaf needs at least 1 row")?;
        require(self.cutoff > 0, "the cutoff must be at least 1")?;
        require(
            is_share(self.rate),
            "the rate must be above 0 and at most 1",
        )?;
        let shares = is_share(self.row_share) && is_share(self.feature_share);
        require(shares, "a share must be above 0 and at most 1")?;
        Ok(Shape {
            leaves: self.leaves,
            min_leaf: self.min_leaf.unwrap_or((rows / 20).clamp(1, 20)),
            feature_share: self.feature_share,
            shrinkage: self.rate / self.forest as f64,
        })
    }

    pub fn fit(
        &self,
        kind: Kind,
        train: &Dataset,
        validation: Option<&Dataset>,
    ) -> Result<Model, Error> {
        let (table, count) = (train.table(), train.table().rows());
        let shape = self.shape(count)?;
        let min_leaf = shape.min_leaf;
        let mut held_out = match validation {
            Some(data) => {
                let rows = data.table().columns(table.names())?;
                let scores = vec![0.0; rows.nrows()];
                Some((Monitor::new(self.stopping, data)?, rows, scores))
            }
            None => None,
        };
        let mut rng = Pcg64::seed_from_u64(self.seed);
        let mut lambdas = Lambdas::new(train, self.cutoff, &mut rng)?;
        let bins = Bins::new(table.values(), &mut rng);
        let mut grower = Grower::new(&bins, shape);

        let (mut scores, mut real) = (vec![0.0; count], vec![(0.0, 0.0); count]);
        let (mut trees, mut gains, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        let (sampled, mut kept) = (self.row_share < 1.0, 0);
        for _ in 0..self.trees {
            lambdas.compute(&scores, &mut real);
            let gradients = Gradients::new(&real);
            let (first, mut learnt) = (trees.len(), false);
            for _ in 0..self.forest {
                rows.clear();
                let drawn = |_: &u32| !sampled || rng.random_bool(self.row_share);
                rows.extend((0..count as u32).filter(drawn));
                let grown = grower.grow(&gradients, &mut rows, &mut rng);
                for (range, value) in grown.leaves.into_iter().filter(|_| !sampled) {
                    for &row in &rows[range] {
                        scores[row as usize] += value;
                    }
                }
                learnt |= !grown.gains.is_empty();
                trees.push(grown.tree);
                gains.push(grown.gains);
            }
            if !learnt {
                trees.truncate(first);
                gains.truncate(first);
                // Another sample of the rows may have something to teach.
                if sampled {
                    continue;
                }
                break;
            }
            let forest = &trees[first..];
            if sampled {
                add_scores(forest, table.values(), &mut scores);
            }
            let verdict = match &mut held_out {
                Some((monitor, rows, scores)) => {
                    add_scores(forest, rows.view(), scores);
                    monitor.judge(scores)?
                }
                None => Verdict::Best,
            };
            match verdict {
                Verdict::Best => kept = trees.len() / self.forest,
                Verdict::Wait => {}
                Verdict::Stop => break,
            }
        }
        if kept == 0 {
            return Err(Error::Data(format!(
                "nothing to learn: no feature splits the {count} rows into leaves of at least \
                 {min_leaf} that differ in their labels"
            )));
        }

        trees.truncate(kept * self.forest);
        let mut importances = vec![0.0; table.names().len()];
        for &(column, gain) in gains[..trees.len()].iter().flatten() {
            importances[column] += gain;
        }
        Model::new(kind, kept, table, importances, Function::Trees(trees))
    }
}
