//! The genome: the random bytes behind one value.

use std::cell::{Cell, RefCell};
use std::sync::{Arc, LazyLock};

use rand::Rng as _;
use suitesmith_core::{Constant, stream};

/// The most bytes that may follow a genome's own.
pub(in crate::in_process) const MAX_TAIL: usize = 1 << 20;

/// Each tail is a stretch of these bytes, which is quicker than drawing its own. Saved failures
/// rest on them, so they must never change.
static NOISE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut noise = vec![0; 2 * MAX_TAIL];
    stream(0, 0).fill_bytes(&mut noise);
    noise
});

#[derive(Debug, Clone)]
pub(in crate::in_process) struct Choices {
    pub bytes: Vec<u8>,
    /// The seed of the bytes that follow, for a decoder that needs more.
    pub tail: u64,
    /// How many bytes the last decoding took. A change to the others would be wasted.
    used: Cell<usize>,
    /// What the last run compared, or that of the parent.
    operands: RefCell<Arc<[(Constant, Constant)]>>,
}

impl PartialEq for Choices {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes && self.tail == other.tail
    }
}

impl Choices {
    pub(in crate::in_process) fn new(bytes: Vec<u8>, tail: u64) -> Self {
        Self {
            used: Cell::new(bytes.len()),
            bytes,
            tail,
            operands: RefCell::default(),
        }
    }

    pub(super) fn offspring(&self, bytes: Vec<u8>, tail: u64) -> Self {
        Self {
            operands: self.operands.clone(),
            ..Self::new(bytes, tail)
        }
    }

    /// The genome's own bytes and then its tail, up to `length`.
    pub(in crate::in_process) fn stream(&self, length: usize) -> Vec<u8> {
        let own = &self.bytes[..length.min(self.bytes.len())];
        if own.len() == length {
            return own.to_vec();
        }
        let start = (self.tail % MAX_TAIL as u64) as usize;
        [own, &NOISE[start..][..(length - own.len()).min(MAX_TAIL)]].concat()
    }

    pub(super) fn used(&self) -> usize {
        self.used.get()
    }

    pub(super) fn used_bytes(&self) -> Vec<u8> {
        self.stream(self.used())
    }

    pub(in crate::in_process) fn note_used(&self, count: usize) {
        self.used.set(count);
    }

    pub(super) fn operands(&self) -> Arc<[(Constant, Constant)]> {
        self.operands.borrow().clone()
    }

    pub(super) fn note_operands(&self, operands: &[(Constant, Constant)]) {
        self.operands.replace(operands.into());
    }
}
