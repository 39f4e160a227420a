use suitesmith_core::trace::{Call, CallResult, Callable, Ending, Trace};
use suitesmith_core::{Criterion, Evaluation, Goals};
use suitesmith_fitness::CriterionKind::{self, *};
use suitesmith_fitness::{Channels, Ratio, Structure, criteria, normalise};

use crate::fixture::{NESTED, add_mutant, coverage, table, trace};

const F0: Callable = Callable {
    function: 0,
    classes: 3,
    fallible: true,
};

#[test]
fn fitness_is_approach_level_plus_distance() {
    let mut goals = coverage(&[Branch, Line], &table(NESTED), &[]);
    assert_eq!(
        (goals.range("branch"), goals.range("line")),
        (Some(0..4), Some(4..9))
    );
    let evaluation = goals.judge(&trace(&[0, 1, 6], &[(2, [0.0, 7.0])]));
    // log₂(1 + 7) = 3
    let near = 3.0 / 43.0;
    assert_eq!(evaluation.covered, [0, 4, 5, 8]);
    assert_eq!(
        evaluation.missed,
        [
            (1, near),
            (2, 1.0 + near),
            (3, 1.0 + near),
            (6, near),
            (7, 1.0 + near)
        ]
    );
    let parents: Vec<_> = (0..9).map(|goal| goals.parents(goal)).collect();
    assert_eq!(
        parents,
        [&[][..], &[], &[1], &[1], &[], &[4], &[5], &[6], &[5]]
    );
    assert_eq!(
        goals.describe(3).unwrap(),
        "condition at lib.rs:5:1 in f0 is true"
    );
}

#[test]
fn the_nearest_of_several_ways_counts() {
    let mut goals = coverage(&[Line], &table("e1 c3,2 c3,4 s4 sx"), &[]);
    let evaluation = goals.judge(&trace(&[0, 4], &[(1, [0.0, 2.0]), (2, [0.0, 9.0])]));
    assert_eq!(evaluation.missed, [(1, normalise(2.0))]);
}

#[test]
fn a_retired_goal_is_listed_only_when_covered() {
    let mut goals = coverage(&[Line, Branch], &table(NESTED), &[]);
    (0..8).chain([0, 99]).for_each(|goal| goals.retire(goal));
    let evaluation = goals
        .evaluate(&[&trace(&[0, 1, 6], &[(2, [0.0, 7.0])])])
        .unwrap()
        .remove(0);
    assert_eq!(evaluation.covered, [0, 1, 4, 5]);
    assert_eq!(evaluation.missed, [(8, 1.0 + normalise(7.0))]);
}

#[test]
fn a_failed_test_guides_but_covers_nothing() {
    let mut goals = coverage(&[Branch], &table("e1 cx,x"), &[]);
    let mut failed = trace(&[0], &[(1, [1.0, 0.0])]);
    failed.ending = Ending::Failed;
    let failed = goals.judge(&failed);
    assert_eq!(failed.covered, [0; 0]);
    assert_eq!(failed.missed, [(1, 1.0), (0, 1.0 + normalise(1.0))]);
    assert!(goals.judge(&trace(&[0], &[(1, [0.0, f64::NAN])])).missed[0].1 < 1.0);
}

#[test]
fn a_long_chain_of_conditions_needs_no_deep_stack() {
    let arms: String = (2..3000).map(|next| format!(" cx,{next}")).collect();
    let mut goals = coverage(&[Line], &table(&format!("e1{arms} sx")), &[]);
    let evaluation = goals.judge(&trace(&[0], &[(1, [7.0, 0.0])]));
    assert!((evaluation.missed[0].1 - (2997.0 + 3.0 / 43.0)).abs() < 1e-9);
}

#[test]
fn direct_branches_need_a_direct_call() {
    let mut goals = coverage(&[DirectBranch], &table("e1 cx,x e3 cx,x"), &[F0]);
    assert_eq!(goals.count(), 2);
    let mut test = trace(&[0], &[(1, [0.0, 0.0])]);
    assert_eq!(goals.judge(&test), Evaluation::default());
    test.calls.push(Call {
        function: 0,
        result: CallResult::Error,
    });
    test.hits[1].direct = [false, true];
    let evaluation = goals.judge(&test);
    assert_eq!(
        (evaluation.covered, evaluation.missed),
        (vec![1], vec![(0, normalise(0.0))])
    );
}

