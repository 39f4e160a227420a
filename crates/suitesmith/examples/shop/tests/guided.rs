//! The shop's own code, with probes in all of its files.

suitesmith::instrument_crate!();

use suitesmith::guided::*;
use suitesmith::in_process::{Cause, Explorer};

fn is_fair(order: Order) -> bool {
    checkout(&order) <= subtotal(&order)
}

#[test]
fn search_finds_the_planted_bug() {
    let checked = Explorer::new(PROBES).check(is_fair).unwrap();
    let failure = checked.failure.unwrap();
    println!("{failure}\n{}", checked.evidence);

    let Cause::Panic { location, .. } = &failure.cause else {
        panic!("{failure}");
    };
    assert!(
        location.starts_with("src/pricing/voucher.rs:12:"),
        "{location}"
    );
    assert!((4200..4250).contains(&subtotal(&failure.input)));
    assert!(matches!(
        failure.input.voucher,
        Some(Voucher::Coupon(731_000))
    ));
}

/// The same orders as the derived input.
fn orders() -> impl Strategy<Value = Order> {
    let line = (1..=100_000_u64, 1..=20_u64).prop_map(|(cents, quantity)| Line { cents, quantity });
    let voucher = prop_oneof![
        (1..=50_u64).prop_map(Voucher::Percent),
        (0..1_000_000_u64).prop_map(Voucher::Coupon),
    ];
    let parts = (
        prop::collection::vec(line, 0..10),
        prop::option::of(voucher),
    );
    parts.prop_map(|(lines, voucher)| Order { lines, voucher })
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: prop::test_runner::RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

#[test]
#[ignore = "it takes a while"]
fn a_million_random_orders_miss_it() {
    proptest::proptest!(config(1_000_000), |(order in orders())| prop_assert!(is_fair(order)));
}

suitesmith::guided::proptest! {
    #![proptest_config(config(2000))]

    #[test]
    #[should_panic(expected = "guided cases")]
    fn a_guided_property_test_finds_it_too(order in orders()) {
        prop_assert!(is_fair(order));
    }

    #[test]
    #[should_panic(expected = r#"guided cases: on ("SHOP-HALF",)"#)]
    fn any_text_reaches_the_words_of_a_parser(text: String) {
        prop_assert!(!matches!(voucher(&text), Some(Voucher::Percent(_))));
    }

    #[test]
    fn a_guided_text_keeps_to_its_pattern(text in "[A-Z]{0,12}") {
        prop_assert!(voucher(&text).is_none() && text.len() <= 12);
    }
}
