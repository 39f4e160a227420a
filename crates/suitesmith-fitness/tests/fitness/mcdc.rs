use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitesmith_core::sites::{Condition, Decision, Next, SiteTable};
use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation};
use suitesmith_fitness::criteria::McDc;
use suitesmith_fitness::{Structure, Tally};

use crate::fixture::table;

#[derive(Debug, Clone)]
enum Formula {
    Condition,
    Not(Box<Formula>),
    /// `&&` if true, and otherwise `||`.
    Both(bool, Box<Formula>, Box<Formula>),
}

impl Formula {
    fn size(&self) -> u32 {
        match self {
            Self::Condition => 1,
            Self::Not(inner) => inner.size(),
            Self::Both(_, left, right) => left.size() + right.size(),
        }
    }

    fn lay_out(&self, mut next: [Next; 2], conditions: &mut Vec<Condition>) {
        let first = conditions.len() as u32;
        match self {
            Self::Condition => conditions.push(Condition {
                site: first + 1,
                next,
            }),
            Self::Not(inner) => inner.lay_out([next[1], next[0]], conditions),
            Self::Both(and, left, right) => {
                let whole = next;
                next[usize::from(*and)] = Next::Condition(first + left.size());
                left.lay_out(next, conditions);
                right.lay_out(whole, conditions);
            }
        }
    }

    fn table(&self) -> SiteTable {
        let mut table = table(&format!("e{}", " c".repeat(self.size() as usize)));
        let mut decision = Decision::default();
        self.lay_out([false, true].map(Next::Outcome), &mut decision.conditions);
        table.decisions.push(decision);
        table
    }
}

fn formulas() -> impl Strategy<Value = Formula> {
    let part = Just(Formula::Condition).prop_recursive(3, 6, 2, |inner| {
        prop_oneof![
            inner.clone().prop_map(|inner| Formula::Not(inner.into())),
            (any::<bool>(), inner.clone(), inner).prop_map(|(and, a, b)| Formula::Both(
                and,
                a.into(),
                b.into()
            )),
        ]
    });
    // A chain of such parts can have too many vectors to make a goal of each.
    prop::collection::vec((prop::bool::weighted(0.9), part), 1..20).prop_map(|parts| {
        let join = |whole: Formula, (and, part): (bool, Formula)| {
            Formula::Both(and, whole.into(), part.into())
        };
        parts.into_iter().fold(Formula::Condition, join)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn covering_every_goal_pairs_every_condition(formula in formulas().prop_filter("fits", |it| it.size() < 64)) {
        let table = formula.table();
        let mut criterion = McDc::new(&Structure::new(&table, &[]));
        prop_assert!(criterion.count() <= 256);
        let mut tally = Tally::new(&table);
        prop_assert_eq!(tally.unpaired().len(), formula.size() as usize);
        for goal in 0..criterion.count() as u32 {
            let outcomes = criterion.outcomes(goal).unwrap().iter();
            let mut trace = Trace::default();
            trace.vectors.push((1, outcomes.fold(1, |values, outcome| values << 1 | u64::from(outcome.value))));
            let mut evaluation = Evaluation::default();
            criterion.judge(&trace, &mut evaluation);
            prop_assert_eq!(evaluation.covered, [goal]);
            tally.add(&trace);
        }
        prop_assert_eq!(tally.unpaired(), [0; 0]);
        prop_assert_eq!(tally.measures().mcdc.covered, 1);
    }
}

#[test]
fn a_huge_decision_gets_a_pair_for_each_condition() {
    let either = || Formula::Both(false, Formula::Condition.into(), Formula::Condition.into());
    let formula = (1..20).fold(either(), |whole, _| {
        Formula::Both(true, whole.into(), either().into())
    });
    let goals = McDc::new(&Structure::new(&formula.table(), &[])).count();
    assert!((41..=80).contains(&goals), "{goals}");
}
