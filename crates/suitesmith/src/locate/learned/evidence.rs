//! What the runs of the tests say of each statement that a failing one executes.

use std::collections::{BTreeMap, BTreeSet};

use super::program::{Kind, Program};
use super::trials::{Trial, try_mutant};
use crate::core::sites::{FunctionId, MutantId, Operator, SiteId};
use crate::faults::formula::Ochiai;
use crate::faults::{Counts, Formula, Spectrum};
use crate::project::harness::{Age, Run};
use crate::trial::{Baseline, Error, Progress, Stage, advance};

/// The most failing tests that mutants are tried on.
const FAILING: usize = 3;
/// The most mutants that are tried. Those in the statements with the best Ochiai scores go first.
const MUTANTS: usize = 400;

#[derive(Debug, Clone, Default)]
pub(super) struct Evidence {
    pub column: usize,
    pub function: FunctionId,
    pub kind: Kind,
    pub depth: u16,
    pub counts: Counts,
    pub ochiai: f64,
    /// The best Ochiai score of the statements that decide whether it runs.
    pub guard: f64,
    /// The same of those that it decides on.
    pub guarded: f64,
    /// The same of the outcomes of its conditions.
    pub outcome: f64,
    /// How much nearer than any passing test a failing one comes to changing one of its conditions.
    pub nearness: f64,
    /// How long before the end of a failing test it ran, at the least.
    pub age: Option<Age>,
    pub panics: bool,
    pub is_near_panic: bool,
    /// Whether the body of a failing test names its function.
    pub is_called: bool,
    /// The share of the words of its function's name that are in the name of a failing test.
    pub likeness: f64,
    /// Each mutant that may change a failing test. One that undoes a fault in training has no id.
    pub trials: Vec<(Option<MutantId>, Trial)>,
}

/// A mutant that stands for a real fault.
#[derive(Debug, Clone, Copy)]
pub(super) struct Seeded {
    pub mutant: MutantId,
    /// Whether a mutant of the faulty code undoes it. If not, its expression has no mutants at all,
    /// as that of a real fault may not.
    pub is_reversible: bool,
}

type Suspects = BTreeMap<usize, Evidence>;

/// `rows` are the baseline's tests that count, and ascend.
pub(super) fn gather(
    program: &Program,
    baseline: &Baseline,
    rows: &[usize],
    seeded: Option<Seeded>,
    progress: &dyn Progress,
) -> Result<Vec<Evidence>, Error> {
    let runs = Vec::from_iter(rows.iter().map(|&it| &baseline.tests[it].run));
    let mut suspects = from_spectrum(program, &runs)?;
    add_conditions(&mut suspects, program, &runs);
    let mut failing = Vec::from_iter(rows.iter().copied().filter(|&it| !baseline.is_sound(it)));
    for &test in &failing {
        add_failure(&mut suspects, program, baseline, test);
    }
    failing.sort_by_key(|&it| baseline.tests[it].run.fuel);
    failing.truncate(FAILING);

    let mutants = worth_trying(&suspects, program, baseline, &failing, seeded);
    progress.begin(Stage::Mutating, mutants.len());
    let trials = baseline.harness.each(&mutants, |runner, &(mutant, _)| {
        let trial = try_mutant(baseline, runner, mutant, &failing, rows)?;
        advance(progress).map(|()| trial)
    })?;
    let trials = mutants
        .into_iter()
        .zip(trials)
        .map(|((id, column), trial)| (column, (Some(id), trial)));
    let reversed = seeded
        .filter(|it| it.is_reversible)
        .and_then(|it| column_of(program, it.mutant));
    for (column, trial) in trials.chain(reversed.map(|it| (it, (None, Trial::REPAIR)))) {
        suspects
            .entry(column)
            .and_modify(|it| it.trials.push(trial));
    }
    Ok(suspects.into_values().collect())
}

pub(super) fn column_of(program: &Program, mutant: MutantId) -> Option<usize> {
    program
        .statements
        .column(program.harness.table().mutants[mutant as usize].site)
}

fn from_spectrum(program: &Program, runs: &[&Run]) -> Result<Suspects, Error> {
    let mut spectrum = Spectrum::new(program.statements.sites.len());
    for run in runs {
        spectrum.push_test(program.statements.executed(&run.trace), !run.passed())?;
    }
    let counts = spectrum.counts();
    let scores = Vec::from_iter(counts.iter().map(|&it| Ochiai.suspiciousness(it)));
    let describe = |column: usize| Evidence {
        column,
        function: program.site(column).function,
        kind: program.kind(column),
        depth: program.site(column).depth,
        counts: counts[column],
        ochiai: scores[column],
        guard: program.guards[column]
            .iter()
            .map(|&it| scores[it])
            .fold(0.0, f64::max),
        ..Evidence::default()
    };
    let executed = (0..counts.len()).filter(|&it| counts[it].ef > 0);
    let mut suspects = Suspects::from_iter(executed.map(|it| (it, describe(it))));
    for (guards, &score) in program.guards.iter().zip(&scores) {
        for &guard in guards {
            suspects
                .entry(guard)
                .and_modify(|it| it.guarded = it.guarded.max(score));
        }
    }
    Ok(suspects)
}

