use super::calls::{CallGoals, Wanted, call_criterion};
use crate::Structure;

/// Call every callable function straight from a test, with neither a panic nor an `Err`.
#[derive(Debug, Clone)]
pub struct MethodNoException(CallGoals);

impl MethodNoException {
    /// Makes a goal of each callable.
    pub fn new(program: &Structure) -> Self {
        Self(CallGoals::new(program, |_| [Wanted::Return]))
    }
}

call_criterion!(MethodNoException);
