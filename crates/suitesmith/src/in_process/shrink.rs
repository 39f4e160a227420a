//! Shrinking inputs, one attempt at a time.
//!
//! Integers go to the boundary, which says more of a bug than the round number that reads best in
//! a written test.

use std::iter;

use suitesmith_core::api::{Api, Form, TypeId};
use suitesmith_core::sequence::{Statement, Test, Value};

/// Walks round the simpler neighbours of the best input so far, until none of them will do.
#[derive(Debug, Clone)]
pub(super) struct Shrinker {
    pub best: Test,
    /// Each is the position of an argument, and a value for it.
    neighbours: Option<Vec<(usize, Statement)>>,
    /// It stays put when a step is taken, as one like it is then the likeliest to work.
    cursor: usize,
    refusals: usize,
}

impl Shrinker {
    pub(super) fn new(best: Test) -> Self {
        Self {
            best,
            neighbours: None,
            cursor: 0,
            refusals: 0,
        }
    }

    /// The simplest input that can be reached from `start` by steps that all `keep` something.
    pub(super) fn run(start: Test, api: &Api, mut keep: impl FnMut(&Test) -> bool) -> Test {
        let mut shrinker = Self::new(start);
        while let Some(attempt) = shrinker.attempt(api) {
            if keep(&attempt) {
                shrinker.accept(attempt);
            } else {
                shrinker.refuse();
            }
        }
        shrinker.best
    }

    /// The next input to try.
    pub(super) fn attempt(&mut self, api: &Api) -> Option<Test> {
        let best = &self.best;
        let neighbours = self.neighbours.get_or_insert_with(|| neighbours(best, api));
        (self.refusals < neighbours.len()).then(|| {
            self.cursor %= neighbours.len();
            let (position, statement) = &neighbours[self.cursor];
            let mut attempt = best.clone();
            attempt.statements[*position] = statement.clone();
            attempt
        })
    }

    pub(super) fn accept(&mut self, attempt: Test) {
        self.best = attempt;
        self.neighbours = None;
        self.refusals = 0;
    }

    pub(super) fn refuse(&mut self) {
        self.cursor += 1;
        self.refusals += 1;
    }
}

fn neighbours(test: &Test, api: &Api) -> Vec<(usize, Statement)> {
    let mut neighbours = Vec::new();
    for (position, statement) in test.statements.iter().enumerate() {
        if let Statement::Primitive(ty, value) = statement {
            let values = simpler(value, api, *ty).into_iter();
            neighbours.extend(values.map(|value| (position, Statement::Primitive(*ty, value))));
        }
    }
    neighbours
}

fn simpler(value: &Value, api: &Api, ty: TypeId) -> Vec<Value> {
    let form = &api.types()[ty as usize].form;
    let mut simpler_values = match value {
        Value::Bool(true) => vec![Value::Bool(false)],
        Value::Integer(number) => {
            let steps = iter::successors(Some(*number), |step| Some(step / 2));
            let nearer = steps.take_while(|step| *step != 0).map(|it| number - it);
            nearer.map(Value::Integer).collect()
        }
        Value::Variant(1, _) => vec![Value::Variant(0, [].into())],
        Value::Variant(..) => Vec::new(),
        Value::Sequence(items) => {
            let mut shorter = value.simpler(api, ty);
            shorter.retain(|it| it.parts().len() < items.len());
            shorter
        }
        _ => value.simpler(api, ty),
    };
    for (position, part) in value.parts().iter().enumerate() {
        let part_type = match (form, value) {
            (Form::Variants(fields), Value::Variant(index, _)) => fields[*index as usize][position],
            _ => form.parts()[0],
        };
        for part in simpler(part, api, part_type) {
            let mut parts = value.parts().to_vec();
            parts[position] = part;
            simpler_values.push(match value {
                Value::Variant(index, _) => Value::Variant(*index, parts.into()),
                _ => Value::Sequence(parts.into()),
            });
        }
    }
    simpler_values
}
