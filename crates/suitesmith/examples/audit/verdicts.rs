//! A mutant that is edited into the real source gets the same verdict from `cargo test`.

use std::fs;
use std::time::Instant;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use suitesmith::mutate::{Options, mutate};
use suitesmith::project::Package;

use crate::{Result, cargo};

pub fn check(package: &Package, size: usize) -> Result<bool> {
    let report = mutate(package, &Options::default(), &())?;
    let viable = report
        .mutants
        .iter()
        .filter(|it| it.status.is_caught() || it.status.is_missed());
    let viable: Vec<_> = viable.collect();
    let succeeds = |flag: &str| -> Result<bool> {
        let mut command = cargo(package, "test");
        // Lints such as `unconditional_panic` would refuse some edits.
        command.env("RUSTFLAGS", "--cap-lints=allow");
        Ok(command.args(["--tests", flag]).output()?.status.success())
    };
    succeeds("--no-run")?;
    let started = Instant::now();
    if !succeeds("--no-fail-fast")? {
        return Err(format!("the tests of {} fail as they are", package.name()).into());
    }
    // It stops an endless test, and one that would take all memory.
    let seconds = 10 + 3 * started.elapsed().as_secs();
    let runner = format!("timeout {seconds} prlimit --data=4294967296");
    let (mut sampled, mut caught, mut agreed) = (0, 0, 0);
    for mutant in viable.sample(&mut Pcg64Mcg::seed_from_u64(1), size) {
        let source = report.source(mutant);
        let path = package.root().join(&source.path);
        fs::write(&path, report.edit(mutant).apply())?;
        let compiles = succeeds("--no-run")?;
        let fails = !succeeds(&format!("--config=target.'cfg(all())'.runner='{runner}'"))?;
        fs::write(&path, &source.text)?;

        sampled += 1;
        caught += usize::from(mutant.status.is_caught());
        if compiles && fails == mutant.status.is_caught() {
            agreed += 1;
        } else {
            let (place, edit, status) = (report.place(mutant), report.edit(mutant), mutant.status);
            println!("  {place}: {edit}: {status}, but compiles: {compiles}, fails: {fails}");
        }
    }
    println!(
        "{}: {agreed} of {sampled} verdicts agree ({caught} caught)",
        package.name()
    );
    Ok(agreed == sampled)
}
