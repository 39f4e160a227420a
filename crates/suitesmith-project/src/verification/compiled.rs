//! A file of tests compiled against the untouched crate, and its confined runs.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use cargo_metadata::diagnostic::DiagnosticLevel;

use super::program::{TestProgram, WHAT};
use crate::cargo::{Builder, Compiled, Diagnostic, Guest, GuestKind, Overlay, expansions};
use crate::case::TestFile;
use crate::declaration::{self, Host};
use crate::error::{Doing, Error};
use crate::files::write_atomically;
use crate::oracle::NO_RUNTIME;
use crate::subject::Subject;
use crate::writer::{Line, Listing, MODULE};

const FILE: &str = "generated_suite.rs";
/// Stands for the header, which a crate that wants documentation needs.
const HEADER: &str = "//! Tests.\n";

pub(super) struct CompiledTests<'a> {
    subject: &'a Subject,
    pub compiled: Compiled,
    pub listing: Listing,
}

#[derive(Clone, Copy)]
pub(super) struct Failure<'a> {
    /// The line of the suite at which the test failed.
    pub line: Option<&'a Line>,
    pub lacks_runtime: bool,
}

impl<'a> CompiledTests<'a> {
    pub fn new(
        subject: &'a Subject,
        file: &TestFile,
        builder: &Builder,
        kind: GuestKind,
    ) -> Result<Self, Error> {
        let listing = Listing::new(subject, file);
        let root = &subject.scratch.path().join("suite").join(FILE);
        let is_inside = listing.files.keys().any(Option::is_some);
        let overlay = is_inside
            .then(|| write_inside(subject, &listing, root))
            .transpose()?;
        let text = [HEADER, &listing.text(&None), &declarations(subject, file)].concat();
        write_atomically(root, text)?;
        let guest = Guest {
            what: WHAT,
            root,
            kind,
            overlay: overlay.as_ref(),
        };
        let _lock = builder.lock()?;
        let compiled = builder.guest(guest, None)?;
        Ok(Self {
            subject,
            compiled,
            listing,
        })
    }

    pub fn is_built(&self) -> bool {
        self.compiled.launch.is_some()
    }

    /// The message of an error in each case that has one.
    pub fn errors(&self) -> BTreeMap<usize, &str> {
        let errors = self.complaints(DiagnosticLevel::Error);
        errors
            .flat_map(|(error, line)| line.cases.iter().map(|it| (*it, &*error.message)))
            .collect()
    }

    /// The diagnostics of one level, each with the line that it is about.
    pub fn complaints(&self, level: DiagnosticLevel) -> impl Iterator<Item = (&Diagnostic, &Line)> {
        let diagnostics = self
            .compiled
            .diagnostics
            .iter()
            .filter(move |it| it.level == level);
        diagnostics.flat_map(move |diagnostic| {
            let primary = diagnostic.spans.iter().filter(|span| span.is_primary);
            let ours =
                primary.filter_map(|span| expansions(span).find(|it| it.file_name.ends_with(FILE)));
            ours.filter_map(move |span| Some((diagnostic, self.line(span.line_start.max(2))?)))
        })
    }

    fn line(&self, number: usize) -> Option<&Line> {
        self.listing.lines.get(number.checked_sub(2)?)
    }

    /// Runs the tests of these names, and gives those that did not pass.
    pub fn run(
        &self,
        names: &[&str],
        flags: &[&str],
        limit: Duration,
        has_backtraces: bool,
    ) -> Result<BTreeMap<String, Failure<'_>>, Error> {
        let program = TestProgram::new(self.subject, &self.compiled)?;
        let failure = |(name, output): (String, String)| {
            let place = output.split_once(&format!("{FILE}:"));
            let line = place.and_then(|(_, rest)| self.line(rest.split(':').next()?.parse().ok()?));
            let lacks_runtime = output.contains(NO_RUNTIME);
            (
                name,
                Failure {
                    line,
                    lacks_runtime,
                },
            )
        };
        Ok(program
            .run(names, flags, limit, has_backtraces)?
            .outputs
            .into_iter()
            .map(failure)
            .collect())
    }
}

/// What the real file declares at its top.
fn declarations(subject: &Subject, file: &TestFile) -> String {
    let mut text = String::from_iter(subject.factories.iter().map(|it| it.declaration(None)));
    // The file that a module joins declares the crate already.
    if file.module.is_some() && subject.instrumented.survey.edition == 2015 {
        text += &format!("extern crate {};", subject.model.library.name);
    }
    text
}

/// The crate with each module of tests in its place. Their files lie beside `root`, and are padded
/// so that a line has the same number as in the listing.
fn write_inside(subject: &Subject, listing: &Listing, root: &Path) -> Result<Overlay, Error> {
    let (mut files, mut texts) = (Vec::new(), Vec::new());
    for (number, host) in Host::all(subject).into_iter().enumerate() {
        let home = Some(host.module);
        let tests = root.with_file_name(number.to_string()).join(FILE);
        let padding = "\n".repeat(listing.files.get(&home).map_or(0, |it| it.start));
        write_atomically(&tests, [HEADER, &padding, &listing.text(&home)].concat())?;
        let source = fs::read_to_string(&host.file).doing("read", &host.file)?;
        let source = source.replace(&format!("mod {MODULE};"), "mod suitesmith_replaced {}");
        texts.push(declaration::appended(
            &source,
            &declaration::line(Some(&tests)),
        ));
        files.push(host.file);
    }
    let sources = &subject.instrumented.sources;
    let overlay = Overlay::new(
        &subject.package,
        &files,
        &[&sources.paths[..], &sources.others].concat(),
    )?;
    overlay.write(&texts)?;
    Ok(overlay)
}
