//! Grows one tree, always splitting the leaf that gains most.

use std::ops::Range;

use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use super::bins::{BLOCK, Bins};
use super::histogram::{Gradients, Histogram, Split, Sum};
use crate::model::tree::{Node, Tree};

/// Leaves keep their histograms, to subtract from, until these fill this many bytes.
const KEPT_BYTES: usize = 256 << 20;

pub(super) struct Shape {
    pub leaves: usize,
    pub min_leaf: usize,
    pub feature_share: f64,
    /// What each leaf's Newton step is multiplied by.
    pub shrinkage: f64,
}

struct Leaf {
    node: usize,
    /// Its part of the grower's rows.
    rows: Range<usize>,
    total: Sum,
    split: Option<Split>,
    histogram: Option<Histogram>,
}

pub(super) struct Grown {
    pub tree: Tree,
    /// The column and the gain of each split.
    pub gains: Vec<(usize, f64)>,
    /// Each leaf's part of the reordered rows, and its value.
    pub leaves: Vec<(Range<usize>, f64)>,
}

/// Holds the buffers that one tree after another reuses.
pub(super) struct Grower<'a> {
    bins: &'a Bins,
    shape: Shape,
    features: Vec<usize>,
    spare: Vec<Histogram>,
    allocated: usize,
    sums: Vec<Sum>,
    right: Vec<u32>,
}

impl<'a> Grower<'a> {
    pub fn new(bins: &'a Bins, shape: Shape) -> Self {
        Self {
            bins,
            shape,
            features: (0..bins.features.len()).collect(),
            spare: Vec::new(),
            allocated: 0,
            sums: Vec::new(),
            right: Vec::new(),
        }
    }

    /// Fits a tree to `rows`, and reorders them leaf by leaf.
    pub fn grow(&mut self, gradients: &Gradients, rows: &mut [u32], rng: &mut Pcg64) -> Grown {
        let leaf = |node: usize, rows: Range<usize>, total: Sum| Leaf {
            node,
            rows,
            total,
            split: None,
            histogram: None,
        };
        let histogram = self.count(gradients, rows);
        let total = self.sums.iter().fold(Sum::default(), |a, &b| a + b);
        let mut leaves = vec![leaf(0, 0..rows.len(), total)];
        self.consider(&mut leaves[0], histogram, gradients, rng);
        let (mut nodes, mut gains) = (vec![Node::Leaf(0.0)], Vec::new());

        while let Some((at, split)) = most_gainful(&leaves) {
            let parent = leaves.swap_remove(at);
            let feature = &self.bins.features[split.feature];
            gains.push((feature.column, split.gain));
            let first = nodes.len();
            nodes[parent.node] = Node::Split {
                feature: feature.column as u32,
                threshold: feature.cuts[usize::from(split.bin)],
                left: first as u32,
                missing_right: feature.missing_right,
            };
            nodes.extend([Node::Leaf(0.0); 2]);

            let Range { start, end } = parent.rows;
            let middle = start + self.partition(&mut rows[start..end], split);
            let mut small = leaf(first, start..middle, split.left);
            let mut large = leaf(first + 1, middle..end, parent.total - split.left);
            if small.rows.len() > large.rows.len() {
                std::mem::swap(&mut small, &mut large);
            }
            let last = leaves.len() + 2 >= self.shape.leaves;
            if last || large.rows.len() / 2 < self.shape.min_leaf {
                self.spare.extend(parent.histogram);
            } else {
                let of_small = self.count(gradients, &rows[small.rows.clone()]);
                let of_large = match parent.histogram {
                    Some(mut whole) => {
                        whole.subtract(self.bins, &of_small);
                        whole
                    }
                    None => self.count(gradients, &rows[large.rows.clone()]),
                };
                self.consider(&mut small, of_small, gradients, rng);
                self.consider(&mut large, of_large, gradients, rng);
            }
            leaves.extend([small, large]);
            if last {
                break;
            }
        }

        let finish = |leaf: Leaf| {
            let value = self.shape.shrinkage * gradients.step(leaf.total);
            nodes[leaf.node] = Node::Leaf(value);
            self.spare.extend(leaf.histogram);
            (leaf.rows, value)
        };
        let leaves = leaves.into_iter().map(finish).collect();
        Grown {
            tree: Tree(nodes),
            gains,
            leaves,
        }
    }

    fn count(&mut self, gradients: &Gradients, rows: &[u32]) -> Histogram {
        let mut histogram = self.spare.pop().unwrap_or_else(|| {
            self.allocated += 1;
            Histogram::new(self.bins)
        });
        self.sums.clear();
        let sums = rows.iter().map(|&row| gradients.rows[row as usize]);
        self.sums.extend(sums);
        histogram.fill(self.bins, rows, &self.sums);
        histogram
    }

    /// Finds the leaf's best split.
    fn consider(&mut self, leaf: &mut Leaf, counts: Histogram, of: &Gradients, rng: &mut Pcg64) {
        let all = self.features.len();
        let drawn = (all as f64 * self.shape.feature_share).ceil() as usize;
        if drawn < all {
            self.features.shuffle(rng);
        }
        // Where none of the drawn features splits the leaf, more are drawn.
        leaf.split = self.features.chunks(drawn.max(1)).find_map(|features| {
            counts.best_split(self.bins, of, features, leaf.total, self.shape.min_leaf)
        });
        let kept = (self.allocated - self.spare.len()) * Histogram::bytes(self.bins);
        if leaf.split.is_some() && kept <= KEPT_BYTES {
            leaf.histogram = Some(counts);
        } else {
            self.spare.push(counts);
        }
    }

    /// Moves the rows that go left to the front, keeping their order, and counts them.
    fn partition(&mut self, rows: &mut [u32], split: Split) -> usize {
        let (bins, lane) = (
            &self.bins.blocks[split.feature / BLOCK],
            split.feature % BLOCK,
        );
        self.right.resize(self.right.len().max(rows.len()), 0);
        let (others, mut left) = (self.right.as_mut_slice(), 0);
        // Writing to both sides avoids a branch that no predictor could learn.
        for at in 0..rows.len() {
            let row = rows[at];
            rows[left] = row;
            others[at - left] = row;
            left += usize::from(bins[row as usize][lane] <= split.bin);
        }
        let right = rows.len() - left;
        rows[left..].copy_from_slice(&others[..right]);
        left
    }
}

fn most_gainful(leaves: &[Leaf]) -> Option<(usize, Split)> {
    let splits = leaves.iter().enumerate();
    let splits = splits.filter_map(|(at, leaf)| Some((at, leaf.split?)));
    splits.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain))
}
