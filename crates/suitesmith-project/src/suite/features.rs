//! Finds the features that each test needs, by building the crate with fewer.

use std::collections::BTreeSet;

use cargo_metadata::diagnostic::DiagnosticLevel;

use super::Suite;
use super::program::Program;
use super::verify::LIMIT;
use crate::cargo::{Builder, Role};
use crate::error::Error;

/// The most features that are tried alone, each at the cost of a build.
const MAX_TRIED: usize = 4;

pub(super) fn gate(suite: &mut Suite<'_>) -> Result<(), Error> {
    let package = &suite.subject.package;
    let mut enabled = suite.subject.instrumented.survey.features.clone();
    enabled.retain(|it| it != "default");
    let mut open: Vec<usize> = (0..suite.cases.len()).collect();
    // Those that bring the fewest others with them first.
    let mut alone: Vec<&String> = enabled.iter().filter(|_| enabled.len() > 1).collect();
    alone.sort_by_key(|feature| package.metadata.features.get(*feature).map(Vec::len));
    let choices = [Vec::new()]
        .into_iter()
        .chain(alone.into_iter().take(MAX_TRIED).map(|it| vec![it.clone()]));
    for features in choices.take_while(|_| !enabled.is_empty()) {
        let mut lean = suite.subject.builder.clone();
        let selection = &mut lean.package.selection;
        selection.no_default_features = true;
        selection.all_features = false;
        selection.features.clone_from(&features);
        for position in passing(suite, open.clone(), &lean)? {
            suite.cases[position].features.clone_from(&features);
            open.retain(|it| *it != position);
        }
    }
    open.into_iter()
        .for_each(|position| suite.cases[position].features.clone_from(&enabled));
    Ok(())
}

fn passing(
    suite: &Suite<'_>,
    mut positions: Vec<usize>,
    builder: &Builder,
) -> Result<Vec<usize>, Error> {
    while !positions.is_empty() {
        let part = Suite {
            cases: positions
                .iter()
                .map(|it| suite.cases[*it].clone())
                .collect(),
            module: None,
            ..Suite::new(suite.subject, Vec::new())
        };
        let program = match Program::compile(&part, builder, Role::Tests) {
            // A crate may well refuse to build without some feature.
            Err(Error::Build { .. }) => return Ok(Vec::new()),
            result => result?,
        };
        let is_built = !program
            .diagnostics
            .iter()
            .any(|it| it.level == DiagnosticLevel::Error);
        let mut failed: BTreeSet<usize> = program
            .complaints(DiagnosticLevel::Error)
            .flat_map(|(_, line)| line.cases.clone())
            .collect();
        for function in program.layout.functions.iter().filter(|_| is_built) {
            if !program.run(&["--exact", &function.name], LIMIT)?.is_empty() {
                failed.extend(&function.cases);
            }
        }
        let is_hopeless = !is_built && failed.is_empty();
        positions = positions
            .into_iter()
            .enumerate()
            .filter(|(own, _)| !is_hopeless && !failed.contains(own))
            .map(|(_, it)| it)
            .collect();
        if is_built {
            break;
        }
    }
    Ok(positions)
}
