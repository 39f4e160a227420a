//! The closures that a test can pass.

use super::forms::{Case, Syntax, primitive};
use super::library::Library;
use super::spelling::Speller;
use super::ty::Ty;

/// A few closures of one signature: constant, passing an argument on, and testing a number.
pub(super) fn closures(library: &Library, pointer: bool, inputs: &[Ty], output: &Ty) -> Vec<Case> {
    let closure = |used: Option<usize>, body: &str, fields: &[Ty]| {
        let name = |position| if used == Some(position) { "x" } else { "_" };
        let list = |parameter: &dyn Fn(usize) -> String| {
            (0..inputs.len())
                .map(parameter)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let head = format!("|{}|", list(&|position| name(position).to_owned()));
        // Only with its types given does a closure take borrows of any lifetime.
        let typed = list(&|position| {
            format!(
                "{}: {}",
                name(position),
                Speller::for_tests(library).ty(&inputs[position])
            )
        });
        let stored = format!(
            "leak(move |{typed}| {})",
            body.replace("$a0", "Clone::clone(&$a0)")
        );
        Case {
            stored: (!pointer).then_some(stored),
            ..Case::built(format!("{head} {body}"), fields)
        }
    };
    let mut cases = match output.name() {
        _ if output.is_unit() => vec![closure(None, "()", &[])],
        "bool" => vec![closure(None, "true", &[]), closure(None, "false", &[])],
        name if pointer && output.is_scalar() => {
            vec![closure(None, &format!("{name}::default()"), &[])]
        }
        _ if pointer => Vec::new(),
        _ => vec![closure(None, "$a0", std::slice::from_ref(output))],
    };
    for (position, input) in inputs.iter().enumerate() {
        let stars = "*".repeat(input.depth() - 1);
        let is_integer = input.peeled().is_scalar()
            && matches!(primitive(input.peeled().name()), Syntax::Integer(..));
        if input == output {
            cases.push(closure(Some(position), "x", &[]));
        } else if is_integer && output.is_primitive("bool") {
            cases.push(closure(Some(position), &format!("{stars}x % 2 == 0"), &[]));
        }
    }
    cases
}
