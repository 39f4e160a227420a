//! Small packages, each with one thing that is easy to get wrong.

mod accounting;
mod applications;
mod behaviour;
mod cargo;
mod confinement;
mod diffs;
mod fuzzing;
mod incremental;
mod laws;
mod learned;
mod private;
mod rebuilds;
mod stored;
mod suites;
mod teams;
mod updates;
mod verdicts;
mod workspaces;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Ran, copy_tree, items, suitesmith};

/// Has six mutants, and a test that kills them all.
const ADD: &str = "pub fn add(a: u8) -> bool { a > 3 }\n\
                   #[test] fn t() { assert!(add(4)); assert!(!add(3)); }\n";

/// A package in a folder of its own, which has room beside it.
struct Case {
    outside: TempDir,
    root: PathBuf,
}

impl Case {
    fn new(name: &str) -> Self {
        let case = Self::empty();
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cases");
        copy_tree(&fixtures.join(name), &case.root);
        case
    }

    /// The package `w`, with this library.
    fn library(text: &str) -> Self {
        let case = Self::empty();
        let manifest = "[package]\nname = 'w'\nedition = '2021'\n[workspace]\n";
        case.write("Cargo.toml", manifest);
        case.write("src/lib.rs", text);
        case
    }

    /// A workspace of members, each with the rest of its manifest and its library.
    fn workspace(members: &[(&str, &str, &str)]) -> Self {
        let case = Self::empty();
        let names = Vec::from_iter(members.iter().map(|it| it.0));
        case.write(
            "Cargo.toml",
            &format!("[workspace]\nresolver = '2'\nmembers = {names:?}\n"),
        );
        for (name, rest, library) in members {
            let manifest = format!("[package]\nname = '{name}'\nedition = '2021'\n{rest}\n");
            case.write(&format!("{name}/Cargo.toml"), &manifest);
            case.write(&format!("{name}/src/lib.rs"), library);
        }
        case
    }

    fn empty() -> Self {
        let outside = tempfile::tempdir().unwrap();
        let root = outside.path().join("a package");
        // All share one shim and one runtime, which would take most of the time.
        let tools = Path::new(env!("CARGO_TARGET_TMPDIR")).join("tools");
        fs::create_dir_all(&tools).unwrap();
        fs::create_dir_all(root.join("target/suitesmith")).unwrap();
        std::os::unix::fs::symlink(tools, root.join("target/suitesmith/.tools")).unwrap();
        Self { outside, root }
    }

    fn write(&self, name: &str, text: &str) {
        suitesmith::project::write_atomically(&self.root.join(name), text).unwrap();
    }

    fn append(&self, name: &str, text: &str) {
        self.write(name, &(self.read(name) + text));
    }

    /// Replaces a part of the library.
    #[track_caller]
    fn edit(&self, from: &str, to: &str) {
        let source = self.read("src/lib.rs");
        assert!(source.contains(from), "{from}");
        self.write("src/lib.rs", &source.replace(from, to));
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = suitesmith(&self.root, arguments);
        command.env_remove("CARGO_TARGET_DIR");
        command.env("OUTSIDE", self.outside.path());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// Runs another program in the package's folder, which must succeed.
    #[track_caller]
    fn other(&self, program: &str, arguments: &str) -> Ran {
        let ran = self.try_other(program, arguments);
        assert_eq!(ran.status, 0, "{ran:?}");
        ran
    }

    fn try_other(&self, program: &str, arguments: &str) -> Ran {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.root);
        Ran::of(command.env_remove("CARGO_TARGET_DIR"))
    }

    #[track_caller]
    fn git(&self, arguments: &str) -> Ran {
        let identity = "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false";
        self.other("git", &format!("{identity} {arguments}"))
    }

    #[track_caller]
    fn assert_all_killed(&self, arguments: &str) {
        assert_all_killed(&self.run(&format!("{arguments} --json")));
    }

    #[track_caller]
    fn assert_all_covered(&self) -> Value {
        let report = self.run("generate --evaluations 2000 --json").json(0);
        let lines = &report["coverage"]["lines"];
        assert!(
            lines["covered"] == lines["total"] && lines["total"] != 0,
            "{report}"
        );
        report
    }
}

#[track_caller]
fn assert_all_killed(ran: &Ran) {
    let report = ran.json(0);
    assert!(count(&report, "Killed") > 0, "{report}");
    assert_eq!(count(&report, "Survived") + count(&report, "NoCoverage"), 0);
}

/// The mutants of a report on one package or on several, each with its file.
fn mutants(report: &Value) -> Vec<(&str, &Value)> {
    if let Some(packages) = report.get("packages") {
        return items(packages).flat_map(mutants).collect();
    }
    let files = report["files"].as_object().unwrap().iter();
    let placed =
        files.flat_map(|(name, file)| items(&file["mutants"]).map(move |it| (&**name, it)));
    placed.collect()
}

fn count(report: &Value, status: &str) -> usize {
    let mutants = mutants(report).into_iter();
    mutants.filter(|(_, it)| it["status"] == status).count()
}

/// The statuses of the mutants in one function, each once.
fn statuses<'a>(report: &'a Value, function: &str) -> Vec<&'a str> {
    let own = mutants(report)
        .into_iter()
        .filter(|(_, it)| it["description"] == format!("in {function}"));
    let statuses =
        std::collections::BTreeSet::from_iter(own.map(|(_, it)| it["status"].as_str().unwrap()));
    statuses.into_iter().collect()
}

/// The place, the change and the status of each mutant.
fn verdicts(report: &Value) -> Vec<String> {
    let describe = |(file, it): (&str, &Value)| {
        format!(
            "{file} {} {} {}",
            it["location"], it["replacement"], it["status"]
        )
    };
    mutants(report).into_iter().map(describe).collect()
}
