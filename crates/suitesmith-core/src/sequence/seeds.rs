use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Test;
use crate::api::{OperationId, TypeId};
use crate::{Constant, Rng};

const RECENT_OPERANDS: usize = 128;
const RECENT_OUTPUTS: usize = 32;
const RECENT_OBJECTS: usize = 24;

/// What is known to be worth trying, or not: fixed constants, and what running tests has taught.
#[derive(Debug, Default)]
pub struct Seeds {
    pub(super) integers: Vec<i128>,
    pub(super) floats: Vec<f64>,
    pub(super) chars: Vec<char>,
    tokens: Vec<Arc<str>>,
    examples: Vec<Arc<str>>,
    pub(super) byte_strings: Vec<Arc<[u8]>>,
    operands: VecDeque<(Constant, Constant)>,
    outputs: VecDeque<Arc<str>>,
    objects: BTreeMap<TypeId, VecDeque<Test>>,
    sized: BTreeSet<OperationId>,
    shunned: BTreeSet<OperationId>,
}

impl Seeds {
    /// Adds a literal from the code under test. Strings serve as tokens, to build inputs from.
    pub fn add_constant(&mut self, constant: &Constant) {
        match constant {
            Constant::Integer(number) => self.integers.push(*number),
            Constant::Float(number) => self.floats.push(*number),
            Constant::Char(character) => self.chars.push(*character),
            Constant::Text(text) => self.tokens.push(text.clone()),
            Constant::Bytes(bytes) => {
                self.tokens.extend(str::from_utf8(bytes).map(Arc::from));
                self.byte_strings.push(bytes.clone());
            }
        }
    }

    /// Adds a literal that is likely to be a whole valid input, such as one from the docs.
    pub fn add_example(&mut self, constant: &Constant) {
        match constant {
            Constant::Text(text) => self.examples.push(text.clone()),
            _ => self.add_constant(constant),
        }
    }

    /// Notes two values that were compared and differed.
    pub fn saw_operands(&mut self, operands: &(Constant, Constant)) {
        remember(&mut self.operands, operands, RECENT_OPERANDS);
    }

    /// Notes a string that the code returned, as what it prints it can often parse.
    pub fn saw_output(&mut self, text: &Arc<str>) {
        remember(&mut self.outputs, text, RECENT_OUTPUTS);
    }

    /// Notes a test whose last statement really gave a value of this type.
    pub fn saw_object(&mut self, ty: TypeId, recipe: &Test) {
        remember(self.objects.entry(ty).or_default(), recipe, RECENT_OBJECTS);
    }

    /// Notes that large integers make this operation slow, so that it seldom gets any.
    pub fn limit_sizes(&mut self, operation: OperationId) {
        self.sized.insert(operation);
    }

    /// Notes that the operation costs too much to call, so that no more calls are added.
    pub fn shun(&mut self, operation: OperationId) {
        self.shunned.insert(operation);
    }

    /// Undoes [`Self::shun`].
    pub fn readmit(&mut self, operation: OperationId) {
        self.shunned.remove(&operation);
    }

    /// Whether [`Self::shun`] was called for the operation.
    pub fn is_shunned(&self, operation: OperationId) -> bool {
        self.shunned.contains(&operation)
    }

    pub(super) fn is_sized(&self, operation: OperationId) -> bool {
        self.sized.contains(&operation)
    }

    pub(super) fn token(&self, rng: &mut Rng) -> Option<&Arc<str>> {
        self.tokens.choose(rng)
    }

    /// A string that may well be valid as it is.
    pub(super) fn sample(&self, rng: &mut Rng) -> Option<&Arc<str>> {
        let example = self.examples.choose(rng).filter(|_| rng.random_bool(0.6));
        example.or_else(|| pick(&self.outputs, rng))
    }

    /// Two operands, in either order.
    pub(super) fn operands(&self, rng: &mut Rng) -> Option<(&Constant, &Constant)> {
        let (left, right) = pick(&self.operands, rng)?;
        Some(if rng.random_bool(0.75) {
            (left, right)
        } else {
            (right, left)
        })
    }

    pub(super) fn object(&self, ty: TypeId, rng: &mut Rng) -> Option<&Test> {
        pick(self.objects.get(&ty)?, rng)
    }
}

fn remember<T: Clone + PartialEq>(recent: &mut VecDeque<T>, item: &T, capacity: usize) {
    if !recent.contains(item) {
        if recent.len() == capacity {
            recent.pop_front();
        }
        recent.push_back(item.clone());
    }
}

fn pick<'a, T>(recent: &'a VecDeque<T>, rng: &mut Rng) -> Option<&'a T> {
    (!recent.is_empty()).then(|| &recent[rng.random_range(0..recent.len())])
}
