//! Distances to the literals and ranges in patterns.
//!
//! For each literal, a pattern with a variable in its place picks the value out, and the runtime
//! compares that with a table. Arms that differ only in the literal share one table.

use suitesmith_core::sites::SiteId;
use syn::{Expr, Lit, Pat, RangeLimits, UnOp};

use super::Body;
use crate::patch::{Form, Risk};
use crate::syntax::shape::{is_place, is_variable, outline, unparenthesised};
use crate::syntax::{Source, is_metavariable};

/// Literals of one pattern beyond this many go unmeasured.
const MAX_LITERALS: usize = 16;

impl Body<'_> {
    /// An arm that never matches looks first, which neither moves the value nor evaluates it twice.
    pub(super) fn measure_arms(&mut self, branch: &syn::ExprMatch, patterns: &[(SiteId, &Pat)]) {
        let start = self.source.bytes(branch.brace_token.span.open());
        let is_blind = self.is_blind_field(&branch.expr);
        let again = self.second_look(&branch.expr).filter(|_| is_blind);
        let is_field = matches!(unparenthesised(&branch.expr), Expr::Field(_));
        let may_be_packed = is_field && (self.context.facts.packs || is_blind) && again.is_none();
        let risk = if may_be_packed || self.is_blind_static(&branch.expr) {
            Risk::Types
        } else {
            Risk::Slight
        };
        self.observe(patterns, risk, |form, probes| {
            let arm = match &again {
                Some(look) => format!("_ if match {look} {{ __v => {{ {probes}false }} }}"),
                None => format!("ref __v if {{ {probes}false }}"),
            };
            form.after(&start, arm + " => loop {},")
        });
        if let Some((site, _)) = patterns.iter().find(|(_, pattern)| is_some(pattern)) {
            self.measure_search(*site, &branch.expr);
        }
    }

    /// Walks the value that the one pattern at `site` is matched against.
    pub(super) fn scrutinee(&mut self, site: SiteId, pattern: &Pat, value: &Expr) {
        let bytes = self.source.expr(value);
        if is_place(value) {
            let may_bind = outline(pattern).iter().any(|token| token == "_");
            let may_be_packed = self.context.facts.packs && self.can_retreat();
            let risk = if may_bind || may_be_packed || self.is_blind_static(value) {
                Risk::Types
            } else {
                Risk::Slight
            };
            let borrow = self.borrow(value);
            self.observe(&[(site, pattern)], risk, |form, probes| {
                borrow.complete(form.wrap(
                    &bytes,
                    format!("*(match {}", borrow.open),
                    format!("{} {{ __v => {{ {probes}__v }} }})", borrow.close),
                ))
            });
        } else {
            // `let` would keep a borrowed temporary alive, but not from inside a `match`.
            let extends = matches!(
                unparenthesised(value),
                Expr::Reference(_) | Expr::Tuple(_) | Expr::Struct(_) | Expr::Array(_)
            );
            self.observe(
                &[(site, pattern)],
                if extends { Risk::Types } else { Risk::Slight },
                |form, probes| {
                    form.wrap(
                        &bytes,
                        "(match (",
                        format!(") {{ __w => {{ let __v = &__w; {probes}__w }} }})"),
                    )
                },
            );
        }
        if is_some(pattern) {
            self.measure_search(site, value);
        }
        self.expr(value, false);
    }

    /// `place` puts in statements that measure `*__v`.
    fn observe(
        &mut self,
        patterns: &[(SiteId, &Pat)],
        risk: Risk,
        place: impl Fn(Form, &str) -> Form,
    ) {
        // Only the compiler knows whether a constant is a number.
        let (all, literal) = (
            self.measures(patterns, true),
            self.measures(patterns, false),
        );
        let mut forms = Vec::new();
        if all != literal {
            forms.push(place(Form::new(Risk::Types), &all));
        }
        if !literal.is_empty() {
            forms.push(place(Form::new(risk), &literal));
        }
        if !forms.is_empty() {
            let patch = self.patch(&[]);
            self.add(patch, forms);
        }
    }

    fn measures(&self, patterns: &[(SiteId, &Pat)], constants: bool) -> String {
        let mut tables: Vec<(Selector, String)> = Vec::new();
        for (site, pattern) in patterns {
            let reader = Reader {
                source: self.source,
                constants,
            };
            for (selector, case) in reader
                .alternatives(pattern)
                .into_iter()
                .flat_map(|pattern| reader.cases(pattern))
            {
                let entry = format!("({}, {case}), ", self.id(*site));
                match tables.iter_mut().find(|(known, _)| *known == selector) {
                    Some((_, table)) => *table += &entry,
                    None => tables.push((selector, entry)),
                }
            }
        }
        let statements = tables.iter().map(
            |(
                Selector {
                    pattern,
                    position,
                    probe,
                },
                table,
            )| {
                let call = self.probe(probe, format_args!("&__p, {position:?}, &[{table}]"));
                format!("if let {pattern} = __v {{ {call} }} ")
            },
        );
        statements.collect()
    }
}

