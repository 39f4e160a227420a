use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitesmith_core::trace::{Call, CallResult, Callable, Trace};
use suitesmith_core::{ExecutionError, Executor, Goals};
use suitesmith_fitness::{Coverage, CriterionKind, normalise};

use crate::fixture::{add_mutant, coverage, table, trace};

/// Any graph at all, with edges that leave the function and the table.
fn programs() -> impl Strategy<Value = String> {
    let site = (
        prop::sample::select(&["c", "c", "c", "c", "s", "s", "s", "C", "S", "e"]),
        vec(0..14u32, 0..3),
    );
    vec(site, 0..12).prop_map(|sites| {
        sites.iter().fold("e1".into(), |text, (kind, successors)| {
            let name = |&to: &u32| if to == 13 { "x".into() } else { to.to_string() };
            format!(
                "{text} {kind}{}",
                successors.iter().map(name).collect::<Vec<_>>().join(",")
            )
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_goal_descends_from_a_root(program in programs()) {
        let callable = Callable { function: 0, classes: 2, fallible: true };
        let goals = coverage(CriterionKind::ALL, &table(&program), &[callable]);
        let mut open = vec![false; goals.count()];
        for goal in (0..goals.count()).cycle().take(goals.count().pow(2)) {
            let parents = goals.parents(goal as u32);
            open[goal] = parents.is_empty() || parents.iter().any(|&parent| open[parent as usize]);
        }
        prop_assert!(!open.contains(&false));
    }

    #[test]
    fn a_goal_is_listed_once_and_missed_by_a_positive_distance(
        program in programs(),
        hits in btree_map(0..14u32, any::<[f64; 2]>(), 0..8),
    ) {
        let mut table = table(&program);
        (0..14).for_each(|site| add_mutant(&mut table, site, true));
        let callable = Callable { function: 0, classes: 2, fallible: true };
        let mut goals = coverage(CriterionKind::ALL, &table, &[callable]);
        let mut test = trace(&[], &Vec::from_iter(hits));
        test.infections = test.hits.iter().map(|hit| (hit.site, hit.distances[0])).collect();
        test.calls = [0, 0, 50].map(|function| Call { function, result: CallResult::Error }).into();

        let evaluation = goals.judge(&test);
        prop_assert!(evaluation.missed.iter().all(|&(_, fitness)| fitness > 0.0 && fitness.is_finite()));
        let mut listed = evaluation.covered.clone();
        listed.extend(evaluation.missed.iter().map(|&(goal, _)| goal));
        listed.sort_unstable();
        prop_assert!(listed.is_sorted_by(|a, b| a < b));

        goals.judge(&trace(&[0, 1, 2, 3, 4, 5], &[]));
        prop_assert_eq!(goals.judge(&test), evaluation);
    }

    #[test]
    fn a_step_of_one_shows(power in 0..=40u32, less in 0..1000u64, level in 0..32u8) {
        let distance = (1u64 << power).saturating_sub(less) as f64;
        let fitness = |distance| f64::from(level) + normalise(distance);
        prop_assert!(fitness(distance) < fitness(distance + 1.0));
    }
}

#[test]
fn every_distance_normalises_to_between_zero_and_one() {
    for distance in [-1.0, 0.0, 5e-324, 1.0, f64::MAX, f64::INFINITY, f64::NAN] {
        assert!(
            normalise(distance) > 0.0 && normalise(distance) < 1.0,
            "{distance}"
        );
    }
    assert_eq!(normalise(f64::NAN), normalise(f64::INFINITY));
}

/// Each test is its own trace.
struct Replay;

impl Executor<Trace> for Replay {
    fn execute(&mut self, tests: &[&Trace]) -> Result<Vec<Trace>, ExecutionError> {
        Ok(tests.iter().copied().cloned().collect())
    }
}

#[test]
fn a_waiting_goal_is_measured_from_the_test_that_covers_its_parent() {
    // Three nested conditions. Goals 0 and 1 are the first's outcomes, and so on.
    let table = table("e1 c2,x c3,x c4,x sx");
    let criteria = CriterionKind::build_all(&[CriterionKind::Branch], &table, &[]);
    let mut goals = Coverage::new(Replay, criteria);
    let outside = trace(&[0], &[(1, [0.0, 5.0])]);
    let inside = trace(&[0], &[(1, [1.0, 0.0]), (2, [0.0, 5.0])]);
    let missed = |goals: &mut Coverage<Replay>, test| {
        let evaluation = goals.evaluate(&[test]).unwrap().remove(0);
        let mut missed = Vec::from_iter(evaluation.missed.iter().map(|it| it.0));
        missed.sort_unstable();
        missed
    };
    goals.skip_waiting(true);
    assert_eq!(missed(&mut goals, &outside), [1]);
    assert_eq!(missed(&mut goals, &inside), [0, 3]);
    assert_eq!(missed(&mut goals, &outside), [1, 2, 3]);
    goals.skip_waiting(false);
    assert_eq!(missed(&mut goals, &outside), [1, 2, 3, 4, 5]);
}
