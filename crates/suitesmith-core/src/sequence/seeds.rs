use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Test;
use crate::api::{OperationId, TypeId};
use crate::{Constant, Rng};

const RECENT_OPERANDS: usize = 128;
const RECENT_OUTPUTS: usize = 32;
const RECENT_INPUTS: usize = 2048;
const RECENT_OBJECTS: usize = 24;

/// What is known to be worth trying, or not: fixed constants, and what running tests has taught.
///
/// A clone is cheap, as it shares what is large.
#[derive(Debug, Clone, Default)]
pub struct Seeds {
    pub(super) integers: Arc<Vec<i128>>,
    pub(super) floats: Arc<Vec<f64>>,
    pub(super) chars: Arc<Vec<char>>,
    tokens: Arc<Vec<Arc<str>>>,
    examples: Arc<Vec<Arc<str>>>,
    snippets: Arc<Vec<Arc<str>>>,
    /// The texts of tests that a search has kept.
    inputs: Arc<VecDeque<Arc<str>>>,
    pub(super) byte_strings: Arc<Vec<Arc<[u8]>>>,
    operands: VecDeque<(Constant, Constant)>,
    /// Those of the very test that is being varied.
    aims: Vec<(Constant, Constant)>,
    pub(super) hints: Vec<Constant>,
    outputs: VecDeque<Arc<str>>,
    objects: BTreeMap<TypeId, VecDeque<Arc<Test>>>,
    sized: BTreeSet<OperationId>,
    shunned: BTreeSet<OperationId>,
}

impl Seeds {
    /// Adds a literal from the code under test. Strings serve as tokens, to build inputs from.
    pub fn add_constant(&mut self, constant: &Constant) {
        match constant {
            Constant::Integer(number) => Arc::make_mut(&mut self.integers).push(*number),
            Constant::Float(number) => Arc::make_mut(&mut self.floats).push(*number),
            Constant::Char(character) => Arc::make_mut(&mut self.chars).push(*character),
            Constant::Text(text) => Arc::make_mut(&mut self.tokens).push(text.clone()),
            Constant::Bytes(bytes) => {
                Arc::make_mut(&mut self.tokens).extend(str::from_utf8(bytes).map(Arc::from));
                Arc::make_mut(&mut self.byte_strings).push(bytes.clone());
            }
        }
    }

    /// Adds a literal that is likely to be a whole valid input, such as one from the docs.
    pub fn add_example(&mut self, constant: &Constant) {
        match constant {
            Constant::Text(text) => Arc::make_mut(&mut self.examples).push(text.clone()),
            _ => self.add_constant(constant),
        }
    }

    /// Notes two values that were compared and differed.
    pub fn saw_operands(&mut self, operands: &(Constant, Constant)) {
        remember(&mut self.operands, operands, RECENT_OPERANDS);
    }

    /// Adds a text that may be a part of a valid input.
    #[doc(hidden)]
    pub fn add_snippet(&mut self, constant: &Constant) {
        if let Constant::Text(text) = constant {
            Arc::make_mut(&mut self.snippets).push(text.clone());
        }
    }

    /// Gives the operands of the test that is to be varied next, and literals that may take it to
    /// its goal. They are preferred to others.
    #[doc(hidden)]
    pub fn aim_at(&mut self, operands: &[(Constant, Constant)], hints: Vec<Constant>) {
        self.hints = hints;
        operands.clone_into(&mut self.aims);
    }

    pub(super) fn saw_input(&mut self, text: &Arc<str>) {
        remember(Arc::make_mut(&mut self.inputs), text, RECENT_INPUTS);
    }

    /// Notes a string that the code returned, as what it prints it can often parse.
    pub fn saw_output(&mut self, text: &Arc<str>) {
        remember(&mut self.outputs, text, RECENT_OUTPUTS);
    }

    /// Notes a test whose last statement really gave a value of this type.
    pub fn saw_object(&mut self, ty: TypeId, recipe: &Test) {
        let recipe = Arc::new(recipe.clone());
        remember(self.objects.entry(ty).or_default(), &recipe, RECENT_OBJECTS);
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

    /// A text to take a fragment from.
    pub(super) fn donor(&self, rng: &mut Rng) -> Option<&Arc<str>> {
        let snippet = self.snippets.choose(rng).filter(|_| rng.random_bool(0.15));
        let input = pick(&self.inputs, rng).filter(|_| rng.random_bool(0.85));
        snippet.or(input).or_else(|| self.sample(rng))
    }

    /// Two operands, in either order.
    pub(super) fn operands(&self, rng: &mut Rng) -> Option<(&Constant, &Constant)> {
        let aim = self.aims.choose(rng).filter(|_| rng.random_bool(0.7));
        let (left, right) = aim.or_else(|| pick(&self.operands, rng))?;
        Some(if rng.random_bool(0.75) {
            (left, right)
        } else {
            (right, left)
        })
    }

    pub(super) fn object(&self, ty: TypeId, rng: &mut Rng) -> Option<&Test> {
        pick(self.objects.get(&ty)?, rng).map(|it| &**it)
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
