//! Texts that differ only in the places of the source that they name.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::subject::Subject;

/// A file of source with any line and column after it, or else a number.
static MENTION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r#"[\w./-]+\.rs(?:\W{1,3}(?:at |line\W{1,2})*\d+(?:\W{1,2}(?:col\w*\W{1,2})?\d+)?)?|\d+"#,
    )
    .ok()
});
const WAYS_TO_ASK: [&str; 2] = ["line!(", "Location::caller"];

pub(super) struct Lines<'a> {
    /// Both versions, if their code asks for its own line.
    subjects: Option<[&'a Subject; 2]>,
}

impl<'a> Lines<'a> {
    pub fn new(subjects: [&'a Subject; 2]) -> Self {
        let asks = |subject: &&Subject| {
            let mut files = subject.instrumented.sources.files.iter();
            files.any(|file| WAYS_TO_ASK.iter().any(|it| file.text.contains(it)))
        };
        Self {
            subjects: subjects.iter().all(asks).then_some(subjects),
        }
    }

    pub fn are_all_that_differs(&self, old: &str, new: &str) -> bool {
        let Some(mention) = MENTION
            .as_ref()
            .filter(|it| it.split(old).eq(it.split(new)))
        else {
            return false;
        };
        let mut pairs = mention
            .find_iter(old)
            .zip(mention.find_iter(new))
            .map(|(a, b)| [a.as_str(), b.as_str()]);
        pairs.all(|[old, new]| match [old, new].map(str::parse) {
            _ if old == new => true,
            [Ok(old), Ok(new)] => self.is_one_line(old, new),
            _ => old.contains(".rs") && new.contains(".rs"),
        })
    }

    /// Whether the numbers may be those of one line, before it moved and after.
    pub fn is_one_line(&self, old: i128, new: i128) -> bool {
        let texts = |subject: &'a Subject, line: i128| -> BTreeSet<&'a str> {
            let files = subject.instrumented.sources.files.iter();
            let lines = files.filter_map(|it| {
                it.text
                    .lines()
                    .nth(usize::try_from(line).ok()?.checked_sub(1)?)
            });
            // Only a call can ask.
            lines.map(str::trim).filter(|it| it.contains('(')).collect()
        };
        let asks = |texts: &BTreeSet<&str>| texts.iter().any(|it| it.contains(WAYS_TO_ASK[0]));
        self.subjects.is_some_and(|[before, after]| {
            let (old, new) = (texts(before, old), texts(after, new));
            !old.is_disjoint(&new) || asks(&old) && asks(&new)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_in_the_source_is_no_difference_but_another_number_is() {
        let differ =
            |old: &str, new: &str| !Lines { subjects: None }.are_all_that_differs(old, new);
        assert!(!differ("bad at src/a.rs:3:5!", "bad at src/b.rs:41:9!"));
        assert!(!differ(
            r#"file: "a.rs", line: 3, col: 5"#,
            r#"file: "a.rs", line: 4, col: 5"#
        ));
        assert!(differ("bad at line 3", "bad at line 4"));
        assert!(differ("src/a.rs:3: got 1", "src/a.rs:4: got 2"));
    }
}
