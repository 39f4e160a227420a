//! How many bytes a strategy needs, judged from a sample of its values.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::forks;
use crate::in_process::bytes::MAX_TAIL;

const SAMPLES: u8 = 32;
/// How many times the most that a sample took is set aside, as a search is drawn to extremes.
const MARGIN: usize = 32;
const MIN_BYTES: usize = 32;
/// What a strategy that forks gets. More would cost more to copy than a call takes.
const FORKING_BYTES: usize = 1 << 19;

/// The size of the buffer that a strategy reads from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Room {
    pub bytes: usize,
    /// How often it may be halved.
    pub forks: u32,
}

impl Room {
    /// Gives `None` if the strategy's values are too large to steer.
    pub(super) fn new(strategy: &impl Strategy) -> Option<Self> {
        let (_, words_of_a_fork) = cost(0, |runner| _ = runner.new_rng());
        let (mut most, mut unseen, mut is_forking) = (MIN_BYTES, 0, false);
        for seed in 0..SAMPLES {
            let mut left = u32::MAX;
            let (bytes, skipped) = cost(seed, |runner| {
                forks::limit(&mut left, || _ = strategy.new_tree(runner));
            });
            let seen = (u32::MAX - left) as usize;
            most = most.max(bytes);
            if most * MARGIN > MAX_TAIL {
                return None;
            }
            // A shuffle or a selector forks the generator alone, which no sentry sees.
            unseen = (skipped / words_of_a_fork.max(1))
                .saturating_sub(seen)
                .max(unseen);
            is_forking |= seen > 0;
        }
        let needed = (most * MARGIN).checked_mul(1 << (2 * unseen).min(20))?;
        let bytes = needed.max(if is_forking { FORKING_BYTES } else { 0 });
        let forks = (bytes / needed).ilog2();
        (bytes <= MAX_TAIL).then_some(Self { bytes, forks })
    }
}

/// The bytes that `action` reads, and the words that its forks take as seeds.
fn cost(seed: u8, action: impl FnOnce(&mut TestRunner)) -> (usize, usize) {
    let runner = |algorithm| {
        TestRunner::new_with_rng(forks::config(), TestRng::from_seed(algorithm, &[seed; 32]))
    };
    let mut recorder = runner(RngAlgorithm::Recorder);
    action(&mut recorder);
    let bytes = recorder.bytes_used().len();

    // The same generator, unrecorded, shows how far the first has gone.
    let marker = [word(&mut recorder), word(&mut recorder)];
    let mut plain = runner(RngAlgorithm::ChaCha);
    let mut last = word(&mut plain);
    let position = (0..MAX_TAIL).position(|_| {
        let pair = [last, word(&mut plain)];
        last = pair[1];
        pair == marker
    });
    (
        bytes,
        position.unwrap_or(MAX_TAIL).saturating_sub(bytes / 4),
    )
}

/// The generator's next four bytes.
pub(crate) fn word(runner: &mut TestRunner) -> u32 {
    let tree = proptest::num::u32::ANY.new_tree(runner);
    tree.map_or(0, |it| it.current())
}
