//! Mutating several members of a workspace, from as few builds as their options allow.

use std::collections::BTreeMap;

use super::{Judges, Options, Report, rebuild, rounds};
use crate::core::sites::SiteTable;
use crate::project::{Package, harness};
use crate::trial::{self, Error, Progress};

type Job<'a> = &'a (Package, Options);
/// With the table that its ids are of.
type Reported = Result<(Report, SiteTable), Error>;

/// Does what [`mutate`](super::mutate) does for each package, and gives the results in their order.
///
/// They share one build, with their features unified as by `cargo test --workspace`. If that fails,
/// each gets a build of its own, so one that is broken does not stop the others.
pub fn mutate_all(
    jobs: &[(Package, Options)],
    progress: &dyn Progress,
) -> Vec<Result<Report, Error>> {
    let mut groups: Vec<Vec<Job>> = Vec::new();
    for job in jobs
        .iter()
        .filter(|(package, options)| !(package.is_proc_macro() && options.rebuild))
    {
        match groups
            .iter_mut()
            .find(|group| can_share_build(group[0], job))
        {
            Some(group) => group.push(job),
            None => groups.push(vec![job]),
        }
    }
    let mut results = BTreeMap::new();
    for group in groups {
        let names = group.iter().map(|(package, _)| package.name());
        results.extend(names.zip(together(&group, progress)));
    }
    let finish = |(package, options): Job| {
        let result = results.remove(package.name());
        if !options.rebuild || progress.is_cancelled() {
            return Ok(result.unwrap_or(Err(Error::Cancelled))?.0);
        }
        progress.turn_to(&[package]);
        let Some((mut report, table)) = result.transpose()? else {
            return rebuild::all(package, options, progress);
        };
        rebuild::complete(package, &table, options, &mut report, progress)?;
        Ok(report)
    };
    jobs.iter().map(finish).collect()
}

fn can_share_build(first: Job, second: Job) -> bool {
    let terms = |(_, it): Job| {
        let tests = &it.tests;
        let switches = [
            tests.in_place,
            tests.unconfined,
            it.doctests,
            it.state.is_some(),
            it.filter.wants_constants(),
        ];
        (switches, tests.targets.clone())
    };
    // A member that lacks a target which is named must be told so.
    let is_open = |(package, it): Job| {
        let names_own_targets = it.tests.targets.is_some() && it.judges == Judges::Own;
        let has_code = harness::check(package, &Default::default()).is_ok();
        has_code && !names_own_targets && it.tests.without.is_none()
    };
    is_open(first) && is_open(second) && terms(first) == terms(second)
}

fn together(group: &[Job], progress: &dyn Progress) -> Vec<Reported> {
    match from_one_build(group, progress) {
        Ok(results) => results,
        Err(error) if group.len() == 1 => vec![Err(error)],
        Err(error) => {
            if !progress.is_cancelled() {
                let cause = std::error::Error::source(&error)
                    .unwrap_or(&error)
                    .to_string();
                let cause = cause
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches(':');
                progress.warn(&format!(
                    "the members are built one by one, since together: {cause}"
                ));
            }
            group
                .chunks(1)
                .flat_map(|job| together(job, progress))
                .collect()
        }
    }
}

fn from_one_build(group: &[Job], progress: &dyn Progress) -> Result<Vec<Reported>, Error> {
    if progress.is_cancelled() {
        return Err(Error::Cancelled);
    }
    let (first, options) = group[0];
    let mut build = options.build(first)?;
    let mut judges = vec![build.judges.clone()];
    for (package, options) in &group[1..] {
        judges.push(options.judges.of(package)?);
        build.companions.push(package.clone());
    }
    build.judges = judges.concat();
    progress.turn_to(&Vec::from_iter(group.iter().map(|(package, _)| package)));
    let mut harness = trial::build(first, &build, progress)?;

    let run = |((package, options), judges): (Job, Vec<Package>)| {
        if progress.is_cancelled() {
            return Err(Error::Cancelled);
        }
        progress.turn_to(&[package]);
        harness.focus(package, &judges, &options.tests.skip);
        let report = rounds::run(&mut harness, options, progress)?;
        Ok((report, harness.table().clone()))
    };
    Ok(group.iter().copied().zip(judges).map(run).collect())
}
