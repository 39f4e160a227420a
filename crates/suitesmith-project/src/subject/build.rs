//! From a package to a subject.

use std::path::Path;

use suitesmith_core::api::ApiError;
use suitesmith_core::sequence::Sequences;
use suitesmith_runtime::wire::fact;

use super::factories::Factories;
use super::probed::Probed;
use super::{Scope, Skipped, Subject, skipped};
use crate::cargo::{Builder, Package};
use crate::discovery::{LawFinder, discover};
use crate::error::Error;
use crate::files::lock;
use crate::library::Reach;
use crate::model::Model;
use crate::parallel;
use crate::process::release_free_memory;
use crate::scratch::Scratch;
use crate::syntax::Head;
use crate::worker::{self, Launcher, Machine};

/// The dev-dependencies that tests use where the package has them.
pub(crate) const USEFUL: &str = "async_trait serde_json tokio";

impl Subject {
    /// Builds everything, or as much as has changed since the last build.
    pub fn build(package: &Package, scope: &Scope) -> Result<Self, Error> {
        let subject = Self::build_even_if_idle(package, scope)?;
        subject.check_callable(scope)?;
        Ok(subject)
    }

    /// The same, but a crate with nothing to call is no error.
    #[doc(hidden)]
    pub fn build_even_if_idle(package: &Package, scope: &Scope) -> Result<Self, Error> {
        if cfg!(not(unix)) {
            return Err(Error::NeedsUnix);
        }
        let factories = Factories::of(package, scope)?;
        let builder = builder(package, scope, factories.as_ref())?;
        let _locks = [lock(&package.directory())?, builder.lock()?];
        let probed = Probed::build(builder, scope)?;
        let machine = Machine::new(package, &probed.instrumented.sources)?;

        let discover = || {
            let mut library = probed.library(scope.reach(), factories.as_ref())?;
            library.surroundings.has_scratch = machine.confinement.has_scratch();
            Ok(discover(library, &|item| scope.excludes(item)))
        };
        let mut model = parallel::on_large_stack(discover)?;
        tracing::info!(
            calls = model.operations.len(),
            types = model.types.len(),
            "discovered"
        );
        let is_confined = machine.confinement.is_complete();
        scope.restrict(&mut model, is_confined, |call| probed.reaches_io(call));
        let scratch = Scratch::new(&package.directory())?;
        let launcher = link(
            &probed,
            &mut model,
            scope,
            factories.as_ref(),
            scratch.path(),
            machine,
        )?;

        let api = model.api().map_err(faulty)?;
        let sequences = Sequences::new(api.clone());
        let mut skipped = skipped::list(&model, &sequences);
        skipped.extend(skipped::hidden_from_rustdoc(
            &probed.instrumented.sources.files,
        ));
        // The syntax trees of a large crate would else slow down the fork of each worker.
        release_free_memory();
        let calls = model.operations.iter().map(|it| &it.call);
        Ok(Self {
            package: package.clone(),
            functions: calls.map(|call| probed.function(call)).collect(),
            targets: sequences.targets().to_vec(),
            builder: probed.builder,
            instrumented: probed.instrumented,
            factories,
            model,
            api,
            launcher,
            scratch,
            skipped,
        })
    }

    /// Fails, with the reasons, if a test can call nothing.
    #[doc(hidden)]
    pub fn check_callable(&self, scope: &Scope) -> Result<(), Error> {
        if !self.targets.is_empty() {
            return Ok(());
        }
        let reasons = self.skipped.iter().take(10).map(Skipped::to_string);
        Err(Error::NothingCallable {
            package: self.package.name().to_owned(),
            reasons: scope.reason().into_iter().chain(reasons).collect(),
        })
    }
}

fn faulty(error: ApiError) -> Error {
    Error::Worker(format!("has a faulty model: {error}"))
}

fn builder(
    package: &Package,
    scope: &Scope,
    factories: Option<&Factories>,
) -> Result<Builder, Error> {
    if scope.binary.is_none() {
        package.library()?;
    }
    let mut text = format!("{USEFUL} {}", factories.map_or("", |it| &it.text));
    // Tests inside a crate are compiled together with its own.
    if scope.reach() != Reach::Public {
        text += &package.text_of_tests().unwrap_or_default();
    }
    let mut builder = Builder::for_guests(package, &text)?;
    builder.binary.clone_from(&scope.binary);
    Ok(builder)
}

/// Builds the worker, and completes `model` with what the compiler knows of its types.
fn link(
    probed: &Probed,
    model: &mut Model,
    scope: &Scope,
    factories: Option<&Factories>,
    scratch: &Path,
    machine: Machine,
) -> Result<Launcher, Error> {
    let layout = probed.instrumented.layout();
    let mut head = probed.declaration(&model.library.name);
    head.extend(factories.map(Factories::for_worker));
    let is_wanted = |item: &str| scope.includes(item) && !scope.excludes(item);
    let mut finder = LawFinder::new(&scope.invariants, &is_wanted);
    let mut add_laws = |model: &mut Model| match scope.laws {
        true => finder.add_laws(model).map_err(faulty),
        false => Ok(()),
    };
    let launch = worker::compile(
        model,
        layout,
        &head,
        &probed.builder,
        &probed.swap,
        &probed.memo,
        &mut add_laws,
    )?;
    let launcher = Launcher::new(&launch.copied_to(scratch)?, layout, machine);
    for (ty, facts) in model.types.iter_mut().zip(launcher.facts()?) {
        // A stub is passed as a clone, which shares its script and its record of calls.
        ty.core.copy = facts & fact::COPY != 0 || ty.ty.head == Head::Stub;
        ty.core.needs_drop = facts & fact::NEEDS_DROP != 0 && !ty.core.copy;
        ty.comparable = facts & fact::COMPARABLE != 0;
    }
    Ok(launcher)
}
