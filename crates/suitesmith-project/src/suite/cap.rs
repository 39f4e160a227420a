//! Leaves a suite no more tests than the user wants.

use std::collections::{BTreeMap, BTreeSet};

use crate::case::{Requirement, TestCase, TestFile};
use crate::subject::Subject;
use crate::writer::Listing;

/// A statement or branch that is lost counts as much as this many mutants.
const COVERAGE_WEIGHT: usize = 3;

/// The positions of the cases to drop. The function that adds least to the others goes first.
pub(super) fn least_useful(subject: &Subject, file: &TestFile, most: usize) -> BTreeSet<usize> {
    let functions = Listing::new(subject, file).functions.into_iter();
    let functions = functions.filter(|it| file.cases[it.cases[0]].finding().is_none());
    let mut functions = Vec::from_iter(functions.map(|it| {
        let met = BTreeSet::from_iter(it.cases.iter().flat_map(|it| met_by(&file.cases[*it])));
        (it.cases, met)
    }));
    let mut counts: BTreeMap<Requirement, usize> = BTreeMap::new();
    for requirement in functions.iter().flat_map(|(_, met)| met) {
        *counts.entry(*requirement).or_default() += 1;
    }
    let mut dropped = BTreeSet::new();
    while functions.len() > most {
        let weight = |it: &Requirement| {
            if it.mutant().is_some() {
                1
            } else {
                COVERAGE_WEIGHT
            }
        };
        let loss = |met: &BTreeSet<Requirement>| {
            met.iter()
                .filter(|it| counts[it] == 1)
                .map(weight)
                .sum::<usize>()
        };
        let least =
            (0..functions.len()).min_by_key(|it| (loss(&functions[*it].1), functions[*it].1.len()));
        let (cases, met) = functions.remove(least.unwrap_or(0));
        met.iter()
            .for_each(|it| *counts.entry(*it).or_default() -= 1);
        dropped.extend(cases);
    }
    dropped
}

fn met_by(case: &TestCase) -> impl Iterator<Item = Requirement> {
    let sites = case
        .run
        .trace
        .hits
        .iter()
        .map(|it| Requirement::Site(it.site));
    sites.chain(case.requirements.iter().copied())
}
