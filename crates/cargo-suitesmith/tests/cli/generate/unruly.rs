use std::fs;
use std::net::TcpListener;

use super::Project;
use crate::support::{Ran, items};

#[test]
fn unruly_code_harms_neither_the_run_nor_the_user() {
    let project = Project::new("unruly", "tests/fixtures/generate");
    let (folder, listener) = (
        tempfile::tempdir().unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let kept = folder.path().join("kept");
    fs::write(&kept, "mine").unwrap();
    let permissions = fs::metadata(&kept).unwrap().permissions();
    let mut command = project.command("-p unruly --evaluations 6000 --json");
    command
        .env("UNRULY_FOLDER", folder.path())
        .env("UNRULY_ADDRESS", listener.local_addr().unwrap().to_string());
    let report = Ran::of(&mut command).json(0);

    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(fs::metadata(&kept).unwrap().permissions(), permissions);
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
    let suite = project.read("unruly/tests/suitesmith.rs");
    for name in ["doze", "quit", "listen", "scribble", "unlock", "phone"] {
        assert!(!suite.contains(name), "{suite}");
        assert!(
            items(&report["skipped"]).any(|it| it["item"] == format!("unruly::{name}")),
            "{name}"
        );
    }
    assert!(
        suite.contains("assert_eq!(calm(") && suite.contains("fn pick_panics"),
        "{suite}"
    );

    let source = project.read("unruly/src/lib.rs");
    let function = |line: u64| {
        source
            .lines()
            .take(line as usize)
            .filter_map(|it| it.strip_prefix("pub fn ")?.split('(').next())
            .last()
            .unwrap()
    };
    let found: Vec<_> = items(&report["findings"])
        .map(|it| function(it["line"].as_u64().unwrap()))
        .collect();
    assert_eq!(
        found,
        ["spin", "sink", "chop", "wait", "span"],
        "{:#}",
        report["findings"]
    );
    assert!(
        suite.contains("spin(77)") && suite.contains("sink(78)"),
        "{suite}"
    );
}
