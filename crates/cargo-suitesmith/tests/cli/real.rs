//! A workspace as they really are, in `fixtures/real`: reached through a link, with a linked
//! source, an ignored file that the build needs, and dependencies outside it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ran, items, suitesmith, temporary};

struct Workspace(TempDir);

impl Workspace {
    fn new() -> Self {
        let this = Self(temporary("tests/fixtures/real"));
        symlink("work space", this.path("link")).unwrap();
        symlink(
            "../../../linked.rs",
            this.path("link/library/src/linked.rs"),
        )
        .unwrap();
        this.write("link/.gitignore", "*.in");
        this.write("link/library/limit.in", "9");
        let source = fs::read_to_string(this.path("linked.rs")).unwrap();
        this.write(
            "linked.rs",
            &format!("\u{feff}{}", source.replace('\n', "\r\n")),
        );
        this
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        suitesmith::project::write_atomically(&self.path(name), text).unwrap();
    }

    fn run(&self, arguments: &str) -> Ran {
        let arguments = format!("{arguments} --offline --json --manifest-path link/Cargo.toml");
        Ran::of(&mut suitesmith(self.0.path(), &arguments))
    }

    /// The line, column and replacement of each survivor.
    fn survivors(&self) -> Value {
        let report = self.run("mutate -p library --operators classic").json(2);
        let mutants = items(&report["files"]["src/linked.rs"]["mutants"]);
        let edit = |it: &Value| {
            let start = &it["location"]["start"];
            json!([start["line"], start["column"], it["replacement"]])
        };
        mutants
            .filter(|it| it["status"] == "Survived")
            .map(edit)
            .collect()
    }
}

#[test]
fn a_dev_dependency_is_built_only_once_a_test_needs_it() {
    let workspace = Workspace::new();
    let equivalent = json!([[3, 14, ">="], [3, 45, "-"]]);
    assert_eq!(workspace.survivors(), equivalent);
    assert!(!workspace.path("costly/was-built").exists());

    let test = "#[test] fn price() { assert_eq!(library::clamp(200), outside::price!()); }";
    workspace.write("link/library/tests/price.rs", test);
    assert_eq!(workspace.survivors(), equivalent);
    assert!(workspace.path("costly/was-built").exists());
}

#[test]
fn two_runs_at_once_each_write_the_whole_suite() {
    let workspace = Workspace::new();
    let source = fs::read(workspace.path("linked.rs")).unwrap();
    let generate = || workspace.run("generate --workspace --evaluations 500");
    let runs = std::thread::scope(|threads| {
        let other = threads.spawn(generate);
        [generate(), other.join().unwrap()]
    });
    assert!(runs[0].stderr.contains("Skipping `app` has no library"));
    for report in runs.map(|ran| ran.json(0)) {
        let branches = &report["packages"][0]["coverage"]["branches"];
        assert_eq!(*branches, json!({"covered": 2, "total": 2}));
    }
    let written = fs::read_dir(workspace.path("link/library/tests")).unwrap();
    assert_eq!(written.count(), 1);
    // Only a file whose checksum holds is replaced.
    generate().json(0);
    assert_eq!(fs::read(workspace.path("linked.rs")).unwrap(), source);
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_run_takes_the_subprocesses_of_its_tests_with_it() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::net::UnixListener;
    use std::process::Stdio;

    let workspace = Workspace::new();
    // The subprocess holds the socket open for as long as it lives. It waits a little, since the
    // keeper learns of a test only just after that has started.
    let test = r#"#[test] fn waits() {
        let socket = std::os::unix::net::UnixStream::connect(env!("SOCKET")).unwrap();
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "sleep 1; echo started; exec sleep 120"]);
        shell.stdout(std::os::fd::OwnedFd::from(socket)).status().unwrap();
    }"#;
    workspace.write("link/library/tests/waits.rs", test);
    let listener = UnixListener::bind(workspace.path("socket")).unwrap();
    let mut command = suitesmith(&workspace.path("link"), "locate -p library --test waits");
    command
        .env("SOCKET", workspace.path("socket"))
        .stderr(Stdio::null());
    let mut run = command.spawn().unwrap();
    listener.set_nonblocking(true).unwrap();
    let (socket, _) = loop {
        assert_eq!(run.try_wait().unwrap(), None);
        match listener.accept() {
            Ok(accepted) => break accepted,
            Err(_) => std::thread::sleep(std::time::Duration::from_millis(20)),
        }
    };
    socket
        .set_read_timeout(Some(std::time::Duration::from_secs(60)))
        .unwrap();
    let mut lines = BufReader::new(socket).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "started");
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(lines.next().is_none());
}
