//! Damaged files give an error that names one, or a spectrum that ranks. For a long run:
//! `PROPTEST_CASES=500000 PROPTEST_RNG_SEED=2 cargo test -p suitesmith-faults fuzz`.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use suitesmith_faults::formula::Ochiai;

use crate::files::{MATRIX, SPECTRA, TESTS, read_new};

const JUNK: &str = "([-+01 \r\n\t,;|\"#$.:()é\u{feff}\0]|name|FAIL|4294967296){0,4}";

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

proptest! {
    #![proptest_config(config())]

    #[test]
    fn spectra(edits in prop::collection::vec((0..3_usize, any::<Index>(), 0..12_usize, JUNK), 1..4)) {
        let mut files = [SPECTRA, MATRIX, TESTS].map(String::from);
        for (file, at, length, junk) in edits {
            let text = &mut files[file];
            let start = text.floor_char_boundary(at.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &junk);
        }
        match read_new(&files[0], &files[1], &files[2]) {
            Ok(report) => {
                prop_assert_eq!(report.spectrum.counts().len(), report.statements.len());
                prop_assert_eq!(report.spectrum.failed().len(), report.tests.len());
                let ranking = report.spectrum.rank(&Ochiai);
                prop_assert!(ranking.suspects().iter().all(|it| (0.0..=1.0).contains(&it.score)));
            }
            Err(error) => {
                let names = ["spectra.csv:", "matrix.txt:", "tests.csv:"];
                prop_assert!(names.iter().any(|name| error.starts_with(name)), "{}", error);
            }
        }
    }
}
