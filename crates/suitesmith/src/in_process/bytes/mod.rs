//! Inputs that another library makes from random bytes. The search varies those bytes.

mod choices;
mod mutation;
mod shrink;

use rand::RngExt;
use suitesmith_core::{Constant, Construction, Dimension, Inputs, Numeric, Rng, Variation};

pub(super) use self::choices::Choices;
#[cfg(feature = "proptest")]
pub(super) use self::choices::MAX_TAIL;
use self::mutation::{Mutator, read_word, write_word};
use super::allowance::Spent;
use super::description::Description;
use super::regressions::Saved;
use super::space::{Judge, Space};

/// Local search looks at no more words than these.
const MAX_DIMENSIONS: usize = 64;

/// Makes values of bytes.
pub(super) trait Decoder {
    type Value;

    /// How many bytes its smallest choice takes.
    const GRAIN: usize;

    /// Gives `None` if there is no value for these bytes. It notes how many it has used.
    fn decode(&self, choices: &Choices) -> Option<Self::Value>;

    /// False if it has a better way to shrink a value than through its bytes.
    fn shrinks_bytes(&self) -> bool;
}

pub(super) struct Bytes<'a, D> {
    pub decoder: D,
    mutator: Mutator<'a>,
}

impl<'a, D: Decoder> Bytes<'a, D> {
    pub(super) fn new(decoder: D, description: &'a Description) -> Self {
        let mutator = Mutator::new(D::GRAIN, description);
        Self { decoder, mutator }
    }

    fn draw_bytes(count: usize, rng: &mut Rng) -> Vec<u8> {
        (0..count * D::GRAIN).map(|_| rng.random()).collect()
    }
}

impl<D: Decoder> Space for Bytes<'_, D> {
    type Value = D::Value;

    fn decode(&self, choices: &Choices) -> Option<D::Value> {
        self.decoder.decode(choices)
    }

    fn learn(&self, choices: &Choices, operands: &[(Constant, Constant)]) {
        choices.note_operands(operands);
    }

    fn shrink(&self, choices: &mut Choices, judge: &mut Judge<Choices>) -> Result<(), Spent> {
        match self.decoder.shrinks_bytes() {
            true => shrink::shrink(choices, judge),
            false => Ok(()),
        }
    }

    fn save(&self, choices: &Choices) -> Saved {
        let (bytes, tail) = (choices.used_bytes(), choices.tail);
        Saved::Bytes { bytes, tail }
    }

    fn load(&self, saved: &Saved) -> Option<Choices> {
        match saved {
            Saved::Bytes { bytes, tail } => Some(Choices::new(bytes.clone(), *tail)),
            Saved::Value(_) => None,
        }
    }
}

impl<D: Decoder> Variation for Bytes<'_, D> {
    type Genome = Choices;

    fn random(&self, rng: &mut Rng) -> Choices {
        let most = 4 << rng.random_range(0..5);
        let bytes = Self::draw_bytes(rng.random_range(0..=most), rng);
        Choices::new(bytes, rng.random())
    }

    fn mutate(&self, choices: &mut Choices, rng: &mut Rng) {
        let (mut bytes, operands) = (choices.used_bytes(), choices.operands());
        if bytes.is_empty() {
            *choices = self.random(rng);
            return;
        }
        self.mutator.change(&mut bytes, &operands, rng);
        while rng.random_bool(0.4) {
            self.mutator.change(&mut bytes, &operands, rng);
        }
        *choices = choices.offspring(bytes, rng.random());
    }

    fn crossover(&self, first: &Choices, second: &Choices, rng: &mut Rng) -> (Choices, Choices) {
        // After a cut the bytes often mean something else, so most parents stay whole.
        if rng.random_bool(0.7) {
            return (first.clone(), second.clone());
        }
        let (own, other) = (first.used_bytes(), second.used_bytes());
        let cut = rng.random_range(0..=own.len().min(other.len()) / D::GRAIN) * D::GRAIN;
        (
            first.offspring([&own[..cut], &other[cut..]].concat(), rng.random()),
            second.offspring([&other[..cut], &own[cut..]].concat(), rng.random()),
        )
    }

    fn size(&self, choices: &Choices) -> usize {
        1 + choices.used() / D::GRAIN
    }
}

/// Any bytes are a whole genome, so each action only settles one more choice.
impl<D: Decoder> Construction for Bytes<'_, D> {
    fn start(&self) -> Choices {
        Choices::new(Vec::new(), 0)
    }

    fn extend(&self, prefix: &Choices, rng: &mut Rng) -> Option<Choices> {
        let bytes = [prefix.bytes.clone(), Self::draw_bytes(1, rng)].concat();
        (bytes.len() <= MAX_DIMENSIONS * D::GRAIN).then(|| Choices::new(bytes, rng.random()))
    }

    fn complete(&self, prefix: &Choices, rng: &mut Rng) -> Choices {
        let rest = self.random(rng);
        Choices::new([&prefix.bytes[..], &rest.bytes].concat(), rest.tail)
    }
}

impl<D: Decoder> Numeric for Bytes<'_, D> {
    fn dimensions(&self, choices: &Choices) -> Vec<Dimension> {
        let max = read_word(&[u8::MAX; 8][..D::GRAIN]) as f64;
        let bytes = choices.used_bytes();
        let words = bytes.chunks_exact(D::GRAIN).take(MAX_DIMENSIONS);
        let dimension = |word| Dimension::integer(read_word(word) as f64, 0.0, max);
        words.map(dimension).collect()
    }

    fn shift(&self, choices: &mut Choices, dimension: usize, delta: f64) {
        let max = read_word(&[u8::MAX; 8][..D::GRAIN]);
        let mut bytes = choices.used_bytes();
        if let Some(word) = bytes.chunks_exact_mut(D::GRAIN).nth(dimension) {
            let moved = read_word(word).saturating_add_signed(delta.round() as i64);
            write_word(word, moved.min(max));
            *choices = choices.offspring(bytes, choices.tail);
        }
    }
}

impl<D: Decoder> Inputs for Bytes<'_, D> {
    type Input = Vec<u8>;

    fn inputs(&self, choices: &Choices) -> usize {
        (choices.bytes.len() / D::GRAIN).min(MAX_DIMENSIONS)
    }

    fn draw(&self, choices: &Choices, input: usize, rng: &mut Rng) -> Option<Vec<u8>> {
        (input < self.inputs(choices)).then(|| Self::draw_bytes(1, rng))
    }

    fn set(&self, choices: &mut Choices, input: usize, value: Vec<u8>) {
        let mut bytes = choices.bytes.clone();
        if let Some(word) = bytes.chunks_exact_mut(D::GRAIN).nth(input) {
            word.copy_from_slice(&value);
            *choices = choices.offspring(bytes, choices.tail);
        }
    }
}
