//! Where generated tests suffice, and where a written one is needed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::{FunctionScore, MutantScore, Score};
use crate::core::sites::Span;
use crate::mutate::Status;

/// A fault is located worse if it takes twice the reading, and at least this many more statements.
const MORE_TO_READ: usize = 5;

/// What to do about one function.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// Its name.
    pub function: String,
    /// Its file.
    pub file: String,
    /// Its first line.
    pub line: u32,
    /// The advice.
    pub verdict: Verdict,
    /// Why, with the gravest first. It is empty where generated tests suffice.
    pub findings: Vec<Shortcoming>,
    #[serde(skip)]
    pub(super) span: Span,
}

/// Which tests a function needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Both suites together leave a gap.
    WriteTest,
    /// The written tests do something that the generated ones do not.
    KeepWritten,
    /// The generated tests run every statement, kill every mutant, and locate them as well.
    GeneratedSuffice,
}

/// One reason, and where it holds.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Shortcoming {
    /// The reason.
    pub reason: Reason,
    /// The lines, in order.
    pub lines: Vec<u32>,
}

/// Why generated tests do not suffice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// Neither suite runs the code.
    Unreached,
    /// A mutant is reached and survives both suites.
    Unchecked,
    /// Only written tests run the code.
    OnlyWrittenReach,
    /// Both suites reach a mutant, and only written tests kill it.
    OnlyWrittenKill,
    /// Both kill a mutant, and written tests rank its statement much higher.
    WrittenLocateBetter,
}

/// The scores have the same functions and mutants.
pub(super) fn by_function(written: &Score, generated: &Score) -> Vec<Advice> {
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for (written, generated) in written.mutants.iter().zip(&generated.mutants) {
        let found = fault(written, generated).map(|reason| (reason, written.start.line));
        faults.entry(written.owner).or_default().extend(found);
    }
    let advise = |(written, generated): (&FunctionScore, &FunctionScore)| {
        let mut lines = BTreeMap::<_, BTreeSet<_>>::new();
        let missed = generated
            .missed
            .iter()
            .map(|start| match written.missed.contains(start) {
                true => (Reason::Unreached, start.line),
                false => (Reason::OnlyWrittenReach, start.line),
            });
        for (reason, line) in missed.chain(faults.remove(&written.span).unwrap_or_default()) {
            lines.entry(reason).or_default().insert(line);
        }
        let finding = |(reason, lines)| Shortcoming {
            reason,
            lines: Vec::from_iter::<BTreeSet<_>>(lines),
        };
        Advice {
            function: written.name.clone(),
            file: written.file.clone(),
            line: written.line,
            verdict: match lines.keys().next() {
                Some(Reason::Unreached | Reason::Unchecked) => Verdict::WriteTest,
                Some(_) => Verdict::KeepWritten,
                None => Verdict::GeneratedSuffice,
            },
            findings: lines.into_iter().map(finding).collect(),
            span: written.span,
        }
    };
    written
        .functions
        .iter()
        .zip(&generated.functions)
        .map(advise)
        .collect()
}

fn fault(written: &MutantScore, generated: &MutantScore) -> Option<Reason> {
    match (written.status, generated.status) {
        _ if generated.killed => {
            let (near, far) = written.rank.zip(generated.rank)?;
            (far >= near + near.max(MORE_TO_READ)).then_some(Reason::WrittenLocateBetter)
        }
        (Status::NoCoverage, Status::NoCoverage) => Some(Reason::Unreached),
        _ if !written.killed => Some(Reason::Unchecked),
        (_, Status::NoCoverage) => Some(Reason::OnlyWrittenReach),
        _ => Some(Reason::OnlyWrittenKill),
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::WriteTest => "write a test",
            Self::KeepWritten => "keep the written tests",
            Self::GeneratedSuffice => "generated tests suffice",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Unreached => "neither suite runs this",
            Self::Unchecked => "a mutant survives both suites",
            Self::OnlyWrittenReach => "only written tests run this",
            Self::OnlyWrittenKill => "only written tests kill a mutant",
            Self::WrittenLocateBetter => "written tests locate a fault better",
        })
    }
}

/// Such as `lines 4-6, 9: neither suite runs this`.
impl fmt::Display for Shortcoming {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let runs = self
            .lines
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| match run {
                [first, .., last] => format!("{first}-{last}"),
                _ => run[0].to_string(),
            });
        let noun = if self.lines.len() == 1 {
            "line"
        } else {
            "lines"
        };
        write!(
            formatter,
            "{noun} {}: {}",
            Vec::from_iter(runs).join(", "),
            self.reason
        )
    }
}
