//! The statements of one test. What is used once, and at once, gets no variable.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::api::{OperationId, TypeId};
use suitesmith_core::sequence::{Access, Plan, Statement, Value, Variable};

use super::expression::{Expression, Precedence};
use super::imports::RESERVED;
use super::literal::{Known, Literals};
use super::{assertion, variables};
use crate::discovery::call::{Call, Role};
use crate::discovery::spelling::resolve_paths;
use crate::discovery::ty::{Head, Name};
use crate::refine::claim::weight;
use crate::subject::Subject;
use crate::suite::Case;

/// A longer expression gets a variable, as does a longer literal that is used twice.
const LONG_EXPRESSION: usize = 60;
const LONG_LITERAL: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Body {
    /// Each line, with the statement whose claim it asserts.
    pub lines: Vec<(String, Option<Variable>)>,
    pub traits: BTreeSet<Name>,
    pub is_wide: bool,
}

/// One place at which a variable is passed.
#[derive(Clone, Copy)]
struct Use<'a> {
    statement: usize,
    position: usize,
    call: &'a Call,
    access: Access,
}

struct Writer<'a> {
    subject: &'a Subject,
    case: &'a Case,
    plan: Plan,
    literals: Literals<'a>,
    names: BTreeMap<Variable, String>,
    taken: BTreeSet<String>,
    /// The previous call, if the next one is to contain it.
    pending: Option<(Variable, Expression)>,
    body: Body,
}

pub(super) fn write(subject: &Subject, case: &Case) -> Body {
    let calls = case
        .test
        .statements
        .iter()
        .filter_map(Statement::operation)
        .map(|id| subject.call(id));
    let mut taken: BTreeSet<String> = RESERVED.iter().map(|it| (*it).to_owned()).collect();
    // A variable must not hide a function.
    calls.for_each(|call| {
        _ = resolve_paths(&call.code, |path| {
            taken
                .replace(last_segment(path).to_owned())
                .unwrap_or_default()
        })
    });
    let mut writer = Writer {
        subject,
        case,
        plan: case.test.plan(&subject.api).unwrap_or_default(),
        literals: Literals {
            model: &subject.model,
            is_wide: Cell::new(false),
        },
        names: BTreeMap::new(),
        taken,
        pending: None,
        body: Body::default(),
    };
    for (variable, statement) in case.test.numbered().take(writer.plan.len()) {
        match statement {
            Statement::Primitive(ty, value) => writer.literal(variable, *ty, value),
            Statement::Apply(operation, arguments) => writer.apply(variable, *operation, arguments),
        }
    }
    Body {
        is_wide: writer.literals.is_wide.get(),
        ..writer.body
    }
}

pub(super) fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

