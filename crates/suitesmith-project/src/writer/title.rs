//! Names a test for what it calls and what happens.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use suitesmith_core::api::TypeId;
use suitesmith_core::sequence::{Statement, Value, Variable};

use super::details;
use crate::case::{Expectation, FindingKind, TestCase};
use crate::model::{Call, Role, Shape};
use crate::run::Step;
use crate::subject::Subject;

/// A detail that would make a name longer than this is left out.
const MAX_NAME: usize = 80;

/// The parts of a name, in an order that follows the source.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Title {
    pub location: Option<(String, u32)>,
    /// Such as `version`, `parse`, `fails` and `on_empty_text`.
    pub owner: String,
    pub call: String,
    pub outcome: String,
    pub circumstance: String,
    /// What else may tell it from a test of the same name, the most telling first.
    pub details: [String; details::KINDS],
}

impl Title {
    pub fn new(subject: &Subject, case: &TestCase) -> Self {
        if let (Some((id, _)), Some(finding)) = (subject.law_of(&case.test), case.finding()) {
            return Self {
                location: Some((finding.file.clone(), finding.line)),
                owner: subject.call(id).owner.to_snake_case(),
                outcome: subject.call(id).stem.clone(),
                details: details::of(subject, case, 0),
                ..Self::default()
            };
        }
        let Some((variable, call)) = focus(subject, case) else {
            return Self::default();
        };
        let circumstance =
            after(subject, case, variable).or_else(|| input(subject, case, variable, call));
        Self {
            location: match &case.expectation {
                Expectation::Fails(finding) => Some((finding.file.clone(), finding.line)),
                _ => call.location.clone(),
            },
            owner: call.owner.to_snake_case(),
            call: call.stem.to_snake_case(),
            outcome: outcome(subject, case, variable, call),
            circumstance: circumstance.unwrap_or_default(),
            details: details::of(subject, case, variable),
        }
    }

    /// The first title, without what does not hold of all.
    pub fn shared<'a>(mut titles: impl Iterator<Item = &'a Self>) -> Self {
        let mut shared = titles.next().cloned().unwrap_or_default();
        let condition = shared.details[0].clone();
        for other in titles {
            let own = shared.details.iter_mut().chain([&mut shared.circumstance]);
            let pairs = own.zip(other.details.iter().chain([&other.circumstance]));
            for (own, _) in pairs.filter(|(own, other)| own != other) {
                own.clear();
            }
        }
        // As a last resort, the first stands for all.
        if let ([first, .., last], false) = (&mut shared.details, condition.is_empty())
            && first.is_empty()
        {
            *last = format!("{condition}_and_others");
        }
        shared
    }

    fn name(&self) -> String {
        [&*self.owner, &self.call, &self.outcome, &self.circumstance]
            .join("_")
            .to_snake_case()
    }
}

/// The name of each title, with the details that tell it from the others.
pub(super) fn names(titles: &[Title]) -> Vec<String> {
    let mut names: Vec<String> = titles.iter().map(Title::name).collect();
    for kind in 0..Title::default().details.len() {
        let mut seen: BTreeMap<String, BTreeSet<&String>> = BTreeMap::new();
        for (name, title) in names.iter().zip(titles) {
            seen.entry(name.clone())
                .or_default()
                .insert(&title.details[kind]);
        }
        for (name, title) in names.iter_mut().zip(titles) {
            let longer = format!("{name}_{}", title.details[kind]).to_snake_case();
            if seen[name].len() > 1 && longer.len() <= MAX_NAME {
                *name = longer;
            }
        }
    }
    names
}

fn targets<'a>(
    subject: &'a Subject,
    case: &'a TestCase,
) -> impl Iterator<Item = (Variable, &'a Call)> {
    let calls = case
        .test
        .numbered()
        .filter_map(|(variable, statement)| Some((variable, statement.operation()?)));
    calls
        .filter(|(_, id)| subject.api.operations()[*id as usize].target)
        .map(|(variable, id)| (variable, subject.call(id)))
}

/// The call that the test is about: the one that fails, or else the one whose own code the test is
/// most needed for, or else the last that does more than look.
fn focus<'a>(subject: &'a Subject, case: &'a TestCase) -> Option<(Variable, &'a Call)> {
    let passes = case.expectation == Expectation::Passes;
    let sites = case
        .requirements
        .iter()
        .filter_map(|it| it.site(subject.table()));
    let needed = |variable: Variable| match case.run.steps.get(usize::from(variable)) {
        Some(&Step::Done {
            entry: Some(entry), ..
        }) if passes => sites
            .clone()
            .filter(|it| subject.function_at(*it) == subject.function_at(entry))
            .count(),
        _ => 0,
    };
    let acts = |call: &Call| !passes || call.observer.is_none();
    // What is needed of private functions is most likely the work of a call that acts.
    let direct: usize = targets(subject, case).map(|(it, _)| needed(it)).sum();
    let elsewhere = case.requirements.len().saturating_sub(direct);
    let last = targets(subject, case).filter(|(_, call)| acts(call)).last();
    targets(subject, case).max_by_key(|&(variable, call)| {
        let is_last = last.is_some_and(|(it, _)| it == variable);
        (
            needed(variable) + usize::from(is_last) * elsewhere,
            acts(call),
        )
    })
}

