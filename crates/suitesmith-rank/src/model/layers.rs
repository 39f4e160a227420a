//! A network with at most one hidden layer.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};
use rand::{Rng, RngExt};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Network {
    mean: Vec<f64>,
    /// One over each feature's standard deviation; 0 for a constant feature.
    scale: Vec<f64>,
    hidden: usize,
    /// Each hidden unit's input weights, then the units' biases, then the output weights. Without
    /// hidden units, a weight for each feature.
    pub(crate) weights: Vec<f64>,
}

impl Network {
    pub(crate) fn new(rows: ArrayView2<f32>, hidden: usize, rng: &mut impl Rng) -> Self {
        let (count, features) = (rows.nrows() as f64, rows.ncols());
        let (mut mean, mut squares) = (vec![0.0; features], vec![0.0; features]);
        let mut seen = vec![0.0; features];
        for row in rows.rows() {
            for (at, &value) in row.iter().enumerate().filter(|it| !it.1.is_nan()) {
                let step = f64::from(value) - mean[at];
                seen[at] += 1.0;
                mean[at] += step / seen[at];
                squares[at] += step * (f64::from(value) - mean[at]);
            }
        }
        let scale = |&squares: &f64| {
            if squares > 0.0 {
                (count / squares).sqrt()
            } else {
                0.0
            }
        };

        let mut draw = |count: usize, inputs: usize| -> Vec<f64> {
            let bound = (inputs as f64).sqrt().recip();
            (0..count)
                .map(|_| rng.random_range(-bound..bound))
                .collect()
        };
        let weights = match hidden {
            0 => vec![0.0; features],
            _ => [
                draw(hidden * (features + 1), features),
                draw(hidden, hidden),
            ]
            .concat(),
        };
        Self {
            scale: squares.iter().map(scale).collect(),
            mean,
            hidden,
            weights,
        }
    }

    pub fn is_sound(&self, features: usize) -> bool {
        let weights = match self.hidden {
            0 => features,
            hidden => hidden.saturating_mul(features + 2),
        };
        let parts = [&self.mean, &self.scale, &self.weights];
        parts.map(Vec::len) == [features, features, weights]
            && parts.into_iter().flatten().all(|value| value.is_finite())
    }

    pub fn scores(&self, rows: ArrayView2<f32>) -> Vec<f64> {
        let all: Vec<usize> = (0..rows.nrows()).collect();
        let batch = |batch: &[usize]| self.forward(&self.standardise(rows, batch)).1.to_vec();
        all.par_chunks(256).flat_map_iter(batch).collect()
    }

    pub(crate) fn standardise(&self, rows: ArrayView2<f32>, chosen: &[usize]) -> Array2<f64> {
        let mut inputs = Array2::zeros((chosen.len(), self.mean.len()));
        for (input, &row) in inputs.rows_mut().into_iter().zip(chosen) {
            let columns = ndarray::Zip::from(input).and(rows.row(row));
            let columns = columns.and(&self.mean).and(&self.scale);
            // A missing value stays at 0, which is its feature's mean.
            columns.for_each(|input, &x, mean, scale| {
                if !x.is_nan() {
                    *input = (f64::from(x) - mean) * scale;
                }
            });
        }
        inputs
    }

    /// The hidden layer's weights and biases, and the output weights.
    fn layers(
        &self,
    ) -> (
        ArrayView2<'_, f64>,
        ArrayView1<'_, f64>,
        ArrayView1<'_, f64>,
    ) {
        let (inner, rest) = self.weights.split_at(self.hidden * self.mean.len());
        let (biases, output) = rest.split_at(self.hidden);
        let inner = ArrayView2::from_shape((self.hidden, self.mean.len()), inner);
        let inner = inner.expect("the slice was cut to this shape");
        (inner, biases.into(), output.into())
    }

    /// The hidden units' outputs, and the scores. Equal rows get equal scores wherever they stand,
    /// which a blocked matrix product would not promise.
    pub(crate) fn forward(&self, inputs: &Array2<f64>) -> (Array2<f64>, Array1<f64>) {
        let (inner, biases, output) = self.layers();
        let units = Array2::from_shape_fn((inputs.nrows(), self.hidden), |(row, unit)| {
            (inputs.row(row).dot(&inner.row(unit)) + biases[unit]).tanh()
        });
        let last = if self.hidden == 0 { inputs } else { &units };
        let scores = last.map_axis(Axis(1), |row| row.dot(&output));
        (units, scores)
    }

    /// The gradient of the weights, given that of the scores.
    pub(crate) fn backward(
        &self,
        inputs: &Array2<f64>,
        units: &Array2<f64>,
        slope: &Array1<f64>,
    ) -> Array1<f64> {
        let last = if self.hidden == 0 { inputs } else { units };
        let mut gradient = Array1::zeros(self.weights.len());
        let mut output = gradient.slice_mut(s![self.weights.len() - last.ncols()..]);
        for (row, &slope) in last.rows().into_iter().zip(slope) {
            output.scaled_add(slope, &row);
        }
        if self.hidden > 0 {
            let inner = self.unit_slopes(units) * slope.view().insert_axis(Axis(1));
            let (weights, biases) = (inner.t().dot(inputs), inner.sum_axis(Axis(0)));
            for (to, from) in gradient.iter_mut().zip(weights.iter().chain(&biases)) {
                *to = *from;
            }
        }
        gradient
    }

    /// The slope of each row's score in each hidden unit's input.
    fn unit_slopes(&self, units: &Array2<f64>) -> Array2<f64> {
        units.mapv(|unit| 1.0 - unit * unit) * self.layers().2
    }

    /// For each feature, the size of the scores' slope in it, summed over `lists`.
    pub(crate) fn sensitivity(&self, rows: ArrayView2<f32>, lists: &[&[usize]]) -> Vec<f64> {
        let (inner, _, output) = self.layers();
        let mut total = Array1::zeros(self.mean.len());
        if self.hidden == 0 {
            total += &output.abs();
        } else {
            for list in lists {
                let units = self.forward(&self.standardise(rows, list)).0;
                total += &self.unit_slopes(&units).dot(&inner).abs().sum_axis(Axis(0));
            }
        }
        let varying = |(&total, &scale): (&f64, &f64)| if scale > 0.0 { total } else { 0.0 };
        total.iter().zip(&self.scale).map(varying).collect()
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn backward_agrees_with_finite_differences() {
        let rows = array![[1.0, 5.0], [2.0, -1.0], [4.0, 0.5]];
        let slope = array![0.3, -1.0, 0.6];
        for hidden in [0, 3] {
            let mut rng = rand_pcg::Pcg64::seed_from_u64(1);
            let network = Network::new(rows.view(), hidden, &mut rng);
            let inputs = network.standardise(rows.view(), &[0, 1, 2]);
            let (units, scores) = network.forward(&inputs);
            for (at, gradient) in network.backward(&inputs, &units, &slope).iter().enumerate() {
                let mut moved = network.clone();
                moved.weights[at] += 1e-7;
                let change = (moved.forward(&inputs).1 - &scores).dot(&slope) / 1e-7;
                assert!((change - gradient).abs() < 1e-5, "weight {at}");
            }
        }
    }
}
