//! The standard traits, called as people call them: `a + b`, `s.parse()`, `v.to_string()`.

use suitesmith_core::api::Kind;

use super::instances::Instance;
use super::resolution::{has_inherent, is_ambiguous};
use crate::library::Library;
use crate::model::{Call, Input, Observer, Panics, Role};
use crate::syntax::{Expr, Ty};

/// Each method with its operator, and with that of its `_assign` form.
const ARITHMETIC: [(&str, &str, &str); 10] = [
    ("add", "+", "+="),
    ("sub", "-", "-="),
    ("mul", "*", "*="),
    ("div", "/", "/="),
    ("rem", "%", "%="),
    ("bitand", "&", "&="),
    ("bitor", "|", "|="),
    ("bitxor", "^", "^="),
    ("shl", "<<", "<<="),
    ("shr", ">>", ">>="),
];

/// Gives `None` for a method that is called like any other.
pub fn calls(library: &Library, instance: &Instance<'_>, base: &Call) -> Option<Vec<Call>> {
    let (of, subject) = (instance.of.as_ref()?, instance.subject.as_ref()?);
    let (name, method) = (of.std_name()?, base.stem.as_str());
    let with = |code: Expr| Call {
        code,
        ..base.clone()
    };
    let indexing = |code: Expr| Call {
        panics: Panics::OnMissingIndex,
        ..with(code).pinned(false)
    };
    let item = Expr::receiver().index(Expr::argument(1));
    if let Some(code) = operator(name, method) {
        let mut call = with(code).pinned(false);
        if call.panics == Panics::Unknown && ["Div", "Rem"].iter().any(|it| name.starts_with(it)) {
            call.panics = Panics::OnZero;
        }
        return Some(vec![call]);
    }
    Some(match (name, method) {
        (_, "fmt") => formats(name, base),
        ("Drop" | "Termination" | "Future", _) => Vec::new(),
        (_, "assert_receiver_is_total_eq" | "assert_fields_are_eq") => Vec::new(),
        ("Deref", _) => vec![with(Expr::place(0).unary("*").unary("&"))],
        ("DerefMut", _) => vec![with(Expr::place(0).unary("*").unary("&mut "))],
        ("Index", _) => vec![indexing(item.unary("&"))],
        ("IndexMut", _) => {
            let mut assignment = indexing(item.clone().binary("=", Expr::argument(2)));
            assignment
                .inputs
                .push(Input::new("value", base.output.referent()?.0));
            assignment.output = Ty::unit();
            vec![
                indexing(item.unary("&mut ")),
                assignment.of_kind(Kind::Assignment),
            ]
        }
        ("FromStr", _) if !is_ambiguous(library, instance) => {
            let mut call = with(
                Expr::operand(0)
                    .method("parse", [])
                    .with_types(vec![subject.clone()]),
            );
            call.stem = "parse".to_owned();
            vec![call]
        }
        ("From" | "TryFrom" | "FromIterator", _) if !has_inherent(library, subject, method) => {
            let mut call = with(Expr::associated(subject, method).call(Expr::arguments(1)));
            call.traits.extend(of.path().map(Into::into));
            vec![call.pinned(false)]
        }
        ("Extend", "extend") if !has_inherent(library, subject, method) => {
            vec![with(Expr::receiver().method(method, [Expr::argument(1)])).pinned(false)]
        }
        ("Hash", "hash") => {
            // The hash itself may change with any Rust release.
            let hash = |position: usize| Expr::token("hash_of").call([Expr::argument(position)]);
            let mut call = with(hash(0).binary("==", hash(1)));
            call.inputs[1] = Input::new("other", &call.inputs[0].ty);
            call.output = Ty::primitive("bool");
            vec![call.pinned(false).using("hash_of")]
        }
        _ => return None,
    })
}

fn operator(name: &str, method: &str) -> Option<Expr> {
    let comparison = |operator: &'static str| Expr::place(0).binary(operator, Expr::place(1));
    let arithmetic = |method: &str| ARITHMETIC.iter().find(|(own, ..)| *own == method);
    Some(match (name, method) {
        ("PartialEq", "eq") => comparison("=="),
        ("PartialEq", "ne") => comparison("!="),
        ("PartialOrd", "lt") => comparison("<"),
        ("PartialOrd", "le") => comparison("<="),
        ("PartialOrd", "gt") => comparison(">"),
        ("PartialOrd", "ge") => comparison(">="),
        ("Neg", _) => Expr::operand(0).unary("-"),
        ("Not", _) => Expr::operand(0).unary("!"),
        _ => match method.strip_suffix("_assign") {
            Some(plain) => Expr::place(0).binary(arithmetic(plain)?.2, Expr::argument(1)),
            None => Expr::operand(0).binary(arithmetic(method)?.1, Expr::operand(1)),
        },
    })
}

fn formats(name: &str, base: &Call) -> Vec<Call> {
    let (letter, stem) = match name {
        "Display" => ("", "to_string"),
        "Debug" => ("?", "debug"),
        "Binary" => ("b", "binary"),
        "Octal" => ("o", "octal"),
        "LowerHex" => ("x", "lower_hex"),
        "UpperHex" => ("X", "upper_hex"),
        "LowerExp" => ("e", "lower_exp"),
        "UpperExp" => ("E", "upper_exp"),
        _ => return Vec::new(),
    };
    let call = |suffix: &str, code: Expr| Call {
        stem: format!("{stem}{suffix}"),
        code,
        inputs: base.inputs[..1].to_vec(),
        output: Ty::string(),
        ..base.clone()
    };
    let arguments = |flags: &str| {
        let colon = if flags.is_empty() && letter.is_empty() {
            ""
        } else {
            ":"
        };
        [
            Expr::text(&format!("{{{colon}{flags}{letter}}}")),
            Expr::receiver(),
        ]
    };
    let format =
        |(suffix, flags): (&str, &str)| call(suffix, Expr::macro_call("format", arguments(flags)));
    let mut all = vec![match name {
        "Display" => call("", Expr::receiver().method(stem, [])).observing(Observer::Display),
        "Debug" => format(("", "")).observing(Observer::Debug),
        _ => format(("", "")),
    }];
    if base.role != Role::Target {
        return all;
    }
    if name == "Debug" {
        let mut unpinned = call("", Expr::token("has_debug_text").call([Expr::argument(0)]));
        unpinned.output = Ty::primitive("bool");
        all.push(unpinned.pinned(false).using("has_debug_text"));
        return all;
    }
    all.push(format(("_alternate", "#")));
    if name == "Display" {
        all.extend([("_padded", "12"), ("_right", ">12"), ("_centred", "*^12")].map(format));
        all.push(format(("_with_precision", ".2")));
    }
    // Only a writer that fills up reaches the error path of each `?`.
    let text = Expr::macro_call("format_args", arguments(""));
    let mut bounded = call(
        "_into_buffer",
        Expr::token("fits").call([Expr::argument(1), text]),
    );
    bounded
        .inputs
        .push(Input::new("room", &Ty::bounded("usize", 0, 128)));
    bounded.output = Ty::primitive("bool");
    all.push(bounded.using("fits"));
    all
}
