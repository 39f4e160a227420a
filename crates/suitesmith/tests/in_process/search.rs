use std::sync::Barrier;
use std::thread;

use suitesmith::fitness::CriterionKind;
use suitesmith::in_process::{Cause, Error, Explorer};
use suitesmith::search::{AlgorithmKind, Budget, Recipe};

#[suitesmith::instrument]
mod vault {
    pub struct Lock(pub i64);

    impl Lock {
        pub fn stage(&self, [first, second]: [i32; 2], word: Option<&str>) -> u8 {
            if i64::from(first) * 7 + self.0 != 8_641_980 {
                0
            } else if i64::from(second) - i64::from(first) != 90_210 {
                1
            } else if word.is_some_and(|word| word.starts_with("open ") && word.len() > 8) {
                3
            } else {
                2
            }
        }
    }
}

fn stage((dials, word): ([i32; 2], Option<String>)) -> u8 {
    vault::Lock(11).stage(dials, word.as_deref())
}

#[suitesmith::instrument]
fn mean(numbers: &[u8]) -> u8 {
    let mut sum = 0_u8;
    for number in numbers {
        sum = sum.checked_add(*number).expect("too much");
    }
    sum / numbers.len() as u8
}

#[test]
fn search_passes_conditions_that_chance_does_not() {
    let explorer = Explorer::new(vault::PROBES);
    let found = explorer.cover(stage).unwrap();
    assert_eq!(found.missed, [""; 0]);
    assert_eq!(found.coverage.branches.fraction(), 1.0);
    assert!(found.evaluations < 20_000 && found.inputs.len() <= 5);
    let (dials, word) = found
        .inputs
        .into_iter()
        .max_by_key(|it| stage(it.clone()))
        .unwrap();
    assert_eq!((dials, word.unwrap().len()), ([1_234_567, 1_324_777], 9));

    let random = explorer.algorithm(Recipe::new(AlgorithmKind::Random));
    let found = random.budget(Budget::evaluations(2_000)).cover(stage);
    let missed = found.unwrap().missed;
    assert!(missed.iter().any(|it| it.ends_with("in Lock::stage runs")));
}

#[test]
fn a_counterexample_is_shrunk_to_the_boundary() {
    #[suitesmith::instrument]
    fn tax(income: u64, _: Vec<(bool, f32, char)>) -> u64 {
        if income / 1000 == 54_321 { 1 << 40 } else { 0 }
    }
    let explorer = Explorer::new(tax::PROBES).budget(Budget::evaluations(3_000));
    let broken = explorer.falsify(|(income, rest)| tax(income, rest) <= income);
    let broken = broken.unwrap().unwrap().to_string();
    assert_eq!(broken, "on (54321000, []), the property is false");
    let sound = explorer.falsify(|(income, rest)| tax(income, rest) != 1);
    assert_eq!(sound.unwrap(), None);
}

#[test]
fn each_place_that_panics_gives_one_failure() {
    let explorer = Explorer::new(mean::PROBES);
    let mut found = explorer.cover(|numbers: Vec<u8>| mean(&numbers)).unwrap();
    assert_eq!(found.inputs, [[0]]);
    found.failures.sort_by_key(|failure| failure.input.len());
    let [empty, large] = &found.failures[..] else {
        panic!("{found:?}");
    };
    assert!(empty.input.is_empty() && empty.to_string().ends_with("divide by zero"));
    assert!(large.to_string().ends_with("too much"));
    assert_eq!(large.input.iter().map(|&n| u32::from(n)).sum::<u32>(), 256);
}

#[test]
fn fuel_stops_endless_recursion_before_the_stack_ends() {
    #[suitesmith::instrument]
    fn depth(n: i8) -> usize {
        let frame = std::hint::black_box([0_u8; 1024]);
        match n {
            0 => frame.len(),
            100 => depth(n) + 1,
            _ => 0,
        }
    }
    let explorer = Explorer::new(depth::PROBES).budget(Budget::evaluations(300));
    let failures = explorer.cover(depth).unwrap().failures;
    let failures: Vec<_> = failures
        .into_iter()
        .map(|it| (it.input, it.cause))
        .collect();
    assert_eq!(failures, [(100, Cause::OutOfFuel)]);
    let evidence = explorer.check(|n| depth(n) < 2000).unwrap().assert_holds();
    assert!(evidence.out_of_fuel > 0);
    assert_eq!(evidence.finished + evidence.out_of_fuel, 300);
}

#[test]
fn neither_other_threads_nor_other_items_disturb_a_search() {
    let explorer = Explorer::new(vault::PROBES).budget(Budget::evaluations(1_000));
    let alone = explorer.cover(stage).unwrap();
    let barrier = Barrier::new(4);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                barrier.wait();
                let found = explorer.cover(|input| (mean(&[1, 2]), stage(input)));
                assert_eq!(found.unwrap(), alone);
            });
        }
    });
}

#[test]
fn every_algorithm_and_every_width_of_number_runs() {
    #[suitesmith::instrument]
    fn signs(wide: i128, wider: u128, real: f64) -> [bool; 3] {
        [wide < 0, wider > 3, real > 0.0]
    }
    for kind in AlgorithmKind::ALL {
        let explorer = Explorer::new(signs::PROBES).algorithm(Recipe::new(*kind));
        let found = explorer.cover(|(wide, wider, real)| signs(wide, wider, real));
        assert_eq!(found.unwrap().missed, [""; 0], "{kind}");
    }
}

#[test]
fn a_search_that_could_find_nothing_is_an_error() {
    let explorer = Explorer::new(mean::PROBES).budget(Budget::evaluations(50));
    assert!(matches!(explorer.cover(stage), Err(Error::NotReached)));
    let error = explorer
        .criteria([CriterionKind::WeakMutation])
        .cover(stage);
    assert!(matches!(error, Err(Error::Criterion(_))));
}

#[test]
fn one_search_records_several_items() {
    #[suitesmith::instrument]
    fn outer(code: i64, strict: bool) -> bool {
        strict && code > 0 && inner(code)
    }
    #[suitesmith::instrument]
    fn inner(code: i64) -> bool {
        code % 1000 != 0 && code / 7 == 1_234_567
    }
    let call = |(code, strict)| outer(code, strict);
    let alone = Explorer::new(outer::PROBES);
    assert_eq!(alone.falsify(|it| !call(it)).unwrap(), None);

    let both = alone.with(inner::PROBES).with(outer::PROBES);
    let broken = both.falsify(|it| !call(it)).unwrap().unwrap();
    assert_eq!(broken.input, (7 * 1_234_567, true));
    let found = both
        .criteria([CriterionKind::Branch, CriterionKind::McDc])
        .cover(call)
        .unwrap();
    assert_eq!(found.missed, [""; 0]);
    assert_eq!(found.coverage.branches.total, 10);
}
