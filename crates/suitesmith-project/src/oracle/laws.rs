//! A test that ends by checking a law, which does not hold.

use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::{Statement, Test, Value};

use super::{Cause, Oracle, Rank, Verdict, forgery, symptoms};
use crate::case::{FindingKind, NamedValue};
use crate::model::{Law, Promise, Role, Symptom};
use crate::run::{End, Run};
use crate::subject::Subject;

/// What came of checking a law. The distances are those of the contract.
pub(crate) enum Outcome {
    /// The premise is not met.
    Vacuous(f64),
    Kept(f64),
    Broken(Breach),
}

pub(crate) struct Breach {
    pub operation: OperationId,
    pub symptom: Symptom,
    /// The first field that comes back changed from a round trip, if there is one.
    pub field: String,
    /// Those that have a `Debug` text: the inputs, what they were turned into, and the two sides.
    pub values: Vec<NamedValue>,
}

impl Outcome {
    /// Gives `None` unless the test ends with a law, and that was checked.
    pub fn of(subject: &Subject, test: &Test, run: &Run) -> Option<Self> {
        let (operation, contract) = subject.law_of(test).filter(|_| run.end == End::Completed)?;
        let result = run.value(u8::try_from(test.statements.len() - 1).ok()?)?;
        Some(match result.parts().first()?.parts() {
            [Value::Bool(false), Value::Float(bits)] => Self::Vacuous(f64::from_bits(*bits)),
            [Value::Bool(true), Value::Float(bits)] => Self::Kept(f64::from_bits(*bits)),
            [Value::Integer(position), texts] => {
                let call = subject.call(operation);
                let inputs = call
                    .inputs
                    .iter()
                    .filter(|it| it.is_shown())
                    .map(|it| &*it.name);
                let names = ["left", "right"]
                    .into_iter()
                    .chain(inputs)
                    .chain(contract.via.iter().map(|it| it.name));
                let mut values = Vec::from_iter(names.zip(texts.parts()).map(named));
                let sides = values.len().min(2);
                values.rotate_left(sides);
                values.retain(|it| !it.value.is_empty());
                let told = contract
                    .symptoms
                    .get(*position as usize)
                    .map_or(Symptom::Differs, |it| it.0);
                let symptom = symptoms::refined(told, call, &values, &subject.model.library);
                Self::Broken(Breach {
                    operation,
                    symptom,
                    field: contract
                        .inverse
                        .as_ref()
                        .and_then(|_| symptoms::changed_field(&values))
                        .unwrap_or_default(),
                    values,
                })
            }
            _ => return None,
        })
    }
}

impl Breach {
    pub fn of(subject: &Subject, test: &Test, run: &Run) -> Option<Self> {
        match Outcome::of(subject, test, run)? {
            Outcome::Broken(breach) => Some(breach),
            _ => None,
        }
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values
            .iter()
            .find(|it| it.name == name)
            .map(|it| &*it.value)
    }
}

fn named((name, text): (&str, &Value)) -> NamedValue {
    NamedValue {
        name: if name == "self" { "value" } else { name }.to_owned(),
        value: match text {
            Value::Text(text) => text.to_string(),
            _ => String::new(),
        },
    }
}

/// The call after which an invariant does not hold, in a test that is as short as can be.
pub(crate) fn culprit(subject: &Subject, test: &Test) -> Option<OperationId> {
    subject
        .law_of(test)
        .filter(|(_, it)| it.law == Law::Invariant)?;
    let mut calls = test.statements.iter().filter_map(Statement::operation);
    calls.rfind(|it| subject.call(*it).role == Role::Target)
}

pub struct Laws;

impl Oracle for Laws {
    fn judge(&self, subject: &Subject, test: &Test, run: &Run) -> Option<Verdict> {
        Breach::of(subject, test, run).map(|_| Verdict::Failed(FindingKind::Law))
    }

    fn describe(&self, subject: &Subject, test: &Test, _: &Run) -> String {
        let described = subject
            .law_of(test)
            .map(|(id, contract)| match &*subject.call(id).owner {
                "" => contract.sentence.clone(),
                owner => format!("{owner}: {}", contract.sentence),
            });
        described.unwrap_or_default()
    }

    fn cause(&self, subject: &Subject, test: &Test, run: &Run) -> Cause {
        let breach = Breach::of(subject, test, run);
        breach.map_or(Cause::Unknown, |it| {
            Cause::Breach(it.operation, it.symptom, it.field)
        })
    }

    fn rank(&self, subject: &Subject, test: &Test, run: &Run) -> Rank {
        let excuse = Breach::of(subject, test, run).and_then(|it| symptoms::excuse(it.symptom));
        match (subject.law_of(test).map(|(_, it)| it.promise), excuse) {
            (Some(Promise::Doubtful(doubt)), _) | (_, Some(doubt)) => Rank::Low(doubt),
            _ if forgery::is_forged(subject, test) => Rank::Low(forgery::DOUBT),
            (Some(Promise::Stated), _) => Rank::High,
            _ => Rank::Medium,
        }
    }
}
