//! Damaged responses give a run that fits its test, or nothing. For a long run:
//! `PROPTEST_CASES=2000000 PROPTEST_RNG_SEED=2 cargo test -p suitesmith-project fuzz`.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use suitesmith_core::sequence::Test;
use suitesmith_runtime::probe;
use suitesmith_runtime::record::{Channels, Local};

use super::*;

const LAYOUT: Layout = Layout {
    sites: 4,
    mutants: 2,
};

fn test() -> Test {
    let mut test = Test::default();
    test.statements = vec![
        Statement::Primitive(0, Value::Bool(true)),
        Statement::apply(0, [0]),
        Statement::apply(1, [1]),
    ];
    test
}

fn shown() -> Value {
    let items = [Value::Integer(-300), Value::Char('é'), Value::float(0.5)];
    Value::Variant(
        1,
        [Value::Text("größe".into()), Value::Sequence(items.into())].into(),
    )
}

/// What a worker says of [`test`], if its last call returns or panics.
fn response(panics: bool) -> Vec<u8> {
    let mut bytes = vec![step::DONE, 0, 1, 0];
    put_value(&shown(), &mut bytes);
    if panics {
        bytes.extend([step::PANICKED, 2]);
        bytes.bytes(b"boom");
        bytes.number(1);
        bytes.bytes(b"src/lib.rs");
        bytes.number(7);
    } else {
        bytes.extend([step::SKIPPED, step::COMPLETED]);
    }
    let mut record = Vec::new();
    Local::new(LAYOUT, 0).scope(|| {
        record::begin_test(Channels::ALL, 100, None);
        probe::compare(1, b'=', false, &&7, &&10);
        probe::compare(3, b'=', false, &&"ab", &&"é");
        probe::mutated(1);
        record::finish_test(&mut record);
    });
    bytes.bytes(&record);
    bytes
}

fn read(bytes: &[u8]) -> Option<Run> {
    decode(&Job::new(&test()), LAYOUT, &mut Reader(bytes))
}

#[test]
fn a_whole_response_is_read_and_a_cut_one_is_not() {
    let bytes = response(true);
    let run = read(&bytes).unwrap();
    assert_eq!(
        (run.at, run.value(1), run.trace.hits.len()),
        (2, Some(&shown()), 2)
    );
    assert!((0..bytes.len()).all(|end| read(&bytes[..end]).is_none()));
}

#[test]
fn endless_nesting_is_refused() {
    let nested = [tag::SEQUENCE, 1].repeat(100_000);
    assert!(read(&[&[step::DONE, 0, 1, 0], &nested[..]].concat()).is_none());
}

fn config() -> ProptestConfig {
    let mut config = ProptestConfig {
        failure_persistence: None,
        ..Default::default()
    };
    if let RngSeed::Random = config.rng_seed {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

fn junk() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop_oneof![0..8_u8, Just(0xff), any::<u8>()], 0..10)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_damaged_response_stays_within_bounds(
        panics: bool,
        edits in prop::collection::vec((any::<Index>(), any::<bool>(), junk()), 1..4),
    ) {
        let mut bytes = response(panics);
        for (at, overwrites, junk) in edits {
            let start = at.index(bytes.len() + 1);
            let end = start + if overwrites { junk.len() } else { 1 };
            bytes.splice(start..end.min(bytes.len()), junk);
        }
        if let Some(run) = read(&bytes) {
            let trace = &run.trace;
            prop_assert!(run.steps.len() <= 3 && run.last_site < Some(LAYOUT.sites));
            prop_assert!(trace.hits.iter().all(|hit| hit.site < LAYOUT.sites));
            prop_assert!(trace.infections.iter().all(|it| it.0 < LAYOUT.mutants));
            // A search sorts by these.
            let distances = trace.hits.iter().flat_map(|hit| hit.distances);
            prop_assert!(distances.chain(trace.infections.iter().map(|it| it.1)).all(|it| it >= 0.0));
        }
    }
}
