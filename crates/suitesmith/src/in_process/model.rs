//! Sequences of operations, checked against a reference.

use std::fmt::Debug;

use super::failure::Verdict;
use super::values::Arguments;
use super::{Cause, Checked, Error, Explorer, Input};

/// Something that has a state, and answers operations of the type `Op`.
pub trait Machine<Op> {
    /// What a caller can see of an operation.
    type Output: PartialEq + Debug;

    /// Performs one operation.
    fn apply(&mut self, operation: &Op) -> Self::Output;
}

impl Explorer {
    /// Searches for operations on which a new `machine` answers otherwise than a new `reference`,
    /// or on which either panics. A sequence has at most 100 operations.
    ///
    /// ```
    /// use suitesmith::in_process::{Explorer, Input, Machine};
    ///
    /// #[derive(Debug, PartialEq, Input)]
    /// enum Op { Add(u8), Total }
    ///
    /// #[suitesmith::instrument]
    /// fn add(total: u8, amount: u8) -> u8 { total.saturating_add(amount) }
    ///
    /// struct Till(u8);
    ///
    /// impl Machine<Op> for Till {
    ///     type Output = u32;
    ///     fn apply(&mut self, op: &Op) -> u32 {
    ///         match op {
    ///             Op::Add(amount) => { self.0 = add(self.0, *amount); 0 }
    ///             Op::Total => self.0.into(),
    ///         }
    ///     }
    /// }
    ///
    /// impl Machine<Op> for Vec<u32> {
    ///     type Output = u32;
    ///     fn apply(&mut self, op: &Op) -> u32 {
    ///         match op {
    ///             Op::Add(amount) => { self.push(u32::from(*amount)); 0 }
    ///             Op::Total => self.iter().sum(),
    ///         }
    ///     }
    /// }
    ///
    /// let checked = Explorer::new(add::PROBES).check_model::<Op, _, _>(|| Till(0), Vec::new)?;
    /// let failure = checked.failure.unwrap();
    /// assert!(failure.to_string().ends_with("gave 255, and the reference gave 256"));
    /// # Ok::<(), suitesmith::in_process::Error>(())
    /// ```
    pub fn check_model<Op: Input, M: Machine<Op>, R: Machine<Op, Output = M::Output>>(
        &self,
        mut machine: impl FnMut() -> M + Send,
        mut reference: impl FnMut() -> R + Send,
    ) -> Result<Checked<Vec<Op>>, Error> {
        let description = self.describe()?;
        let arguments = Arguments::new(&description)?;
        self.check_space(&description, &arguments, |operations: Vec<Op>| {
            let (mut machine, mut reference) = (machine(), reference());
            for (step, operation) in operations.iter().enumerate() {
                let actual = machine.apply(operation);
                let expected = reference.apply(operation);
                if actual != expected {
                    let (actual, expected) = (format!("{actual:?}"), format!("{expected:?}"));
                    return Verdict::Fails(Cause::Differs {
                        step,
                        actual,
                        expected,
                    });
                }
            }
            Verdict::Holds
        })
    }
}
