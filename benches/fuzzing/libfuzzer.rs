//! The peer, built as cargo-fuzz builds it with `--sanitizer none`.

use std::process::Command;

use suitesmith::project::{Package, write_atomically};

use super::Result;

const COVERAGE: [&str; 4] = [
    "level=4",
    "inline-8bit-counters",
    "pc-table",
    "trace-compares",
];

/// Its executions a second, from an empty corpus.
pub fn rate(package: &Package, function: &str, seconds: u64) -> Result<f64> {
    let folder = package.root().join("target/libfuzzer");
    let (name, path) = (package.name(), package.root());
    let manifest = format!(
        "package = {{ name = 'peer', edition = '2021' }}
         workspace = {{}}
         dependencies = {{ libfuzzer-sys = '0.4', parser = {{ package = {name:?}, path = {path:?} }} }}"
    );
    // A panic must not end the run.
    let source = format!(
        "#![no_main]
         libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|_| {{}})), |bytes: &[u8]| {{
             let _ = str::from_utf8(bytes).map(|it| std::panic::catch_unwind(|| parser::{function}(it)));
         }});"
    );
    write_atomically(&folder.join("Cargo.toml"), manifest)?;
    write_atomically(&folder.join("src/main.rs"), source)?;

    let coverage = COVERAGE.map(|it| format!("-Cllvm-args=-sanitizer-coverage-{it}"));
    let flags = "-Cpasses=sancov-module -Cdebug-assertions -Ccodegen-units=1";
    let output = Command::new("cargo")
        .args(["run", "--quiet", "--release", "--target=host-tuple", "--"])
        .args(["-seed=1", "-print_final_stats=1"])
        .arg(format!("-max_total_time={seconds}"))
        .env("RUSTFLAGS", format!("{flags} {}", coverage.join(" ")))
        .current_dir(folder)
        .output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let mut lines = log.lines();
    let rate = lines.find_map(|it| it.strip_prefix("stat::average_exec_per_sec:"));
    Ok(rate.ok_or_else(|| log.to_string())?.trim().parse()?)
}
