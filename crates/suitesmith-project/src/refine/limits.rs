//! Moves a test from one side of a limit to the other.
//!
//! A mutant of a constant infects every test that reaches it, so nothing leads the search to the
//! one value that kills it. But the test that kills `<` for `<=` is right next to that value.

use suitesmith_core::api::Api;
use suitesmith_core::sequence::{Statement, Test, Value};
use suitesmith_core::sites::{Mutant, Operator};

/// The test with the mutant's number in place of each that is one off, if it has any.
pub(super) fn crossed(api: &Api, test: &Test, mutant: &Mutant) -> Option<Test> {
    let digits = mutant.replacement.split(['i', 'u']).next()?;
    let number: i128 = digits
        .parse()
        .ok()
        .filter(|_| mutant.operator == Operator::Constants)?;
    let statement = |statement: &Statement| match statement {
        Statement::Primitive(ty, value) => {
            let moved = Some(moved(value, number)).filter(|it| it.fits(api, *ty));
            Statement::Primitive(*ty, moved.unwrap_or_else(|| value.clone()))
        }
        Statement::Apply(..) => statement.clone(),
    };
    let crossed = Test::from(Vec::from_iter(test.statements.iter().map(statement)));
    (crossed != *test).then_some(crossed)
}

fn moved(value: &Value, number: i128) -> Value {
    let is_next = |other: i128| other.abs_diff(number) == 1;
    let parts = || value.parts().iter().map(|it| moved(it, number)).collect();
    match value {
        Value::Integer(other) if is_next(*other) => Value::Integer(number),
        Value::Text(text) => {
            let characters = Vec::from_iter(text.chars());
            let runs = characters.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
            let runs = runs.map(String::from_iter);
            let runs = runs.map(|it| {
                if it.parse().is_ok_and(is_next) {
                    number.to_string()
                } else {
                    it
                }
            });
            Value::Text(String::from_iter(runs).into())
        }
        Value::Sequence(_) => Value::Sequence(parts()),
        Value::Variant(position, _) => Value::Variant(*position, parts()),
        _ => value.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_numeral_that_is_one_off_moves() {
        let text = |text: &str| Value::Text(text.into());
        assert_eq!(
            moved(&text("a=120 b=1200 c=119"), 121),
            text("a=121 b=1200 c=119")
        );
    }
}
