//! Features cut into bins, a byte for each value.

use ndarray::ArrayView2;
use rand::Rng;
use rayon::prelude::*;

/// Features are stored and counted this many at a time, so that their histograms fit the fastest
/// cache together.
pub(super) const BLOCK: usize = 8;
const MAX_BINS: usize = 255;
/// Bins are placed by a sample of this many rows.
const SAMPLE: usize = 200_000;

/// A feature that varies. Bin `b` holds the values above `cuts[b - 1]` and up to `cuts[b]`.
pub(super) struct Feature {
    pub column: usize,
    pub cuts: Vec<f32>,
    /// Whether missing values have the last bin, or share the first. A column with such values is
    /// a feature each way, so that the choice of a split also learns where they go.
    pub missing_right: Option<bool>,
}

impl Feature {
    /// The features of one column, by the rows of `sample`.
    fn of(values: ArrayView2<f32>, column: usize, sample: &[usize]) -> Vec<Self> {
        let sampled = sample.iter().map(|&row| values[[row, column]]);
        let cuts = cuts(sampled.filter(|value| !value.is_nan()).collect());
        let feature = |cuts, missing_right| Self {
            column,
            cuts,
            missing_right,
        };
        if !values.column(column).iter().any(|value| value.is_nan()) {
            return vec![feature(cuts, None)];
        }
        let with_own_bin = [&cuts[..], &[f32::MAX]].concat();
        vec![
            feature(with_own_bin, Some(true)),
            feature(cuts, Some(false)),
        ]
    }

    fn bin(&self, value: f32) -> u8 {
        if value.is_nan() && self.missing_right == Some(true) {
            return self.cuts.len() as u8;
        }
        self.cuts.partition_point(|&cut| cut < value) as u8
    }
}

pub(super) struct Bins {
    pub features: Vec<Feature>,
    /// For each block of features, the bins of each row.
    pub blocks: Vec<Vec<[u8; BLOCK]>>,
}

impl Bins {
    pub fn new(values: ArrayView2<f32>, rng: &mut impl Rng) -> Self {
        let rows = values.nrows();
        let mut sample = rand::seq::index::sample(rng, rows, rows.min(SAMPLE)).into_vec();
        sample.sort_unstable();
        let columns = (0..values.ncols()).into_par_iter();
        let features = columns.flat_map_iter(|column| Feature::of(values, column, &sample));
        let features: Vec<Feature> = features.filter(|it| !it.cuts.is_empty()).collect();

        let block = |features: &[Feature]| {
            let mut block = vec![[0; BLOCK]; rows];
            for (bins, row) in block.iter_mut().zip(values.rows()) {
                for (bin, feature) in bins.iter_mut().zip(features) {
                    *bin = feature.bin(row[feature.column]);
                }
            }
            block
        };
        let blocks = features.par_chunks(BLOCK).map(block).collect();
        Self { features, blocks }
    }
}

/// Cuts between distinct values, so that bins are about equally full.
fn cuts(mut values: Vec<f32>) -> Vec<f32> {
    values.sort_unstable_by(f32::total_cmp);
    let runs: Vec<&[f32]> = values.chunk_by(|a, b| a == b).collect();
    // A value common enough to fill a bin gets one, and does not widen the bins of the rest.
    let is_common = |run: &[f32]| run.len() * MAX_BINS >= values.len();
    let rare = || runs.iter().filter(|run| !is_common(run));
    let mut rows_left: usize = rare().map(|run| run.len()).sum();
    let mut common_left = runs.len() - rare().count();

    let (mut cuts, mut filled) = (Vec::new(), 0);
    for (at, pair) in runs.windows(2).enumerate() {
        let bins_left = MAX_BINS - cuts.len();
        if is_common(pair[0]) {
            common_left -= 1;
        } else {
            filled += pair[0].len();
        }
        let full = filled * bins_left.saturating_sub(common_left) >= rows_left;
        let one_each = runs.len() - at <= bins_left;
        if bins_left > 1 && (full || one_each || is_common(pair[0]) || is_common(pair[1])) {
            let (low, high) = (pair[0][0], pair[1][0]);
            let middle = low.midpoint(high);
            cuts.push(if middle < high { middle } else { low });
            rows_left -= std::mem::take(&mut filled);
        }
    }
    cuts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_values_get_a_bin_each() {
        assert_eq!(cuts(vec![3.0, 1.0, 1.0, 2.0]), [1.5, 2.5]);
        assert_eq!(cuts(vec![0.0, -0.0]), [0.0; 0]);
        assert_eq!(cuts(vec![1.0, 1f32.next_up()]), [1.0]);
    }

    #[test]
    fn a_common_value_leaves_the_other_bins_even() {
        let values = (0..25_400).map(|n| n as f32).chain(vec![1e6; 90_000]);
        let expected: Vec<f32> = (1..254).map(|n| n as f32 * 100.0 - 0.5).collect();
        let cuts = cuts(values.collect());
        assert_eq!(cuts[..253], expected);
        assert_eq!(cuts.len(), 254);
    }
}
