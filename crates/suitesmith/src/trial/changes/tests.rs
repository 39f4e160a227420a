use super::*;
use crate::project::harness::SourceFile;
use crate::project::write_atomically;

const OURS: &str = "fn f() {\n    1\n}\n";
const HUNK: &str = "@@ -1,3 +1,3 @@\n fn f() {\n-    0\n+    1\n }\n";

/// The lines that a diff picks in the member `ours` of a workspace that has these other files.
fn picked(diff: &str, others: &[(&str, &str)]) -> Result<Vec<u32>, DiffError> {
    let folder = tempfile::tempdir().unwrap();
    let manifests = ["Cargo.toml", "ours/Cargo.toml", "theirs/Cargo.toml"].map(|it| (it, ""));
    for (name, text) in [("ours/src/lib.rs", OURS)]
        .iter()
        .chain(&manifests)
        .chain(others)
    {
        write_atomically(&folder.path().join(name), text).unwrap();
    }
    let members = ["", "ours", "theirs"].map(|it| folder.path().join(it));
    let source = SourceFile {
        path: "src/lib.rs".into(),
        text: OURS.into(),
    };
    let mut lines = Changes::parse(diff)?.lines(&members[1], &members, &[source])?;
    Ok(lines.remove(0).into_iter().collect())
}

fn unified(path: &str) -> String {
    format!("--- {path}\n+++ {path}\n{HUNK}")
}

#[test]
fn a_path_may_start_anywhere_and_have_any_prefix() {
    for path in [
        "b/ours/src/lib.rs",
        "ours/src/lib.rs",
        "b/src/lib.rs",
        "./src/lib.rs",
        "lib.rs",
        "new/x/y/ours/src/lib.rs",
        "/builds/runner/ours/src/lib.rs",
        "../ours/src/lib.rs",
    ] {
        assert_eq!(picked(&unified(path), &[]).unwrap(), [2], "{path}");
    }
}

#[test]
fn the_lines_shown_tell_namesakes_apart() {
    let (relative, other) = (unified("b/src/lib.rs"), "fn g() {}\n");
    let namesakes = [("src/lib.rs", other), ("b/src/lib.rs", other)];
    assert_eq!(picked(&relative, &namesakes).unwrap(), [2]);
    let theirs = relative.replace("fn f", "fn g");
    let root = OURS.replace("fn f", "fn g");
    assert!(
        picked(&theirs, &[("src/lib.rs", &root)])
            .unwrap()
            .is_empty()
    );
}

#[test]
fn a_copy_of_the_package_stands_for_it_and_another_member_does_not() {
    let copy = [("new/ours/src/lib.rs", OURS), ("new/ours/Cargo.toml", "")];
    assert_eq!(
        picked(&unified("b/new/ours/src/lib.rs"), &copy).unwrap(),
        [2]
    );
    let twin = [("theirs/src/lib.rs", OURS)];
    assert!(
        picked(&unified("b/theirs/src/lib.rs"), &twin)
            .unwrap()
            .is_empty()
    );
}

#[test]
fn a_diff_that_would_pick_too_little_is_refused_with_its_cause() {
    let good = unified("b/ours/src/lib.rs");
    let git = "diff --git a/ours/src/lib.rs b/ours/src/lib.rs\nindex 1..2 100644\n";
    for (diff, cause) in [
        (
            good.replace("+    1", "+    2"),
            "does not match src/lib.rs:2",
        ),
        (unified("b/ours/src/gone.rs"), "not in this tree"),
        (
            format!("{good}Only in new/ours: src\n"),
            "without its lines",
        ),
        (
            format!("{git}Binary files a/ours/src/lib.rs and b/ours/src/lib.rs differ\n"),
            "without its lines",
        ),
        (format!("{git}{good}diff --cc src/x.rs\n"), "combined"),
        ("*** a\n--- b\n***************\n".to_owned(), "context diff"),
        (
            "Binary files a/x and b/x differ\n2c2\n< 0\n---\n> 1\n".to_owned(),
            "not a unified diff",
        ),
        (format!("\u{1b}[1m{good}"), "colours"),
        (
            format!("{git}{}", good.replace("@@ ", "@@\u{a0}")),
            "not a unified diff",
        ),
        (good.chars().flat_map(|it| [it, '\0']).collect(), "UTF-16"),
    ] {
        let error = picked(&diff, &[]).unwrap_err().to_string();
        assert!(error.contains(cause), "{diff}\n{error}");
    }
}

#[test]
fn what_is_no_source_is_passed_over() {
    let rest = "Only in new: target\nBinary files old/logo.png and new/logo.png differ\n";
    let diff = unified("b/README.md") + rest + &unified("b/ours/src/lib.rs");
    assert_eq!(picked(&diff, &[]).unwrap(), [2]);
}
