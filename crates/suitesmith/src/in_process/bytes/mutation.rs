//! Small changes to the bytes behind a value.
//!
//! A word becomes a number in one of two ways: its low bytes are the number, or it is scaled into a
//! range. The search cannot tell which, so it has changes that suit each.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use suitesmith_core::{Constant, Rng};

use crate::in_process::description::Description;

const MAX_BYTES: usize = 1 << 16;

pub(super) struct Mutator<'a> {
    /// How many bytes the smallest choice takes.
    grain: usize,
    constants: Vec<&'a Constant>,
}

impl<'a> Mutator<'a> {
    pub(super) fn new(grain: usize, description: &'a Description) -> Self {
        let constants = description.constants.iter().chain(&description.examples);
        let constants = constants.collect();
        Self { grain, constants }
    }

    pub(super) fn change(
        &self,
        bytes: &mut Vec<u8>,
        operands: &[(Constant, Constant)],
        rng: &mut Rng,
    ) {
        let pair = operands
            .choose(rng)
            .map(|(left, right)| match rng.random_bool(0.75) {
                true => (left, right),
                false => (right, left),
            });
        match (rng.random_range(0..10), pair) {
            (0..3, Some((seen, wanted))) if self.replace(bytes, seen, wanted, rng) => {}
            (0..6, _) => self.change_word(bytes, pair, rng),
            (6 | 7, _) => self.change_length(bytes, rng),
            _ => self.insert_text(bytes, rng),
        }
        bytes.truncate(MAX_BYTES);
    }

    /// Writes `wanted` where `seen` stands, if it does.
    fn replace(
        &self,
        bytes: &mut Vec<u8>,
        seen: &Constant,
        wanted: &Constant,
        rng: &mut Rng,
    ) -> bool {
        let width = 1 << rng.random_range(0..4);
        let (old, mut new) = (self.spell(seen, width), self.spell(wanted, width));
        if let (Constant::Integer(number), true) = (wanted, rng.random_bool(0.3)) {
            let beside = number.saturating_add(if rng.random() { 1 } else { -1 });
            new = self.spell(&Constant::Integer(beside), width);
        }
        // Only the low byte of each choice is a byte of a text.
        let step = if number(seen).is_some() {
            1
        } else {
            self.grain
        };
        let is_at = |start: &usize| {
            let here = bytes[*start..].iter().step_by(step);
            here.take(old.len().div_ceil(step))
                .eq(old.iter().step_by(step))
        };
        let starts = (0..bytes.len()).step_by(self.grain).filter(is_at);
        let Some(start) = starts.choose(rng) else {
            return false;
        };
        bytes.splice(start..bytes.len().min(start + old.len()), new);
        true
    }

    /// The bytes that may well give this value. An integer takes `width` of them, or more.
    fn spell(&self, constant: &Constant, width: usize) -> Vec<u8> {
        let spaced = |bytes: &[u8]| {
            let mut spelt = vec![0; bytes.len() * self.grain];
            for (word, byte) in spelt.chunks_mut(self.grain).zip(bytes) {
                word[0] = *byte;
            }
            spelt
        };
        match constant {
            Constant::Integer(number) => number.to_le_bytes()[..width].to_vec(),
            Constant::Char(character) => {
                u32::from(*character).to_le_bytes()[..width.min(4)].to_vec()
            }
            Constant::Float(number) if width == 8 => number.to_le_bytes().to_vec(),
            Constant::Float(number) => (*number as f32).to_le_bytes().to_vec(),
            Constant::Text(text) => spaced(text.as_bytes()),
            Constant::Bytes(bytes) => spaced(bytes),
            _ => Vec::new(),
        }
    }

    fn change_word(&self, bytes: &mut [u8], pair: Option<(&Constant, &Constant)>, rng: &mut Rng) {
        let width = (1 << rng.random_range(0..4_usize)).max(self.grain);
        let start = self.position(bytes.len().saturating_sub(width), rng);
        let end = bytes.len().min(start + width);
        let word = &mut bytes[start..end];
        let (old, bits) = (read_word(word), 8 * width as u32);
        let max = u64::MAX >> (64 - bits);
        let any = rng.random_range(0..=max) >> rng.random_range(0..bits);
        let numbers = pair.and_then(|(seen, wanted)| number(seen).zip(number(wanted)));
        let new = match (rng.random_range(0..10), numbers) {
            // What the range would need, if it starts near 0.
            (0, Some((seen, wanted))) => (old as f64 * (wanted + 0.5) / (seen + 0.5)) as u64,
            (1, Some((seen, wanted))) => old.wrapping_add_signed((wanted - seen) as i64),
            (..=2, _) => old.wrapping_add(any),
            (3, _) => old.wrapping_sub(any),
            (4, _) => *[1, any, max - any, max, max / 2, max / 2 + 1, 0]
                .choose(rng)
                .unwrap_or(&0),
            (5, _) => match self.constants.choose(rng) {
                Some(constant) => read_word(&self.spell(constant, width)),
                None => any,
            },
            _ => rng.random(),
        };
        write_word(word, new);
    }

    fn change_length(&self, bytes: &mut Vec<u8>, rng: &mut Rng) {
        let at = self.position(bytes.len(), rng);
        let most = self.grain << rng.random_range(0..6);
        let length = self.grain + self.position(most - self.grain, rng);
        let from = self.position(bytes.len(), rng);
        let piece = bytes[from..bytes.len().min(from + length)].to_vec();
        let end = bytes.len().min(at + length);
        let (old, new) = match rng.random_range(0..6) {
            0 => (at..end, Vec::new()),
            1 => (at..bytes.len(), Vec::new()),
            2 => (at..at, piece),
            3 => (at..bytes.len().min(at + piece.len()), piece),
            4 => (from..from, piece.repeat(rng.random_range(1..=8))),
            _ => (at..at, (0..length).map(|_| rng.random()).collect()),
        };
        bytes.splice(old, new);
    }

    /// Adds a literal of the code, or some of one character.
    fn insert_text(&self, bytes: &mut Vec<u8>, rng: &mut Rng) {
        let at = self.position(bytes.len(), rng);
        let new = match self.constants.choose(rng).filter(|_| rng.random()) {
            Some(constant) => self.spell(constant, self.grain),
            None => {
                let character = Constant::Char(rng.random_range(' '..='~'));
                (self.spell(&character, self.grain)).repeat(1 << rng.random_range(0..4))
            }
        };
        bytes.splice(at..at, new);
    }

    /// The start of a choice, up to `most`.
    fn position(&self, most: usize, rng: &mut Rng) -> usize {
        rng.random_range(0..=most / self.grain) * self.grain
    }
}

fn number(constant: &Constant) -> Option<f64> {
    match constant {
        Constant::Integer(number) => Some(*number as f64),
        Constant::Float(number) => Some(*number),
        Constant::Char(character) => Some(u32::from(*character).into()),
        _ => None,
    }
}

/// Reads up to eight bytes, the lowest first.
pub(super) fn read_word(bytes: &[u8]) -> u64 {
    let highest_first = bytes.iter().take(8).rev();
    highest_first.fold(0, |word, byte| word << 8 | u64::from(*byte))
}

pub(super) fn write_word(bytes: &mut [u8], word: u64) {
    bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]);
}
