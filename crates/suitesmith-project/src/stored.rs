//! Tests stored by names, which hold in any build of the library. Positions change with each.

use serde::{Deserialize, Serialize};
use suitesmith_core::Version;
use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_core::sequence::{Statement, Test, Value, Variable};

use crate::error::Error;
use crate::model::{Callee, Model, Shape};
use crate::printer::Printer;
use crate::subject::Subject;

/// A test that can be saved, and [loaded](Subject::load) for another build of its library.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredTest {
    version: Version<1>,
    statements: Vec<StoredStatement>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredStatement {
    /// A type, and a value of it.
    Literal(String, StoredValue),
    Call(Signature, Vec<Variable>),
}

/// A path is not enough: the instances of a generic function share one, as do the ways to call it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Signature {
    item: String,
    /// Such as `$0.parse::<u8>()`.
    code: String,
    inputs: Vec<String>,
    output: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredValue {
    Bool(bool),
    Char(char),
    /// In decimal, since few formats hold 128 bits.
    Integer(String),
    /// Its bits as an `f64`.
    Float(u64),
    Text(String),
    Sequence(Vec<StoredValue>),
    /// How it is written, such as `Some($0)`, and its fields.
    Variant(String, Vec<StoredValue>),
}

impl Subject {
    /// A test of this subject in a form that outlasts it.
    pub fn store(&self, test: &Test) -> Result<StoredTest, Error> {
        self.check(test)?;
        let model = &self.model;
        let statement = |statement: &Statement| match statement {
            Statement::Primitive(ty, value) => {
                StoredStatement::Literal(type_name(model, *ty), store(model, *ty, value))
            }
            Statement::Apply(id, arguments) => StoredStatement::Call(
                signature(model, &model.operations[*id as usize]),
                arguments.to_vec(),
            ),
        };
        let statements = test.statements.iter().map(statement).collect();
        Ok(StoredTest {
            version: Version,
            statements,
        })
    }

    /// The same test for this subject. It fails with [`Error::Missing`] if a call, a type or a
    /// variant has gone or has changed its signature.
    pub fn load(&self, stored: &StoredTest) -> Result<Test, Error> {
        let model = &self.model;
        let mut statements = Vec::new();
        for (variable, statement) in (0..).zip(&stored.statements) {
            statements.push(match statement {
                StoredStatement::Literal(name, value) => {
                    let wanted = stored.first_use(model, variable)?;
                    let ids = wanted.into_iter().chain(0..model.types.len() as TypeId);
                    let mut ids = ids.filter(|id| type_name(model, *id) == *name);
                    let literal =
                        ids.find_map(|id| Some(Statement::Primitive(id, load(model, id, value)?)));
                    literal.ok_or_else(|| Error::Missing(format!("such value of `{name}`")))?
                }
                StoredStatement::Call(wanted, arguments) => {
                    Statement::apply(find(model, wanted)?, arguments.iter().copied())
                }
            });
        }
        let test = Test::from(statements);
        self.check(&test).map(|()| test)
    }

    fn check(&self, test: &Test) -> Result<(), Error> {
        let plan = test.plan(&self.api).map(drop);
        plan.map_err(|error| Error::Missing(format!("way to run the test: {error}")))
    }
}

impl StoredTest {
    /// The type for which a variable is first passed. Its name does not tell a `u8` from one that
    /// is drawn from a part of its range.
    fn first_use(&self, model: &Model, variable: usize) -> Result<Option<TypeId>, Error> {
        for statement in &self.statements {
            if let StoredStatement::Call(wanted, arguments) = statement
                && let Some(position) = arguments.iter().position(|it| usize::from(*it) == variable)
            {
                let parameters = &model.operations[find(model, wanted)? as usize]
                    .core
                    .parameters;
                return Ok(parameters.get(position).map(|it| it.ty));
            }
        }
        Ok(None)
    }
}

fn find(model: &Model, wanted: &Signature) -> Result<OperationId, Error> {
    let is_it = |it: &Callee| it.call.item == wanted.item && signature(model, it) == *wanted;
    let id = model
        .operations
        .iter()
        .position(is_it)
        .map(|it| it as OperationId);
    id.ok_or_else(|| Error::Missing(format!("`{}` with that signature", wanted.item)))
}

fn type_name(model: &Model, id: TypeId) -> String {
    Printer::long(&model.library).storing().ty(&model.ty(id).ty)
}

fn signature(model: &Model, Callee { call, core }: &Callee) -> Signature {
    Signature {
        item: call.item.clone(),
        code: Printer::long(&model.library).expr(&call.code),
        inputs: core
            .parameters
            .iter()
            .map(|it| type_name(model, it.ty))
            .collect(),
        output: core
            .result
            .map(|it| type_name(model, it))
            .unwrap_or_default(),
    }
}

fn store(model: &Model, ty: TypeId, value: &Value) -> StoredValue {
    let parts = model
        .parts(ty, value)
        .into_iter()
        .map(|(ty, part)| store(model, ty, part));
    match (value, model.alternative(ty, value)) {
        (Value::Bool(truth), _) => StoredValue::Bool(*truth),
        (Value::Char(character), _) => StoredValue::Char(*character),
        (Value::Integer(number), _) => StoredValue::Integer(number.to_string()),
        (Value::Float(bits), _) => StoredValue::Float(*bits),
        (Value::Text(text), _) => StoredValue::Text(text.to_string()),
        (_, Some(it)) => StoredValue::Variant(
            Printer::long(&model.library).expr(&it.build),
            parts.collect(),
        ),
        (_, None) => StoredValue::Sequence(parts.collect()),
    }
}

fn load(model: &Model, ty: TypeId, stored: &StoredValue) -> Option<Value> {
    // `outline` has the right variant or length, and so tells the types of the parts.
    let parts = |outline: Value, stored: &[StoredValue]| {
        let types = model.parts(ty, &outline).into_iter().map(|(ty, _)| ty);
        types
            .zip(stored)
            .map(|(ty, part)| load(model, ty, part))
            .collect::<Option<_>>()
    };
    let blanks = |stored: &[StoredValue]| stored.iter().map(|_| Value::Opaque).collect();
    Some(match (stored, &model.ty(ty).shape) {
        (StoredValue::Bool(truth), _) => Value::Bool(*truth),
        (StoredValue::Char(character), _) => Value::Char(*character),
        (StoredValue::Integer(digits), _) => Value::Integer(digits.parse().ok()?),
        (StoredValue::Float(bits), _) => Value::Float(*bits),
        (StoredValue::Text(text), _) => Value::Text(text.as_str().into()),
        (StoredValue::Sequence(items), Shape::Sequence(..)) => {
            Value::Sequence(parts(Value::Sequence(blanks(items)), items)?)
        }
        (StoredValue::Variant(code, fields), Shape::Variants(all)) => {
            let printer = Printer::long(&model.library);
            let position = all.iter().position(|it| printer.expr(&it.build) == *code)? as u32;
            Value::Variant(
                position,
                parts(Value::Variant(position, blanks(fields)), fields)?,
            )
        }
        _ => return None,
    })
}
