//! Adam over batches of lists.

use ndarray::Array1;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;
use rayon::prelude::*;

use super::loss::Loss;
use crate::dataset::list_weight;
use crate::error::require;
use crate::model::Function;
use crate::model::layers::Network;
use crate::stopping::{Monitor, Verdict};
use crate::{Dataset, Error, Kind, Model, Settings, Stopping};

/// The most lists in one step.
const BATCH: usize = 32;

#[derive(Debug, Clone)]
pub(super) struct Descent {
    pub hidden: usize,
    pub epochs: usize,
    pub rate: f64,
    pub penalty: f64,
    pub stopping: Stopping,
    pub seed: u64,
}

impl Descent {
    pub fn new(hidden: usize) -> Self {
        Self {
            hidden,
            epochs: 50,
            rate: 0.01,
            penalty: 1.0,
            stopping: Stopping::default(),
            seed: 0,
        }
    }

    pub fn with(self, settings: &Settings) -> Self {
        Self {
            epochs: settings.rounds.unwrap_or(self.epochs),
            rate: settings.rate.unwrap_or(self.rate),
            stopping: settings.stopping,
            seed: settings.seed,
            ..self
        }
    }

    pub fn fit(
        &self,
        kind: Kind,
        loss: Loss,
        train: &Dataset,
        validation: Option<&Dataset>,
    ) -> Result<Model, Error> {
        require(self.epochs > 0, "there must be an epoch")?;
        require(self.hidden <= 4096, "at most 4096 hidden units")?;
        let rate = self.rate > 0.0 && self.rate <= 1.0;
        require(rate, "the rate must be above 0 and at most 1")?;
        require(self.penalty >= 0.0, "the penalty must be at least 0")?;
        let (table, mut lists) = (train.table(), train.informative()?);
        let mut held_out = match validation {
            Some(data) => {
                let rows = data.table().columns(table.names())?;
                Some((Monitor::new(self.stopping, data)?, rows))
            }
            None => None,
        };

        let mut rng = Pcg64::seed_from_u64(self.seed);
        let mut network = Network::new(table.values(), self.hidden, &mut rng);
        let mut adam = Adam::new(network.weights.len());
        let mut best = (0, network.clone());
        // Few lists make small batches, so that an epoch still takes several steps.
        let batch = (lists.len() / 8).clamp(1, BATCH);
        let penalty = self.penalty / lists.len() as f64;
        let weights = train.relative_weights();
        for epoch in 0..self.epochs {
            let rate = self.rate * (1.0 - epoch as f64 / self.epochs as f64);
            lists.shuffle(&mut rng);
            for lists in lists.chunks(batch) {
                let of_list = |rows: &&[usize]| {
                    let inputs = network.standardise(table.values(), rows);
                    let labels = rows.iter().map(|&row| train.labels()[row]).collect();
                    let (units, scores) = network.forward(&inputs);
                    let slope = loss(&labels, &scores) * list_weight(&weights, rows);
                    network.backward(&inputs, &units, &slope)
                };
                // Summed in the lists' order, whichever thread finishes first.
                let parts: Vec<Array1<f64>> = lists.par_iter().map(of_list).collect();
                let mut gradient = ndarray::aview1(&network.weights).mapv(|w| w * penalty);
                for part in &parts {
                    gradient.scaled_add(1.0 / batch as f64, part);
                }
                adam.step(&mut network.weights, &gradient, rate);
            }
            let verdict = match &mut held_out {
                Some((monitor, rows)) => monitor.judge(&network.scores(rows.view()))?,
                None => Verdict::Best,
            };
            match verdict {
                Verdict::Best => best = (epoch + 1, network.clone()),
                Verdict::Wait => {}
                Verdict::Stop => break,
            }
        }
        let (epochs, network) = best;
        let importances = network.sensitivity(table.values(), &lists);
        let function = Function::Network(Box::new(network));
        Model::new(kind, epochs, table, importances, function)
    }
}

struct Adam {
    /// The running mean of each weight's gradient, and of its square.
    moments: Vec<(f64, f64)>,
    /// What is left of the zeros that the two means began with.
    bias: (f64, f64),
}

impl Adam {
    const DECAY: (f64, f64) = (0.9, 0.999);

    fn new(weights: usize) -> Self {
        Self {
            moments: vec![(0.0, 0.0); weights],
            bias: (1.0, 1.0),
        }
    }

    fn step(&mut self, weights: &mut [f64], gradient: &Array1<f64>, rate: f64) {
        let (first, second) = Self::DECAY;
        self.bias = (self.bias.0 * first, self.bias.1 * second);
        for ((weight, (mean, square)), g) in weights.iter_mut().zip(&mut self.moments).zip(gradient)
        {
            *mean = first * *mean + (1.0 - first) * g;
            *square = second * *square + (1.0 - second) * g * g;
            let spread = (*square / (1.0 - self.bias.1)).sqrt() + 1e-8;
            *weight -= rate * *mean / (1.0 - self.bias.0) / spread;
        }
    }
}
