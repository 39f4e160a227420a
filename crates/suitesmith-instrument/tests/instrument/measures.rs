//! The six measures, against cases worked out on paper.

use std::sync::LazyLock;
use std::sync::Mutex;

use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation};
use suitesmith_fitness::criteria::McDc;
use suitesmith_fitness::{Structure, Tally};

use crate::harness::Probed;

const SOURCE: &str = r#"
pub fn gate(a: bool, b: bool, c: bool) -> u8 {
    if (a || b) && c {
        return 1;
    }
    0
}

pub fn twice(x: bool, y: bool) -> u8 {
    let mut n = 0;
    if x { n += 1; }
    if y { n += 2; }
    n
}

pub fn evens(limit: u32) -> u32 {
    let mut count = 0;
    for i in 0..limit {
        if i % 2 == 0 { count += 1; }
    }
    count
}

pub fn even(n: u32) -> bool {
    n == 0 || (n != 1 && even(n - 2))
}

pub fn tree(depth: u32) -> u32 {
    let mut size = 1;
    for _ in 0..depth {
        size += tree(depth - 1);
    }
    size
}

pub fn positives(values: &[i32]) -> usize {
    values.iter().filter(|value| **value > 0).count()
}

pub fn sign(value: Option<i32>) -> i32 {
    match value {
        Some(0) => 0,
        Some(v) if v < 0 => -1,
        Some(_) => 1,
        None => 2,
    }
}

pub fn risky(p: u8, q: u8) -> bool {
    p > 0 && 10 / q > 1
}
"#;

const CASES: &[&str] = &[
    "gate(true, false, true)",
    "gate(true, true, false)",
    "gate(false, true, true)",
    "gate(false, true, false)",
    "gate(false, false, true)",
    "twice(true, true)",
    "twice(false, false)",
    "twice(true, false)",
    "evens(0)",
    "evens(1)",
    "evens(3)",
    "even(2)",
    "even(3)",
    "tree(1)",
    "tree(2)",
    "positives(&[])",
    "positives(&[1, -1])",
    "sign(Some(0))",
    "sign(Some(-4))",
    "sign(None)",
    "risky(1, 0)",
    "risky(0, 0)",
];

static PROBED: LazyLock<Mutex<Probed>> = LazyLock::new(|| Mutex::new(Probed::of(SOURCE, CASES)));

fn traces(probed: &Probed, tests: &[&str]) -> Vec<Trace> {
    let case = |test| CASES.iter().position(|case| case == test).unwrap();
    tests.iter().map(|test| probed.trace(case(test))).collect()
}

/// Statement, decision, condition, C/DC, MC/DC and path coverage of the function that the tests
/// call, and its conditions that lack a pair.
fn measure(tests: &[&str]) -> String {
    let probed = PROBED
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner());
    let mut tally = Tally::new(probed.table());
    tally.extend(&traces(&probed, tests));
    let mut functions = tally.measures_by_function().into_iter();
    let (function, measures) = functions
        .find(|(function, _)| tests[0].starts_with(&format!("{}(", function.name)))
        .unwrap();
    let ratios = measures
        .ratios()
        .map(|ratio| format!("{}/{}", ratio.covered, ratio.total));
    let unpaired = tally
        .unpaired()
        .into_iter()
        .filter(|site| function.sites.contains(site));
    let unpaired: Vec<_> = unpaired.map(|site| probed.text(site)).collect();
    format!("{} [{}]", ratios.join(" "), unpaired.join(", "))
}

#[test]
fn short_circuited_conditions_are_masked() {
    // The vectors are T-T, T-F, FTT, FTF and FF-.
    let [t_t, t_f, ftt, ftf, ff] = CASES[..5] else {
        unreachable!()
    };
    assert_eq!(measure(&[t_t]), "2/3 0/1 2/6 0/1 0/1 1/5 [a, b, c]");
    assert_eq!(measure(&[t_t, ff]), "3/3 1/1 4/6 0/1 0/1 2/5 [b, c]");
    // T-T and FTF differ in `a` and in `c`, and so show neither.
    assert_eq!(measure(&[t_t, ftf, ff]), "3/3 1/1 6/6 1/1 0/1 3/5 [b, c]");
    // Every condition comes out both ways, and yet `a` lacks its pair.
    assert_eq!(measure(&[t_f, ftt, ftf, ff]), "3/3 1/1 6/6 1/1 0/1 4/5 [a]");
    assert_eq!(measure(&[t_t, t_f, ftt, ff]), "3/3 1/1 6/6 1/1 1/1 4/5 []");
    assert_eq!(measure(&CASES[..5]), "3/3 1/1 6/6 1/1 1/1 5/5 []");
}

