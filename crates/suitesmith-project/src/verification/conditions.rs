//! Finds the `cfg` under which each test passes, by building the crate in other ways.

use std::collections::BTreeSet;

use super::compiled::CompiledTests;
use super::program::LIMIT;
use crate::cargo::{Builder, GuestKind};
use crate::case::{TestCase, TestFile};
use crate::error::Error;
use crate::subject::Subject;

/// The most features that are tried alone, each at the cost of a build.
const MAX_TRIED: usize = 4;

pub(super) fn add(subject: &Subject, cases: &mut [TestCase]) -> Result<(), Error> {
    let needs_debug = needing_debug_assertions(subject, cases)?;
    add_features(subject, cases)?;
    for position in needs_debug {
        cases[position]
            .conditions
            .insert("debug_assertions".to_owned());
    }
    Ok(())
}

/// The cases that `cargo test --release` would fail, as far as the crate's own source is the cause.
fn needing_debug_assertions(
    subject: &Subject,
    cases: &[TestCase],
) -> Result<BTreeSet<usize>, Error> {
    let mut sources = subject.instrumented.sources.files.iter();
    if !sources.any(|it| it.text.contains("debug_assert")) {
        return Ok(BTreeSet::new());
    }
    let all = BTreeSet::from_iter(0..cases.len());
    let release = subject.builder.without_debug_assertions();
    Ok(&all - &passing(subject, cases, all.clone(), &release)?)
}

fn add_features(subject: &Subject, cases: &mut [TestCase]) -> Result<(), Error> {
    let mut enabled = subject.instrumented.survey.features.clone();
    enabled.retain(|it| it != "default");
    // Those that bring the fewest others with them first.
    let mut alone = Vec::from_iter(enabled.chunks(1).filter(|_| enabled.len() > 1));
    alone.sort_by_key(|it| subject.package.metadata.features.get(&it[0]).map(Vec::len));
    let fewer = [&[][..]]
        .into_iter()
        .chain(alone.into_iter().take(MAX_TRIED));
    let mut open = BTreeSet::from_iter(0..cases.len());
    for features in fewer.chain([&enabled[..]]) {
        let settled = match features == enabled {
            true => open.clone(),
            false => passing(
                subject,
                cases,
                open.clone(),
                &subject.builder.with_only(features),
            )?,
        };
        for position in settled {
            cases[position]
                .conditions
                .extend(features.iter().map(|it| format!("feature = {it:?}")));
            open.remove(&position);
        }
    }
    Ok(())
}

/// Those of the cases at `positions` that compile and pass in the builder's build.
fn passing(
    subject: &Subject,
    cases: &[TestCase],
    mut positions: BTreeSet<usize>,
    builder: &Builder,
) -> Result<BTreeSet<usize>, Error> {
    while !positions.is_empty() {
        let tried = Vec::from_iter(positions.iter().copied());
        let file = TestFile::new(tried.iter().map(|it| cases[*it].clone()).collect());
        let compiled = match CompiledTests::new(subject, &file, builder, GuestKind::Tests) {
            // A crate may well refuse to build without some feature.
            Err(Error::Build { .. } | Error::Compile { .. }) => return Ok(BTreeSet::new()),
            result => result?,
        };
        let mut failed = Vec::from_iter(compiled.errors().into_keys());
        for function in compiled
            .listing
            .functions
            .iter()
            .filter(|_| compiled.is_built())
        {
            if !compiled
                .run(&[&function.name], &[], LIMIT, false)?
                .is_empty()
            {
                failed.extend(&function.cases);
            }
        }
        positions = &positions - &failed.iter().map(|it| tried[*it]).collect();
        match compiled.is_built() {
            true => break,
            false if failed.is_empty() => positions.clear(),
            false => {}
        }
    }
    Ok(positions)
}
