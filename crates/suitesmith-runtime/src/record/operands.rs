//! A small sample of the values that a test compared.

use super::cells::{Slot, U8, U32, U64};

const CAPACITY: u32 = 16;
/// So that one loop cannot fill the sample.
const PER_SITE: u8 = 2;
/// The longest text or byte string kept.
pub(crate) const MAX_BYTES: usize = 64;

/// One side of a comparison.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operand<'a> {
    /// An integer of any width. A `u128` above `i128::MAX` wraps.
    Integer(i128),
    /// An `f32` or `f64`.
    Float(f64),
    /// A character.
    Char(char),
    /// At most the first 64 bytes of a string.
    Text(&'a str),
    /// At most the first 64 bytes of a byte string.
    Bytes(&'a [u8]),
}

impl<'a> Operand<'a> {
    pub(super) fn decode(tag: u8, bytes: &'a [u8]) -> Option<Self> {
        Some(match tag {
            1 => Self::Integer(i128::from_le_bytes(bytes.try_into().ok()?)),
            2 => Self::Float(f64::from_le_bytes(bytes.try_into().ok()?)),
            3 => Self::Char(char::from_u32(u32::from_le_bytes(bytes.try_into().ok()?))?),
            4 => Self::Text(str::from_utf8(bytes).ok()?),
            5 => Self::Bytes(bytes),
            _ => return None,
        })
    }
}

#[repr(C)]
struct Stored {
    tag: U8,
    length: U8,
    words: [U64; MAX_BYTES / 8],
}

impl Stored {
    #[inline]
    fn store(&self, operand: Operand) {
        match operand {
            Operand::Integer(value) => self.store_bytes(1, &value.to_le_bytes()),
            Operand::Float(value) => self.store_bytes(2, &value.to_le_bytes()),
            Operand::Char(value) => self.store_bytes(3, &u32::from(value).to_le_bytes()),
            Operand::Text(text) => {
                self.store_bytes(4, &text.as_bytes()[..text.floor_char_boundary(MAX_BYTES)])
            }
            Operand::Bytes(bytes) => self.store_bytes(5, &bytes[..bytes.len().min(MAX_BYTES)]),
        }
    }

    #[inline(always)]
    fn store_bytes(&self, tag: u8, bytes: &[u8]) {
        self.tag.set(tag);
        self.length.set(bytes.len() as u8);
        for (word, chunk) in self.words.iter().zip(bytes.chunks(8)) {
            let mut padded = [0; 8];
            padded[..chunk.len()].copy_from_slice(chunk);
            word.set(u64::from_le_bytes(padded));
        }
    }

    /// Appends tag, length and bytes, unless a crash or a race has torn them.
    fn write(&self, out: &mut Vec<u8>) -> Option<()> {
        let words = self.words.each_ref().map(|word| word.get().to_le_bytes());
        let (tag, length) = (self.tag.get(), self.length.get());
        let bytes = words.as_flattened().get(..length.into())?;
        Operand::decode(tag, bytes)?;
        out.extend([tag, length]);
        out.extend_from_slice(bytes);
        Some(())
    }
}

/// A reservoir of pairs.
#[repr(C)]
pub(crate) struct Pairs {
    offered: U32,
    kept: [[Stored; 2]; CAPACITY as usize],
}

impl Pairs {
    #[inline]
    pub(crate) fn has_room_for(slot: &Slot) -> bool {
        slot.pairs.get() < PER_SITE
    }

    /// `salt` varies the choice from test to test, and must be the same when a test runs again.
    #[inline]
    pub(crate) fn offer(&self, slot: &Slot, salt: u64, left: Operand, right: Operand) {
        slot.pairs.increment();
        let offered = self.offered.get();
        self.offered.increment();
        let index = if offered < CAPACITY {
            offered.into()
        } else {
            let random =
                (salt << 20 ^ u64::from(offered)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
            (random * (u64::from(offered) + 1)) >> 32
        };
        if let Some([first, second]) = self.kept.get(index as usize) {
            first.store(left);
            second.store(right);
        }
    }

    /// Appends each pair after `tag`, and forgets them.
    pub(super) fn drain(&self, tag: u8, out: &mut Vec<u8>) {
        for [left, right] in self.kept.iter().take(self.offered.take() as usize) {
            let start = out.len();
            out.push(tag);
            if left.write(out).and_then(|()| right.write(out)).is_none() {
                out.truncate(start);
            }
        }
    }
}
