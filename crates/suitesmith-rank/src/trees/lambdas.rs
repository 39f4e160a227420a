//! LambdaRank's gradients: each pair's logistic loss, weighted by what swapping it does to NDCG.

use ndarray::aview1;
use rand::Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::metrics::{dcg, descending, discount};
use crate::{Dataset, Error};

#[derive(Clone, Copy)]
struct Item {
    row: u32,
    /// Its place among rows of equal score, drawn once, so that the file's order teaches nothing.
    tie: u32,
    /// Its gain, over the list's ideal DCG.
    gain: f64,
    weight: f64,
    score: f64,
    lambda: (f64, f64),
}

pub(super) struct Lambdas {
    lists: Vec<Vec<Item>>,
    discounts: Vec<f64>,
    cutoff: usize,
}

impl Lambdas {
    pub fn new(data: &Dataset, cutoff: usize, rng: &mut impl Rng) -> Result<Self, Error> {
        let (labels, gain) = (data.labels(), data.gain());
        let weights = data.relative_weights();
        let list = |rows: &[usize]| {
            let ideal = dcg(
                &descending(rows.iter().map(|&row| labels[row])),
                cutoff,
                gain,
            );
            let mut rows = rows.to_vec();
            rows.shuffle(rng);
            let item = |(row, tie): (usize, u32)| Item {
                row: row as u32,
                tie,
                gain: gain.of(labels[row]) / ideal.max(f64::MIN_POSITIVE),
                weight: weights[row],
                score: 0.0,
                lambda: (0.0, 0.0),
            };
            rows.into_iter().zip(0..).map(item).collect()
        };
        let lists: Vec<Vec<Item>> = data.informative()?.into_iter().map(list).collect();
        let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
        Ok(Self {
            lists,
            discounts: (0..longest).map(discount).collect(),
            cutoff,
        })
    }

    /// Sets each row's gradient (upwards) and hessian.
    pub fn compute(&mut self, scores: &[f64], rows: &mut [(f64, f64)]) {
        let each = |columns: &mut Vec<f64>, items: &mut Vec<Item>| {
            for item in items.iter_mut() {
                item.score = scores[item.row as usize];
            }
            sort(items);
            of_list(items, &self.discounts, self.cutoff, columns);
        };
        self.lists.par_iter_mut().for_each_init(Vec::new, each);
        for item in self.lists.iter().flatten() {
            rows[item.row as usize] = item.lambda;
        }
    }
}

/// Best first. One round moves few rows far, which suits insertion unless the list is long.
fn sort(items: &mut [Item]) {
    if items.len() > 256 {
        return items.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.tie.cmp(&b.tie)));
    }
    for from in 1..items.len() {
        let item = items[from];
        let ahead =
            |of: &Item| item.score > of.score || item.score == of.score && item.tie < of.tie;
        let mut to = from;
        while to > 0 && ahead(&items[to - 1]) {
            items[to] = items[to - 1];
            to -= 1;
        }
        items[to] = item;
    }
}

fn of_list(items: &mut [Item], discounts: &[f64], cutoff: usize, columns: &mut Vec<f64>) {
    let n = items.len();
    columns.clear();
    columns.resize(8 * n, 0.0);
    let mut columns = columns.chunks_exact_mut(n);
    let [score, odds, gain, up, curve, pull, bend, size] =
        std::array::from_fn(|_| columns.next().expect("eight columns were made"));
    let (top, spread) = (items[0].score, items[0].score - items[n - 1].score);
    for (at, item) in items.iter().enumerate() {
        score[at] = item.score;
        gain[at] = item.gain;
        // With these, a pair's sigmoid is a ratio and needs no exponential of its own.
        odds[at] = (item.score - top).max(-300.0).exp();
    }
    // As in LightGBM, pairs that are far apart weigh less, once any scores differ.
    let floor = if spread > 0.0 { 0.01 } else { 1.0 };

    for i in 0..cutoff.min(n - 1) {
        let upper = (score[i], odds[i], gain[i], discounts[i]);
        let below = [&*score, odds, gain, discounts].map(|column| &column[i + 1..n]);
        let (pull, bend) = (&mut pull[i + 1..], &mut bend[i + 1..]);
        pairs(upper, below, floor, pull, bend);
        for (j, (pull, bend)) in (i + 1..n).zip(pull.iter().zip(&*bend)) {
            up[j] -= pull;
            curve[j] += bend;
            size[j] += pull.abs();
        }
        up[i] += aview1(pull).sum();
        curve[i] += aview1(bend).sum();
    }

    // Damping keeps a list with many misordered pairs from outweighing the others.
    let total = 2.0 * aview1(size).sum();
    let damping = if total > 0.0 {
        total.ln_1p() / std::f64::consts::LN_2 / total
    } else {
        1.0
    };
    for (at, item) in items.iter_mut().enumerate() {
        let share = damping * item.weight;
        item.lambda = (up[at] * share, curve[at] * share);
    }
}

/// How each row below pulls the upper row up, and the curvature. Branch-free, so it vectorises.
#[inline(never)]
fn pairs(
    (score, odds, gain, discount): (f64, f64, f64, f64),
    below: [&[f64]; 4],
    floor: f64,
    pull: &mut [f64],
    bend: &mut [f64],
) {
    let n = pull.len();
    let (bend, [scores, oddses, gains, discounts]) = (&mut bend[..n], below.map(|c| &c[..n]));
    for j in 0..n {
        let swap = (gain - gains[j]) * (discount - discounts[j]);
        let both = odds + oddses[j];
        let weight = swap / (both * both * (floor + (score - scores[j])));
        let worse = if swap > 0.0 { oddses[j] } else { odds };
        pull[j] = weight * worse * both;
        bend[j] = weight.abs() * odds * oddses[j];
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::Table;

    #[test]
    fn a_misordered_pair_as_worked_out_on_paper() {
        let table = Table::new(["x"], ndarray::array![[0.0], [1.0]]).unwrap();
        let data = Dataset::new(table, vec![1.0, 0.0], [0, 0]).unwrap();
        let mut rows = [(0.0, 0.0); 2];
        let mut lambdas = Lambdas::new(&data, 30, &mut rand_pcg::Pcg64::seed_from_u64(0)).unwrap();
        lambdas.compute(&[0.0, 1.0], &mut rows);

        let rho = 1.0 / (1.0 + (-1f64).exp());
        let lambda = (1.0 - 1.0 / 3f64.log2()) / 1.01 * rho;
        let damped = (1.0 + 2.0 * lambda).log2() / 2.0;
        assert!((rows[0].0 - damped).abs() < 1e-12);
        assert!((rows[0].1 - damped * (1.0 - rho)).abs() < 1e-12);
        assert_eq!(rows[1], (-rows[0].0, rows[0].1));
    }
}
