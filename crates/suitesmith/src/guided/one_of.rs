//! A choice among strategies that a search can steer however often it is made.

use std::fmt::Debug;

use proptest::strategy::{BoxedStrategy, NewTree, Strategy, Union, ValueTree};
use proptest::test_runner::TestRunner;

use crate::in_process::proptest::forks;

/// proptest's own union forks the runner for each option that it passes over, in order to shrink to
/// it later. Inside a search this one does not.
#[derive(Debug)]
pub struct OneOf<T> {
    options: Vec<(u32, BoxedStrategy<T>)>,
    plain: BoxedStrategy<T>,
}

impl<T: Debug + 'static> OneOf<T> {
    /// Takes each option with its weight.
    pub fn new<const N: usize>(options: [(u32, BoxedStrategy<T>); N]) -> Self {
        let options = Vec::from_iter(options.into_iter().filter(|(weight, _)| *weight > 0));
        let plain = Union::new_weighted(options.clone()).boxed();
        Self { options, plain }
    }
}

impl<T> Clone for OneOf<T> {
    fn clone(&self) -> Self {
        Self {
            options: self.options.clone(),
            plain: self.plain.clone(),
        }
    }
}

impl<T: Debug> Strategy for OneOf<T> {
    type Tree = Box<dyn ValueTree<Value = T>>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        if forks::are_counted() {
            let total: u32 = self.options.iter().map(|(weight, _)| weight).sum();
            let mut pick = (0..total).new_tree(runner)?.current();
            for (weight, option) in &self.options {
                match pick.checked_sub(*weight) {
                    Some(rest) => pick = rest,
                    None => return option.new_tree(runner),
                }
            }
        }
        self.plain.new_tree(runner)
    }
}
