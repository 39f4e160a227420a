//! Whether a test passed, met a panic that the code means, or found something.

use suitesmith_core::sequence::{Statement, Test};

use super::{End, Run};
use crate::subject::Subject;

/// What the compiler's own checks, `unwrap` and `todo!` say.
const SLIPS: &[&str] = &[
    "attempt to ",
    "index out of bounds: the len",
    "called `Option::unwrap()`",
    "called `Result::unwrap",
    "not yet implemented",
    "range start index",
    "range end index",
    "slice index starts",
    "byte index",
    "start byte index",
    "end byte index",
    "begin <= end",
    "begin > end",
    "already borrowed",
    "already mutably borrowed",
    "RefCell already",
    "assertion failed: mid <= self.len()",
    "assertion failed: self.is_char_boundary",
    "assertion failed: min <= max",
    "mid > len",
    "copy_from_slice: source slice length",
    "chunk size must be non-zero",
    "window size must be non-zero",
    "removal index",
    "insertion index",
    "swap_remove index",
    "no entry found for key",
    "argument of integer logarithm",
    "misaligned pointer dereference",
    "null pointer dereference",
];

/// What std says when asked for more than memory can hold.
const TOO_LARGE: &[&str] = &["capacity overflow", "Hash table capacity overflow"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    /// A test may expect this panic.
    Meant,
    /// Perhaps a bug.
    Failed(Failure),
    /// No bug, but nothing that a test should do.
    Unfit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Failure {
    Panic,
    Crash,
    Hang,
    Memory,
}

impl Subject {
    pub(crate) fn verdict(&self, test: &Test, run: &Run) -> Verdict {
        match &run.end {
            End::Completed => Verdict::Passed,
            End::Panicked {
                message, places, ..
            } => {
                let operation = test.statements.get(run.at).and_then(Statement::operation);
                let documented = operation.and_then(|id| self.call(id).panics.as_deref());
                let place = places.first();
                let line = place.and_then(|(file, line)| self.source_line(file, *line));
                judge(
                    message,
                    place.is_some_and(|(file, _)| is_in_std(file)),
                    line,
                    documented,
                )
            }
            End::Crashed => Verdict::Failed(Failure::Crash),
            End::OutOfFuel | End::TimedOut => Verdict::Failed(Failure::Hang),
            End::OutOfMemory => Verdict::Failed(Failure::Memory),
            End::Exited | End::Forbidden | End::NotRun => Verdict::Unfit,
        }
    }

    /// The position in the table of a file that a panic or a backtrace names.
    pub(crate) fn file(&self, name: &str) -> Option<usize> {
        self.instrumented.sources.position(name)
    }

    fn source_line(&self, file: &str, line: u32) -> Option<&str> {
        self.instrumented.sources.files[self.file(file)?]
            .text
            .lines()
            .nth(line.checked_sub(1)? as usize)
    }
}

fn is_in_std(file: &str) -> bool {
    ["core", "alloc", "std"]
        .iter()
        .any(|name| file.contains(&format!("library/{name}/src/")))
}

fn judge(message: &str, in_std: bool, line: Option<&str>, documented: Option<&str>) -> Verdict {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| message.starts_with(prefix));
    // These vanish from a release build, so no test can expect them.
    let only_in_debug = message.starts_with("attempt to ")
        && message.ends_with("with overflow")
        && !["divide", "remainder"]
            .iter()
            .any(|word| message.contains(word))
        || line.is_some_and(|line| line.contains("debug_assert"));
    let excused = documented.is_some_and(|text| {
        let text = text.to_lowercase();
        !message.contains("overflow")
            || ["overflow", "exceed", "too large", "min"]
                .iter()
                .any(|word| text.contains(word))
    });
    match () {
        () if message.starts_with("internal error: entered unreachable code") => {
            Verdict::Failed(Failure::Panic)
        }
        () if excused && only_in_debug => Verdict::Unfit,
        () if excused => Verdict::Meant,
        () if starts(TOO_LARGE) => Verdict::Unfit,
        () if only_in_debug || in_std || starts(SLIPS) => Verdict::Failed(Failure::Panic),
        () => Verdict::Meant,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUG: Verdict = Verdict::Failed(Failure::Panic);

    #[test]
    fn documentation_excuses_only_what_it_could_mean() {
        let overflow = "attempt to add with overflow";
        assert_eq!(judge(overflow, false, None, None), BUG);
        assert_eq!(
            judge(overflow, false, None, Some("If the key is vacant.")),
            BUG
        );
        assert_eq!(
            judge(overflow, false, None, Some("On overflow.")),
            Verdict::Unfit
        );
        assert_eq!(
            judge(
                "attempt to divide by zero",
                false,
                None,
                Some("If `b` is 0.")
            ),
            Verdict::Meant
        );
        assert_eq!(
            judge(
                "internal error: entered unreachable code",
                false,
                None,
                Some("Often.")
            ),
            BUG
        );
    }

    #[test]
    fn a_panic_with_the_authors_own_words_is_meant() {
        assert_eq!(
            judge("invalid key", false, Some("panic!(\"invalid key\")"), None),
            Verdict::Meant
        );
        assert_eq!(
            judge(
                "invalid key",
                false,
                Some("debug_assert!(ok, \"invalid key\")"),
                None
            ),
            BUG
        );
        assert_eq!(judge("overflow in Duration::new", true, None, None), BUG);
    }
}
