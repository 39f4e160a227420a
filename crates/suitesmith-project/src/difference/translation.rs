//! Carries tests and values from one build of a crate to another, by names and signatures.

use std::collections::BTreeMap;

use suitesmith_core::api::{Form, OperationId, TypeId};
use suitesmith_core::sequence::{Statement, Test, Value};

use crate::model::{Callee, Model, Shape};
use crate::printer::Printer;

pub(super) struct Translation<'a> {
    from: &'a Model,
    operations: Vec<Option<OperationId>>,
    /// Each type that both have, with the position of each of its variants there.
    types: BTreeMap<TypeId, (TypeId, Vec<Option<u32>>)>,
}

impl<'a> Translation<'a> {
    pub fn new(from: &'a Model, to: &Model) -> Self {
        let mut known = BTreeMap::new();
        for (id, callee) in (0..).zip(&to.operations) {
            known.entry(signature(to, callee)).or_insert(id);
        }
        let operations = from
            .operations
            .iter()
            .map(|it| known.get(&signature(from, it)).copied());
        let mut translation = Self {
            from,
            operations: operations.collect(),
            types: BTreeMap::new(),
        };
        for (own, other) in from.operations.iter().zip(translation.operations.clone()) {
            let others = other
                .into_iter()
                .flat_map(|it| types_of(&to.operations[it as usize]));
            for (own, other) in types_of(own).zip(others) {
                translation.pair(own, other, to);
            }
        }
        translation
    }

    /// Notes that two types are the same, and so are their parts.
    fn pair(&mut self, own: TypeId, other: TypeId, to: &Model) {
        if self.types.contains_key(&own) {
            return;
        }
        let theirs = variants(to, other);
        let position = |it: &String| {
            theirs
                .iter()
                .position(|their| their == it)
                .map(|it| it as u32)
        };
        let positions = Vec::from_iter(variants(self.from, own).iter().map(position));
        self.types.insert(own, (other, positions.clone()));

        let (own, other) = (&self.from.ty(own).core, &to.ty(other).core);
        let mut parts = Vec::from_iter(own.referent.zip(other.referent).map(|(a, b)| (a.ty, b.ty)));
        match (&own.form, &other.form) {
            (Form::Sequence { element: a, .. }, Form::Sequence { element: b, .. }) => {
                parts.push((*a, *b))
            }
            (Form::Variants(own), Form::Variants(other)) => {
                for (fields, position) in own.iter().zip(positions) {
                    let theirs = position
                        .into_iter()
                        .flat_map(|it| other[it as usize].clone());
                    parts.extend(fields.iter().copied().zip(theirs));
                }
            }
            _ => {}
        }
        parts
            .into_iter()
            .for_each(|(own, other)| self.pair(own, other, to));
    }

    pub fn operation(&self, id: OperationId) -> Option<OperationId> {
        self.operations[id as usize]
    }

    pub fn ty(&self, id: TypeId) -> Option<TypeId> {
        Some(self.types.get(&id)?.0)
    }

    pub fn variant(&self, ty: TypeId, position: u32) -> Option<u32> {
        *self.types.get(&ty)?.1.get(position as usize)?
    }

    /// Gives `None` if the other build lacks a call, a type or a variant of it.
    pub fn test(&self, test: &Test) -> Option<Test> {
        let statement = |statement: &Statement| match statement {
            Statement::Primitive(ty, value) => {
                Some(Statement::Primitive(self.ty(*ty)?, self.value(*ty, value)?))
            }
            Statement::Apply(id, arguments) => {
                Some(Statement::Apply(self.operation(*id)?, arguments.clone()))
            }
        };
        test.statements
            .iter()
            .map(statement)
            .collect::<Option<Vec<_>>>()
            .map(Test::from)
    }

    pub fn value(&self, ty: TypeId, value: &Value) -> Option<Value> {
        let parts = || {
            self.from
                .parts(ty, value)
                .into_iter()
                .map(|(ty, part)| self.value(ty, part))
                .collect::<Option<_>>()
        };
        Some(match value {
            Value::Sequence(_) => Value::Sequence(parts()?),
            Value::Variant(position, _) => Value::Variant(self.variant(ty, *position)?, parts()?),
            _ => value.clone(),
        })
    }
}

fn types_of(callee: &Callee) -> impl Iterator<Item = TypeId> {
    callee
        .core
        .parameters
        .iter()
        .map(|it| it.ty)
        .chain(callee.core.result)
}

/// The text without the name of the crate, which may have changed.
pub(super) fn unprefixed(model: &Model, text: &str) -> String {
    let prefix = format!("{}::", model.library.name);
    let is_inside_path =
        |head: &str| head.ends_with(|it: char| it.is_alphanumeric() || "_:".contains(it));
    let mut result = String::new();
    for (position, piece) in text.split(&prefix).enumerate() {
        if position > 0 {
            result += if is_inside_path(&result) {
                &prefix
            } else {
                "crate::"
            };
        }
        result += piece;
    }
    result
}

fn type_name(model: &Model, id: TypeId) -> String {
    Printer::long(&model.library).storing().ty(&model.ty(id).ty)
}

/// How it is called, and with what. Which impl answers does not count, as a caller cannot tell.
fn signature(model: &Model, callee: &Callee) -> String {
    let code = Printer::long(&model.library).expr(&callee.call.code);
    let types = Vec::from_iter(types_of(callee).map(|it| type_name(model, it)));
    unprefixed(model, &format!("{code}: {}", types.join(", ")))
}

/// How each way to write a value of the type is spelled, with the types of its fields.
fn variants(model: &Model, id: TypeId) -> Vec<String> {
    let (Shape::Variants(all), Form::Variants(fields)) =
        (&model.ty(id).shape, &model.ty(id).core.form)
    else {
        return Vec::new();
    };
    let spelled = all.iter().zip(fields).map(|(it, fields)| {
        let types = Vec::from_iter(fields.iter().map(|it| type_name(model, *it)));
        unprefixed(
            model,
            &format!(
                "{}: {}",
                Printer::long(&model.library).expr(&it.build),
                types.join(", ")
            ),
        )
    });
    spelled.collect()
}
