//! The genome of an in-process search: a test of literals alone, one for each argument.

use std::fmt;
use std::marker::PhantomData;

use rand::RngExt;
use rand::seq::IteratorRandom;
use suitesmith_core::api::{Api, Form, TypeId};
use suitesmith_core::sequence::{Sequences, Statement, Test, Value};
use suitesmith_core::{Constant, Construction, Dimension, Inputs, Numeric, Rng, Variation};

use super::literal::{Input, Types};
use super::shrink::{Shrinker, size};
use crate::in_process::Error;
use crate::in_process::allowance::Spent;
use crate::in_process::description::Description;
use crate::in_process::regressions::Saved;
use crate::in_process::space::{Judge, Space};

/// How much deeper than its flat values those of a recursive type go.
const RECURSION: u32 = 6;
const MAX_ITEMS: usize = 100;

/// Makes and varies the values of one [`Input`] type. Clones share their seeds.
pub(in crate::in_process) struct Arguments<T> {
    literals: Sequences,
    whole: TypeId,
    /// The fields of a tuple or struct, or else the type itself.
    types: Vec<TypeId>,
    is_tuple: bool,
    input: PhantomData<fn() -> T>,
}

impl<T: Input> Arguments<T> {
    pub(in crate::in_process) fn new(description: &Description) -> Result<Self, Error> {
        let mut declared = Types::default();
        let whole = declared.declare::<T>();
        let (types, is_tuple) = match &declared.all[whole as usize].form {
            Form::Variants(variants) if variants.len() == 1 => (variants[0].clone(), true),
            _ => (vec![whole], false),
        };
        let api = Api::new(declared.all, Vec::new()).map_err(|it| Error::Input(it.to_string()))?;
        let depths = types.iter().map(|ty| depth(&api, *ty, &mut Vec::new()));
        let nesting = depths.max().unwrap_or(0);
        let literals = Sequences::new(api).nesting(nesting);
        if !types.iter().all(|ty| literals.can_supply(*ty)) {
            let name = std::any::type_name::<T>();
            return Err(Error::Input(format!(
                "every `{name}` nests more than 12 deep"
            )));
        }
        literals.with_seeds(|seeds| {
            for constant in &description.constants {
                seeds.add_constant(constant);
            }
            for example in &description.examples {
                seeds.add_example(example);
            }
        });
        Ok(Self {
            literals,
            whole,
            types,
            is_tuple,
            input: PhantomData,
        })
    }
}

impl<T> Arguments<T> {
    pub(in crate::in_process) fn api(&self) -> &Api {
        self.literals.api()
    }

    fn joined(&self, test: &Test) -> Value {
        let mut values = values(test).cloned();
        match self.is_tuple {
            true => Value::Variant(0, values.collect()),
            false => values.next().unwrap_or(Value::Opaque),
        }
    }

    /// The items of an argument that is a list of any length.
    fn list<'a>(&self, statement: &'a mut Statement) -> Option<&'a mut Value> {
        let Statement::Primitive(ty, value) = statement else {
            return None;
        };
        let form = &self.api().types()[*ty as usize].form;
        matches!(form, Form::Sequence { length: None, .. }).then_some(value)
    }
}

// A derive would ask the same of `T`.
impl<T> Clone for Arguments<T> {
    fn clone(&self) -> Self {
        Self {
            literals: self.literals.clone(),
            types: self.types.clone(),
            ..*self
        }
    }
}

impl<T> fmt::Debug for Arguments<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(std::any::type_name::<T>())
    }
}

/// How many levels of parts the values of `ty` may have. `around` holds the types that it is in.
fn depth(api: &Api, ty: TypeId, around: &mut Vec<TypeId>) -> u32 {
    if around.contains(&ty) {
        return RECURSION.saturating_sub(around.len() as u32);
    }
    around.push(ty);
    let mut parts = api.types()[ty as usize].form.parts();
    parts.sort_unstable();
    parts.dedup();
    let deepest = parts.iter().map(|it| 1 + depth(api, *it, around)).max();
    around.pop();
    deepest.unwrap_or(0)
}

