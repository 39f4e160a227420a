//! A library that is ready to be tested: built with probes, its API known, and its worker linked.

mod build;
mod declarations;
mod factories;
mod homes;
mod laws;
mod lowering;
mod probed;
mod samples;
mod scope;
mod skipped;

use std::fs;
use std::path::Path;

use suitesmith_core::api::{Api, Form, OperationId};
use suitesmith_core::sequence::{Statement, Test};
use suitesmith_core::sites::{Function, FunctionId, Omission, SiteId, SiteTable, Span, Unmeasured};
use suitesmith_core::trace::Callable;

pub(crate) use build::USEFUL;
pub(crate) use factories::{Factories, MODULE as FACTORIES};
pub use scope::Scope;
pub use skipped::Skipped;

use crate::cargo::{Builder, Package};
use crate::case::Place;
use crate::error::Error;
use crate::files::digest;
use crate::instrumented::Instrumented;
use crate::model::{Call, Callee, Model, Role};
use crate::scratch::Scratch;
use crate::worker::Launcher;

/// A package's library or one of its binaries, built for generating tests. One build serves any number of searches.
#[derive(Debug)]
pub struct Subject {
    pub(crate) package: Package,
    pub(crate) builder: Builder,
    pub(crate) instrumented: Instrumented,
    pub(crate) factories: Option<Factories>,
    pub(crate) model: Model,
    pub(crate) api: Api,
    pub(crate) launcher: Launcher,
    /// For this run's own files, which no other run may change.
    pub(crate) scratch: Scratch,
    /// The function behind each operation, where it has probes.
    functions: Vec<Option<FunctionId>>,
    /// The operations under test for which every argument can be made.
    targets: Vec<OperationId>,
    skipped: Vec<Skipped>,
}

impl Subject {
    /// The binary that it is, unless it is the library.
    pub fn binary(&self) -> Option<&str> {
        self.builder.binary.as_deref()
    }

    /// The package.
    pub fn package(&self) -> &Package {
        &self.package
    }

    /// The library's sites and mutants.
    pub fn table(&self) -> &SiteTable {
        self.instrumented.program.table()
    }

    /// What a test can do with the library.
    pub fn api(&self) -> &Api {
        &self.api
    }

    /// The probed function that an operation calls, if it is known.
    pub fn function(&self, operation: OperationId) -> Option<FunctionId> {
        *self.functions.get(operation as usize)?
    }

    /// The probed, public functions that a test can call directly, each once.
    pub fn callables(&self) -> Vec<Callable> {
        let mut callables = Vec::new();
        for &id in &self.targets {
            let is_public = !self.call(id).is_private();
            let Some(function) = self.function(id).filter(|_| is_public) else {
                continue;
            };
            let fallible = self.is_fallible(id);
            let result = self.api.operations()[id as usize].result;
            let classes = match result.map(|ty| &self.model.ty(ty).core.form) {
                Some(Form::Integer { min: ..0, .. } | Form::Float { .. } | Form::Char) => 3,
                Some(Form::Integer { .. } | Form::Bool | Form::Text | Form::Sequence { .. }) => 2,
                Some(Form::Variants(variants)) if !fallible => variants.len().min(255) as u8,
                _ => 1,
            };
            callables.push(Callable {
                function,
                classes,
                fallible,
            });
        }
        callables.sort_by_key(|callable| callable.function);
        callables.dedup_by_key(|callable| callable.function);
        callables
    }

    /// The public items that no test can call, and why.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// The library's code that has no probes, and so counts in no figure.
    pub fn unmeasured(&self) -> Vec<Unmeasured> {
        let mut unmeasured = self.instrumented.unmeasured();
        unmeasured.retain(|it| it.reason != Omission::Skipped);
        unmeasured
    }

    /// Whether generated tests run where they can change no file and make no connection.
    pub fn is_confined(&self) -> bool {
        self.launcher.machine.confinement.is_complete()
    }

