//! Choosing the targets whose tests run.

use cargo_metadata::Target;

use super::Options;
use crate::cargo::is_library;
use crate::{Error, Package};

/// Refuses what cannot be built, before anything is.
pub fn check(package: &Package, options: &Options) -> Result<(), Error> {
    let mutated = || options.mutated(package);
    if let Some(package) = mutated().find(|it| it.is_proc_macro() && !options.edits) {
        return Err(Error::ProcMacro(package.name().to_owned()));
    }
    let is_code = |it: &Target| is_library(it) || it.is_bin();
    if let Some(package) = mutated().find(|it| !it.metadata.targets.iter().any(is_code)) {
        return Err(Error::NoLibrary(package.name().to_owned()));
    }
    let packages = mutated().chain(&options.judges);
    let targets = Vec::from_iter(packages.flat_map(|it| &it.metadata.targets));
    let tests = targets.iter().filter(|it| it.is_test());
    let known: Vec<String> = tests.map(|it| it.name.clone()).collect();
    match options
        .targets
        .iter()
        .flatten()
        .find(|it| !known.contains(it))
    {
        Some(name) => Err(Error::UnknownTest {
            package: package.name().to_owned(),
            name: name.clone(),
            known,
        }),
        None => Ok(()),
    }
}

/// The arguments of `cargo test` that choose the targets, where `features` are those that are on.
pub(super) fn arguments(package: &Package, options: &Options, features: &[String]) -> Vec<String> {
    let packages = options.mutated(package).chain(&options.judges);
    let targets = Vec::from_iter(packages.flat_map(|it| it.metadata.targets.clone()));
    let is_left_out = |it: &Target| it.is_test() && options.without.as_ref() == Some(&it.name);
    let chosen: Vec<&Target> = match &options.targets {
        Some(names) => targets
            .iter()
            .filter(|it| it.is_test() && names.contains(&it.name))
            .collect(),
        None if !targets.iter().any(is_left_out) => return vec!["--tests".to_owned()],
        // Cargo has no flag to leave one out, so it is told each target that `--tests` would choose.
        None => {
            let is_on = |it: &Target| it.required_features.iter().all(|it| features.contains(it));
            targets.iter().filter(|it| it.test && is_on(it)).collect()
        }
    };
    let flag = |target: &Target| match target.kind.first() {
        Some(kind) if !is_library(target) => format!("--{kind}={}", target.name),
        _ => "--lib".to_owned(),
    };
    chosen
        .into_iter()
        .filter(|it| !is_left_out(it))
        .map(flag)
        .collect()
}
