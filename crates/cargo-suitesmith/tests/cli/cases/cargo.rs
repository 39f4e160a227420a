//! What `cargo test` builds and runs, we do.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{ADD, Case, Ran, assert_all_killed, count};

fn host() -> String {
    let output = std::process::Command::new("rustc")
        .args(["--print", "host-tuple"])
        .output();
    String::from_utf8(output.unwrap().stdout)
        .unwrap()
        .trim()
        .to_owned()
}

#[test]
fn a_binary_may_have_the_name_of_a_folder_of_ours() {
    Case::new("binary-named-tree").assert_all_killed("mutate");
}

#[test]
fn a_build_dir_may_outlive_the_target_directory() {
    let case = Case::new("build-dir");
    case.assert_all_killed("mutate");
    fs::remove_dir_all(case.root.join("target/suitesmith/.build")).unwrap();
    case.assert_all_killed("mutate");
}

#[test]
fn a_dev_dependency_may_depend_on_the_package() {
    Case::new("dev-dependency-cycle").assert_all_killed("mutate");
}

#[test]
fn generated_tests_see_the_features_that_dev_dependencies_turn_on() {
    let case = Case::new("dev-dependency-features");
    case.assert_all_covered();
    assert!(case.read("tests/suitesmith.rs").contains("\"HI\""));
    case.other("cargo", "test --test suitesmith");
}

#[test]
fn a_dylib_gets_tests_and_the_line_that_lets_cargo_link_them() {
    let case = Case::new("dylib");
    let report = case.assert_all_covered();
    let stanza = report["manifest_stanza"].as_str().unwrap();
    let manifest = case.read("Cargo.toml");
    case.write(
        "Cargo.toml",
        &manifest.replace("[lib]\ncrate-type = [\"dylib\"]\n", stanza),
    );
    case.other("cargo", "test --test suitesmith");
}

#[test]
fn a_cdylib_stays_right_from_one_job_to_the_next() {
    let case = Case::library(ADD);
    case.append("Cargo.toml", "[lib]\ncrate-type = ['cdylib', 'rlib']\n");
    case.assert_all_covered();
    case.assert_all_killed("mutate --test suitesmith");
    case.assert_all_covered();
}

#[test]
fn arguments_may_come_in_a_file() {
    let case = Case::new("long-command");
    let features = (0..5000).map(|it| format!("feature_with_a_long_name_{it:05} = []\n"));
    case.append(
        "Cargo.toml",
        &format!("[features]\n{}", String::from_iter(features)),
    );
    case.assert_all_killed("mutate");
}

#[test]
fn the_stacks_of_many_threads_are_no_use_of_memory() {
    Case::new("many-threads").assert_all_killed("mutate");
}

#[test]
fn cargos_coming_layouts_work() {
    for variable in [
        "CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT",
        "CARGO_UNSTABLE_NO_EMBED_METADATA",
    ] {
        let case = Case::new("new-layout");
        let mut command = case.command("mutate --doctests --json");
        assert_all_killed(&Ran::of(
            command.env("RUSTC_BOOTSTRAP", "1").env(variable, "true"),
        ));
    }
}

#[test]
fn tests_run_through_the_users_runner() {
    let (case, host) = (Case::new("runner"), host());
    let config = format!(
        "[target.{host}]\nrunner = ['env', 'VIA_RUNNER=a b']\n[build]\ntarget = '{host}'\n"
    );
    case.write(".cargo/config.toml", &config);
    case.assert_all_killed("mutate");
}

#[test]
fn the_users_wrapper_is_called_and_their_build_stays_fresh() {
    let case = Case::library(ADD);
    let (wrapper, log) = (case.root.join("wrap"), case.outside.path().join("log"));
    case.write(
        "wrap",
        &format!(
            "#!/bin/sh\necho \"$@\" >> '{}'\nexec \"$@\"\n",
            log.display()
        ),
    );
    fs::set_permissions(wrapper, fs::Permissions::from_mode(0o755)).unwrap();
    case.write(".cargo/config.toml", "build.rustc-wrapper = './wrap'\n");
    case.other("cargo", "build");
    case.assert_all_killed("mutate");
    assert!(fs::read_to_string(&log).unwrap().contains("__suitesmith"));
    assert!(!case.other("cargo", "build").stderr.contains("Compiling"));

    // Nor does our own second run compile anything.
    fs::write(&log, "").unwrap();
    case.assert_all_killed("mutate");
    assert!(!fs::read_to_string(&log).unwrap().contains("src/lib.rs"));
}

#[test]
fn an_edit_between_two_runs_is_seen() {
    let case = Case::library(ADD);
    case.assert_all_killed("mutate");
    case.write("src/lib.rs", &ADD.replace("assert!(!add(3));", ""));
    assert!(count(&case.run("mutate --json").json(2), "Survived") > 0);
}

#[cfg(target_os = "linux")]
#[test]
fn tests_find_a_library_that_the_build_script_made() {
    Case::new("shared-library").assert_all_killed("mutate");
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_static_runtime_has_a_clock() {
    let case = Case::new("static-runtime");
    let config = format!(
        "[build]\ntarget = '{}'\nrustflags = ['-Ctarget-feature=+crt-static']\n",
        host()
    );
    case.write(".cargo/config.toml", &config);
    case.assert_all_covered();
}

#[test]
fn features_and_default_members_are_chosen_as_by_cargo() {
    let case = Case::new("workspace-features");
    case.assert_all_killed("mutate --workspace --features x");
    assert_eq!(count(&case.run("mutate --json").json(0), "Killed"), 12);
    case.run("mutate --features y")
        .assert_refused("has the feature `y`");
}

#[test]
fn tests_may_ask_git_about_the_package() {
    let test = r#"#[test] fn asks_git() {
        let git = |it: &[&str]| std::process::Command::new("git").args(it).output().unwrap().stdout;
        assert_eq!(git(&["log", "--format=%s"]), b"start\n");
        assert_eq!(git(&["status", "--porcelain"]), b"");
        let top = String::from_utf8(git(&["rev-parse", "--show-toplevel"])).unwrap();
        assert_eq!(top.trim(), env!("CARGO_MANIFEST_DIR"));
    }"#;
    let mut case = Case::library(&format!("{ADD}{test}"));
    case.write(".gitignore", "target/\nCargo.lock\n");
    for command in ["init", "add .", "commit -m start", "worktree add ../second"] {
        case.git(command);
    }
    case.assert_all_killed("mutate");
    case.root = case.outside.path().join("second");
    case.assert_all_killed("mutate");
}

#[test]
fn tests_may_run_an_example() {
    let case = Case::library(ADD.lines().next().unwrap());
    case.write(
        "examples/show.rs",
        r#"fn main() { print!("{:?}", [3, 4].map(w::add)) }"#,
    );
    let test = r#"#[test] fn shows() {
        let own = std::env::current_exe().unwrap();
        let example = own.ancestors().nth(2).unwrap().join("examples").join("show");
        assert_eq!(std::process::Command::new(example).output().unwrap().stdout, b"[false, true]");
    }"#;
    case.write("tests/t.rs", test);
    case.assert_all_killed("mutate");
}