fn outcome(subject: &Subject, case: &TestCase, variable: Variable, call: &Call) -> String {
    let ty = case.test.statements[usize::from(variable)].result(&subject.api);
    match (&case.expectation, ty.zip(case.run.value(variable))) {
        (Expectation::Panics(_), _) => "panics".to_owned(),
        (Expectation::Fails(finding), _) => match finding.kind {
            FindingKind::Hang => "should_not_hang".to_owned(),
            FindingKind::Panic => "should_not_panic".to_owned(),
            FindingKind::Crash => "should_not_abort".to_owned(),
            FindingKind::Law => "should_keep_its_law".to_owned(),
        },
        _ if case.assertions.is_empty() => "does_not_panic".to_owned(),
        (_, Some((ty, value))) => result(subject, ty, value, call),
        (_, None) => effect(subject, case).unwrap_or_default(),
    }
}

/// What the last assertion says, for a call that returns nothing.
fn effect(subject: &Subject, case: &TestCase) -> Option<String> {
    let variable = *case.assertions.keys().next_back()?;
    let statement = &case.test.statements[usize::from(variable)];
    let call = subject.call(statement.operation()?);
    let result = result(
        subject,
        statement.result(&subject.api)?,
        case.run.value(variable)?,
        call,
    );
    Some(match call.role {
        Role::Target if !call.is_formatting => format!("then_{}_{result}", call.stem),
        _ => "leaves_expected_state".to_owned(),
    })
}

fn result(subject: &Subject, id: TypeId, value: &Value, call: &Call) -> String {
    let ty = subject.model.ty(id);
    let variant = |id: TypeId, value: &Value| {
        Some(&*subject.model.alternative(id, value)?.name).filter(|it| !it.is_empty())
    };
    let content = subject
        .model
        .parts(id, value)
        .first()
        .and_then(|(id, part)| variant(*id, part));
    let noun = match (variant(id, value), value) {
        (Some("Ok"), _) => return "succeeds".to_owned(),
        (Some("Err"), _) => {
            return content.map_or("fails".to_owned(), |name| format!("fails_with_{name}"));
        }
        (Some(name), _) => name,
        (_, Value::Bool(true)) if call.is_formatting => return "succeeds".to_owned(),
        (_, Value::Bool(false)) if call.is_formatting => return "fails".to_owned(),
        (_, Value::Bool(truth)) if call.stem == "hash" => {
            return if *truth { "agrees" } else { "differs" }.to_owned();
        }
        (_, Value::Bool(truth)) => return format!("is_{truth}"),
        (_, Value::Text(text)) if text.is_empty() => "empty_text",
        (_, Value::Text(_)) if call.is_formatting => return "gives_text".to_owned(),
        (_, Value::Text(_)) => "text",
        (_, Value::Sequence(items)) if items.is_empty() => "no_items",
        (_, Value::Sequence(_)) => "items",
        (_, Value::Integer(0) | Value::Float(0)) => "zero",
        (_, Value::Float(bits)) if *bits == (-0.0_f64).to_bits() => "negative_zero",
        (_, Value::Integer(..0)) => "negative",
        (_, Value::Float(bits)) if f64::from_bits(*bits) < 0.0 => "negative",
        (_, Value::Float(bits)) if f64::from_bits(*bits).is_nan() => "nan",
        (_, Value::Integer(_) | Value::Float(_))
            if matches!(ty.shape, Shape::Integer(..) | Shape::Float) =>
        {
            "positive"
        }
        _ if ty.ty.peeled().path().is_some() => ty.ty.peeled().name(),
        _ if ty.core.referent.is_some() => "reference",
        _ => "value",
    };
    format!("returns_{noun}")
}

/// The last call before this one that changed its receiver.
fn after(subject: &Subject, case: &TestCase, variable: Variable) -> Option<String> {
    let receiver = case.test.statements[usize::from(variable)]
        .arguments()
        .first()?;
    let earlier = case.test.statements[..usize::from(variable)]
        .iter()
        .filter(|it| it.arguments().first() == Some(receiver));
    let calls = earlier
        .filter_map(Statement::operation)
        .map(|id| subject.call(id));
    let mut changes = calls.filter(|call| {
        call.role == Role::Target
            && call.inputs[0]
                .ty
                .referent()
                .is_some_and(|(_, mutable)| mutable)
    });
    changes
        .next_back()
        .map(|call| format!("after_{}", call.stem))
}

/// The first argument that is special in some way.
fn input(subject: &Subject, case: &TestCase, variable: Variable, call: &Call) -> Option<String> {
    let mut arguments = case.test.statements[usize::from(variable)]
        .arguments()
        .iter()
        .zip(&call.inputs);
    arguments.find_map(|(argument, input)| {
        let Statement::Primitive(ty, value) = &case.test.statements[usize::from(*argument)] else {
            return None;
        };
        let kind = match (value, &subject.model.ty(*ty).shape) {
            (Value::Text(text), _) if text.is_empty() => "empty",
            (Value::Text(text), _) if !text.is_ascii() => "non_ascii",
            (Value::Sequence(items), _) if items.is_empty() => "empty",
            (Value::Integer(..0), _) => "negative",
            (Value::Integer(number), Shape::Integer(_, max)) if number == max => "greatest",
            (Value::Integer(_), _) if value.is_large() => "large",
            _ => return None,
        };
        let name = Some(&*input.name)
            .filter(|it| it.len() > 1 && *it != "self")
            .unwrap_or("input");
        Some(format!("for_{kind}_{}", name.trim_start_matches("r#")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gets_only_the_details_that_tell() {
        let title = |call: &str, first: &str, second: &str| Title {
            call: call.to_owned(),
            details: [first, second, "", "same", "", "", "", ""].map(str::to_owned),
            ..Title::default()
        };
        let titles = [
            title("f", "a", "x"),
            title("f", "b", "x"),
            title("f", "b", ""),
            title("g", "a", "x"),
        ];
        assert_eq!(names(&titles), ["f_a", "f_b_x", "f_b", "g"]);
    }
}
