use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A regression tree. The root comes first, and children after their parent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tree(pub(crate) Vec<Node>);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Node {
    Leaf(f64),
    /// Rows up to the threshold go to the node `left`, and the others to the one after it.
    Split {
        feature: u32,
        threshold: f32,
        left: u32,
        /// Which way a missing value goes. If training saw none, it goes where 0 does.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        missing_right: Option<bool>,
    },
}

impl Tree {
    fn score(&self, row: ArrayView1<f32>) -> f64 {
        let mut at = 0;
        loop {
            match self.0[at] {
                Node::Leaf(value) => return value,
                Node::Split {
                    feature,
                    threshold,
                    left,
                    missing_right,
                } => {
                    let value = row[feature as usize];
                    let goes_right = match value.is_nan() {
                        true => missing_right.unwrap_or(0.0 > threshold),
                        false => value > threshold,
                    };
                    at = left as usize + usize::from(goes_right);
                }
            }
        }
    }

    /// Whether scoring a row of this many features ends, in a finite leaf.
    pub fn is_sound(&self, features: usize) -> bool {
        let sound = |(at, node): (usize, &Node)| match *node {
            Node::Leaf(value) => value.is_finite(),
            Node::Split {
                feature,
                threshold,
                left,
                ..
            } => {
                let children = at + 1..self.0.len() - 1;
                let is_wired = (feature as usize) < features && children.contains(&(left as usize));
                is_wired && threshold.is_finite()
            }
        };
        !self.0.is_empty() && self.0.iter().enumerate().all(sound)
    }
}

pub(crate) fn add_scores(trees: &[Tree], rows: ArrayView2<f32>, scores: &mut [f64]) {
    const BATCH: usize = 256;
    let add = |(batch, scores): (usize, &mut [f64])| {
        for tree in trees {
            for (row, score) in (batch * BATCH..).zip(&mut *scores) {
                *score += tree.score(rows.row(row));
            }
        }
    };
    scores.par_chunks_mut(BATCH).enumerate().for_each(add);
}
