use super::calls::{CallGoals, Wanted, call_criterion};
use crate::Structure;

/// Make every callable function return each class of value, such as negative, zero and positive.
#[derive(Debug, Clone)]
pub struct Output(CallGoals);

impl Output {
    /// Makes a goal of each class of each callable.
    pub fn new(program: &Structure) -> Self {
        Self(CallGoals::new(program, |callable| {
            (0..callable.classes).map(Wanted::Class)
        }))
    }
}

call_criterion!(Output);
