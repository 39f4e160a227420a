//! From a package to a subject.

use std::fs;
use std::path::Path;

use suitesmith_core::sequence::Sequences;
use suitesmith_core::sites::FunctionId;
use suitesmith_runtime::wire::fact;

use super::{Scope, Skipped, Subject, skipped};
use crate::cargo::{Builder, Code, Package, Swap};
use crate::discovery::discover;
use crate::error::{Doing, Error};
use crate::files::lock;
use crate::instrumented::Instrumented;
use crate::library::{self, Library};
use crate::memo::Memo;
use crate::model::{Call, Model, Role};
use crate::parallel;
use crate::process::Confinement;
use crate::scratch::Scratch;
use crate::worker::{self, Launcher};

impl Subject {
    /// Builds everything, or as much as has changed since the last build.
    pub fn build(package: &Package, scope: &Scope) -> Result<Self, Error> {
        if cfg!(not(unix)) {
            return Err(Error::NeedsUnix);
        }
        package.library()?;
        let builder = Builder::for_guests(package)?;
        let _locks = [lock(&package.directory())?, builder.lock()?];
        let probed = Probed::build(builder, scope)?;

        let discover = || Ok(discover(probed.library()?, &|item| scope.excludes(item)));
        let mut model = parallel::on_large_stack(discover)?;
        tracing::info!(
            calls = model.operations.len(),
            types = model.types.len(),
            "discovered"
        );
        let confinement = Confinement::new();
        scope.restrict(&mut model, confinement.is_complete(), |call| {
            probed.reaches_io(call)
        });
        let scratch = Scratch::new(&package.directory())?;
        let launcher = probed.link(&mut model, scratch.path(), confinement)?;

        let faulty = |error| Error::Worker(format!("has a faulty model: {error}"));
        let api = model.api().map_err(faulty)?;
        let sequences = Sequences::new(api.clone());
        let mut skipped = skipped::list(&model, &sequences);
        skipped.extend(skipped::hidden_from_rustdoc(
            &probed.instrumented.sources.files,
        ));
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
            functions: calls.map(|call| probed.function(call)).collect(),
            targets: sequences.targets().to_vec(),
            builder: probed.builder,
            instrumented: probed.instrumented,
            model,
            api,
            launcher,
            scratch,
            skipped,
        })
    }
}

/// The library, built with probes.
struct Probed {
    builder: Builder,
    instrumented: Instrumented,
    swap: Swap,
    memo: Memo,
}

impl Probed {
    fn build(builder: Builder, scope: &Scope) -> Result<Self, Error> {
        let flavour = scope.flavour();
        let mut instrumented = Instrumented::new(&builder, Code::Library, &scope.operators)?;
        let memo = Memo::open(
            &flavour.folder(&builder.package),
            &instrumented.survey.stamp,
        )?;
        let mut swap = instrumented.swap(&builder, flavour, None)?;
        instrumented.compile(&builder, Code::Library, &mut swap, &memo)?;
        Ok(Self {
            builder,
            instrumented,
            swap,
            memo,
        })
    }

    /// What the library declares.
    fn library(&self) -> Result<Library, Error> {
        let mut library = self.describe(false)?;
        // rustdoc leaves out the impls of a type that has no public path.
        let nameless = library.nameless_results();
        if !nameless.is_empty() {
            let impls = self.describe(true)?.impls.into_iter();
            library
                .impls
                .extend(impls.filter(|it| nameless.contains(&it.subject.head)));
        }
        Ok(library)
    }

    fn describe(&self, with_private: bool) -> Result<Library, Error> {
        let key = ["description", &with_private.to_string()];
        let file = match self.memo.get(&key) {
            Some(file) => file,
            None => self
                .builder
                .describe(&self.memo.folder(&key), with_private)?,
        };
        self.memo.put(&key, &file)?;
        library::read(&fs::read(&file).doing("read", &file)?)
    }

    /// Builds the worker, and completes `model` with what the compiler knows of its types.
    fn link(
        &self,
        model: &mut Model,
        scratch: &Path,
        confinement: Confinement,
    ) -> Result<Launcher, Error> {
        let layout = self.instrumented.layout();
        let launch = worker::compile(model, layout, &self.builder, &self.swap, &self.memo)?;
        let launcher = Launcher::new(&launch.copied_to(scratch)?, layout, confinement)?;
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
        let file = self.instrumented.sources.position(file)?;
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
