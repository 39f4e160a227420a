//! Ways to rewrite a failing test so that it states what the code does now.

use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, Macro, Stmt, Token, UnOp};

use super::bench::Bench;
use super::outline::{Edit, Outline, TestFunction};
use super::spelling::{Speller, debug};
use crate::run::stable_part;

/// Starts the message of a statement that only shows a value, for the next try.
pub(super) const PROBE: &str = "suitesmith sees: ";
const OPPOSITES: [[&str; 2]; 2] = [["is_ok", "is_err"], ["is_some", "is_none"]];

pub(super) struct Failure<'o> {
    output: &'o str,
    /// The statement at which the test itself panicked.
    pub statement: Option<usize>,
}

impl<'o> Failure<'o> {
    pub fn new(
        bench: &Bench<'_>,
        outline: &Outline<'_>,
        test: &TestFunction,
        output: &'o str,
    ) -> Self {
        let has_line = |line: usize| {
            test.statements.iter().position(|(bytes, _)| {
                (outline.line_of(bytes.start)..=outline.line_of(bytes.end)).contains(&line)
            })
        };
        Self {
            output,
            statement: bench.line_in(output).and_then(has_line),
        }
    }

    fn after(&self, label: &str) -> Option<&'o str> {
        self.output.lines().find_map(|it| it.strip_prefix(label))
    }
}

/// What a test said as it failed, without the thread and the place.
pub(super) fn message(output: &str) -> String {
    let lines = output
        .lines()
        .filter(|it| !it.starts_with("thread '") && !it.starts_with("note: run with"));
    match Vec::from_iter(lines).join("\n").trim() {
        "" => "it hangs or aborts".to_owned(),
        said => said.split(" at /").next().unwrap_or(said).to_owned(),
    }
}

/// The source of the whole function for each way, the best first.
pub(super) fn restated(
    bench: &Bench<'_>,
    outline: &Outline<'_>,
    test: &TestFunction,
    failure: &Failure<'_>,
) -> Vec<String> {
    let statement = failure.statement.map(|it| &test.statements[it]);
    let has_asserted = ["assertion", PROBE]
        .iter()
        .any(|it| failure.after(it).is_some());
    let edits = match statement {
        Some((bytes, Stmt::Macro(it)))
            if has_asserted
                || it.mac.path.is_ident("assert") && !failure.output.contains("called `") =>
        {
            let speller = Speller::new(
                &bench.subject.model.library,
                outline,
                &outline.text[bytes.clone()],
            );
            let assertions = assertions(outline, &speller, &it.mac, failure).unwrap_or_default();
            assertions
                .into_iter()
                .map(|new| (outline.bytes(&it.mac), new))
                .collect()
        }
        _ => Vec::from_iter(expectation(outline, test, failure.output)),
    };
    let function = |(bytes, new): Edit| {
        let [start, end] =
            [bytes.start, bytes.end].map(|it| it.clamp(test.bytes.start, test.bytes.end));
        [
            &outline.text[test.bytes.start..start],
            &new,
            &outline.text[end..test.bytes.end],
        ]
        .concat()
    };
    edits.into_iter().map(function).collect()
}

/// Adds, changes or removes `#[should_panic]`.
fn expectation(outline: &Outline<'_>, test: &TestFunction, output: &str) -> Option<Edit> {
    let said = output
        .split_once(" panicked at ")
        .and_then(|(_, rest)| rest.lines().nth(1));
    let attribute = said.map(|it| format!("#[should_panic(expected = {:?})]", stable_part(it)));
    match (test.should_panic.clone(), attribute) {
        (Some(old), Some(new)) => Some((old, new)),
        (None, Some(new)) => Some((
            test.signature..test.signature,
            new + &outline.new_line(test.signature),
        )),
        (Some(old), None) if !output.is_empty() => {
            let rest = &outline.text[old.end..];
            Some((
                old.start..old.end + rest.len() - rest.trim_start().len(),
                String::new(),
            ))
        }
        _ => None,
    }
}

