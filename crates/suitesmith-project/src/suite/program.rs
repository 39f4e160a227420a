//! A suite compiled against the untouched crate, and its confined runs.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Seek};
use std::process::Stdio;
use std::time::Duration;

use cargo_metadata::diagnostic::DiagnosticLevel;
use serde::Deserialize;

use super::Suite;
use crate::cargo::{Builder, Diagnostic, Guest, Launch, Role, expansions};
use crate::error::{Doing, Error};
use crate::files::write_atomically;
use crate::process::Group;
use crate::subject::Subject;
use crate::writer::{Layout, Line};

pub(super) const WHAT: &str = "the generated tests";
const FILE: &str = "generated_suite.rs";
/// Stands for the header, which a crate that wants documentation needs.
const HEADER: &str = "//! Tests.\n";

pub(super) struct Program<'a> {
    subject: &'a Subject,
    /// Absent if it does not compile.
    launch: Option<Launch>,
    pub layout: Layout,
    pub diagnostics: Vec<Diagnostic>,
}

/// A line of libtest's JSON output.
#[derive(Deserialize)]
struct Event {
    event: String,
    name: String,
    #[serde(default)]
    stdout: String,
}

impl<'a> Program<'a> {
    /// Compiles against the library with the builder's features.
    pub fn compile(suite: &Suite<'a>, builder: &Builder, role: Role) -> Result<Self, Error> {
        let (subject, layout) = (suite.subject, Layout::new(suite));
        let root = subject.scratch.path().join("suite").join(FILE);
        // The file that a module joins declares the crate already.
        let declaration = match (&suite.module, subject.instrumented.survey.edition) {
            (Some(_), 2015) => format!("extern crate {};", subject.model.crate_name),
            _ => String::new(),
        };
        write_atomically(&root, format!("{HEADER}{}{declaration}", layout.text()))?;
        let guest = Guest {
            what: WHAT,
            root: &root,
            role,
        };
        let _lock = builder.lock()?;
        let compiled = builder.guest(guest, None)?;
        Ok(Self {
            subject,
            launch: compiled.launch,
            layout,
            diagnostics: compiled.diagnostics,
        })
    }

    /// The diagnostics of one level, each with the line that it is about.
    pub fn complaints(&self, level: DiagnosticLevel) -> impl Iterator<Item = (&Diagnostic, &Line)> {
        self.diagnostics
            .iter()
            .filter(move |it| it.level == level)
            .flat_map(move |diagnostic| {
                let primary = diagnostic.spans.iter().filter(|span| span.is_primary);
                let ours = primary
                    .filter_map(|span| expansions(span).find(|it| it.file_name.ends_with(FILE)));
                ours.filter_map(move |span| Some((diagnostic, self.line(span.line_start.max(2))?)))
            })
    }

    fn line(&self, number: usize) -> Option<&Line> {
        self.layout.lines.get(number.checked_sub(2)?)
    }

    /// The tests that began and did not pass, each with the line of the suite at which it failed.
    pub fn run(
        &self,
        arguments: &[&str],
        limit: Duration,
    ) -> Result<BTreeMap<String, Option<&Line>>, Error> {
        let launch = self.launch.as_ref();
        let launch = launch.ok_or_else(|| Error::Worker(format!("has not built {WHAT}")))?;
        let executable = &launch.executable;
        let mut output = tempfile::tempfile().doing("write in", std::env::temp_dir())?;
        let mut command = launch.command();
        command
            .args(["-Zunstable-options", "--format=json"])
            .args(arguments)
            .envs([("RUSTC_BOOTSTRAP", "1"), ("RUST_BACKTRACE", "0")])
            .env_remove("RUST_TEST_NOCAPTURE");
        command
            .stderr(Stdio::null())
            .stdout(output.try_clone().doing("run", executable)?);
        let confinement = &self.subject.launcher.confinement;
        confinement
            .apply(&mut command)
            .doing("confine", executable)?;
        let status = Group::spawn(&mut command)
            .and_then(|mut group| group.wait(limit))
            .doing("run", executable)?;
        output.rewind().doing("run", executable)?;

        let mut failures = BTreeMap::new();
        for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
            let Ok(Event {
                event,
                name,
                stdout,
            }) = serde_json::from_slice(&line)
            else {
                continue;
            };
            let place = stdout
                .split_once(&format!("{FILE}:"))
                .and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
            match event.as_str() {
                "ok" | "ignored" => failures.remove(&name),
                _ => failures.insert(name, place.and_then(|number| self.line(number))),
            };
        }
        match status {
            Some(status) if !status.success() && failures.is_empty() => {
                Err(Error::Worker(format!("cannot run {WHAT} ({status})")))
            }
            _ => Ok(failures),
        }
    }
}
