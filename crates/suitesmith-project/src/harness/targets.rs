//! Choosing targets, and Cargo's own build of them.

use cargo_metadata::Target;

use super::Options;
use crate::cargo::Unit;
use crate::{Error, Package};

/// Builds the library, the binaries and the chosen tests, as they are.
pub(super) fn build(package: &Package, options: &Options) -> Result<Vec<Unit>, Error> {
    let targets = &package.metadata.targets;
    if targets.iter().any(Target::is_proc_macro) {
        return Err(Error::ProcMacro(package.name().to_owned()));
    }
    let mut arguments = vec!["--profile=test"];
    arguments.extend(targets.iter().any(is_library).then_some("--lib"));
    arguments.extend(targets.iter().any(Target::is_bin).then_some("--bins"));

    let known = targets.iter().filter(|it| it.is_test());
    let known: Vec<_> = known.map(|it| it.name.clone()).collect();
    let without = options.without.as_ref().filter(|it| known.contains(it));
    match (&options.targets, without) {
        (None, None) => arguments.push("--tests"),
        (None, Some(without)) => {
            let mut units = package.build("build", &arguments)?;
            units.extend(all_tests_but(package, options, without, &units)?);
            return Ok(units);
        }
        (Some(names), _) => {
            for name in names.iter().filter(|&name| Some(name) != without) {
                if !known.contains(name) {
                    return Err(Error::UnknownTest {
                        package: package.name().to_owned(),
                        name: name.clone(),
                        known,
                    });
                }
                arguments.extend(["--test", name]);
            }
        }
    }
    run(package, options, "build", &arguments)
}

fn run(
    package: &Package,
    options: &Options,
    subcommand: &str,
    arguments: &[&str],
) -> Result<Vec<Unit>, Error> {
    match options.doctests {
        true => package.build(subcommand, arguments),
        false => package.build_sparingly(subcommand, arguments),
    }
}

/// Cargo has no flag for this, so it is told each target that `--tests` would choose.
fn all_tests_but(
    package: &Package,
    options: &Options,
    without: &str,
    code: &[Unit],
) -> Result<Vec<Unit>, Error> {
    let is_on = |feature: &String| {
        let mut cfgs = code.iter().flat_map(|unit| unit.invocation.values("--cfg"));
        cfgs.any(|cfg| cfg == format!("feature=\"{feature}\""))
    };
    let mut arguments = Vec::new();
    for target in &package.metadata.targets {
        let is_left_out = target.is_test() && target.name == without;
        if !target.test || is_left_out || !target.required_features.iter().all(is_on) {
            continue;
        }
        match target.kind.first() {
            Some(kind) if !is_library(target) => {
                arguments.push(format!("--{kind}={}", target.name))
            }
            _ => arguments.push("--lib".to_owned()),
        }
    }
    if arguments.is_empty() {
        return Ok(Vec::new());
    }
    let arguments = arguments.iter().map(String::as_str).chain(["--no-run"]);
    let mut units = run(package, options, "test", &Vec::from_iter(arguments))?;
    units.retain(is_test);
    Ok(units)
}

fn is_library(it: &Target) -> bool {
    !(it.is_bin() || it.is_test() || it.is_bench() || it.is_example() || it.is_custom_build())
}

/// With or without the standard harness.
pub(super) fn is_test(unit: &Unit) -> bool {
    let call = &unit.invocation;
    call.has("--test") || call.values("--cfg").any(|it| it == "test")
}
