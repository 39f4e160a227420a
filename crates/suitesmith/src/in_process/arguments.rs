//! The genome of an in-process search: a test of literals alone, one for each argument.

use rand::RngExt;
use suitesmith_core::api::{Api, Form, TypeId};
use suitesmith_core::sequence::{Sequences, Statement, Test, Value};
use suitesmith_core::{Construction, Dimension, Inputs, Numeric, Rng, Variation};

use super::description::Description;
use super::input::{Input, declare};

/// Makes and varies the values of one [`Input`] type. Clones share their seeds.
#[derive(Debug, Clone)]
pub(super) struct Arguments {
    pub literals: Sequences,
    /// The fields of a tuple, or else the type itself.
    types: Vec<TypeId>,
    is_tuple: bool,
}

impl Arguments {
    pub(super) fn new<T: Input>(description: &Description) -> Self {
        let mut all = Vec::new();
        let whole = declare::<T>(&mut all);
        let (types, is_tuple) = match &all[whole as usize].form {
            Form::Variants(variants) if variants.len() == 1 => (variants[0].clone(), true),
            _ => (vec![whole], false),
        };
        let literals = Sequences::new(Api::new(all, Vec::new()).expect("each part was declared"));
        literals.with_seeds(|seeds| {
            for constant in &description.constants {
                seeds.add_constant(constant);
            }
            for example in &description.examples {
                seeds.add_example(example);
            }
        });
        Self {
            literals,
            types,
            is_tuple,
        }
    }

    /// `T` is the type that this was made for.
    pub(super) fn read<T: Input>(&self, test: &Test) -> T {
        let mut values = values(test).cloned();
        let value = match self.is_tuple {
            true => Some(Value::Variant(0, values.collect())),
            false => values.next(),
        };
        let input = value.as_ref().and_then(T::read);
        input.expect("variation keeps values within their types")
    }
}

fn values(test: &Test) -> impl Iterator<Item = &Value> {
    test.statements.iter().filter_map(|it| match it {
        Statement::Primitive(_, value) => Some(value),
        Statement::Apply(..) => None,
    })
}

fn size(value: &Value) -> usize {
    match value {
        Value::Text(text) => 1 + text.len(),
        _ => 1 + value.parts().iter().map(size).sum::<usize>(),
    }
}

impl Variation for Arguments {
    type Genome = Test;

    fn random(&self, rng: &mut Rng) -> Test {
        self.complete(&self.start(), rng)
    }

    fn mutate(&self, test: &mut Test, rng: &mut Rng) {
        self.literals.change_literals(test, rng);
    }

    fn crossover(&self, first: &Test, second: &Test, rng: &mut Rng) -> (Test, Test) {
        let (mut first, mut second) = (first.clone(), second.clone());
        for (own, other) in first.statements.iter_mut().zip(&mut second.statements) {
            if rng.random() {
                std::mem::swap(own, other);
            }
        }
        (first, second)
    }

    fn size(&self, test: &Test) -> usize {
        values(test).map(size).sum()
    }
}

impl Construction for Arguments {
    fn start(&self) -> Test {
        Test::default()
    }

    fn extend(&self, prefix: &Test, rng: &mut Rng) -> Option<Test> {
        let position = prefix.statements.len();
        let blank = Statement::Primitive(*self.types.get(position)?, Value::Opaque);
        let mut test = prefix.clone();
        test.statements.push(blank);
        let value = self.draw(&test, position, rng)?;
        self.set(&mut test, position, value);
        Some(test)
    }
}

impl Numeric for Arguments {
    fn dimensions(&self, test: &Test) -> Vec<Dimension> {
        self.literals.dimensions(test)
    }

    fn shift(&self, test: &mut Test, dimension: usize, delta: f64) {
        self.literals.shift(test, dimension, delta);
    }
}

impl Inputs for Arguments {
    type Input = Value;

    fn inputs(&self, test: &Test) -> usize {
        self.literals.inputs(test)
    }

    fn draw(&self, test: &Test, input: usize, rng: &mut Rng) -> Option<Value> {
        self.literals.draw(test, input, rng)
    }

    fn set(&self, test: &mut Test, input: usize, value: Value) {
        self.literals.set(test, input, value);
    }
}
