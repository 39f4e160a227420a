//! Counting how often a strategy forks its runner.
//!
//! Each fork takes half of the bytes that a pass-through generator has left, and a strategy that
//! then runs out may loop for ever. A fork clones the runner's configuration, which is where a
//! [`Sentry`] sees it coming.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use proptest::test_runner::{Config, FailurePersistence};

thread_local! {
    /// Inside [`limit`], how many more forks there may be.
    static LEFT: Cell<Option<u32>> = const { Cell::new(None) };
}

/// What unwinds a strategy that forks once too often.
struct TooMany;

#[derive(Debug)]
struct Sentry;

impl FailurePersistence for Sentry {
    fn box_clone(&self) -> Box<dyn FailurePersistence> {
        match LEFT.get() {
            Some(0) => panic::resume_unwind(Box::new(TooMany)),
            left => LEFT.set(left.map(|it| it - 1)),
        }
        Box::new(Self)
    }

    fn eq(&self, other: &dyn FailurePersistence) -> bool {
        other.as_any().is::<Self>()
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

/// The configuration of a runner whose forks count.
pub(super) fn config() -> Config {
    Config {
        failure_persistence: Some(Box::new(Sentry)),
        // Shrinking would otherwise draw up to a million values from one fork's bytes.
        max_flat_map_regens: 0,
        ..Config::default()
    }
}

/// Whether a search is making a value on this thread.
pub(crate) fn are_counted() -> bool {
    LEFT.get().is_some()
}

/// Runs `action` and takes its forks from `left`. Gives `None` if there were too many.
pub(super) fn limit<T>(left: &mut u32, action: impl FnOnce() -> T) -> Option<T> {
    let outer = LEFT.replace(Some(*left));
    let result = panic::catch_unwind(AssertUnwindSafe(action));
    *left = LEFT.replace(outer).unwrap_or(0);
    match result {
        Ok(value) => Some(value),
        Err(payload) if payload.is::<TooMany>() => None,
        Err(payload) => panic::resume_unwind(payload),
    }
}
