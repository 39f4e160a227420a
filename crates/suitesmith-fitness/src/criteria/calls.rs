use std::fmt;
use std::ops::Range;

use suitesmith_core::sites::FunctionId;
use suitesmith_core::trace::{CallResult, Callable, Trace};
use suitesmith_core::{Evaluation, GoalId};

use crate::Structure;
use crate::distance::FLAT;
use crate::marks::Marks;

/// What a goal asks of a direct call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Anything,
    Return,
    Class(u8),
    Error,
    Panic,
}

impl Wanted {
    fn accepts(self, result: CallResult) -> bool {
        match self {
            Self::Anything => true,
            Self::Return => matches!(result, CallResult::Returned(_)),
            Self::Class(class) => result == CallResult::Returned(class),
            Self::Error => result == CallResult::Error,
            Self::Panic => result == CallResult::Panicked,
        }
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Anything => f.write_str("is called"),
            Self::Return => f.write_str("returns normally"),
            Self::Class(class) => write!(f, "returns a value of class {class}"),
            Self::Error => f.write_str("returns an error"),
            Self::Panic => f.write_str("panics"),
        }
    }
}

/// The goals of a criterion that looks only at the test's own calls.
#[derive(Debug, Clone)]
pub(super) struct CallGoals {
    program: Structure,
    goals: Vec<(FunctionId, Wanted)>,
    by_function: Vec<Range<GoalId>>,
    /// Whether a miss is still worth reporting.
    pursued: Vec<bool>,
    listed: Marks<()>,
}

impl CallGoals {
    pub fn new<I: IntoIterator<Item = Wanted>>(
        program: &Structure,
        wanted: impl Fn(Callable) -> I,
    ) -> Self {
        let mut goals = Vec::new();
        let mut by_function = vec![0..0; program.table().functions.len()];
        for &callable in program.callables() {
            let first = goals.len() as GoalId;
            goals.extend(
                wanted(callable)
                    .into_iter()
                    .map(|wanted| (callable.function, wanted)),
            );
            by_function[callable.function as usize] = first..goals.len() as GoalId;
        }
        Self {
            program: program.clone(),
            by_function,
            // Most functions cannot panic, so a search should not spend tests on trying.
            pursued: goals
                .iter()
                .map(|&(_, wanted)| wanted != Wanted::Panic)
                .collect(),
            listed: Marks::new(goals.len()),
            goals,
        }
    }

    pub fn count(&self) -> usize {
        self.goals.len()
    }

    pub fn describe(&self, goal: GoalId) -> String {
        self.goals
            .get(goal as usize)
            .map_or_else(super::no_such_goal, |(function, wanted)| {
                format!(
                    "{} {wanted}",
                    self.program.table().functions[*function as usize].name
                )
            })
    }

    pub fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        self.listed.clear();
        let goals_of = |function| {
            self.by_function
                .get(function as usize)
                .cloned()
                .unwrap_or_default()
        };
        for call in &trace.calls {
            for goal in goals_of(call.function) {
                if self.goals[goal as usize].1.accepts(call.result) && self.listed.insert(goal, ())
                {
                    evaluation.covered.push(goal);
                }
            }
        }
        for goal in trace.calls.iter().flat_map(|call| goals_of(call.function)) {
            if self.pursued[goal as usize] && self.listed.insert(goal, ()) {
                evaluation.missed.push((goal, FLAT));
            }
        }
    }

    pub fn retire(&mut self, goal: GoalId) {
        if let Some(pursued) = self.pursued.get_mut(goal as usize) {
            *pursued = false;
        }
    }
}

/// Implements `Criterion` for a newtype of [`CallGoals`] that is named as its kind is.
macro_rules! call_criterion {
    ($name:ident) => {
        impl suitesmith_core::Criterion for $name {
            fn name(&self) -> &str {
                crate::CriterionKind::$name.name()
            }

            fn count(&self) -> usize {
                self.0.count()
            }

            fn describe(&self, goal: suitesmith_core::GoalId) -> String {
                self.0.describe(goal)
            }

            fn judge(
                &mut self,
                trace: &suitesmith_core::trace::Trace,
                evaluation: &mut suitesmith_core::Evaluation,
            ) {
                self.0.judge(trace, evaluation);
            }

            fn retire(&mut self, goal: suitesmith_core::GoalId) {
                self.0.retire(goal);
            }
        }
    };
}
pub(super) use call_criterion;