fn is_some(pattern: &Pat) -> bool {
    matches!(pattern, Pat::TupleStruct(variant) if variant.path.is_ident("Some"))
}

/// Picks a part of a value out as `__p`, for one of the runtime's probes.
#[derive(PartialEq)]
struct Selector {
    pattern: String,
    position: [usize; 2],
    probe: &'static str,
}

/// A probe, and an entry of its table without the site.
type Case = (&'static str, String);

struct Reader<'a> {
    source: &'a Source<'a>,
    constants: bool,
}

impl Reader<'_> {
    fn alternatives<'p>(&self, pattern: &'p Pat) -> Vec<&'p Pat> {
        match bare(pattern) {
            Pat::Or(choice) => choice
                .cases
                .iter()
                .flat_map(|case| self.alternatives(case))
                .collect(),
            other => vec![other],
        }
    }

    fn cases(&self, pattern: &Pat) -> Vec<(Selector, String)> {
        let mut literals = Vec::new();
        let whole = self.selector(pattern, 0, &mut literals);
        let total = literals.len().min(MAX_LITERALS);
        let mut cases = Vec::new();
        for (index, literal) in literals.into_iter().take(total).enumerate() {
            let position = if whole == "__p" {
                [0, 0]
            } else {
                [total - 1 - index, total]
            };
            let pattern = self.selector(pattern, index, &mut Vec::new());
            cases.extend(literal.into_iter().map(|(probe, case)| {
                (
                    Selector {
                        pattern: pattern.clone(),
                        position,
                        probe,
                    },
                    case,
                )
            }));
        }
        cases
    }

    /// The pattern with `__p` for the literal at `wanted`, and `_` for later ones and variables. It
    /// has no `&` or `ref`, so that it matches a reference in every edition.
    fn selector(&self, pattern: &Pat, wanted: usize, literals: &mut Vec<Vec<Case>>) -> String {
        let pattern = bare(pattern);
        let alternatives = self.alternatives(pattern);
        if let Some(cases) = alternatives
            .iter()
            .map(|pattern| self.case(pattern))
            .collect()
        {
            literals.push(cases);
            return match (literals.len() - 1).cmp(&wanted) {
                std::cmp::Ordering::Less => alternatives
                    .iter()
                    .map(|pattern| self.text(pattern))
                    .collect::<Vec<_>>()
                    .join(" | "),
                std::cmp::Ordering::Equal => "__p".to_owned(),
                std::cmp::Ordering::Greater => "_".to_owned(),
            };
        }
        let mut list = |patterns: &mut dyn Iterator<Item = &Pat>| -> String {
            patterns
                .map(|pattern| self.selector(pattern, wanted, literals) + ", ")
                .collect()
        };
        match pattern {
            Pat::Tuple(tuple) => format!("({})", list(&mut tuple.elems.iter())),
            Pat::Slice(slice) => format!("[{}]", list(&mut slice.elems.iter())),
            Pat::TupleStruct(variant) if variant.qself.is_none() => format!(
                "{}({})",
                self.text(&variant.path),
                list(&mut variant.elems.iter())
            ),
            Pat::Struct(variant) if variant.qself.is_none() => {
                let fields = variant.fields.iter().map(|field| {
                    format!(
                        "{}: {}",
                        self.text(&field.member),
                        list(&mut [&*field.pat].into_iter())
                    )
                });
                format!(
                    "{} {{ {}.. }}",
                    self.text(&variant.path),
                    fields.collect::<String>()
                )
            }
            Pat::Rest(_) => "..".to_owned(),
            Pat::Lit(syn::ExprLit {
                lit: Lit::Bool(_), ..
            }) => self.text(pattern),
            Pat::Ident(name)
                if !is_variable(&name.ident)
                    && !is_metavariable(&name.ident)
                    && !is_constant(&name.ident) =>
            {
                self.text(pattern)
            }
            Pat::Path(path)
                if path
                    .path
                    .segments
                    .last()
                    .is_some_and(|last| !is_constant(&last.ident)) =>
            {
                self.text(pattern)
            }
            _ => "_".to_owned(),
        }
    }

    fn case(&self, pattern: &Pat) -> Option<Case> {
        let word =
            |bytes: &[u8]| Some(("words", format!("b\"{}\" as &[u8]", bytes.escape_ascii())));
        let value = match pattern {
            Pat::Lit(syn::ExprLit {
                lit: Lit::Str(text),
                ..
            }) => return word(text.value().as_bytes()),
            Pat::Lit(syn::ExprLit {
                lit: Lit::ByteStr(bytes),
                ..
            }) => return word(&bytes.value()),
            Pat::Range(range) => {
                let end = |end: &Option<Box<Expr>>, open: i128| {
                    end.as_ref()
                        .map_or(Some(open.to_string()), |end| self.number(end))
                };
                let excluded = if matches!(range.limits, RangeLimits::HalfOpen(_)) {
                    " - 1"
                } else {
                    ""
                };
                return Some((
                    "ranges",
                    format!(
                        "{}, {}{excluded}",
                        end(&range.start, i128::MIN)?,
                        end(&range.end, i128::MAX)?
                    ),
                ));
            }
            Pat::Lit(literal) => integer(&literal.lit)?.to_string(),
            Pat::Ident(name) if is_constant(&name.ident) => self.constant(pattern)?,
            Pat::Path(path) if is_constant(&path.path.segments.last()?.ident) => {
                self.constant(pattern)?
            }
            _ => return None,
        };
        Some(("ranges", format!("{value}, {value}")))
    }

    fn number(&self, expr: &Expr) -> Option<String> {
        match expr {
            Expr::Lit(literal) => Some(integer(&literal.lit)?.to_string()),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                Some(format!("-{}", self.number(&unary.expr)?))
            }
            Expr::Path(_) => self.constant(expr),
            _ => None,
        }
    }

    fn constant(&self, path: &impl quote::ToTokens) -> Option<String> {
        self.constants
            .then(|| format!("({} as i128)", self.text(path)))
    }

    fn text(&self, node: &impl quote::ToTokens) -> String {
        self.source
            .one_line(&self.source.node(node))
            .unwrap_or_else(|| "_".to_owned())
    }
}

/// Without parentheses, `&` and `name @`.
fn bare(pattern: &Pat) -> &Pat {
    match pattern {
        Pat::Paren(inner) => bare(&inner.pat),
        Pat::Reference(inner) => bare(&inner.pat),
        Pat::Type(inner) => bare(&inner.pat),
        Pat::Ident(syn::PatIdent {
            subpat: Some((_, inner)),
            ..
        }) => bare(inner),
        _ => pattern,
    }
}

fn is_constant(name: &proc_macro2::Ident) -> bool {
    let name = name.to_string();
    name.len() > 1 && !name.contains(char::is_lowercase)
}

fn integer(literal: &Lit) -> Option<i128> {
    match literal {
        Lit::Int(number) if !number.suffix().starts_with('f') => number.base10_parse().ok(),
        Lit::Byte(byte) => Some(byte.value().into()),
        Lit::Char(character) => Some(u32::from(character.value()).into()),
        _ => None,
    }
}