fn add_conditions(suspects: &mut Suspects, program: &Program, runs: &[&Run]) {
    /// Of the passing tests, and of the failing ones.
    #[derive(Default)]
    struct Outcome {
        taken: [usize; 2],
        /// From 1 for a test that misses it by nothing, to 0.
        nearest: [f64; 2],
    }
    let mut outcomes = BTreeMap::<(SiteId, usize), Outcome>::new();
    for run in runs {
        let side = usize::from(!run.passed());
        for hit in run
            .trace
            .hits
            .iter()
            .filter(|it| program.holder(it.site).is_some())
        {
            for (value, distance) in hit.distances.into_iter().enumerate() {
                let outcome = outcomes.entry((hit.site, value)).or_default();
                if distance == 0.0 {
                    outcome.taken[side] += 1;
                } else {
                    outcome.nearest[side] = outcome.nearest[side].max(1.0 / (1.0 + distance));
                }
            }
        }
    }
    for (
        (site, _),
        Outcome {
            taken: [ep, ef],
            nearest,
        },
    ) in outcomes
    {
        let Some(suspect) = program.holder(site).and_then(|it| suspects.get_mut(&it)) else {
            continue;
        };
        let nf = suspect.counts.ef + suspect.counts.nf - ef;
        suspect.outcome = suspect
            .outcome
            .max(Ochiai.suspiciousness(Counts { ef, ep, nf, np: 0 }));
        suspect.nearness = suspect.nearness.max(nearest[1] - nearest[0]);
    }
}

fn add_failure(suspects: &mut Suspects, program: &Program, baseline: &Baseline, test: usize) {
    let (id, run) = (baseline.tests[test].id, &baseline.tests[test].run);
    for &(site, age) in &run.ages {
        if let Some(suspect) = program
            .statements
            .column(site)
            .and_then(|it| suspects.get_mut(&it))
        {
            suspect.age = suspect
                .age
                .filter(|it| it.statements < age.statements)
                .or(Some(age));
        }
    }
    let panic = run.panic().and_then(|it| program.at(&it));
    let title = words(&baseline.harness.tests()[id].name);
    for suspect in suspects.values_mut() {
        let name = program
            .function(suspect.column)
            .name
            .rsplit("::")
            .next()
            .unwrap_or_default();
        let own = words(name);
        let shared = own.intersection(&title).count() as f64 / own.len().max(1) as f64;
        suspect.likeness = suspect.likeness.max(shared);
        suspect.is_called |= program.words[id].contains(name);
        suspect.panics |= panic == Some(suspect.column);
        suspect.is_near_panic |=
            panic.is_some_and(|it| program.site(it).function == suspect.function);
    }
}

fn words(name: &str) -> BTreeSet<String> {
    let words = name.split(|it: char| !it.is_alphanumeric());
    words
        .filter(|it| !it.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// The mutants that may change a failing test, each with its statement.
fn worth_trying(
    suspects: &Suspects,
    program: &Program,
    baseline: &Baseline,
    failing: &[usize],
    seeded: Option<Seeded>,
) -> Vec<(MutantId, usize)> {
    let mutants = &baseline.harness.table().mutants;
    let is_hidden = |id: MutantId| {
        let is_twin =
            |fault: MutantId| mutants[fault as usize].span.start == mutants[id as usize].span.start;
        seeded.is_some_and(|it| it.mutant == id || !it.is_reversible && is_twin(it.mutant))
    };
    // A whole body that is replaced says nothing of any one statement.
    let usable = (0..)
        .zip(mutants)
        .filter(|(_, it)| it.viable && it.operator != Operator::DefaultReturns);
    let infecting = usable
        .map(|(id, _)| id)
        .filter(|&id| baseline.infected(id).any(|it| failing.contains(&it)));
    let placed = infecting
        .filter(|&id| !is_hidden(id))
        .filter_map(|id| Some((id, suspects.get(&column_of(program, id)?)?)));
    let mut placed = Vec::from_iter(placed);
    placed.sort_by(|(_, a), (_, b)| b.ochiai.total_cmp(&a.ochiai));
    placed
        .iter()
        .take(MUTANTS)
        .map(|(id, it)| (*id, it.column))
        .collect()
}
