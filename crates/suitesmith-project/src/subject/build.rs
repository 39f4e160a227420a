//! From a package to a subject.

use std::fs;
use std::path::Path;
use std::thread;

use suitesmith_core::sequence::Sequences;
use suitesmith_core::sites::FunctionId;
use suitesmith_runtime::wire::fact;

use super::{Scope, Skipped, Subject, description, skipped, worker};
use crate::cargo::{Invocation, Package};
use crate::discovery::call::{Call, Role};
use crate::discovery::discover;
use crate::discovery::model::Model;
use crate::error::{Doing, Error};
use crate::execution::Launcher;
use crate::instrumented::Instrumented;
use crate::process::Confinement;
use crate::scratch::Scratch;

impl Subject {
    /// Builds everything, or as much as has changed since the last build.
    pub fn build(package: &Package, scope: &Scope) -> Result<Self, Error> {
        if cfg!(not(unix)) {
            return Err(Error::NeedsUnix);
        }
        package.library()?;
        let _lock = package.lock()?;
        let plain = package.build_library()?;
        let folder = package.directory().join(scope.folder());
        let mut library = Library::new(package, plain, &folder, scope)?;
        let description = library.compile_and_describe(&folder)?;

        let mut model = discover(&description, &|item| scope.excludes(item))?;
        let confinement = Confinement::new();
        scope.restrict(&mut model, confinement.is_some(), |call| {
            library.reaches_io(call)
        });
        let scratch = Scratch::new(&package.directory())?;
        let launcher = library.link(&mut model, &folder, scratch.path(), confinement)?;

        let faulty = |error| Error::Worker(format!("has a faulty model: {error}"));
        let api = model.api().map_err(faulty)?;
        let sequences = Sequences::new(api.clone());
        let skipped = skipped::list(&model, &sequences);
        if sequences.targets().is_empty() {
            let reasons = skipped.iter().take(10).map(Skipped::to_string);
            return Err(Error::NothingCallable {
                package: package.name().to_owned(),
                reasons: scope.reason().into_iter().chain(reasons).collect(),
            });
        }
        let calls = model.operations.iter().map(|it| &it.call);
        Ok(Self {
            package: package.clone(),
            functions: calls.map(|call| library.function(call)).collect(),
            targets: sequences.targets().to_vec(),
            plain: library.plain,
            probed: library.probed,
            instrumented: library.instrumented,
            model,
            api,
            launcher,
            scratch,
            skipped,
        })
    }
}

/// The library and its probed copy.
struct Library {
    plain: Invocation,
    probed: Invocation,
    instrumented: Instrumented,
}

impl Library {
    fn new(
        package: &Package,
        plain: Invocation,
        folder: &Path,
        scope: &Scope,
    ) -> Result<Self, Error> {
        fs::create_dir_all(folder).doing("create", folder)?;
        let instrumented = Instrumented::new(package, &plain, &[], folder, &scope.operators)?;
        let probed = if scope.probes {
            instrumented.invocation(&plain)?
        } else {
            instrumented.linked(plain.redirected(folder))
        };
        Ok(Self {
            plain,
            probed: probed.with("-C", "debuginfo=line-tables-only"),
            instrumented,
        })
    }

    /// Runs rustc and rustdoc side by side.
    fn compile_and_describe(&mut self, folder: &Path) -> Result<Vec<u8>, Error> {
        thread::scope(|threads| {
            let description = threads.spawn(|| description::describe(&self.plain, folder));
            let compiled = self
                .instrumented
                .compile(std::slice::from_ref(&self.probed));
            let description = description.join();
            compiled.and(description.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    /// Builds the worker, and completes `model` with what the compiler knows of its types.
    fn link(
        &self,
        model: &mut Model,
        folder: &Path,
        scratch: &Path,
        confinement: Option<Confinement>,
    ) -> Result<Launcher, Error> {
        let layout = self.instrumented.layout();
        let call =
            self.probed
                .sibling("suitesmith_worker", 2021, &folder.join("worker.rs"), folder);
        let call = self
            .instrumented
            .linked(call)
            .with_extern(self.plain.crate_name(), &self.probed.output());
        worker::compile(model, layout, &call)?;
        let executable = scratch.join("worker");
        fs::copy(call.output(), &executable).doing("write", &executable)?;
        let launcher = Launcher::new(executable, layout, confinement, &self.plain)?;
        for (ty, facts) in model.types.iter_mut().zip(launcher.facts()?) {
            ty.core.copy = facts & fact::COPY != 0;
            ty.core.needs_drop = facts & fact::NEEDS_DROP != 0;
            ty.comparable = facts & fact::COMPARABLE != 0;
        }
        Ok(launcher)
    }

    /// The function whose signature rustdoc points at.
    fn function(&self, call: &Call) -> Option<FunctionId> {
        let location = call.location.as_ref();
        let (file, line) = location.filter(|_| call.role == Role::Target)?;
        let file = self.instrumented.file(&self.probed, file)?;
        let functions = (0..).zip(&self.instrumented.program.table().functions);
        let mut around = functions.filter(|(_, it)| !it.is_macro && it.span.file as usize == file);
        around
            .find(|(_, it)| it.span.start.line == *line)
            .map(|(id, _)| id)
    }

    /// A call of an unknown function may reach whatever any function does.
    fn reaches_io(&self, call: &Call) -> bool {
        let program = &self.instrumented.program;
        match self.function(call) {
            Some(function) => program.reaches_io(function),
            None => {
                (0..program.table().functions.len() as FunctionId).any(|it| program.reaches_io(it))
            }
        }
    }
}