#[test]
fn mutants_are_reached_and_then_infected() {
    let mut table = table(NESTED);
    for (site, viable) in [(1, true), (1, false), (1, true), (1, true), (3, true)] {
        add_mutant(&mut table, site, viable);
    }
    let mut test = trace(&[0, 1, 6], &[(2, [0.0, 7.0])]);
    test.infections = vec![(0, 0.0), (2, 5.0)];
    let evaluation = coverage(&[WeakMutation], &table, &[]).judge(&test);
    assert_eq!(evaluation.covered, [0]);
    assert_eq!(
        evaluation.missed,
        [(1, normalise(5.0)), (2, 1.0), (3, 1.0 + normalise(7.0))]
    );
}

#[test]
fn calls_are_judged_by_what_came_back() {
    let callables = [
        F0,
        F0,
        Callable {
            function: 1,
            classes: 0,
            fallible: false,
        },
        Callable { function: 2, ..F0 },
    ];
    let mut goals = coverage(
        &[Exception, Output, Method, MethodNoException],
        &table("ex ex Ex"),
        &callables,
    );
    assert_eq!(goals.count(), 3 + 3 + 2 + 2);
    let mut test = Trace::default();
    let calls = [
        (0, CallResult::Returned(2)),
        (0, CallResult::Error),
        (0, CallResult::Returned(2)),
        (1, CallResult::Panicked),
    ];
    test.calls = calls
        .map(|(function, result)| Call { function, result })
        .into();
    let evaluation = goals.judge(&test);
    let covered: Vec<_> = evaluation
        .covered
        .iter()
        .filter_map(|&goal| goals.describe(goal))
        .collect();
    assert_eq!(
        covered,
        [
            "f0 returns an error",
            "f1 panics",
            "f0 returns a value of class 2",
            "f0 is called",
            "f1 is called",
            "f0 returns normally"
        ]
    );
    assert_eq!(evaluation.missed, [(3, 0.5), (4, 0.5), (9, 0.5)]);
}

#[test]
fn hit_counts_fall_into_buckets() {
    let mut criterion = criteria::HitCounts::new(&Structure::new(&table("e1 cx,x"), &[]));
    let buckets = [1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 127, 128, u32::MAX].map(|count| {
        let (mut test, mut evaluation) = (trace(&[0, 1], &[]), Evaluation::default());
        test.hits[1].count = count;
        criterion.judge(&test, &mut evaluation);
        evaluation.covered[0]
    });
    assert_eq!(buckets, [0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7]);
}

#[test]
fn statements_on_one_line_are_one_source_line() {
    let mut table = table("e1 s2 s3 S4 sx");
    table.sites[2].span = table.sites[1].span;
    let line = criteria::Line::new(&Structure::new(&table, &[]));
    assert_eq!(line.count(), 4);
    assert_eq!(
        line.source_lines([0, 1, 2]),
        Ratio {
            covered: 2,
            total: 3
        }
    );
}

#[test]
fn kinds_have_one_name_everywhere() {
    let program = Structure::new(&table(NESTED), &[F0]);
    for &kind in CriterionKind::ALL {
        assert_eq!(kind.build(&program).name(), kind.to_string());
        assert_eq!(serde_json::to_value(kind).unwrap(), kind.name());
        assert_eq!(
            kind.name().to_uppercase().replace('-', "_").parse(),
            Ok(kind)
        );
    }
    let error = "path".parse::<CriterionKind>().unwrap_err().to_string();
    assert!(error.starts_with("unknown criterion `path`; choose from line, branch, "));
    let channels: Channels = [Line, Output]
        .map(CriterionKind::channels)
        .into_iter()
        .collect();
    assert!(channels.distances && channels.calls && !channels.direct && !channels.infections);
}
