//! Fault localisation: which statements are the likeliest cause of failing tests.
//!
//! ```no_run
//! use suitesmith::faults::formula::Ochiai;
//! use suitesmith::locate::{Method, locate};
//! use suitesmith::project::{Package, PackageSelection};
//! use suitesmith::trial::Tests;
//!
//! let package = Package::open(&PackageSelection::at("my-crate"))?;
//! let report = locate(&package, &Tests::default(), Method::Formula(&Ochiai), &())?;
//! for suspect in report.suspects().take(5) {
//!     println!("{} {}", suspect.rank, suspect.name);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod html;
mod learned;
mod metallaxis;
mod neighbours;
mod report;
mod sarif;
mod settings;
mod sharpen;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::str::FromStr;

pub use self::learned::{Examples, HeldOut, Sampling, ShippedModel};
pub use self::report::{Failure, Report, Suspect};
pub use self::settings::Settings;
pub use self::sharpen::{Sharpened, Sharpening};
use crate::core::sites::{Omission, Operator};
use crate::faults::gzoltar::{self, ReadError};
use crate::faults::{Formula, Spectrum, formula};
use crate::project::Package;
use crate::project::harness::Channels;
use crate::rank::Scorer;
use crate::trial::{Baseline, Error, Excluded, Exclusion, Filter, Progress, Statements, Tests};

/// They imply hits.
const LEARNED_CHANNELS: Channels = Channels::DISTANCES;

/// How to score statements.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Method<'a> {
    /// By which tests execute them.
    Formula(&'a dyn Formula),
    /// The same, with generated neighbours of the tests that fail by a panic in the library.
    Sharpened(&'a dyn Formula, Sharpening),
    /// By which tests their mutants change. It takes longer, and can split ties.
    Metallaxis,
    /// By a model over spectra, mutants and the failures, such as [`ShippedModel`].
    Learned(&'a (dyn Scorer + Sync)),
}

impl Method<'_> {
    /// The name in reports and on the command line.
    pub fn name(&self) -> &str {
        match self {
            Self::Formula(formula) | Self::Sharpened(formula, _) => formula.name(),
            Self::Metallaxis => "metallaxis",
            Self::Learned(_) => "learned",
        }
    }
}

impl Default for Method<'_> {
    fn default() -> Self {
        Self::Formula(&formula::Ochiai)
    }
}

impl fmt::Debug for Method<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A name that no built-in [`Method`] has.
#[derive(Debug, thiserror::Error)]
#[error("unknown formula `{name}`; expected one of {known}")]
pub struct UnknownMethod {
    name: String,
    known: String,
}

impl FromStr for Method<'static> {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, UnknownMethod> {
        let formulas = formula::ALL.iter().map(|&it| Self::Formula(it));
        let all: Vec<_> = formulas
            .chain([Self::Metallaxis, Self::Learned(&ShippedModel)])
            .collect();
        let is_named = |it: &&Self| it.name().eq_ignore_ascii_case(name.trim());
        all.iter()
            .find(is_named)
            .copied()
            .ok_or_else(|| UnknownMethod {
                name: name.to_owned(),
                known: Vec::from_iter(all.iter().map(Self::name)).join(", "),
            })
    }
}

/// Runs each test alone, and ranks the statements. A test that crashes or hangs is a failing one.
pub fn locate(
    package: &Package,
    tests: &Tests,
    method: Method,
    progress: &dyn Progress,
) -> Result<Report, Error> {
    let (mutants, channels) = match method {
        Method::Metallaxis => (Some(Filter::default()), Channels::HITS),
        Method::Learned(_) => (
            Some(Filter::default().operators(Operator::KNOWN)),
            LEARNED_CHANNELS,
        ),
        _ => (None, Channels::HITS),
    };
    let harness = tests.build(package, mutants.as_ref(), progress)?;
    let ids: Vec<_> = (0..harness.tests().len()).collect();
    let baseline = Baseline::measure(&harness, &ids, channels, tests.timeout, progress)?;
    let statements = Statements::new(harness.table());

    let is_firm = |&test: &usize| {
        matches!(
            baseline.tests[test].exclusion,
            None | Some(Exclusion::Failing)
        )
    };
    let rows: Vec<_> = ids.iter().copied().filter(is_firm).collect();
    let mut spectrum = Spectrum::new(statements.sites.len());
    for run in rows.iter().map(|&test| &baseline.tests[test].run) {
        spectrum.push_test(statements.executed(&run.trace), !run.passed())?;
    }
    let (written, mut sharpened) = (rows.len(), None);
    let mut explanations = BTreeMap::new();
    let ranking = match method {
        Method::Learned(model) => {
            let ranking;
            (ranking, explanations) = learned::rank(&baseline, &rows, model, progress)?;
            ranking
        }
        Method::Sharpened(formula, effort) => {
            let added = sharpen::sharpen(&baseline, &statements, &mut spectrum, effort, progress);
            sharpened = Some(added?);
            spectrum.rank(formula)
        }
        Method::Formula(formula) => spectrum.rank(formula),
        Method::Metallaxis => metallaxis::rank(&baseline, &rows, &statements, &spectrum, progress)?,
    };

    let mut report = Report::new(method, &spectrum, &ranking, |column, suspect| {
        suspect.place(&harness, statements.sites[column]);
        if let Some(explanation) = explanations.get(&column) {
            suspect.reason = Some(explanation.reason.clone());
            suspect.features.clone_from(&explanation.features);
        }
    });
    report.tests = written;
    report.sharpened = sharpened;
    report.package = Some(package.name().to_owned());
    report.sources = harness.sources().to_vec();
    report.root = Some(package.root().to_owned());
    report.unmeasured = harness.unmeasured();
    report
        .unmeasured
        .retain(|it| it.reason != Omission::Skipped);
    for excluded in baseline.excluded() {
        match excluded.reason {
            Exclusion::Failing => report.failures.push(Failure {
                test: excluded.test.to_string(),
                message: excluded.message,
            }),
            _ => report.excluded.push(excluded),
        }
    }
    let unrun = Excluded::of(&harness, tests.targets.is_none());
    report.excluded.extend(unrun);
    Ok(report)
}

/// Ranks the statements in a folder of GZoltar's files, which may come from any language.
pub fn from_spectra(folder: &Path, formula: &dyn Formula) -> Result<Report, ReadError> {
    let read = gzoltar::read(folder)?;
    let (method, ranking) = (Method::Formula(formula), read.spectrum.rank(formula));
    let mut report = Report::new(method, &read.spectrum, &ranking, |column, suspect| {
        let statement = read.statements[column].clone();
        suspect.name = statement.name;
        suspect.file = statement.file;
        suspect.line = statement.line;
    });
    let failed = read.spectrum.failed().iter().enumerate();
    for (row, _) in failed.filter(|(_, failed)| **failed) {
        let name = read.tests.get(row).cloned();
        report.failures.push(Failure {
            test: name.unwrap_or_else(|| format!("row {}", row + 1)),
            message: String::new(),
        });
    }
    Ok(report)
}
