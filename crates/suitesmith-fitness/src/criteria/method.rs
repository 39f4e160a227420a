use super::calls::{CallGoals, Wanted, call_criterion};
use crate::Structure;

/// Call every callable function straight from a test, whatever comes of it.
#[derive(Debug, Clone)]
pub struct Method(CallGoals);

impl Method {
    /// Makes a goal of each callable.
    pub fn new(program: &Structure) -> Self {
        Self(CallGoals::new(program, |_| [Wanted::Anything]))
    }
}

call_criterion!(Method);