impl<'a> Writer<'a> {
    fn uses(&self, variable: Variable) -> Vec<Use<'a>> {
        let mut uses = Vec::new();
        for (statement, (own, step)) in self.case.test.statements.iter().zip(&self.plan).enumerate()
        {
            let passed = own
                .arguments()
                .iter()
                .zip(step.accesses())
                .enumerate()
                .filter(|(_, (it, _))| **it == variable);
            uses.extend(passed.filter_map(|(position, (_, access))| {
                Some(Use {
                    statement,
                    position,
                    call: self.subject.call(own.operation()?),
                    access: *access,
                })
            }));
        }
        uses
    }

    /// Whether a borrow of the variable outlasts the line on which it is taken.
    fn is_held(&self, variable: Variable, at: &Use<'_>) -> bool {
        let lends = self.case.test.statements[at.statement]
            .operation()
            .is_some_and(|it| !self.subject.api.operations()[it as usize].loans.is_empty());
        self.plan[at.statement].held.contains(variable)
            && (lends || self.case.test.used().contains(at.statement as Variable))
    }

    fn known(&self, at: &Use<'_>) -> Known {
        let is_argument = at.call.code.contains(&format!("$a{}", at.position));
        match at.call.inputs[at.position].pinned && is_argument {
            _ if self.case.style.is_plain => Known::Nothing,
            true if matches!(at.access, Access::Copy | Access::Move) => Known::Coerced,
            true => Known::Exactly,
            false if at.position == 0 && !is_argument => Known::Nothing,
            false => Known::Little,
        }
    }

    fn literal(&mut self, variable: Variable, id: TypeId, value: &Value) {
        let (ty, uses) = (self.subject.model.ty(id), self.uses(variable));
        let known = uses
            .iter()
            .map(|it| self.known(it))
            .fold(Known::Exactly, Known::max);
        let expression = self.literals.write(id, value, known);
        let is_receiver =
            |it: &Use<'_>| it.position == 0 && it.call.has_receiver() && !ty.ty.is_scalar();
        let needs_name = |it: &Use<'_>| {
            it.access == Access::BorrowMut
                || self.is_held(variable, it)
                || is_receiver(it) && expression.precedence == Precedence::Loose
        };
        let is_shared = uses.len() > 1 && (!ty.core.copy || weight(value) > LONG_LITERAL);
        // Only the parameter tells a closure the types of its arguments.
        if !matches!(ty.ty.head, Head::Closure { .. }) && (is_shared || uses.iter().any(needs_name))
        {
            self.bind(variable, &expression);
        }
    }

    fn apply(&mut self, variable: Variable, operation: OperationId, arguments: &[Variable]) {
        let (call, statement) = (self.subject.call(operation), usize::from(variable));
        let dropped: Vec<String> = self.plan[statement]
            .drops
            .iter()
            .filter_map(|it| self.names.get(&it).cloned())
            .collect();
        let is_alone = |inner: Variable| {
            dropped.is_empty()
                && arguments.contains(&inner)
                && !arguments.iter().any(|it| self.names.contains_key(it))
        };
        if let Some((inner, expression)) = self.pending.take_if(|(inner, _)| !is_alone(*inner)) {
            self.bind(inner, &expression);
        }
        self.body
            .lines
            .extend(dropped.iter().map(|name| (format!("drop({name});"), None)));
        self.body.traits.extend(call.traits.iter().cloned());
        let fill = |template: &str| {
            Expression::filled(template, |form, position| {
                self.argument(
                    arguments[position],
                    form,
                    &Use {
                        statement,
                        position,
                        call,
                        access: self.plan[statement].accesses()[position],
                    },
                )
            })
        };
        let expression = fill(&call.code);
        let sides = call
            .code
            .split_once(" == ")
            .map(|(left, right)| (fill(left), fill(right)));
        self.pending = None;
        let claim = self.case.claims.get(&variable);
        if let (Some((left, right)), Some(claim), []) = (sides, claim, &self.uses(variable)[..]) {
            let line = assertion::equality(&left, &right, claim, self.is_printable(operation));
            return self.body.lines.push((line, Some(variable)));
        }
        // In a place that is only read, `a[i]` and `*a` would call `Index` and `Deref` instead.
        let is_mutable_place = call.code.starts_with("&mut ") && call.stem.ends_with("_mut");
        let actual = match &self.uses(variable)[..] {
            [] if claim.is_none() => return self.discard(call, statement, &expression),
            uses if is_mutable_place && uses.iter().all(|it| !it.access.is_exclusive()) => {
                self.bind(variable, &expression)
            }
            [] => expression,
            [only] if claim.is_none() && self.may_inline(variable, &expression, only) => {
                return self.pending = Some((variable, expression));
            }
            _ => self.bind(variable, &expression),
        };
        self.body.lines.extend(claim.map(|claim| {
            (
                assertion::write(&self.literals, &actual, claim),
                Some(variable),
            )
        }));
    }

    /// Whether `assert_eq!` could show both sides of a comparison.
    fn is_printable(&self, operation: OperationId) -> bool {
        let model = &self.subject.model;
        let mut sides = self.subject.api.operations()[operation as usize]
            .parameters
            .iter();
        self.subject.call(operation).stem == "hash" || sides.all(|it| model.ty(it.ty).comparable)
    }

    fn may_inline(&self, variable: Variable, expression: &Expression, at: &Use<'_>) -> bool {
        let length = resolve_paths(&expression.text, |path| last_segment(path).to_owned())
            .chars()
            .count();
        let is_short = length <= LONG_EXPRESSION && expression.precedence > Precedence::Loose;
        let is_place = expression.borrowed().is_some();
        !self.case.style.is_plain
            && !self.is_held(variable, at)
            && (is_short || is_place || matches!(at.call.role, Role::Unwrap(_) | Role::Collect))
            && (at.call.kind != suitesmith_core::api::Kind::Assignment
                || !matches!(at.access, Access::BorrowMut))
    }

    fn argument(&self, variable: Variable, form: char, at: &Use<'_>) -> Expression {
        let value = match (
            self.names.get(&variable),
            &self.case.test.statements[usize::from(variable)],
            &self.pending,
        ) {
            (Some(name), ..) => Expression::atom(name),
            (_, Statement::Primitive(ty, value), _) => {
                self.literals.write(*ty, value, self.known(at))
            }
            (.., pending) => pending
                .as_ref()
                .map_or_else(|| Expression::atom("_"), |(_, it)| it.clone()),
        };
        let is_pinned = at.call.inputs[at.position].pinned;
        match (form, at.access) {
            ('r' | 'p', Access::Borrow | Access::BorrowMut) => value,
            ('r', _) => value.borrowed().unwrap_or(value),
            ('p', _) => value.dereferenced(),
            (_, Access::Borrow) => value.prefixed("&"),
            (_, Access::BorrowMut) => value.prefixed("&mut "),
            (_, Access::Reborrow) if !is_pinned => value.dereferenced().prefixed("&"),
            (_, Access::ReborrowMut) if !is_pinned && self.names.contains_key(&variable) => {
                value.prefixed("&mut *")
            }
            _ => value,
        }
    }

    fn bind(&mut self, variable: Variable, expression: &Expression) -> Expression {
        let uses = self.uses(variable);
        let parameter = uses
            .iter()
            .map(|it| &it.call.inputs[it.position].name)
            .find(|name| *name != "self");
        let name = variables::name(
            self.subject,
            &self.case.test.statements[usize::from(variable)],
            parameter,
            &mut self.taken,
        );
        let mutable = if uses.iter().any(|it| it.access == Access::BorrowMut) {
            "mut "
        } else {
            ""
        };
        self.body
            .lines
            .push((format!("let {mutable}{name} = {};", expression.text), None));
        self.names.insert(variable, name.clone());
        Expression::atom(name)
    }

    fn discard(&mut self, call: &Call, statement: usize, expression: &Expression) {
        let has_effect = self.plan[statement]
            .accesses()
            .iter()
            .any(|it| matches!(it, Access::BorrowMut | Access::ReborrowMut));
        let is_bare = call.output.is_unit()
            || has_effect && !self.case.style.discards && call.output.std_name() != Some("Result");
        self.body.lines.push((
            format!(
                "{}{};",
                if is_bare { "" } else { "let _ = " },
                expression.text
            ),
            None,
        ));
    }
}
