//! Budgets, observers, errors and results.

use std::time::Duration;

use suitesmith_core::{BitStrings, Constant, Evaluation, ExecutionError, GoalId, Goals};
use suitesmith_search::algorithms::{DynaMosa, RandomSearch, StandardGa};
use suitesmith_search::{
    Budget, Cancellation, Distances, Error, Outcome, Parallel, Runner, StopReason,
};

use crate::safe::{Safes, Turns};

fn open(mut runner: Runner<'_, Vec<i32>>) -> Outcome<Vec<i32>> {
    let outcome = runner.run(&mut DynaMosa::default(), &Turns, &mut Safes::new(30));
    outcome.unwrap()
}

#[test]
fn the_first_limit_ends_a_run() {
    let ample = Budget::evaluations(1_000_000);
    let by_steps = open(Runner::new(ample.or(Budget::steps(3))));
    assert_eq!((by_steps.stop, by_steps.steps), (StopReason::Steps, 3));
    let by_time = open(Runner::new(ample.or(Budget::time(Duration::ZERO))));
    assert_eq!((by_time.stop, by_time.evaluations), (StopReason::Time, 0));
    let by_goals = open(Runner::new(ample.or(Budget::goals(20))));
    assert_eq!(by_goals.stop, StopReason::Covered);
    assert!((20..40).contains(&by_goals.archive.len()));
}

#[test]
fn an_observer_can_cancel_and_what_was_found_is_kept() {
    let (token, mut last) = (Cancellation::new(), (0, 0));
    let runner = Runner::new(Budget::evaluations(1_000_000)).cancellation(token.clone());
    let outcome = open(runner.observer(|progress| {
        last = (progress.evaluations(), progress.covered());
        if progress.covered() >= 10 {
            token.cancel();
        }
    }));
    assert_eq!(outcome.stop, StopReason::Cancelled);
    assert_eq!((outcome.evaluations, outcome.archive.len()), last);
    assert_eq!(outcome.timeline.last().unwrap().covered, last.1);
}

#[test]
fn parallel_evaluation_gives_the_serial_result() {
    let safes = Safes::new(5);
    let feel = |turns: &Vec<i32>| safes.feel(turns);
    let mut runner = Runner::new(Budget::evaluations(3000)).seed(4);
    let mut algorithm = DynaMosa::default();
    let serial = runner.run(&mut algorithm, &Turns, &mut Distances::new(30, feel));
    let parallel = runner.run(
        &mut algorithm,
        &Turns,
        &mut Distances::new(30, Parallel(feel)),
    );
    let archive = serial.unwrap().archive;
    assert!(archive.len() > 5);
    assert_eq!(archive, parallel.unwrap().archive);
}

#[test]
fn an_outcome_survives_json_and_another_version_is_refused() {
    let outcome = open(Runner::new(Budget::evaluations(500)));
    let mut stored = serde_json::to_value(&outcome).unwrap();
    assert_eq!(serde_json::from_value(stored.clone()).ok(), Some(outcome));
    stored["version"] = 2.into();
    assert!(serde_json::from_value::<Outcome<Vec<i32>>>(stored).is_err());
}

#[test]
fn a_broken_objective_is_a_typed_error() {
    let (bits, mut runner) = (BitStrings::new(4), Runner::new(Budget::steps(2)));
    for value in [f64::NAN, -1.0] {
        let outcome = runner.minimise(&mut StandardGa::default(), &bits, |_: &Vec<bool>| value);
        assert!(matches!(outcome, Err(Error::Fitness { goal: 0, .. })));
    }
    for distance in [0.0, 1.0] {
        let stray = |_: &Vec<bool>| Evaluation::from_distances([(2, distance)]);
        let outcome = runner.run(
            &mut RandomSearch::default(),
            &bits,
            &mut Distances::new(2, stray),
        );
        assert!(matches!(
            outcome,
            Err(Error::UnknownGoal { goal: 2, count: 2 })
        ));
    }
}

#[test]
fn numbers_that_json_lacks_survive_it() {
    let evaluation = Evaluation::from_distances([(0, f64::INFINITY), (1, 0.5)]);
    let json = serde_json::to_string(&evaluation).unwrap();
    assert_eq!(serde_json::from_str(&json).ok(), Some(evaluation));
    let json = serde_json::to_string(&Constant::Float(f64::NEG_INFINITY)).unwrap();
    assert_eq!(
        serde_json::from_str(&json).ok(),
        Some(Constant::Float(f64::NEG_INFINITY))
    );
}

/// Goals with these parents, which nothing covers.
struct Family(&'static [&'static [GoalId]]);

impl Goals<Vec<bool>> for Family {
    fn count(&self) -> usize {
        self.0.len()
    }

    fn parents(&self, goal: GoalId) -> &[GoalId] {
        self.0[goal as usize]
    }

    fn evaluate(&mut self, genomes: &[&Vec<bool>]) -> Result<Vec<Evaluation>, ExecutionError> {
        Ok(vec![Evaluation::default(); genomes.len()])
    }
}

#[test]
fn a_cycle_of_parents_is_an_error_unless_another_parent_leads_into_it() {
    let run = |parents| {
        let mut runner = Runner::new(Budget::steps(1));
        runner.run(
            &mut DynaMosa::default(),
            &BitStrings::new(4),
            &mut Family(parents),
        )
    };
    assert!(matches!(
        run(&[&[], &[2], &[1]]),
        Err(Error::Cycle { goal: 1 })
    ));
    assert!(matches!(run(&[&[0]]), Err(Error::Cycle { goal: 0 })));
    assert!(run(&[&[], &[0, 2], &[1]]).is_ok());
}
