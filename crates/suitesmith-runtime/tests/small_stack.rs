//! Alone in its process, so that this is the first probe.

use suitesmith_runtime::probe;
use suitesmith_runtime::record::{self, Channels, Hit, Layout, Local};

#[test]
fn the_first_comparison_fits_a_small_stack() {
    let compare = || {
        let mut bytes = Vec::new();
        Local::new(
            Layout {
                sites: 1,
                mutants: 0,
            },
            0,
        )
        .scope(|| {
            record::begin_test(Channels::ALL, 1000, None);
            probe::compare(0, b'=', false, &&7, &&10);
            record::finish_test(&mut bytes);
        });
        bytes
    };
    let thread = std::thread::Builder::new()
        .stack_size(16 << 10)
        .spawn(compare);
    let mut hits: Vec<Hit> = Vec::new();
    record::read(&thread.unwrap().join().unwrap(), &mut hits).unwrap();
    assert_eq!(hits[0].distances, [0.0, 3.0]);
}
