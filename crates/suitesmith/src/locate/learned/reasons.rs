//! Why a statement ranks where it does: the evidence without which its score would fall most.

use super::evidence::Evidence;
use super::features::{FEATURES, Group};
use super::program::{Kind, Program};
use super::trials::Trial;
use crate::rank::{Error, Scorer, Table};
use crate::trial::Edit;

const GROUPS: [Group; 8] = [
    Group::Repair,
    Group::Panic,
    Group::Spectrum,
    Group::Impact,
    Group::Control,
    Group::Time,
    Group::Name,
    Group::Shape,
];
/// The most kinds of evidence in one reason.
const PARTS: usize = 2;

/// The reason for each suspect, which has a row of the table.
pub(super) fn explain(
    program: &Program,
    suspects: &[Evidence],
    table: &Table,
    model: &dyn Scorer,
) -> Result<Vec<String>, Error> {
    let scores = model.predict(table)?;
    let mut without = Vec::new();
    for group in GROUPS {
        without.push(model.predict(&levelled(table, group)?)?);
    }
    let reason = |(row, suspect): (usize, &Evidence)| {
        let gain =
            |others: &[f64]| Some(scores.get(row)? - others.get(row)?).filter(|it| *it > 0.0);
        let gains = GROUPS
            .into_iter()
            .zip(&without)
            .filter_map(|(group, it)| Some((group, gain(it)?)));
        let mut gains = Vec::from_iter(gains);
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        let parts = gains
            .into_iter()
            .filter_map(|(group, _)| words(program, suspect, group));
        match Vec::from_iter(parts.take(PARTS)) {
            parts if parts.is_empty() => executed(suspect),
            parts => parts.join("; "),
        }
    };
    Ok(suspects.iter().enumerate().map(reason).collect())
}

/// The table, with the median of each of a group's features in every row.
fn levelled(table: &Table, group: Group) -> Result<Table, Error> {
    let mut values = table.values().to_owned();
    for (mut column, _) in values
        .columns_mut()
        .into_iter()
        .zip(FEATURES)
        .filter(|(_, it)| it.1 == group)
    {
        let mut sorted = column.to_vec();
        sorted.sort_by(f32::total_cmp);
        column.fill(
            sorted
                .get(sorted.len().saturating_sub(1) / 2)
                .copied()
                .unwrap_or(0.0),
        );
    }
    Table::new(table.names(), values)
}

fn words(program: &Program, suspect: &Evidence, group: Group) -> Option<String> {
    let failing = suspect.counts.ef + suspect.counts.nf;
    let function = &program.function(suspect.column).name;
    let plain = |text: &str| Some(text.to_owned());
    match group {
        Group::Spectrum => Some(executed(suspect)),
        Group::Repair => {
            let (edit, trial) = best_mutant(program, suspect, Trial::repair)?;
            let harm = if trial.broken > 0.0 {
                ", but breaks passing ones"
            } else {
                ""
            };
            Some(format!("a failing test passes if you {edit}{harm}"))
        }
        Group::Impact => {
            let (edit, _) = best_mutant(program, suspect, |it| it.metallaxis(failing))?;
            Some(format!("a failure changes if you {edit}"))
        }
        Group::Panic if suspect.panics => plain("a failing test panics here"),
        Group::Panic => suspect
            .is_near_panic
            .then(|| format!("a failing test panics in {function}")),
        Group::Control if suspect.outcome.max(suspect.guarded) > suspect.ochiai => {
            plain("failing tests take a branch of it that passing ones take less")
        }
        Group::Control if suspect.nearness > 0.0 => {
            plain("a failing test comes nearest to its other branch")
        }
        Group::Control => None,
        Group::Time => match suspect.age?.statements {
            0 => plain("it is the last statement before a failure"),
            1 => plain("it runs 1 statement before a failure"),
            more => Some(format!("it runs {more} statements before a failure")),
        },
        Group::Name if suspect.is_called => Some(format!("a failing test names {function}")),
        Group::Name => {
            (suspect.likeness > 0.0).then(|| format!("a failing test is named like {function}"))
        }
        Group::Shape => match suspect.kind {
            Kind::Branch | Kind::Loop => plain("it holds a condition"),
            Kind::Binding | Kind::Assignment => plain("it stores a value"),
            Kind::Effect => plain("it is there for its effect"),
            Kind::Jump | Kind::Value => None,
        },
    }
}

fn executed(suspect: &Evidence) -> String {
    let it = suspect.counts;
    format!(
        "{} of {} failing tests run it, and {} of {} passing",
        it.ef,
        it.ef + it.nf,
        it.ep,
        it.ep + it.np
    )
}

fn best_mutant(
    program: &Program,
    suspect: &Evidence,
    score: impl Fn(Trial) -> f64,
) -> Option<(String, Trial)> {
    let scoring = suspect.trials.iter().filter(|(_, it)| score(*it) > 0.0);
    let &(id, trial) = scoring.min_by(|a, b| score(b.1).total_cmp(&score(a.1)))?;
    let mutant = &program.harness.table().mutants[id? as usize];
    let text = &program.harness.sources()[mutant.span.file as usize].text;
    Some((
        Edit::new(text, mutant.span, &mutant.replacement).to_string(),
        trial,
    ))
}