    /// A sentence on what this system lacks for that, or for scratch folders.
    pub fn confinement_warning(&self) -> Option<&'static str> {
        self.launcher.machine.confinement.gap()
    }

    /// Changes with the crate's code, but not with its layout, its comments or its tests.
    #[doc(hidden)]
    pub fn digest(&self) -> Result<String, Error> {
        let definitions = self.instrumented.outlines()?.into_iter().flatten();
        let tokens = definitions.flat_map(|it| it.tokens).map(|(token, _)| token);
        Ok(digest(tokens)[..16].to_owned())
    }

    /// Whether the file is one of the library's own.
    pub fn is_source(&self, path: &Path) -> bool {
        let sources = self
            .table()
            .files
            .iter()
            .filter_map(|file| fs::canonicalize(self.package.root().join(file)).ok());
        fs::canonicalize(path).is_ok_and(|path| sources.into_iter().any(|source| source == path))
    }

    pub(crate) fn targets(&self) -> &[OperationId] {
        &self.targets
    }

    pub(crate) fn call(&self, operation: OperationId) -> &Call {
        &self.model.operations[operation as usize].call
    }

    pub(crate) fn calls<'a>(&'a self, test: &'a Test) -> impl Iterator<Item = &'a Call> {
        test.statements
            .iter()
            .filter_map(Statement::operation)
            .map(|id| self.call(id))
    }

    /// The last function that the test calls, other than to look at a value, if that is under test.
    /// A test of a law has the law instead.
    pub(crate) fn target(&self, test: &Test) -> Option<&Callee> {
        if let Some((id, _)) = self.law_of(test) {
            return Some(&self.model.operations[id as usize]);
        }
        let ids = test.statements.iter().filter_map(Statement::operation);
        let mut functions = ids
            .map(|id| &self.model.operations[id as usize])
            .filter(|it| it.call.role == Role::Target);
        let last = functions.rfind(|it| it.core.target || it.call.observer.is_none());
        last.filter(|it| it.core.target)
    }

    pub(crate) fn function_at(&self, site: SiteId) -> FunctionId {
        self.table().sites[site as usize].function
    }

    /// The position in the table of a file that a panic or a backtrace names.
    pub(crate) fn file(&self, name: &str) -> Option<usize> {
        self.instrumented.sources.position(name)
    }

    /// Where the function of a call is, as reports name it.
    pub(crate) fn place_of(&self, call: Option<&Call>) -> Place {
        let (file, line) = call.and_then(|it| it.location.clone()).unwrap_or_default();
        let file = self
            .file(&file)
            .map_or(file, |it| self.table().files[it].clone());
        Place { file, line }
    }

    pub(crate) fn source_line(&self, file: &str, line: u32) -> Option<&str> {
        let text = &self.instrumented.sources.files[self.file(file)?].text;
        text.lines().nth(line.checked_sub(1)? as usize)
    }

    /// The source of a span, as far as its first line goes.
    pub(crate) fn text_at(&self, span: Span) -> Option<&str> {
        let text = &self
            .instrumented
            .sources
            .files
            .get(span.file as usize)?
            .text;
        let line = text.lines().nth(span.start.line.checked_sub(1)? as usize)?;
        let byte = |column: u32| {
            line.char_indices()
                .nth(column.saturating_sub(1) as usize)
                .map_or(line.len(), |it| it.0)
        };
        let end = if span.end.line == span.start.line {
            byte(span.end.column)
        } else {
            line.len()
        };
        line.get(byte(span.start.column)..end)
    }

    pub(crate) fn is_in_function(&self, file: usize, line: u32) -> bool {
        self.function_around(file, line).is_some()
    }

    /// The innermost function that has the line.
    pub(crate) fn function_around(&self, file: usize, line: u32) -> Option<&Function> {
        let around = self.table().functions.iter().filter(|it| {
            it.span.file as usize == file && (it.span.start.line..=it.span.end.line).contains(&line)
        });
        around.max_by_key(|it| it.span.start.line)
    }

    /// Whether a place that a panic names is in the library's code, or in code outside the
    /// package. If not, it is in a test.
    pub fn may_panic_at(&self, file: &str, line: u32) -> bool {
        match self.file(file) {
            Some(file) => self.is_in_function(file, line),
            None => !self
                .package
                .workspace_root
                .join(file)
                .starts_with(self.package.root()),
        }
    }

    pub(crate) fn is_fallible(&self, operation: OperationId) -> bool {
        self.call(operation).output.std_name() == Some("Result")
    }
}
