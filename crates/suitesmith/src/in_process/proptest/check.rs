//! Searching through a proptest strategy.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{TestCaseError, TestCaseResult};

use super::forks;
use super::steering::{Grown, Steering};
use crate::in_process::allowance::{Allowance, Spent};
use crate::in_process::bytes::Bytes;
use crate::in_process::failure::{self, Verdict};
use crate::in_process::recorder::Recorder;
use crate::in_process::{Cause, Checked, Error, Explorer, Failure};

impl Explorer {
    /// As [`check`](Self::check), for the values of any strategy. It varies the random bytes behind
    /// them, so every value is one that the strategy could give, and shrinks as the strategy says.
    ///
    /// Strategies cannot cross threads, so this search runs on the caller's, with the caller's stack.
    ///
    /// ```
    /// use proptest::prelude::*;
    /// use suitesmith::in_process::Explorer;
    ///
    /// #[suitesmith::instrument]
    /// fn change(paid: u32, price: u32) -> u32 {
    ///     if paid == 271_828 { 0 } else { paid - price }
    /// }
    ///
    /// let sales = (1_000_u32..1_000_000, 0_u32..1_000);
    /// let checked = Explorer::new(change::PROBES).check_strategy(&sales, |(paid, price)| {
    ///     prop_assert_eq!(change(paid, price) + price, paid);
    ///     Ok(())
    /// })?;
    /// assert_eq!(checked.failure.unwrap().input, (271_828, 0));
    /// # Ok::<(), suitesmith::in_process::Error>(())
    /// ```
    pub fn check_strategy<S: Strategy>(
        &self,
        strategy: &S,
        mut test: impl FnMut(S::Value) -> TestCaseResult,
    ) -> Result<Checked<S::Value>, Error> {
        let description = self.describe()?;
        let steering = failure::catch(|| Steering::new(strategy));
        let steering = steering.map_err(|cause| Error::Input(cause.to_string()))?;
        let bytes = Bytes::new(steering, &description);
        let mut property = |value| match test(value) {
            Ok(()) => Verdict::Holds,
            Err(TestCaseError::Reject(_)) => Verdict::Rejected,
            Err(TestCaseError::Fail(reason)) => Verdict::Fails(Cause::Refuted {
                reason: reason.to_string(),
            }),
        };
        let Checked {
            failure,
            mut evidence,
        } = self.session(&description, &bytes).check(&mut property)?;
        evidence.unguided = bytes.decoder.unguided.get();
        let Some(Failure { input, cause, .. }) = failure else {
            return Ok(Checked {
                failure: None,
                evidence,
            });
        };

        let fickle = || Error::Input("the strategy gave two answers for the same bytes".into());
        let grown = bytes.decoder.grow(&input).ok_or_else(fickle)?;
        let mut failure = Failure {
            input: grown.tree.current(),
            cause,
            is_shrunk: false,
        };
        let mut allowance = Allowance::new(&self.budget);
        let mut recorder = Recorder::new(&description, self.fuel);
        let ended = shrink(grown, &mut failure, |value| {
            allowance.spend()?;
            Ok(recorder.run(|| property(value)).1)
        });
        failure.is_shrunk = ended.is_ok();
        Ok(Checked {
            failure: Some(failure),
            evidence,
        })
    }
}

fn shrink<T: ValueTree>(
    Grown {
        mut tree,
        mut forks,
        steps,
    }: Grown<T>,
    best: &mut Failure<T::Value>,
    mut run: impl FnMut(T::Value) -> Result<Verdict, Spent>,
) -> Result<(), Spent> {
    let mut has_failed = true;
    for _ in 0..steps {
        let step = || {
            if has_failed {
                tree.simplify()
            } else {
                tree.complicate()
            }
        };
        if !forks::limit(&mut forks, step).ok_or(Spent)? {
            return Ok(());
        }
        has_failed = false;
        if let Verdict::Fails(cause) = run(tree.current())?
            && cause.is_like(&best.cause)
        {
            has_failed = true;
            best.input = tree.current();
            best.cause = cause;
        }
    }
    Err(Spent)
}
