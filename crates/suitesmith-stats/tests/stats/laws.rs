use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use suitesmith_stats::*;

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_exact_u_test_counts_every_split(size in 2..12u32, chosen in any::<u32>()) {
        let chosen = 1 + chosen % ((1 << size) - 2);
        let side = |split: u32| Vec::from_iter((0..size).filter(|i| split >> i & 1 == 1).map(f64::from));
        let sum = |split| side(split).iter().sum::<f64>();
        let splits: Vec<_> = (0..1u32 << size).filter(|split| split.count_ones() == chosen.count_ones()).collect();
        let as_great = splits.iter().filter(|&&split| sum(split) >= sum(chosen)).count();
        let p = mann_whitney_u(&side(chosen), &side(!chosen)).unwrap().p;
        prop_assert!((p.greater - as_great as f64 / splits.len() as f64).abs() < 1e-12);
    }

    #[test]
    fn swapping_the_samples_swaps_the_sides(pairs in vec((0..9u8, 0..9u8), 1..60)) {
        let (x, y): (Vec<_>, Vec<_>) = pairs.iter().map(|&(x, y)| (f64::from(x), f64::from(y))).unzip();
        let (there, back) = (mann_whitney_u(&x, &y).unwrap(), mann_whitney_u(&y, &x).unwrap());
        prop_assert_eq!((there.p.greater, there.p.two_sided), (back.p.less, back.p.two_sided));
        let (there, back) = (wilcoxon_signed_rank(&x, &y).unwrap(), wilcoxon_signed_rank(&y, &x).unwrap());
        prop_assert_eq!((there.p.greater, there.r), (back.p.less, back.r.map(|r| -r)));
    }
}

#[test]
fn the_exact_u_test_holds_beside_a_large_sample() {
    // Eight values placed evenly about the middle: U is at its mean.
    let x = [0.5, 1.5, 2.5, 3.5, 9995.5, 9996.5, 9997.5, 9998.5];
    let p = mann_whitney_u(&x, &Vec::from_iter((0..10_000).map(f64::from)))
        .unwrap()
        .p;
    assert!(
        p.exact && (p.greater - p.less).abs() < 1e-9 && p.less > 0.5,
        "{p:?}"
    );
}

#[test]
fn quartiles_are_interpolated() {
    let FiveNumbers {
        min,
        q1,
        median,
        q3,
        max,
        ..
    } = five_numbers(&[8.0, 1.0, 4.0, 2.0]).unwrap();
    assert_eq!([min, q1, median, q3, max], [1.0, 1.75, 3.0, 5.0, 8.0]);
    assert_eq!(five_numbers(&[3.0]).unwrap().q3, 3.0);
}

#[test]
fn a_constant_that_sums_inexactly_is_still_constant() {
    assert_eq!(cohens_d(&[0.1; 3], &[0.1; 10]), Err(Error::Constant));
    assert_eq!(pearson(&[0.1; 3], &[1.0, 2.0, 3.0]), Err(Error::Constant));
}

#[test]
fn bad_samples_are_errors() {
    assert_eq!(
        five_numbers(&[]),
        Err(Error::TooFewValues {
            found: 0,
            needed: 1
        })
    );
    assert_eq!(a12(&[1.0], &[f64::NAN]), Err(Error::NotFinite));
    assert_eq!(
        standard_deviation(&[f64::MAX, f64::MIN]),
        Err(Error::NotFinite)
    );
    assert_eq!(
        wilcoxon_signed_rank(&[1.0], &[1.0, 2.0]),
        Err(Error::Unpaired(1, 2))
    );
    assert_eq!(
        friedman(&[&[1.0][..], &[2.0], &[]]),
        Err(Error::Unpaired(1, 0))
    );
    assert_eq!(
        mean_interval(&[1.0, 2.0], 95.0),
        Err(Error::NotProbability(95.0))
    );
    assert_eq!(holm(&[0.5, -0.1]), Err(Error::NotProbability(-0.1)));
}

#[test]
fn the_scale_of_a_sample_does_not_matter() {
    let at = |scale: f64, sample: [f64; 3]| sample.map(|it| it * scale);
    for (own, other) in [
        (1e-160, 1e150),
        (1e300, 1e300),
        (1e-300, 1e-300),
        (1e-320, 1.0),
    ] {
        let (x, y) = (at(own, [1.0, 2.0, 3.0]), at(other, [1.0, 3.0, 2.0]));
        assert!((pearson(&x, &y).unwrap().coefficient - 0.5).abs() < 1e-9);
        assert!((standard_deviation(&x).unwrap() / own - 1.0).abs() < 1e-9);
        let d = cohens_d(&at(other, [3.0, 4.0, 5.0]), &y).unwrap();
        assert!((d - 2.0).abs() < 1e-9, "{d}");
    }
}
