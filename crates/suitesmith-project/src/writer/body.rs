//! The statements of one test. What is used once, and at once, gets no variable.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use suitesmith_core::api::{Kind, OperationId, TypeId};
use suitesmith_core::sequence::{Access, Plan, Statement, Value, Variable};

use super::first::First;
use super::literal::{Known, Literals};
use super::variables::RESERVED;
use super::{assertion, law, variables};
use crate::case::{TestCase, weight};
use crate::model::{Call, Role};
use crate::printer::Printer;
use crate::subject::Subject;
use crate::syntax::{Expr, Head, Node, Passing, Precedence, Stmt, last_segment};

/// A longer expression gets a variable, as does a longer literal that is used twice.
const LONG_EXPRESSION: usize = 60;
const LONG_LITERAL: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Body {
    /// Each line, with the variable that it asserts on.
    pub lines: Vec<(Stmt, Option<Variable>)>,
    /// Whether it needs a 64-bit `usize`.
    pub is_wide: bool,
    /// Whether it runs on tokio.
    pub is_async: bool,
    pub first: Option<First>,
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
    case: &'a TestCase,
    plan: Plan,
    literals: Literals<'a>,
    names: BTreeMap<Variable, String>,
    taken: BTreeSet<String>,
    /// The previous call, if the next one is to contain it.
    pending: Option<(Variable, Expr)>,
    lines: Vec<(Stmt, Option<Variable>)>,
    first: Option<(Variable, First)>,
}

pub(super) fn write(subject: &Subject, case: &TestCase) -> Body {
    // A variable must not hide a function.
    let paths = |call: &Call| Printer::paths(&subject.model.library, |it| it.expr(&call.code));
    let paths = Vec::from_iter(subject.calls(&case.test).flat_map(paths));
    let taken = paths
        .iter()
        .map(|it| last_segment(it))
        .chain(RESERVED.iter().copied())
        .chain(subject.calls(&case.test).flat_map(own_names));
    let mut writer = Writer {
        subject,
        case,
        plan: case.test.plan(&subject.api).unwrap_or_default(),
        literals: Literals {
            model: &subject.model,
            is_wide: Cell::new(false),
        },
        names: BTreeMap::new(),
        taken: taken.map(str::to_owned).collect(),
        pending: None,
        lines: Vec::new(),
        first: None,
    };
    for (variable, statement) in case.test.numbered().take(writer.plan.len()) {
        match statement {
            Statement::Primitive(ty, value) => writer.literal(variable, *ty, value),
            Statement::Apply(operation, arguments) => writer.apply(variable, *operation, arguments),
        }
    }
    Body {
        is_wide: writer.literals.is_wide.get(),
        is_async: case.repairs.needs_runtime
            || subject
                .calls(&case.test)
                .any(|it| it.code.contains(&Node::Await)),
        lines: writer.lines,
        first: writer.first.map(|(_, it)| it),
    }
}

/// What the code of a call names, beside its arguments.
fn own_names<'n>(call: &Call) -> Vec<&'n str> {
    let Some(contract) = &call.contract else {
        return Vec::new();
    };
    let via = contract.via.iter().map(|it| it.name);
    via.chain(["it"])
        .chain(call.helpers.iter().copied())
        .collect()
}

