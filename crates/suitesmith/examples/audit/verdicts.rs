//! A mutant that is edited into the real source gets the same verdict from `cargo test`.

use std::fs;
use std::process::Command;
use std::time::Instant;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use suitesmith::mutate::{Judges, Options, Report, mutate_all};
use suitesmith::project::Package;

use crate::Result;

const LONGEST: &str = "120s";

pub fn check(members: &[Package], judges: Judges, size: usize) -> Result<bool> {
    let is_whole = judges == Judges::Workspace;
    let mut options = Options::default();
    options.judges = judges;
    options.doctests = is_whole;
    options.rebuild = is_whole;
    let jobs = Vec::from_iter(members.iter().map(|it| (it.clone(), options.clone())));
    let reports: Vec<Report> = mutate_all(&jobs, &())
        .into_iter()
        .collect::<std::result::Result<_, _>>()?;
    let mutants = reports
        .iter()
        .flat_map(|report| report.mutants.iter().map(move |it| (report, it)));
    let viable =
        Vec::from_iter(mutants.filter(|(_, it)| it.status.is_caught() || it.status.is_missed()));

    let (package, scope) = (
        &members[0],
        if is_whole { "--workspace" } else { "--tests" },
    );
    let succeeds = |flag: &str| -> Result<bool> {
        // A procedural macro can keep the compiler busy for ever.
        let mut command = Command::new("timeout");
        command
            .args([LONGEST, "cargo", "test"])
            .current_dir(package.root());
        // Lints such as `unconditional_panic` would refuse some edits.
        command.env("RUSTFLAGS", "--cap-lints=allow");
        Ok(command.args([scope, flag]).output()?.status.success())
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
    for (report, mutant) in viable.sample(&mut Pcg64Mcg::seed_from_u64(1), size) {
        let source = report.source(mutant);
        let path = report.root.join(&source.path);
        fs::write(&path, report.edit(mutant).apply())?;
        let compiles = succeeds("--no-run")?;
        let fails =
            !compiles || !succeeds(&format!("--config=target.'cfg(all())'.runner='{runner}'"))?;
        fs::write(&path, &source.text)?;

        sampled += 1;
        caught += usize::from(mutant.status.is_caught());
        // A procedural macro is caught by a build that it breaks.
        let may_break = mutant.status.is_caught() && mutant.killed_by.is_none();
        if (compiles || may_break) && fails == mutant.status.is_caught() {
            agreed += 1;
        } else {
            let (place, edit, status) = (report.place(mutant), report.edit(mutant), mutant.status);
            println!("  {place}: {edit}: {status}, but compiles: {compiles}, fails: {fails}");
        }
    }
    println!(
        "{}: {agreed} of {sampled} verdicts agree ({caught} caught)",
        Vec::from_iter(members.iter().map(Package::name)).join(", ")
    );
    Ok(agreed == sampled)
}
