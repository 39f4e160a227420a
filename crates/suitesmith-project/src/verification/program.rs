//! Confined runs of a program that libtest drives.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use serde::Deserialize;

use crate::cargo::{Compiled, Launch};
use crate::error::{Doing, Error};
use crate::process::Group;
use crate::subject::Subject;

pub(crate) const WHAT: &str = "the generated tests";
pub(crate) const LIMIT: Duration = Duration::from_secs(20);

pub(crate) struct TestProgram<'a> {
    subject: &'a Subject,
    launch: &'a Launch,
}

/// What libtest says of one test, as JSON.
#[derive(Deserialize)]
struct Event {
    event: String,
    name: String,
    #[serde(default)]
    stdout: String,
    /// Why a `#[should_panic]` test failed.
    #[serde(default)]
    message: String,
    #[serde(default)]
    ignore: bool,
}

/// How a run of some tests ended.
pub(crate) struct Failures {
    /// What each test that did not pass has printed. One that never ended has printed nothing.
    pub outputs: BTreeMap<String, String>,
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
}

impl<'a> TestProgram<'a> {
    pub fn new(subject: &'a Subject, compiled: &'a Compiled) -> Result<Self, Error> {
        let launch = compiled.launch.as_ref().ok_or_else(|| unrun("not built"))?;
        Ok(Self { subject, launch })
    }

    /// The names of the tests that are not ignored.
    pub fn list(&self) -> Result<Vec<String>, Error> {
        let (_, events) = self
            .spawn(&["--list"], LIMIT, false)
            .doing("run", &self.launch.executable)?;
        Ok(events
            .into_iter()
            .filter(|it| !it.ignore)
            .map(|it| it.name)
            .collect())
    }

    /// Runs the tests of these names.
    pub fn run(
        &self,
        names: &[&str],
        flags: &[&str],
        limit: Duration,
        has_backtraces: bool,
    ) -> Result<Failures, Error> {
        let ran = self.spawn(
            &[&["--exact"], flags, names].concat(),
            limit,
            has_backtraces,
        );
        let (status, events) = ran.doing("run", &self.launch.executable)?;
        let (mut outputs, has_run) = (BTreeMap::new(), !events.is_empty());
        for it in events {
            match it.event.as_str() {
                "ok" | "ignored" => outputs.remove(&it.name),
                _ => outputs.insert(it.name, it.stdout + &it.message),
            };
        }
        match status {
            Some(status) if !status.success() && outputs.is_empty() => {
                Err(unrun(&status.to_string()))
            }
            _ if !has_run => Err(unrun("libtest does not know their names")),
            _ => Ok(Failures { outputs, status }),
        }
    }

    fn spawn(
        &self,
        arguments: &[&str],
        limit: Duration,
        has_backtraces: bool,
    ) -> io::Result<(Option<ExitStatus>, Vec<Event>)> {
        let mut output = tempfile::tempfile()?;
        let mut command = self.launch.command();
        command
            .args(["-Zunstable-options", "--format=json"])
            .args(arguments);
        command.envs([("RUSTC_BOOTSTRAP", "1"), ("RUST_BACKTRACE", "0")]);
        command.env("RUST_LIB_BACKTRACE", u8::from(has_backtraces).to_string());
        command.env_remove("RUST_TEST_NOCAPTURE");
        command.stderr(Stdio::null()).stdout(output.try_clone()?);
        let machine = &self.subject.launcher.machine;
        command.env("TMPDIR", machine.folder());
        machine.confinement.apply(&mut command)?;
        let status = Group::spawn(&mut command)?.wait(limit)?;
        let mut bytes = Vec::new();
        output.rewind()?;
        output.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        // What a test prints past libtest may stand in front of an event.
        let events = text
            .lines()
            .filter_map(|line| Some(&line[line.rfind(r#"{ "type": "test""#)?..]));
        Ok((status, events.flat_map(serde_json::from_str).collect()))
    }
}

fn unrun(why: &str) -> Error {
    Error::Worker(format!("cannot run {WHAT} ({why})"))
}
