use super::Project;
use crate::support::{Ran, items, suitesmith};

/// Whether a text of just the length that it names turns up depends on the seed.
const LENGTH_CHECK_LINE: u64 = 52;

#[test]
fn mutants_that_need_a_crash_a_round_trip_or_a_near_copy_are_killed() {
    let project = Project::new("narrow", "tests/fixtures/generate");
    project
        .generate("-p narrow --evaluations 20000 --json")
        .json(0);
    let report = Ran::of(&mut suitesmith(&project.0, "mutate -p narrow --json")).json(2);
    let mutants = items(&report["files"]["src/lib.rs"]["mutants"]);
    let survivors = mutants.filter(|it| it["status"] != "Killed");
    let lines = survivors.map(|it| it["location"]["start"]["line"].as_u64().unwrap());
    // No one call shows those of `blink`. Those of `touch` only leave out its read.
    assert_eq!(
        Vec::from_iter(lines.filter(|line| *line != LENGTH_CHECK_LINE)),
        [9, 10, 11, 21, 26, 26, 26, 26],
        "{}",
        project.read("narrow/tests/suitesmith.rs")
    );
}
