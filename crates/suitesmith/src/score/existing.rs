//! What a package's own tests do already, for a search that adds to them.

use std::collections::BTreeSet;

use super::{Extent, Options, Scorer, TestSet};
use crate::core::Constant;
use crate::core::sites::{MutantId, Operator, SiteId, SiteTable};
use crate::core::trace::Trace;
use crate::mutate::judge;
use crate::project::Package;
use crate::trial::{Error, Excluded, Ids, Progress, Test};

/// What a package's own tests cover and kill.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Existing {
    /// The tests that pass.
    pub tests: Vec<Test>,
    /// The hits, infections, vectors and paths of each.
    pub traces: Vec<Trace>,
    /// The sites that they reach.
    pub sites: BTreeSet<SiteId>,
    /// The outcomes that they take at conditions.
    pub outcomes: BTreeSet<(SiteId, bool)>,
    /// The mutants that they kill.
    pub killed: BTreeSet<MutantId>,
    /// The literals in their bodies, which are likely to be good inputs.
    pub literals: Vec<Constant>,
    /// The tests that fail, are flaky or were not run.
    pub excluded: Vec<Excluded>,
}

/// Runs the package's unit and integration tests, but for the target `without`, which need not
/// compile or exist.
///
/// The answer has the ids of `table`, which may be that of any build of the same sources. Mutants
/// are tried only if `table` has some.
pub fn existing(
    package: &Package,
    table: &SiteTable,
    without: Option<&str>,
    progress: &dyn Progress,
) -> Result<Existing, Error> {
    let mut options = Options::default();
    options.tests.without = without.map(str::to_owned);
    if table.mutants.is_empty() {
        options.extent = Extent::Coverage;
    }
    if table
        .mutants
        .iter()
        .any(|it| it.operator == Operator::Constants)
    {
        options.filter = options.filter.operators(Operator::KNOWN);
    }
    let mut scorer = Scorer::with_progress(package, options, progress)?;
    let (tests, excluded) = scorer.tests(&TestSet::All)?;
    let ids = Ids::new(scorer.table(), table);
    scorer.mutants.retain(|&id| ids.mutant(id).is_some());
    let mut baseline = scorer.baseline(&tests)?;
    let verdicts = judge(&mut baseline, &scorer.mutants, progress)?;
    if progress.is_cancelled() {
        return Err(Error::Cancelled);
    }

    let killed = scorer.mutants.iter().zip(verdicts);
    let killed = killed.filter(|(_, (status, _))| status.is_caught());
    let mut existing = Existing {
        killed: killed.filter_map(|(&id, _)| ids.mutant(id)).collect(),
        excluded: baseline.excluded().chain(excluded).collect(),
        literals: scorer
            .harness
            .literals(&Vec::from_iter(baseline.sound().map(|it| tests[it]))),
        ..Existing::default()
    };
    for test in baseline.sound().map(|test| &baseline.tests[test]) {
        let trace = ids.trace(test.run.trace.clone());
        for hit in &trace.hits {
            existing.sites.insert(hit.site);
            if table.sites[hit.site as usize].decision.is_some() {
                let outcomes = [false, true].into_iter().zip(hit.distances);
                let taken = outcomes.filter(|&(_, distance)| distance == 0.0);
                existing
                    .outcomes
                    .extend(taken.map(|(outcome, _)| (hit.site, outcome)));
            }
        }
        existing.tests.push(scorer.harness.tests()[test.id].clone());
        existing.traces.push(trace);
    }
    Ok(existing)
}

/// The trace of each test of one integration test, in the ids of `table`, and whether it passes.
pub(crate) fn traces_of(
    package: &Package,
    table: &SiteTable,
    target: &str,
    progress: &dyn Progress,
) -> Result<Vec<(Trace, bool)>, Error> {
    let mut options = Options {
        extent: Extent::Coverage,
        ..Options::default()
    };
    options.tests.targets = Some(vec![target.to_owned()]);
    let mut scorer = Scorer::with_progress(package, options, progress)?;
    let (tests, _) = scorer.tests(&TestSet::All)?;
    let (ids, baseline) = (Ids::new(scorer.table(), table), scorer.baseline(&tests)?);
    let traces = baseline
        .tests
        .iter()
        .map(|it| (ids.trace(it.run.trace.clone()), it.exclusion.is_none()));
    Ok(traces.collect())
}