/// Calls of macros to stand in place of this one.
fn assertions(
    outline: &Outline<'_>,
    speller: &Speller<'_>,
    call: &Macro,
    failure: &Failure<'_>,
) -> Option<Vec<String>> {
    let arguments = Vec::from_iter(
        call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
            .ok()?,
    );
    let sources = Vec::from_iter(arguments.iter().map(|it| outline.source(it)));
    // The user's own message stays.
    let with = |name: &str, first: &[&str], replaced: usize| {
        format!(
            "{name}!({})",
            [first, &sources[replaced..]].concat().join(", ")
        )
    };
    Some(
        match (
            &*call.path.segments.last()?.ident.to_string(),
            &arguments[..],
        ) {
            ("assert_ne", _) => vec![with("assert_eq", &[], 0)],
            ("assert_eq", [_, expected, ..]) if !is_literal(expected) => {
                vec![with("assert_ne", &[], 0)]
            }
            ("assert_eq", [_, _, ..]) => {
                let seen = failure.after("  left: ")?;
                let spelled = speller
                    .expressions(seen)
                    .into_iter()
                    .map(|it| with("assert_eq", &[sources[0], &it], 2));
                spelled
                    .chain([with(
                        "assert_eq",
                        &[&debug(sources[0]), &format!("{seen:?}")],
                        2,
                    )])
                    .collect()
            }
            ("panic", [_, _]) => speller.assertions(sources[1], failure.after(PROBE)?),
            ("assert", [condition, ..]) => {
                let probe = subject_of(outline, condition).filter(|_| sources.len() == 1);
                let probe = probe.map(|it| format!("panic!(\"{PROBE}{{:?}}\", {it})"));
                probe
                    .into_iter()
                    .chain([with("assert", &[&negated(outline, condition)], 1)])
                    .collect()
            }
            _ => return None,
        },
    )
}

/// Whether it is a value that is written down, and not one that the test has made.
fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Path(it) => it
            .path
            .get_ident()
            .is_none_or(|it| it.to_string().starts_with(char::is_uppercase)),
        Expr::Call(it) => is_literal(&it.func) && it.args.iter().all(is_literal),
        Expr::MethodCall(it) => is_literal(&it.receiver),
        Expr::Reference(it) => is_literal(&it.expr),
        Expr::Unary(it) => is_literal(&it.expr),
        _ => true,
    }
}

/// The value that a condition is about, if that has more to it than the condition's opposite.
fn subject_of<'t>(outline: &Outline<'t>, condition: &Expr) -> Option<&'t str> {
    match condition {
        Expr::Macro(it) if it.mac.path.is_ident("matches") => {
            let first = |input: syn::parse::ParseStream<'_>| {
                Ok((
                    input.parse::<Expr>()?,
                    input.parse::<proc_macro2::TokenStream>()?,
                ))
            };
            Some(outline.source(&it.mac.parse_body_with(first).ok()?.0))
        }
        Expr::MethodCall(it) if it.method == "is_nan" || it.method == "is_empty" => {
            Some(outline.source(&it.receiver))
        }
        // `(actual - 0.5).abs() < 1e-9`
        Expr::Binary(it) if matches!(it.op, BinOp::Lt(_)) => match &*it.left {
            Expr::MethodCall(it) if it.method == "abs" => match &*it.receiver {
                Expr::Paren(it) => match &*it.expr {
                    Expr::Binary(it) => Some(outline.source(&it.left)),
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}

fn negated(outline: &Outline<'_>, condition: &Expr) -> String {
    let source = outline.source(condition);
    match condition {
        Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => outline.source(&it.expr).to_owned(),
        Expr::MethodCall(it) => {
            let mut pairs = OPPOSITES.iter().flat_map(|[a, b]| [(a, b), (b, a)]);
            match pairs.find(|(own, _)| it.method == own) {
                Some((_, other)) => format!("{}.{other}()", outline.source(&it.receiver)),
                None => format!("!{source}"),
            }
        }
        Expr::Binary(it) if matches!(it.op, BinOp::Eq(_) | BinOp::Ne(_)) => {
            let operator = if matches!(it.op, BinOp::Eq(_)) {
                "!="
            } else {
                "=="
            };
            format!(
                "{} {operator} {}",
                outline.source(&it.left),
                outline.source(&it.right)
            )
        }
        Expr::Binary(_) | Expr::Cast(_) => format!("!({source})"),
        _ => format!("!{source}"),
    }
}
