//! How likely a maintainer is to care about a panic, a crash or a hang.

use suitesmith_core::api::{Form, TypeId};
use suitesmith_core::sequence::{Statement, Test, Value};

use super::forgery;
use crate::case::Likelihood;
use crate::model::{Call, Model};
use crate::run::{End, Run};
use crate::subject::Subject;
use crate::syntax::Data;

/// The likeliest sorts first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    High,
    Medium,
    /// For this reason.
    Low(&'static str),
}

impl Rank {
    pub fn likelihood(self) -> Likelihood {
        match self {
            Self::High => Likelihood::High,
            Self::Medium => Likelihood::Medium,
            Self::Low(_) => Likelihood::Low,
        }
    }

    pub fn doubt(self) -> Option<&'static str> {
        match self {
            Self::Low(doubt) => Some(doubt),
            _ => None,
        }
    }
}

pub(super) fn rank(subject: &Subject, test: &Test, run: &Run) -> Rank {
    let statements = &test.statements[..test.statements.len().min(run.at.saturating_add(1))];
    let Some(call) = statements
        .last()
        .and_then(Statement::operation)
        .map(|it| subject.call(it))
    else {
        return Rank::Medium;
    };
    let message = match &run.end {
        End::Panicked { message, .. } => message,
        _ => "",
    };
    let is_huge = |it: &Statement| matches!(it, Statement::Primitive(ty, value) if has_huge_number(&subject.model, *ty, value));
    let takes_only_numbers = call.inputs.iter().all(|it| it.ty.peeled().is_scalar());
    let is_arithmetic = message.starts_with("attempt to ") || message.contains("overflow");
    let can_refuse = call.output.is_fallible();
    match () {
        () if forgery::is_forged(subject, &Test::from(statements.to_vec())) => {
            Rank::Low(forgery::DOUBT)
        }
        () if can_refuse
            && takes_data(call)
            && !call.is_private()
            && !statements.iter().any(is_huge) =>
        {
            Rank::High
        }
        // A function that can refuse should have done so.
        () if !is_arithmetic
            || can_refuse && !call.has_receiver()
            || call.stem.starts_with("checked_") =>
        {
            Rank::Medium
        }
        () if takes_only_numbers || statements.iter().any(is_huge) => {
            Rank::Low("the numbers that the test passes ask for it")
        }
        () => Rank::Medium,
    }
}

fn takes_data(call: &Call) -> bool {
    call.inputs.iter().any(|it| Data::of(&it.ty).is_some())
}

/// Whether it holds an integer whose square its type cannot hold. Bytes are data, and no numbers.
fn has_huge_number(model: &Model, ty: TypeId, value: &Value) -> bool {
    match (&model.ty(ty).core.form, value) {
        (Form::Integer { max, .. }, Value::Integer(number)) => {
            number.unsigned_abs() > max.unsigned_abs().min(u32::MAX.into()).isqrt()
        }
        (Form::Float { .. }, Value::Float(bits)) => {
            f64::from_bits(*bits).abs() > f64::from(u32::MAX)
        }
        _ if Data::of(&model.ty(ty).ty).is_some() => false,
        _ => model
            .parts(ty, value)
            .into_iter()
            .any(|(ty, part)| has_huge_number(model, ty, part)),
    }
}
