//! The runs behind mutation-based fault localisation.

use crate::core::sites::MutantId;
use crate::faults::{KillMatrix, Ranking, Spectrum, metallaxis};
use crate::project::harness::{Channels, Run, Runner};
use crate::trial::{Baseline, Error, Patience, Progress, Stage, Statements, advance};

/// `rows` holds the baseline's test for each row of `spectrum`, and ascends.
pub(super) fn rank(
    baseline: &Baseline,
    rows: &[usize],
    statements: &Statements,
    spectrum: &Spectrum,
    progress: &dyn Progress,
) -> Result<Ranking, Error> {
    let infected = |mutant, failed: bool| {
        let found = baseline.infected(mutant);
        let found = found.filter_map(|test| rows.binary_search(&test).ok());
        found.filter(move |&row| spectrum.failed()[row] == failed)
    };
    let mutants = (0..).zip(&baseline.harness.table().mutants);
    let (mutants, columns): (Vec<MutantId>, Vec<_>) = mutants
        .filter(|(id, mutant)| mutant.viable && infected(*id, true).next().is_some())
        .filter_map(|(id, mutant)| Some((id, statements.column(mutant.site)?)))
        .unzip();

    let changed = |runner: &mut Runner, &mutant: &MutantId| {
        let (mut changed, mut patience) = (Vec::new(), Patience::Full);
        for failed in [true, false] {
            for row in infected(mutant, failed) {
                let test = rows[row];
                let run = baseline.run(runner, &[test], Some(mutant), Channels::NONE, patience)?;
                if run.is_endless() {
                    patience = Patience::Short;
                }
                changed.extend(differ(&baseline.tests[test].run, &run).then_some(row));
            }
            // A mutant that changes no failing test scores 0, whatever the passing ones do.
            if changed.is_empty() {
                break;
            }
        }
        advance(progress).map(|()| changed)
    };
    progress.begin(Stage::Mutating, mutants.len());
    let mut kills = KillMatrix::new(rows.len());
    for killers in baseline.harness.each(&mutants, changed)? {
        kills.push_mutant([], killers)?;
    }
    Ok(metallaxis(spectrum, &kills, &columns)?)
}

pub(super) fn differ(before: &Run, after: &Run) -> bool {
    !(before.is_endless() && after.is_endless()) && before.message() != after.message()
}
