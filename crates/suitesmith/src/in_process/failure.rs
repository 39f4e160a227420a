//! How a call can fail, and catching its panic.

use std::cell::RefCell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// An input on which the code failed, shrunk until nothing simpler fails in the same way.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure<T> {
    /// The input.
    pub input: T,
    /// What went wrong.
    pub cause: Cause,
    /// False if the budget ended before the shrinking did.
    pub is_shrunk: bool,
}

/// How one call ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Verdict {
    Holds,
    /// A filter or an assumption refused the input.
    Rejected,
    Fails(Cause),
}

impl Verdict {
    pub(super) fn of(holds: bool) -> Self {
        if holds {
            Self::Holds
        } else {
            Self::Fails(Cause::False)
        }
    }
}

/// What went wrong in a call.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The property gave `false`.
    False,
    /// The code panicked.
    #[non_exhaustive]
    Panic {
        /// The message, which is empty if the payload is no string.
        message: String,
        /// Such as `src/lib.rs:3:5`. It is empty if a later panic hook has replaced ours.
        location: String,
    },
    /// The call wanted more than its [fuel](super::Explorer::fuel), and may never end.
    OutOfFuel,
    /// A proptest case gave an error, as `prop_assert!` does.
    #[non_exhaustive]
    Refuted {
        /// The error's text.
        reason: String,
    },
    /// A [`Machine`](super::Machine) answered otherwise than its reference.
    #[non_exhaustive]
    Differs {
        /// The position of the operation, from 0.
        step: usize,
        /// The machine's answer, as `Debug` prints it.
        actual: String,
        /// The reference's.
        expected: String,
    },
}

impl Cause {
    /// Whether both look like one bug. Messages often quote the input, so they do not count.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Panic { location: own, .. }, Self::Panic { location, .. }) => own == location,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::False => formatter.write_str("the property is false"),
            Self::Panic { message, location } => {
                write!(formatter, "panicked at {location}: {message}")
            }
            Self::OutOfFuel => formatter.write_str("ran out of fuel"),
            Self::Refuted { reason } => formatter.write_str(reason),
            Self::Differs {
                step,
                actual,
                expected,
            } => write!(
                formatter,
                "operation {step} gave {actual}, and the reference gave {expected}"
            ),
        }
    }
}

impl<T: fmt::Debug> fmt::Display for Failure<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "on {:?}, {}", self.input, self.cause)?;
        if !self.is_shrunk {
            formatter.write_str(" (the budget ended before the shrinking did)")?;
        }
        Ok(())
    }
}

thread_local! {
    /// Inside [`catch`], where the last panic was.
    static LOCATION: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `call` without printing its panics. Those of other threads print as before.
pub(super) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Cause> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let noted = LOCATION.try_with(|slot| {
                *slot.borrow_mut().as_mut()? = info.location()?.to_string();
                Some(())
            });
            if noted != Ok(Some(())) {
                earlier(info);
            }
        }));
    });

    let outer = LOCATION.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    let location = LOCATION.replace(outer).unwrap_or_default();
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or(payload.downcast_ref().copied());
        let message = message.unwrap_or_default().to_owned();
        Cause::Panic { message, location }
    })
}
