//! Building the instrumented code of one package or of several, in place of their own.

use std::path::PathBuf;

use crate::cargo::{Builder, Code, Diagnostic, Flavour, Output, Overlay, Swap, rendered};
use crate::error::{Doing, Error};
use crate::instrumented::Instrumented;
use crate::memo::Memo;

const WHAT: &str = "the instrumented code";

/// Has the builder compile a flavour from our sources. `all` starts with its own package. If there
/// are `homes`, the code of each of its packages takes one for its folder.
pub(crate) fn swap(
    all: &[Instrumented],
    builder: &Builder,
    flavour: Flavour,
    homes: Vec<PathBuf>,
) -> Result<Swap, Error> {
    let paths = Vec::from_iter(all.iter().flat_map(|it| it.sources.paths.clone()));
    let mut others = Vec::from_iter(all.iter().flat_map(|it| it.sources.others.clone()));
    for package in &builder.companions {
        let root = package.root();
        package.rust_files(root, &mut others).doing("read", root)?;
    }
    let overlay = Overlay::new(&builder.package, &paths, &others)?;
    let mut swap = builder.swap(&all[0].survey, flavour, overlay, homes)?;
    write(all, &mut swap)?;
    Ok(swap)
}

fn write(all: &[Instrumented], swap: &mut Swap) -> Result<(), Error> {
    swap.write(&Vec::from_iter(all.iter().map(|it| it.texts(swap.flavour))))
}

/// Builds the code, and starts again with fewer probes while that fails.
pub(crate) fn compile(
    all: &mut [Instrumented],
    builder: &Builder,
    code: Code,
    swap: &mut Swap,
    memo: &Memo,
) -> Result<(), Error> {
    loop {
        // To repeat a build that failed would also spoil the one that then passed.
        let key = swap.digest();
        let errors = match memo.get(&[&key]) {
            Some(errors) => errors,
            None => {
                let output = builder.code(code, Some(swap))?;
                if output.is_success {
                    return Ok(());
                }
                let errors = errors_in_source(&output)?;
                memo.put(&[&key], &errors)?;
                errors
            }
        };
        retreat(all, swap, &errors)?;
    }
}

/// Removes the probes and mutants that caused the errors.
pub(crate) fn retreat(
    all: &mut [Instrumented],
    swap: &mut Swap,
    errors: &[Diagnostic],
) -> Result<(), Error> {
    tracing::info!(
        "withdrawing probes or mutants, because of:\n{}",
        rendered(errors)
    );
    let place = |code: &Instrumented| {
        let errors = errors.iter().filter(|error| !error.spans.is_empty());
        Vec::from_iter(errors.map(|error| code.place(error)))
    };
    let mut placed = Vec::from_iter(all.iter().map(place));
    let is_anyone_blamed = placed.iter().flatten().any(|it| !it.spans.is_empty());
    // What fails in one package must not cost another its probes.
    let is_selective = is_anyone_blamed && all.len() > 1;
    let mut has_changed = false;
    for (code, errors) in all.iter_mut().zip(&mut placed) {
        errors.retain(|it| !is_selective || !it.spans.is_empty());
        if !is_selective || !errors.is_empty() {
            has_changed |= code.program.retreat(errors);
        }
    }
    if !has_changed {
        return Err(Error::Compile {
            what: WHAT,
            output: rendered(errors),
        });
    }
    write(all, swap)
}

/// The errors of a failed build, if a retreat could mend them.
pub(crate) fn errors_in_source(output: &Output) -> Result<Vec<Diagnostic>, Error> {
    if output.blames_source() {
        return Ok(output.errors());
    }
    Err(Error::Compile {
        what: WHAT,
        output: output.complaint(),
    })
}
