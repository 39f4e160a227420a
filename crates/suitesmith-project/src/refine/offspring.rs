//! Varies a test that is nearly right, mostly in its literals.

use rand::RngExt;
use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::{Rng, Variation};

use super::{extremes, likeness};

const MAX_STATEMENTS: usize = 30;

pub(crate) fn child(sequences: &Sequences, parent: &Test, rng: &mut Rng) -> Test {
    let mut test = parent.clone();
    if rng.random_bool(0.15) && extremes::push(sequences.api(), &mut test, rng).is_some() {
        return test;
    }
    if rng.random_bool(0.2) && likeness::imitate(sequences.api(), &mut test, rng).is_some() {
        return test;
    }
    for _ in 0..1 + rng.random_range(0..6) / 2 {
        if rng.random_bool(0.35) || !sequences.change_literals(&mut test, rng) {
            sequences.mutate(&mut test, rng);
        }
    }
    while test.statements.len() > MAX_STATEMENTS {
        sequences.delete(&mut test, rng);
    }
    test
}
