//! `cargo suitesmith mutate`

mod arguments;
mod ending;
mod summary;

use anyhow::Context;
use suitesmith::mutate::{self, Report, Status as Verdict};
use suitesmith::project::Package;
use suitesmith::trial::Error;

pub use self::arguments::Arguments;
use self::ending::Ending;
use super::progress::Meter;
use crate::Status;
use crate::package::pass_over;
use crate::shell::Shell;

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    match (arguments.list, arguments.merge.is_empty()) {
        (true, _) => list(arguments, shell),
        (false, true) => try_mutants(arguments, shell),
        (false, false) => merge(arguments, shell),
    }
}

fn list(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let common = arguments.mutants.common()?;
    arguments.packages.each(shell, |package| {
        let options = arguments.options(package, &common, shell)?;
        let list = if options.rebuild {
            mutate::list_with_rebuilds
        } else {
            mutate::list
        };
        let report = list(package, &options.filter, &Meter::new(shell, package))?;
        let lines = report
            .with(Verdict::Pending)
            .map(|it| summary::brief(&report, it));
        shell.result(&report, || lines.collect())?;
        Ok(Status::Done)
    })
}

fn try_mutants(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let common = arguments.mutants.common()?;
    let packages = arguments.packages.chosen()?;
    let is_several = packages.len() != 1 || arguments.packages.is_workspace();
    let mut ending = Ending::new(arguments, shell, packages.first(), is_several)?;
    let mut worst = None;
    let mut fail = |package: &Package, error: anyhow::Error| {
        if !is_several {
            return Err(error);
        }
        worst = worst.max(pass_over(package, error, shell));
        Ok(())
    };

    let mut jobs = Vec::new();
    for package in packages {
        match arguments.options(&package, &common, shell) {
            Ok(options) => jobs.push((package, options)),
            Err(error) => fail(&package, error)?,
        }
    }
    let results = mutate::mutate_all(&jobs, &Meter::idle(shell));
    for ((package, _), result) in jobs.iter().zip(results) {
        let result = match result {
            Err(Error::Cancelled) if is_several => continue,
            result => result.map_err(anyhow::Error::from),
        };
        if let Err(error) = result.and_then(|report| ending.add(report, Some(package))) {
            fail(package, error)?;
        }
    }
    worst
        .max(ending.finish()?)
        .context("no package was worked on")
}

fn merge(arguments: &Arguments, shell: &Shell) -> anyhow::Result<Status> {
    let reports: Vec<Report> = mutate::merge(&arguments.merge, &Meter::idle(shell))?;
    // A job that only merges need not have checked the sources out.
    let members = Package::workspace(&arguments.packages.selection()).unwrap_or_default();
    let is_several = reports.len() != 1 || arguments.packages.is_workspace();
    let mut ending = Ending::new(arguments, shell, members.first(), is_several)?;
    for mut report in reports {
        let package = members.iter().find(|it| it.name() == report.package);
        report.root = package.map_or(report.root, |it| it.root().to_owned());
        ending.add(report, package)?;
    }
    ending.finish()?.context("the files hold no report")
}