impl<T: Input> Space for Arguments<T> {
    type Value = T;

    fn decode(&self, test: &Test) -> Option<T> {
        T::read(&self.joined(test))
    }

    fn learn(&self, _: &Test, operands: &[(Constant, Constant)]) {
        self.literals.with_seeds(|seeds| {
            for pair in operands {
                seeds.saw_operands(pair);
            }
        });
    }

    fn shrink(&self, test: &mut Test, judge: &mut Judge<Test>) -> Result<(), Spent> {
        let mut shrinker = Shrinker::new(test.clone());
        while let Some(attempt) = shrinker.attempt(self.api()) {
            if judge(&attempt)? {
                test.clone_from(&attempt);
                shrinker.accept(attempt);
            } else {
                shrinker.refuse();
            }
        }
        Ok(())
    }

    fn save(&self, test: &Test) -> Saved {
        Saved::Value(self.joined(test))
    }

    fn load(&self, saved: &Saved) -> Option<Test> {
        let values = match saved {
            Saved::Value(value) if !value.fits(self.api(), self.whole) => return None,
            Saved::Value(value) if self.is_tuple => value.parts(),
            Saved::Value(value) => std::slice::from_ref(value),
            Saved::Bytes { .. } => return None,
        };
        let typed = self.types.iter().zip(values);
        let mut test = Test::default();
        (test.statements).extend(typed.map(|(ty, value)| Statement::Primitive(*ty, value.clone())));
        Some(test)
    }
}

/// The start of one list, and then the end of another.
fn splice(head: &Value, tail: &Value, rng: &mut Rng) -> Value {
    let [kept, skipped] = [head, tail].map(|it| rng.random_range(0..=it.parts().len()));
    let items = head.parts()[..kept].iter().chain(&tail.parts()[skipped..]);
    Value::Sequence(items.take(MAX_ITEMS).cloned().collect())
}

fn values(test: &Test) -> impl Iterator<Item = &Value> {
    test.statements.iter().filter_map(|it| match it {
        Statement::Primitive(_, value) => Some(value),
        Statement::Apply(..) => None,
    })
}

impl<T> Variation for Arguments<T> {
    type Genome = Test;

    fn random(&self, rng: &mut Rng) -> Test {
        self.complete(&self.start(), rng)
    }

    fn mutate(&self, test: &mut Test, rng: &mut Rng) {
        let lists = test.statements.iter_mut().filter_map(|it| self.list(it));
        // Repeating a stretch of operations fills a buffer far sooner than adding them one by one.
        match lists.choose(rng).filter(|_| rng.random_bool(0.1)) {
            Some(list) => *list = splice(list, list, rng),
            None => _ = self.literals.change_literals(test, rng),
        }
    }

    fn crossover(&self, first: &Test, second: &Test, rng: &mut Rng) -> (Test, Test) {
        let (mut first, mut second) = (first.clone(), second.clone());
        for (own, other) in first.statements.iter_mut().zip(&mut second.statements) {
            if rng.random() {
                std::mem::swap(own, other);
            } else if let (Some(own), Some(other)) = (self.list(own), self.list(other))
                && rng.random()
            {
                let spliced = splice(own, other, rng);
                *other = splice(other, own, rng);
                *own = spliced;
            }
        }
        (first, second)
    }

    fn size(&self, test: &Test) -> usize {
        values(test).map(size).sum()
    }
}

impl<T> Construction for Arguments<T> {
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

impl<T> Numeric for Arguments<T> {
    fn dimensions(&self, test: &Test) -> Vec<Dimension> {
        self.literals.dimensions(test)
    }

    fn shift(&self, test: &mut Test, dimension: usize, delta: f64) {
        self.literals.shift(test, dimension, delta);
    }
}

impl<T> Inputs for Arguments<T> {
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
