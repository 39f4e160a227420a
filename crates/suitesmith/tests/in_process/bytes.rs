//! Search through the random bytes behind a strategy or an `Arbitrary` type.

use suitesmith::guided::prop::collection::vec;
use suitesmith::guided::*;
use suitesmith::in_process::{Checked, Error, Explorer};
use suitesmith::search::{AlgorithmKind, Budget, Recipe};

#[suitesmith::instrument]
fn is_frame(bytes: &[u8], length: u32) -> bool {
    bytes.starts_with(b"RIFF") && length / 4 == 54_321
}

fn explorer(evaluations: u64) -> Explorer {
    Explorer::new(is_frame::PROBES).budget(Budget::evaluations(evaluations))
}

fn frames(explorer: Explorer) -> Checked<(Vec<u8>, u32)> {
    let strategy = (vec(any::<u8>(), 0..40), 1000..1_000_000_u32);
    let checked = explorer.check_strategy(&strategy, |(bytes, length)| {
        prop_assume!(bytes.len() != 2);
        prop_assert!(!is_frame(&bytes, length));
        Ok(())
    });
    checked.unwrap()
}

#[test]
fn a_strategy_is_steered_shrunk_and_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let saving = |seed| {
        explorer(20_000)
            .seed(seed)
            .regressions(folder.path().join("a.json"))
    };
    let first = frames(saving(0));
    assert_eq!(
        first.failure.as_ref().unwrap().input,
        (b"RIFF".to_vec(), 217_284)
    );
    assert!(first.evidence.rejected > 0 && first.evidence.unguided == 0);

    let again = frames(saving(1));
    assert_eq!((again.failure, again.evidence.finished), (first.failure, 1));
}

#[test]
fn an_arbitrary_type_is_steered_and_shrunk() {
    let checked = explorer(20_000)
        .check_arbitrary(|(length, bytes): (u32, [u8; 6])| !is_frame(&bytes, length));
    assert_eq!(
        checked.unwrap().failure.unwrap().input,
        (217_284, *b"RIFF\0\0")
    );
}

#[test]
fn every_algorithm_runs_on_bytes() {
    for kind in AlgorithmKind::ALL {
        let evidence = frames(explorer(120).algorithm(Recipe::new(*kind))).evidence;
        assert_eq!(evidence.finished + evidence.rejected, 120, "{kind}");
    }
}

fn unguided(strategy: impl Strategy) -> u64 {
    let checked = explorer(200).check_strategy(&strategy, |_| {
        prop_assert!(!is_frame(&[], 0));
        Ok(())
    });
    checked.unwrap().assert_holds().unguided
}

/// Each of these would use up a plain pass-through generator, and then loop for ever.
#[test]
fn a_strategy_that_forks_too_often_is_drawn_at_random_and_counted() {
    let theirs = proptest::prop_oneof![0..3, 5..8, 10..13];
    assert!(unguided(vec(theirs, 50..60)) >= 200);
    assert!(unguided(vec((any::<prop::sample::Selector>(), 0..3), 50..60)) >= 200);
    assert_eq!(unguided(vec(prop_oneof![0..3, 5..8, 10..13], 50..60)), 0);
    assert_eq!(unguided((1..9_usize).prop_flat_map(|it| vec(0..3, it))), 0);
}

#[test]
fn a_forking_strategy_shrinks() {
    let lists = (1..30_usize).prop_flat_map(|length| vec(0..100_u32, length));
    let checked = explorer(5000).check_strategy(&lists, |list| {
        prop_assert!(!is_frame(&[], 0) && list.iter().all(|it| *it < 90));
        Ok(())
    });
    let list = checked.unwrap().failure.unwrap().input;
    assert_eq!(list.iter().sum::<u32>(), 90, "{list:?}");
}

#[test]
fn a_panic_in_a_strategy_is_no_counterexample() {
    let broken = (0..9_u8).prop_map(|it| 8 / it);
    let error = explorer(200)
        .check_strategy(&broken, |_| Ok(()))
        .unwrap_err();
    assert!(matches!(&error, Error::Input(cause) if cause.ends_with("divide by zero")));
}

suitesmith::guided::proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(9) })]

    #[test]
    fn the_macro_takes_every_form_of_argument(
        (low, high) in (0..5, 5..9),
        mut list: Vec<u8>,
        ref text: String,
        _: bool,
        ((left, right)): (u8, u8),
        [only]: [bool; 1],
    ) {
        list.push(left.min(right));
        prop_assert!(low < high && !list.is_empty() && text.is_char_boundary(0) && u8::from(only) < 2);
    }

    #[test]
    #[should_panic(expected = "minimal failing input: (\n    5,")]
    fn without_probes_the_macro_fails_as_proptest_does(number in 5..1000) {
        prop_assert!(number < 5);
    }
}
