//! Whether the code means a panic, or has slipped.

use suitesmith_core::sequence::{Statement, Test};

use super::{Oracle, Verdict};
use crate::case::FindingKind;
use crate::model::Panics as Known;
use crate::run::{End, Run};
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

/// What the system says when our limit on memory leaves no room for another thread.
const NO_MORE_THREADS: &str = "Resource temporarily unavailable";

const BUG: Verdict = Verdict::Failed(FindingKind::Panic);

pub struct Panics;

impl Oracle for Panics {
    fn judge(&self, subject: &Subject, test: &Test, run: &Run) -> Option<Verdict> {
        let End::Panicked { message, .. } = &run.end else {
            return None;
        };
        let operation = test.statements.get(run.at).and_then(Statement::operation);
        let known = operation.map_or(&Known::Unknown, |id| &subject.call(id).panics);
        let line = run
            .panic_place()
            .and_then(|(file, line)| subject.source_line(file, *line));
        Some(judge(message, line, known))
    }

    fn describe(&self, _: &Subject, _: &Test, run: &Run) -> String {
        match &run.end {
            End::Panicked { message, .. } => message.lines().next().unwrap_or("panics").to_owned(),
            _ => String::new(),
        }
    }
}

/// `line` is the source that the panic names, unless that is in another crate.
fn judge(message: &str, line: Option<&str>, known: &Known) -> Verdict {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| message.starts_with(prefix));
    let has = |words: &[&str]| words.iter().any(|word| message.contains(word));
    let is_overflow =
        starts(&["attempt to "]) && has(&["with overflow"]) && !has(&["divide", "remainder"]);
    // These vanish from a release build, so no test can expect them.
    let only_in_debug = is_overflow || line.is_some_and(|line| line.contains("debug_assert"));
    let is_excused = match known {
        Known::Unknown => false,
        Known::Documented(text) => !has(&["overflow"]) || allows_overflow(text),
        Known::OnMissingIndex => !has(&["overflow"]),
        Known::OnZero => has(&["zero"]),
    };
    match () {
        () if starts(&["internal error: entered unreachable code"]) => BUG,
        () if is_excused && only_in_debug => Verdict::Unfit,
        () if is_excused => Verdict::ExpectedPanic,
        () if starts(TOO_LARGE) || has(&[NO_MORE_THREADS]) => Verdict::Unfit,
        () if only_in_debug || line.is_none() || starts(SLIPS) => BUG,
        () => Verdict::ExpectedPanic,
    }
}

fn allows_overflow(documentation: &str) -> bool {
    let mut words = documentation.split(|it: char| !it.is_alphabetic());
    ["overflow", "exceed", "too large"]
        .iter()
        .any(|it| documentation.contains(it))
        || words.any(|it| matches!(it, "min" | "minimum"))
}

#[cfg(test)]
mod tests {
    use super::Verdict::{ExpectedPanic, Unfit};
    use super::*;

    #[test]
    fn a_panic_is_excused_only_by_what_could_mean_it() {
        let (overflow, by_zero) = ("attempt to add with overflow", "attempt to divide by zero");
        let says = |text: &str| Known::Documented(text.to_owned());
        for (message, line, known, verdict) in [
            (overflow, Some("a + b"), Known::Unknown, BUG),
            (overflow, Some("a + b"), says("if it cannot determine"), BUG),
            (overflow, Some("a + b"), says("if `a` is `i8::min`"), Unfit),
            (by_zero, Some("a / b"), says("if `b` is 0"), ExpectedPanic),
            (by_zero, Some("a / b"), Known::OnZero, ExpectedPanic),
            ("called `Result::unwrap()`", Some(""), Known::OnZero, BUG),
            ("no key", Some("panic!(…)"), Known::Unknown, ExpectedPanic),
            ("no key", Some("debug_assert!(…)"), Known::Unknown, BUG),
            (
                "called `Result::unwrap()`: Resource temporarily unavailable",
                None,
                Known::Unknown,
                Unfit,
            ),
            ("a dependency's words", None, Known::Unknown, BUG),
        ] {
            assert_eq!(judge(message, line, &known), verdict, "{message} {known:?}");
        }
    }
}
