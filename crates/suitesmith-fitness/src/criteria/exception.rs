use super::calls::{CallGoals, Wanted, call_criterion};
use crate::Structure;

/// Make callable functions return an `Err`, and panic in a way that they mean.
///
/// Which functions can panic is not known, so the number of goals covered says more than their
/// share. A panic is kept when it is found, but has no distance.
#[derive(Debug, Clone)]
pub struct Exception(CallGoals);

impl Exception {
    /// Makes a goal of each callable's panic, and one of each fallible callable's error.
    pub fn new(program: &Structure) -> Self {
        Self(CallGoals::new(program, |callable| {
            callable
                .fallible
                .then_some(Wanted::Error)
                .into_iter()
                .chain([Wanted::Panic])
        }))
    }
}

call_criterion!(Exception);