#[test]
fn paths_combine_decisions() {
    assert_eq!(measure(&CASES[5..7]), "6/6 2/2 4/4 2/2 2/2 2/4 []");
    assert_eq!(measure(&CASES[5..8]), "6/6 2/2 4/4 2/2 2/2 3/4 []");
}

#[test]
fn a_back_edge_ends_one_path_and_starts_another() {
    // From the entry or from the loop's head: leave, go round by even, or go round by odd.
    assert_eq!(
        measure(&["evens(0)"]),
        "3/5 0/2 1/4 0/2 0/2 1/6 [for i in 0..limit, i % 2 == 0]"
    );
    assert_eq!(
        measure(&["evens(1)"]),
        "5/5 1/2 3/4 1/2 1/2 2/6 [i % 2 == 0]"
    );
    assert_eq!(
        measure(&["evens(0)", "evens(3)"]),
        "5/5 2/2 4/4 2/2 2/2 5/6 []"
    );
}

#[test]
fn recursion_keeps_evaluations_apart() {
    // FTT outside, and T-- inside.
    assert_eq!(
        measure(&["even(2)"]),
        "1/1 0/1 4/6 0/1 0/1 2/4 [n == 0, n != 1, even(n - 2)]"
    );
    assert_eq!(
        measure(&["even(2)", "even(3)"]),
        "1/1 1/1 6/6 1/1 1/1 4/4 []"
    );
    // Only at depth 2 does a loop go round twice.
    assert_eq!(measure(&["tree(1)"]), "4/4 1/1 2/2 1/1 1/1 3/4 []");
    assert_eq!(measure(&["tree(2)"]), "4/4 1/1 2/2 1/1 1/1 4/4 []");
}

#[test]
fn a_closure_adds_its_own_paths() {
    assert_eq!(
        measure(&["positives(&[])"]),
        "1/2 0/1 0/2 0/1 0/1 1/3 [**value > 0]"
    );
    assert_eq!(
        measure(&["positives(&[1, -1])"]),
        "2/2 1/1 2/2 1/1 1/1 3/3 []"
    );
}

#[test]
fn patterns_and_guards_are_decisions() {
    assert_eq!(
        measure(&CASES[17..20]),
        "4/5 2/4 6/8 2/4 2/4 3/6 [v < 0, Some(_)]"
    );
}

#[test]
fn a_panic_in_a_condition_leaves_no_vector() {
    assert_eq!(
        measure(&CASES[20..]),
        "1/1 0/1 2/4 0/1 0/1 1/3 [p > 0, 10 / q > 1]"
    );
}

#[test]
fn the_criterion_guides_towards_each_vector() {
    let probed = PROBED
        .lock()
        .unwrap_or_else(|poisoned| poisoned.into_inner());
    let mut criterion = McDc::new(&Structure::new(probed.table(), &[]));
    let judged = traces(&probed, &CASES[..5]).into_iter().map(|trace| {
        let mut evaluation = Evaluation::default();
        criterion.judge(&trace, &mut evaluation);
        evaluation
    });
    let judged: Vec<_> = judged.collect();
    let goal = judged[2].covered[0];
    assert!(
        criterion
            .describe(goal)
            .ends_with("in gate is made by false, true, true")
    );
    assert_eq!(
        criterion.outcomes(goal).unwrap()[1].site,
        probed.condition("b")
    );
    let levels: Vec<_> = judged
        .iter()
        .map(|evaluation| evaluation.distance(goal).ceil())
        .collect();
    assert_eq!(levels, [3.0, 3.0, 0.0, 1.0, 2.0]);
}
