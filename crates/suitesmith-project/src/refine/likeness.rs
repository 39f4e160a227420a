//! Makes one literal of a test nearly the same as another. Code that compares, searches or aligns
//! its arguments has most to do then, and values that are drawn apart are seldom so alike.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use suitesmith_core::Rng;
use suitesmith_core::api::Api;
use suitesmith_core::sequence::{Statement, Test, Value};

/// Gives `None` if the literal drawn is the only one of its type.
pub(super) fn imitate(api: &Api, test: &mut Test, rng: &mut Rng) -> Option<()> {
    let literals = || {
        let statements = test.statements.iter().enumerate();
        statements.filter_map(|(position, statement)| match statement {
            Statement::Primitive(ty, value) => Some((position, *ty, value)),
            Statement::Apply(..) => None,
        })
    };
    let (position, ty, _) = literals().choose(rng)?;
    let others = literals().filter(|(other, its_ty, _)| *other != position && *its_ty == ty);
    let copy = match others.choose(rng)?.2 {
        Value::Text(text) => {
            Value::Text(String::from_iter(miscopy(text.chars().collect(), rng)).into())
        }
        Value::Sequence(items) => Value::Sequence(miscopy(items.to_vec(), rng).into()),
        value => value.clone(),
    };
    copy.fits(api, ty)
        .then(|| test.statements[position] = Statement::Primitive(ty, copy))
}

/// The items with up to two slips, each of which moves, drops or repeats one.
fn miscopy<T: Clone>(mut items: Vec<T>, rng: &mut Rng) -> Vec<T> {
    for _ in 0..rng.random_range(0..=2) {
        let Some(any) = items.choose(rng).cloned() else {
            break;
        };
        let at = rng.random_range(0..items.len());
        match rng.random_range(0..4) {
            0 => drop(items.remove(at)),
            1 => items.insert(at, any),
            _ => {
                let near = (at + rng.random_range(1..=2)).min(items.len() - 1);
                items.swap(at, near);
            }
        }
    }
    items
}
