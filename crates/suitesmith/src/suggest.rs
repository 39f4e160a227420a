//! Generating tests that kill the mutants which a package's own tests miss.

use std::collections::{BTreeMap, BTreeSet};

use crate::core::sites::{MutantId, Operator, SiteTable};
use crate::core::trace::{Hit, Trace};
use crate::generate::{self, Effort, Event, Generator};
use crate::mutate::{Mutant, Report, Suggestion, judge};
use crate::project::harness::{Channels, dissect};
use crate::project::{self, Aims, Package, Scope, Subject};
use crate::search::Cancellation;
use crate::trial::{Baseline, Filter, Progress, Stage, Tests};

const NOT_FOUND: &str = "the search found none, so it may change nothing that a test can see";
const NOT_CALLABLE: &str =
    "`generate` cannot switch it on: it is in a binary, or the compiler runs it";

/// Gives each missed mutant that is not accepted a [`Suggestion`]. Returns the source of an
/// integration test that holds those found, if there are any.
///
/// Each test has been seen to pass as the code is, and to fail with its mutant.
pub fn suggest(
    package: &Package,
    report: &mut Report,
    (effort, seed): (Effort, u64),
    progress: &dyn Progress,
) -> Result<Option<String>, generate::Error> {
    let is_wanted = |it: &Mutant| it.status.is_missed() && !it.is_accepted;
    let wanted =
        Vec::from_iter((0..report.mutants.len()).filter(|&it| is_wanted(&report.mutants[it])));
    if wanted.is_empty() {
        return Ok(None);
    }
    let mut operators = Operator::ALL.to_vec();
    let mut used = wanted.iter().map(|&it| report.mutants[it].operator);
    operators.extend(used.find(|it| *it == Operator::Constants));
    let mut scope = Scope::default();
    scope.operators.clone_from(&operators);

    progress.begin(Stage::Building, 0);
    let subject = match Subject::build(package, &scope) {
        Err(
            error @ (project::Error::NoLibrary(_)
            | project::Error::ProcMacro(_)
            | project::Error::NothingCallable { .. }),
        ) => {
            let reason = error.to_string();
            explain(report, wanted, reason.lines().next().unwrap_or_default());
            return Ok(None);
        }
        subject => subject?,
    };
    let targets = ids_in(subject.table(), report, &wanted);
    explain(report, wanted.iter().copied(), NOT_CALLABLE);
    explain(report, targets.keys().copied(), NOT_FOUND);
    if targets.is_empty() {
        return Ok(None);
    }
    progress.begin(Stage::Suggesting, targets.len());
    let source = search(
        &subject,
        &targets.into_values().collect(),
        (effort, seed),
        progress,
    )?;
    drop(subject);

    let killers = killers(
        package,
        &source,
        &Filter::default().operators(&operators),
        report,
        &wanted,
        progress,
    )?;
    let functions = dissect(&source).map_err(project::Error::from)?.functions;
    for (&position, test) in &killers {
        let span = functions
            .iter()
            .find(|it| test.rsplit("::").next() == Some(&it.name))
            .map(|it| it.span);
        let lines = (1..).zip(source.lines());
        let lines = lines.filter(|(number, _)| {
            span.is_some_and(|it| (it.start.line..=it.end.line).contains(number))
        });
        report.mutants[position].suggestion = Some(Suggestion::Found {
            test: test.clone(),
            code: Vec::from_iter(lines.map(|(_, line)| line)).join("\n"),
        });
    }
    Ok((!killers.is_empty()).then_some(source))
}

fn explain(report: &mut Report, positions: impl IntoIterator<Item = usize>, reason: &str) {
    for position in positions {
        let reason = reason.to_owned();
        report.mutants[position].suggestion = Some(Suggestion::NotFound { reason });
    }
}

/// The ids that some mutants have in another build, by their positions in the report.
fn ids_in(table: &SiteTable, report: &Report, positions: &[usize]) -> BTreeMap<usize, MutantId> {
    let viable = table.mutants.iter().zip(0..).filter(|(it, _)| it.viable);
    let key = |it: &crate::core::sites::Mutant| {
        (
            table.files[it.span.file as usize].clone(),
            it.span.start,
            it.span.end,
            it.replacement.clone(),
        )
    };
    let ids = BTreeMap::from_iter(viable.map(|(mutant, id)| (key(mutant), id)));
    let find = |&position: &usize| {
        let it = &report.mutants[position];
        let key = (
            report.source(it).path.clone(),
            it.span.start,
            it.span.end,
            it.replacement.clone(),
        );
        Some((position, *ids.get(&key)?))
    };
    positions.iter().filter_map(find).collect()
}

/// The source of a suite that has no aim but to kill these mutants.
fn search(
    subject: &Subject,
    targets: &BTreeSet<MutantId>,
    (effort, seed): (Effort, u64),
    progress: &dyn Progress,
) -> Result<String, generate::Error> {
    let (table, mut aims, mut everything) = (subject.table(), Aims::default(), Trace::default());
    everything
        .hits
        .extend((0..table.sites.len() as u32).map(|site| Hit {
            site,
            count: 1,
            distances: [0.0; 2],
            direct: [true; 2],
        }));
    aims.add_covered(table, &everything);
    for other in (0..table.mutants.len() as MutantId).filter(|it| !targets.contains(it)) {
        aims.add_killed(other);
    }
    let cancellation = Cancellation::new();
    let generator = Generator::new(subject).effort(effort).seed(seed).aims(aims);
    let mut suite = generator
        .cancellation(cancellation.clone())
        .run_observed(&mut |_: Event| {
            if progress.is_cancelled() {
                cancellation.cancel();
            }
        })?
        .suite;
    let sites = BTreeSet::from_iter(targets.iter().map(|&it| table.mutants[it as usize].site));
    suite.retain(|trace| trace.hits.iter().any(|it| sites.contains(&it.site)));
    suite.verify()?;
    Ok(suite.source().text)
}

/// The name of the test in `source` that kills a mutant, by its position in the report.
fn killers(
    package: &Package,
    source: &str,
    filter: &Filter,
    report: &Report,
    wanted: &[usize],
    progress: &dyn Progress,
) -> Result<BTreeMap<usize, String>, crate::trial::Error> {
    let options = Tests {
        targets: Some(Vec::new()),
        ..Tests::default()
    };
    let mut harness = options.build(package, Some(filter), progress)?;
    let tests = Vec::from_iter(harness.add_source("suggested", source)?);
    let (positions, ids): (Vec<_>, Vec<_>) =
        ids_in(harness.table(), report, wanted).into_iter().unzip();
    let mut baseline =
        Baseline::measure(&harness, &tests, Channels::NONE, options.timeout, progress)?;
    let verdicts = positions
        .into_iter()
        .zip(judge(&mut baseline, &ids, progress)?);
    let name = |(position, (_, killer)): (usize, (_, Option<usize>))| {
        Some((position, harness.tests()[tests[killer?]].name.clone()))
    };
    Ok(verdicts.filter_map(name).collect())
}
