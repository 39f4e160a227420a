use crate::trace::Trace;
use crate::{Evaluation, GoalId};

/// A coverage criterion: a set of goals, and how near a trace comes to each.
///
/// A criterion numbers its own goals from 0, and knows nothing of the others beside it.
///
/// ```
/// use suitesmith_core::trace::Trace;
/// use suitesmith_core::{Criterion, Evaluation, GoalId};
///
/// /// One goal: run some site a hundred times.
/// struct Busy;
///
/// impl Criterion for Busy {
///     fn name(&self) -> &str {
///         "busy"
///     }
///
///     fn count(&self) -> usize {
///         1
///     }
///
///     fn describe(&self, _: GoalId) -> String {
///         "a site runs 100 times".into()
///     }
///
///     fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
///         match trace.hits.iter().map(|hit| hit.count).max().unwrap_or(0) {
///             100.. => evaluation.covered.push(0),
///             most => evaluation.missed.push((0, f64::from(100 - most) / 101.0)),
///         }
///     }
/// }
///
/// let mut evaluation = Evaluation::default();
/// Busy.judge(&Trace::default(), &mut evaluation);
/// assert_eq!(evaluation.missed, [(0, 100.0 / 101.0)]);
/// ```
pub trait Criterion: Send {
    /// What reports call it, such as `branch`.
    fn name(&self) -> &str;

    /// The number of goals, which never changes.
    fn count(&self) -> usize;

    /// As [`Goals::parents`](crate::Goals::parents). Every goal must descend from one that has none.
    fn parents(&self, goal: GoalId) -> &[GoalId] {
        let _ = goal;
        &[]
    }

    /// One line that tells a person what `goal` asks for.
    fn describe(&self, goal: GoalId) -> String;

    /// Lists the goals that `trace` covers and misses in `evaluation`, which arrives empty.
    ///
    /// A near miss has a distance below 1. The answer must not depend on earlier traces: `self`
    /// is mutable only for scratch space. Whoever combines criteria deals with a failed test, so
    /// a criterion need not look at [`Trace::ending`].
    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation);

    /// As [`Goals::retire`](crate::Goals::retire).
    fn retire(&mut self, goal: GoalId) {
        let _ = goal;
    }

    /// Says whether `goal` waits for a parent. While it does, a miss of it need not be measured.
    fn set_waiting(&mut self, goal: GoalId, waits: bool) {
        let _ = (goal, waits);
    }
}
