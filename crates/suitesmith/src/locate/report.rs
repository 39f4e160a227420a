use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::{Method, Sharpened};
use crate::core::Version;
use crate::core::sites::{SiteId, Span, Unmeasured};
use crate::faults::{Ranking, Spectrum};
use crate::project::harness::{Harness, SourceFile};
use crate::trial::Excluded;

/// Statements in order of suspicion.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Report {
    version: Version<1>,
    /// The package's name, unless the spectrum came from files.
    pub package: Option<String>,
    /// The name of the [`Method`].
    pub formula: String,
    /// How many tests the spectrum has, but for generated ones.
    pub tests: usize,
    /// Those of them that failed.
    pub failures: Vec<Failure>,
    /// Tests that it lacks, because they are flaky or were not run.
    pub excluded: Vec<Excluded>,
    /// The code that cannot be ranked, as it has no probes.
    pub unmeasured: Vec<Unmeasured>,
    /// The generated tests that it has, if any were sought.
    pub sharpened: Option<Sharpened>,
    /// Every statement, the most suspicious first. It is empty if no test failed.
    pub ranking: Vec<Suspect>,
    #[serde(skip)]
    pub(crate) sources: Vec<SourceFile>,
    /// The package's folder.
    #[serde(skip)]
    pub(crate) root: Option<PathBuf>,
}

/// A test that failed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// Its name.
    pub test: String,
    /// What it said, if that is known.
    pub message: String,
}

/// A statement's place in the ranking.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suspect {
    /// Such as `src/lib.rs:12:5`, or the name that a spectrum's file gives it.
    pub name: String,
    /// Its file, if that is known.
    pub file: Option<String>,
    /// The line on which it starts, if that is known.
    pub line: Option<u32>,
    /// The function that holds it, if that is known.
    pub function: Option<String>,
    /// How suspicious it is.
    pub score: f64,
    /// From 1. Equal scores share the worst of their ranks.
    pub rank: usize,
    /// How many failing tests execute it.
    pub failing: usize,
    /// How many passing tests execute it.
    pub passing: usize,
    /// Why a model ranks it so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What that model read.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub features: BTreeMap<String, f32>,
    #[serde(skip)]
    pub(crate) span: Option<Span>,
}

impl Report {
    /// `describe` fills in where the statement of a column is.
    pub(super) fn new(
        method: Method,
        spectrum: &Spectrum,
        ranking: &Ranking,
        describe: impl Fn(usize, &mut Suspect),
    ) -> Self {
        let counts = spectrum.counts();
        let ranked = if spectrum.failures() > 0 {
            ranking.suspects()
        } else {
            &[]
        };
        let ranking = ranked.iter().map(|ranked| {
            let mut suspect = Suspect {
                score: ranked.score,
                rank: ranked.rank,
                failing: counts[ranked.statement].ef,
                passing: counts[ranked.statement].ep,
                ..Suspect::default()
            };
            describe(ranked.statement, &mut suspect);
            suspect
        });
        Self {
            version: Version,
            package: None,
            formula: method.name().to_owned(),
            tests: spectrum.failed().len(),
            failures: Vec::new(),
            excluded: Vec::new(),
            unmeasured: Vec::new(),
            sharpened: None,
            ranking: ranking.collect(),
            sources: Vec::new(),
            root: None,
        }
    }

    /// The statements that some failing test executes, the most suspicious first.
    pub fn suspects(&self) -> impl Iterator<Item = &Suspect> {
        self.ranking.iter().filter(|suspect| suspect.failing > 0)
    }

    /// The line of source on which a suspect starts, without its indentation.
    pub fn source(&self, suspect: &Suspect) -> Option<&str> {
        let span = suspect.span?;
        let mut lines = self.sources.get(span.file as usize)?.text.lines();
        Some(lines.nth(span.start.line as usize - 1)?.trim())
    }
}

impl Suspect {
    pub(super) fn place(&mut self, harness: &Harness, site: SiteId) {
        let table = harness.table();
        let site = &table.sites[site as usize];
        let (file, start) = (&table.files[site.span.file as usize], site.span.start);
        self.name = format!("{file}:{}:{}", start.line, start.column);
        self.file = Some(file.clone());
        self.line = Some(start.line);
        self.function = Some(table.functions[site.function as usize].name.clone());
        self.span = Some(site.span);
    }
}