impl<'a> Writer<'a> {
    fn statement(&self, variable: Variable) -> &'a Statement {
        &self.case.test.statements[usize::from(variable)]
    }

    fn use_at(&self, statement: usize, position: usize) -> Option<Use<'a>> {
        Some(Use {
            statement,
            position,
            call: self
                .subject
                .call(self.statement(statement as Variable).operation()?),
            access: *self.plan.get(statement)?.accesses().get(position)?,
        })
    }

    fn uses(&self, variable: Variable) -> Vec<Use<'a>> {
        let mut uses = Vec::new();
        for (number, statement) in self.case.test.statements.iter().enumerate() {
            let passed = statement
                .arguments()
                .iter()
                .enumerate()
                .filter(|(_, it)| **it == variable);
            uses.extend(passed.filter_map(|(position, _)| self.use_at(number, position)));
        }
        uses
    }

    /// Whether a borrow of the variable outlasts the line on which it is taken.
    fn is_held(&self, variable: Variable, at: &Use<'_>) -> bool {
        let (user, operations) = (at.statement as Variable, self.subject.api.operations());
        let lends = self
            .statement(user)
            .operation()
            .is_some_and(|it| !operations[it as usize].loans.is_empty());
        self.plan[at.statement].held.contains(variable)
            && (lends || self.case.test.used().contains(user))
    }

    fn known(&self, at: &Use<'_>) -> Known {
        let is_argument = at
            .call
            .code
            .contains(&Node::Hole(at.position, Passing::Argument));
        match at.call.inputs[at.position].pinned && is_argument {
            _ if self.case.repairs.is_plain || at.call.role == Role::Law => Known::Nothing,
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
        let expr = self.literals.write(id, value, known);
        let needs_name = |it: &Use<'_>| {
            let is_receiver = it.position == 0 && it.call.has_receiver() && !ty.ty.is_scalar();
            let is_loose = expr.precedence() < Precedence::Unary;
            let is_needed = it.access == Access::BorrowMut || it.call.role == Role::Law;
            is_needed || self.is_held(variable, it) || is_receiver && is_loose
        };
        let is_shared = uses.len() > 1 && (!ty.core.copy || weight(value) > LONG_LITERAL);
        // Only the parameter tells a closure the types of its arguments.
        let is_closure = matches!(ty.ty.head, Head::Closure { .. });
        let library = &self.subject.model.library;
        let is_long = library.known_as(&ty.ty).is_some()
            && Printer::short(library).expr(&expr).len() > LONG_EXPRESSION;
        if !is_closure && (is_shared || is_long || uses.iter().any(needs_name)) {
            self.bind(variable, expr);
        }
    }

    fn apply(&mut self, variable: Variable, operation: OperationId, arguments: &[Variable]) {
        let (call, statement) = (self.subject.call(operation), usize::from(variable));
        self.make_way(statement, arguments);
        self.drop_other_end(call, arguments);
        if let Some((own, first)) = &mut self.first {
            let mut passed = arguments.iter().zip(self.plan[statement].accesses());
            if passed.any(|it| it == (own, &Access::BorrowMut)) {
                first.last_change = Some(self.lines.len());
            }
        }
        let argument = |position: usize, passing: Passing| match self.use_at(statement, position) {
            Some(at) => self.argument(arguments[position], passing, &at),
            None => Expr::token("_"),
        };
        if let Some(contract) = &call.contract {
            let lines = law::write(contract, &argument, self.shows_both_sides());
            return self.lines.extend(lines.into_iter().map(|it| (it, None)));
        }
        let expr = call.code.filled(&argument);
        self.pending = None;
        let (assertion, uses) = (self.case.assertions.get(&variable), self.uses(variable));
        // In a place that is only read, `a[i]` and `*a` would call `Index` and `Deref` instead.
        let is_mutable_place =
            call.code.node == Node::Unary("&mut ") && call.stem.ends_with("_mut");
        let actual = match (&uses[..], assertion) {
            ([], Some(assertion)) if call.code.node == Node::Binary("==") => {
                let line = assertion::equality(expr.args, assertion, self.is_printable(operation));
                return self.lines.push((Stmt::Expr(line), Some(variable)));
            }
            ([], None) => return self.discard(call, statement, expr),
            _ if is_mutable_place && !uses.iter().any(|it| it.access.is_exclusive()) => {
                self.bind(variable, expr)
            }
            ([], _) => expr,
            ([only], None) if self.may_inline(variable, &expr, only) => {
                self.pending = Some((variable, expr));
                return;
            }
            _ => self.bind(variable, expr),
        };
        let line = assertion.map(|it| assertion::write(&self.literals, actual, it));
        self.lines
            .extend(line.map(|it| (Stmt::Expr(it), Some(variable))));
    }

    /// Writes what must come before a call: the previous one, unless this contains it, and drops.
    fn make_way(&mut self, statement: usize, arguments: &[Variable]) {
        let drops = self.plan[statement].drops.iter();
        let dropped = Vec::from_iter(drops.filter_map(|it| self.names.get(&it)).map(Expr::token));
        let has_names = arguments.iter().any(|it| self.names.contains_key(it));
        let is_apart =
            |inner: Variable| has_names || !dropped.is_empty() || !arguments.contains(&inner);
        if let Some((inner, expr)) = self.pending.take_if(|(inner, _)| is_apart(*inner)) {
            self.bind(inner, expr);
        }
        let drops = dropped.into_iter().map(|it| Expr::token("drop").call([it]));
        self.lines.extend(drops.map(|it| (Stmt::Expr(it), None)));
    }

    /// To take one end out of a channel's pair closes the other, as it does in the worker.
    fn drop_other_end(&mut self, call: &Call, arguments: &[Variable]) {
        let (Node::Field(taken), [pair], [input]) = (&call.code.node, arguments, &call.inputs[..])
        else {
            return;
        };
        let Some(pair) = self
            .names
            .get(pair)
            .filter(|_| input.ty.head == Head::Tuple)
        else {
            return;
        };
        for (position, end) in input.ty.args.iter().enumerate() {
            if end.is_channel_end() && position.to_string() != *taken {
                let other = Expr::token(pair).field(&position.to_string());
                self.lines
                    .push((Stmt::Expr(Expr::token("drop").call([other])), None));
            }
        }
    }

    /// Whether `assert_eq!` could show both sides of a comparison.
    fn is_printable(&self, operation: OperationId) -> bool {
        let model = &self.subject.model;
        let mut sides = model.operations[operation as usize].core.parameters.iter();
        self.subject.call(operation).stem == "hash" || sides.all(|it| model.ty(it.ty).comparable)
    }

    /// The same for the sides of a law.
    fn shows_both_sides(&self) -> bool {
        let values = self.case.finding().map_or(&[][..], |it| &it.values);
        let has = |name: &str| values.iter().any(|it| it.name == name);
        has("left") && has("right") && !self.case.repairs.is_plain
    }

    fn may_inline(&self, variable: Variable, expr: &Expr, at: &Use<'_>) -> bool {
        let length = Printer::short(&self.subject.model.library)
            .expr(expr)
            .chars()
            .count();
        let is_short = length <= LONG_EXPRESSION && expr.precedence() >= Precedence::Unary;
        let is_assigned = at.call.kind == Kind::Assignment && at.access == Access::BorrowMut;
        let reads_well = is_short
            || expr.borrowed().is_some()
            || matches!(at.call.role, Role::Unwrap(_) | Role::Collect);
        // It matters when a scratch folder goes, and when the other end of a channel does.
        let ty = at.call.inputs[at.position].ty.peeled();
        let must_last =
            matches!(ty.head, Head::Helper(_)) || ty.is_channel_end() && expr.borrowed().is_none();
        reads_well
            && at.call.role != Role::Law
            && !must_last
            && !is_assigned
            && !self.case.repairs.is_plain
            && !self.is_held(variable, at)
    }

    fn argument(&self, variable: Variable, passing: Passing, at: &Use<'_>) -> Expr {
        let name = self.names.get(&variable);
        let value = match (name, self.statement(variable), &self.pending) {
            (Some(name), ..) => Expr::token(name),
            (_, Statement::Primitive(ty, value), _) => {
                self.literals.write(*ty, value, self.known(at))
            }
            (.., Some((_, pending))) => pending.clone(),
            _ => Expr::token("_"),
        };
        let is_pinned = at.call.inputs[at.position].pinned;
        let is_stub = at.call.inputs[at.position].ty.head == Head::Stub;
        let is_last = |it: &Use<'_>| (it.statement, it.position) == (at.statement, at.position);
        match (passing, at.access) {
            _ if is_stub && !self.uses(variable).last().is_some_and(is_last) => {
                value.method("clone", [])
            }
            (Passing::Receiver | Passing::Place, Access::Borrow | Access::BorrowMut) => value,
            (Passing::Receiver, _) => value.borrowed().unwrap_or(value),
            (Passing::Place, _) => value.dereferenced(),
            (_, Access::Borrow) => value.unary("&"),
            (_, Access::BorrowMut) => value.unary("&mut "),
            (_, Access::Reborrow) if !is_pinned => value.dereferenced().unary("&"),
            (_, Access::ReborrowMut) if !is_pinned && name.is_some() => {
                value.unary("*").unary("&mut ")
            }
            _ => value,
        }
    }

    /// Gives the value a variable, which is what comes back.
    fn bind(&mut self, variable: Variable, expr: Expr) -> Expr {
        let uses = self.uses(variable);
        let parameter = uses
            .iter()
            .map(|it| &it.call.inputs[it.position].name)
            .find(|name| *name != "self");
        // The sentence of a law speaks of `a` and `b`.
        let in_law = uses.iter().filter(|it| it.call.role == Role::Law);
        let name = match in_law
            .map(|it| &it.call.inputs[it.position].name)
            .find(|it| it.len() == 1)
        {
            Some(letter) => variables::unique(letter, &mut self.taken),
            None => variables::name(
                self.subject,
                self.statement(variable),
                parameter,
                &mut self.taken,
            ),
        };
        let is_mutable = uses.iter().any(|it| it.access == Access::BorrowMut);
        let pattern = if is_mutable {
            format!("mut {name}")
        } else {
            name.clone()
        };
        if let (Some(ty), true) = (
            self.statement(variable).result(&self.subject.api),
            self.lines.is_empty(),
        ) {
            self.first = First::new(self.subject, &name, &self.subject.model.ty(ty).ty)
                .map(|it| (variable, it));
        }
        self.lines.push((Stmt::Let(pattern, expr), None));
        self.names.insert(variable, name.clone());
        Expr::token(name)
    }

    fn discard(&mut self, call: &Call, statement: usize, expr: Expr) {
        let mut accesses = self.plan[statement].accesses().iter();
        let has_effect = accesses.any(|it| matches!(it, Access::BorrowMut | Access::ReborrowMut));
        let must_use = self.case.repairs.discards || call.output.std_name() == Some("Result");
        let line = match call.output.is_unit() || has_effect && !must_use {
            true => Stmt::Expr(expr),
            false => Stmt::Let("_".to_owned(), expr),
        };
        self.lines.push((line, None));
    }
}
