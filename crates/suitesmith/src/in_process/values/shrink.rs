//! Shrinking inputs, one attempt at a time.
//!
//! Integers go to the boundary, which says more of a bug than the round number that reads best in
//! a written test.

use std::iter;

use suitesmith_core::api::{Api, Form, TypeId};
use suitesmith_core::sequence::{Statement, Test, Value, shorter};

use crate::in_process::space::halvings;

/// Walks round the parts of the best input so far, until none of them can be made simpler.
#[derive(Debug, Clone)]
pub(in crate::in_process) struct Shrinker {
    pub best: Test,
    /// The part in hand: an argument's position, and then that of a part at each level.
    path: Vec<usize>,
    /// Its simpler values, once they have been worked out.
    steps: Option<Vec<Value>>,
    /// It stays put when a step is taken, as one like it is then the likeliest to work.
    cursor: usize,
    /// Whether this round has taken a step.
    has_moved: bool,
}

impl Shrinker {
    pub(in crate::in_process) fn new(best: Test) -> Self {
        Self {
            best,
            path: vec![0],
            steps: None,
            cursor: 0,
            has_moved: false,
        }
    }

    /// The next input to try.
    pub(in crate::in_process) fn attempt(&mut self, api: &Api) -> Option<Test> {
        loop {
            let Some((ty, part)) = part_at(&self.best, &self.path, api) else {
                self.step_out()?;
                continue;
            };
            let steps = self.steps.get_or_insert_with(|| simpler(part, api, ty));
            if let Some(step) = steps.get(self.cursor) {
                let mut attempt = self.best.clone();
                if let Statement::Primitive(_, value) = &mut attempt.statements[self.path[0]] {
                    *value = replaced(value, &self.path[1..], step);
                }
                return Some(attempt);
            }
            self.steps = None;
            self.cursor = 0;
            self.path.push(0);
        }
    }

    /// Goes on from a path that leads nowhere. Gives `None` after a round in which nothing moved.
    fn step_out(&mut self) -> Option<()> {
        self.path.pop();
        match self.path.last_mut() {
            Some(position) => *position += 1,
            None if self.has_moved => *self = Self::new(self.best.clone()),
            None => return None,
        }
        Some(())
    }

    pub(in crate::in_process) fn accept(&mut self, attempt: Test) {
        self.best = attempt;
        self.steps = None;
        self.has_moved = true;
    }

    pub(in crate::in_process) fn refuse(&mut self) {
        self.cursor += 1;
    }
}

pub(super) fn size(value: &Value) -> usize {
    match value {
        Value::Text(text) => 1 + text.len(),
        _ => 1 + value.parts().iter().map(size).sum::<usize>(),
    }
}

fn part_at<'a>(test: &'a Test, path: &[usize], api: &Api) -> Option<(TypeId, &'a Value)> {
    let (argument, inside) = path.split_first()?;
    let Statement::Primitive(ty, value) = test.statements.get(*argument)? else {
        return None;
    };
    inside.iter().try_fold((*ty, value), |(ty, value), at| {
        let part = value.parts().get(*at)?;
        match (&api.types()[ty as usize].form, value) {
            (Form::Variants(all), Value::Variant(it, _)) => Some((all[*it as usize][*at], part)),
            (Form::Sequence { element, .. }, _) => Some((*element, part)),
            _ => None,
        }
    })
}

fn replaced(value: &Value, path: &[usize], new: &Value) -> Value {
    let Some((position, inside)) = path.split_first() else {
        return new.clone();
    };
    let mut parts = value.parts().to_vec();
    parts[*position] = replaced(&parts[*position], inside, new);
    match value {
        Value::Variant(index, _) => Value::Variant(*index, parts.into()),
        _ => Value::Sequence(parts.into()),
    }
}

/// Simpler values for this part as a whole, the boldest first.
fn simpler(value: &Value, api: &Api, ty: TypeId) -> Vec<Value> {
    let model = &api.types()[ty as usize];
    match (&model.form, value) {
        (_, Value::Bool(true)) => vec![Value::Bool(false)],
        (_, Value::Integer(number)) if model.name == "u128" => {
            let steps = halvings(number.cast_unsigned());
            let nearer = steps.map(|step| number.wrapping_sub_unsigned(step));
            nearer.map(Value::Integer).collect()
        }
        (Form::Integer { min, max }, Value::Integer(number)) => {
            let aim = 0.clamp(*min, *max);
            let nearer = halvings(number.abs_diff(aim)).map(|step| match *number > aim {
                true => number.wrapping_sub_unsigned(step),
                false => number.wrapping_add_unsigned(step),
            });
            nearer.map(Value::Integer).collect()
        }
        (
            Form::Sequence {
                length: Some(_), ..
            },
            _,
        ) => Vec::new(),
        (_, Value::Sequence(items)) => shorter(items)
            .map(|it| Value::Sequence(it.into()))
            .collect(),
        (Form::Variants(variants), Value::Variant(index, fields)) => {
            let weight = |it: &Value| match it {
                Value::Variant(index, _) => (size(it), *index),
                _ => (size(it), 0),
            };
            let plain = (0..variants.len()).filter_map(|it| plainest_variant(api, ty, it, &[]));
            let earlier = (0..*index).map(|it| Value::Variant(it, fields.clone()));
            // A tree gives way to one of its branches.
            let inner = fields
                .iter()
                .flat_map(|it| iter::once(it).chain(it.parts()));
            let all = plain.chain(inner.cloned()).chain(earlier);
            all.filter(|it| weight(it) < weight(value) && it.fits(api, ty))
                .collect()
        }
        _ => value.simpler(api, ty),
    }
}

/// The simplest value of a type that holds none of the types `around` it.
fn plainest(api: &Api, ty: TypeId, around: &[TypeId]) -> Option<Value> {
    Some(match &api.types()[ty as usize].form {
        _ if around.contains(&ty) => return None,
        Form::Bool => Value::Bool(false),
        Form::Integer { min, max } => Value::Integer(0.clamp(*min, *max)),
        Form::Float { .. } => Value::float(0.0),
        Form::Char => Value::Char('a'),
        Form::Text => Value::Text("".into()),
        Form::Sequence { element, length } => {
            let items = (0..length.unwrap_or(0)).map(|_| plainest(api, *element, around));
            Value::Sequence(items.collect::<Option<_>>()?)
        }
        Form::Variants(variants) => {
            (0..variants.len()).find_map(|it| plainest_variant(api, ty, it, around))?
        }
        _ => return None,
    })
}

fn plainest_variant(api: &Api, ty: TypeId, index: usize, around: &[TypeId]) -> Option<Value> {
    let Form::Variants(variants) = &api.types()[ty as usize].form else {
        return None;
    };
    let around = [around, &[ty]].concat();
    let fields = variants[index].iter().map(|it| plainest(api, *it, &around));
    Some(Value::Variant(index as u32, fields.collect::<Option<_>>()?))
}
