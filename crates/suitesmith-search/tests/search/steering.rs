//! Founders, single steps, and checkpoints.

use std::time::Duration;

use suitesmith_core::{BitStrings, Evaluation};
use suitesmith_search::algorithms::{DynaMosa, Mio, StandardGa};
use suitesmith_search::{
    AlgorithmKind, Budget, Checkpoint, Distances, Error, Outcome, Recipe, Runner, StopReason,
};

use crate::safe::{Safes, Turns};

fn runner() -> Runner<'static, Vec<i32>> {
    Runner::new(Budget::evaluations(3000))
        .seed(3)
        .resumable(true)
}

fn timeless(mut outcome: Outcome<Vec<i32>>) -> Outcome<Vec<i32>> {
    outcome.elapsed = Duration::ZERO;
    for milestone in &mut outcome.timeline {
        milestone.elapsed = Duration::ZERO;
    }
    outcome
}

fn checkpoint(kind: AlgorithmKind, steps: usize) -> Checkpoint<Vec<i32>> {
    let (mut runner, mut goals) = (runner(), Safes::new(5));
    let mut algorithm = Recipe::new(kind).build();
    let mut run = runner.start(&mut algorithm, &Turns, &mut goals).unwrap();
    for _ in 0..steps {
        assert_eq!(run.step().unwrap(), None, "{kind}");
    }
    let json = serde_json::to_string(run.checkpoint().unwrap()).unwrap();
    serde_json::from_str(&json).unwrap()
}

#[test]
fn every_algorithm_resumes_as_if_it_had_never_stopped() {
    for &kind in AlgorithmKind::ALL {
        let build = || Recipe::new(kind).build();
        let whole = runner().run(&mut build(), &Turns, &mut Safes::new(5));

        let saved = checkpoint(kind, 2);
        let before = saved.evaluations();
        let (mut runner, mut algorithm, mut goals) = (runner(), build(), Safes::new(5));
        let run = runner.resume(saved, &mut algorithm, &Turns, &mut goals);
        let resumed = run.unwrap().finish().unwrap();
        let asked: usize = goals.batches.iter().sum();
        assert!(before > 0 && asked > 0, "{kind}");
        assert_eq!(before + asked as u64, resumed.evaluations, "{kind}");
        assert_eq!(timeless(resumed), timeless(whole.unwrap()), "{kind}");
    }
}

#[test]
fn a_search_that_follows_the_clock_resumes_too() {
    let mut runner = Runner::new(Budget::time(Duration::from_secs(600))).resumable(true);
    let (mut algorithm, mut goals) = (Mio::default(), Safes::new(30));
    let mut run = runner.start(&mut algorithm, &Turns, &mut goals).unwrap();
    for _ in 0..20 {
        run.step().unwrap();
    }
    let saved = run.checkpoint().unwrap().clone();
    let stopped = run.stop();
    assert_eq!(stopped.stop, StopReason::Cancelled);
    let run = runner
        .resume(saved, &mut algorithm, &Turns, &mut goals)
        .unwrap();
    assert_eq!(run.progress().archive(), &stopped.archive);
}

#[test]
fn another_search_is_not_passed_off_as_the_saved_one() {
    let saved = checkpoint(AlgorithmKind::DynaMosa, 2);
    for (seed, safes) in [(4, 5), (3, 6)] {
        let (mut runner, mut goals) = (runner().seed(seed), Safes::new(safes));
        let mut algorithm = DynaMosa::default();
        let run = runner.resume(saved.clone(), &mut algorithm, &Turns, &mut goals);
        assert!(matches!(run, Err(Error::Diverged { evaluations: 0 })));
    }
}

#[test]
fn every_algorithm_tries_its_founders_before_the_first_step() {
    let opener = Vec::from_iter((0..6).map(|wheel| (wheel * 73 + 41) % 200));
    for &kind in AlgorithmKind::ALL {
        let mut runner = Runner::new(Budget::steps(0)).founders(vec![opener.clone()]);
        let outcome = runner.run(&mut Recipe::new(kind).build(), &Turns, &mut Safes::new(2));
        assert_eq!(outcome.unwrap().archive.get(5), Some(&opener), "{kind}");
    }
}

#[test]
fn founders_are_in_the_first_population_however_unfit() {
    let founders = Vec::from_iter((0..8).map(|at| Vec::from_iter((0..32).map(|it| it == at))));
    let zeros = |bits: &Vec<bool>| bits.iter().filter(|bit| !**bit).count() as f64;
    let mut goals = Distances::new(1, |it: &_| Evaluation::from_distances([(0, zeros(it))]));
    let mut runner = Runner::new(Budget::steps(5)).founders(founders.clone());
    let (bits, mut algorithm) = (BitStrings::new(32), StandardGa::default());
    let run = runner.start(&mut algorithm, &bits, &mut goals).unwrap();
    let population = run.population().iter().map(|it| it.genome());
    assert!(population.take(8).eq(&founders));
}
