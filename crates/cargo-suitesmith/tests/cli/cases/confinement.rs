//! Neither a mutant nor a generated test changes anything real.

use std::fs;
use std::os::unix::fs::symlink;

use super::{ADD, Case, count};

#[test]
fn a_mutant_cannot_delete_a_file_through_a_link() {
    let case = Case::new("link-out-of-the-copy");
    case.write("../keep/keep.txt", "precious");
    symlink("../b/data", case.root.join("a/link")).unwrap();
    symlink(case.outside.path().join("keep"), case.root.join("b/link")).unwrap();
    let report = case
        .run("mutate --operators negate-conditionals --unconfined --json")
        .json(0);
    assert!(count(&report, "Killed") > 0);
    assert!(case.root.join("b/data/keep.txt").exists());
    assert!(case.root.join("../keep/keep.txt").exists());
}

#[test]
fn a_test_that_writes_elsewhere_is_told_the_flag() {
    let test = r#"#[test] fn writes() {
        std::fs::write(std::env::temp_dir().join("mine"), "").unwrap();
        std::fs::write(std::env::var("OUTSIDE").unwrap() + "/written", "").unwrap();
    }"#;
    let case = Case::library(&format!("{ADD}{test}"));
    let ran = case.run("mutate");
    let is_written = || fs::exists(case.outside.path().join("written")).unwrap();
    if ran.stderr.contains("no Landlock") {
        return assert!(ran.status == 0 && is_written());
    }
    assert!(
        ran.status == 4 && ran.stderr.contains("Pass `--unconfined`"),
        "{ran:?}"
    );
    assert!(!is_written());
    case.assert_all_killed("mutate --unconfined");
    assert!(is_written());
}

/// Each call has arguments that would do nothing, were it let through.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_call_that_reaches_other_processes_gets_no_test() {
    let calls = [
        ("shmctl", 31),
        ("sendto", 44),
        ("execve", 59),
        ("semop", 65),
        ("msgsnd", 69),
        ("setpriority", 141),
        ("tkill", 200),
        ("sched_setaffinity", 203),
        ("tgkill", 234),
        ("prlimit", 302),
        ("clock_adjtime", 305),
        ("fsmount", 432),
    ];
    let function = |(name, number): (&str, i32)| {
        format!(
            "pub fn {name}() -> bool {{ unsafe {{ syscall({number}, -1i64, -1i64, -1i64, -1i64) < 0 }} }}\n"
        )
    };
    let functions = calls.map(function).concat() + &function(("getppid", 110));
    let case = Case::library(&format!(
        "extern \"C\" {{ fn syscall(number: i64, ...) -> i64; }}\n{functions}"
    ));
    case.run("generate --evaluations 300 --json").json(0);
    let suite = case.read("tests/suitesmith.rs");
    assert!(suite.contains("getppid()"), "{suite}");
    for (name, _) in calls {
        assert!(!suite.contains(&format!("{name}()")), "{suite}");
    }
}
