//! Steps with which several tests begin become a function.

use std::collections::{BTreeMap, BTreeSet};

use super::first::First;
use super::piece::Piece;
use super::variables;
use crate::printer::Printer;
use crate::subject::Subject;
use crate::syntax::{Expr, Node, Stmt};

/// Fewer tests, or fewer characters, are easier to read in place.
const LEAST_USERS: usize = 3;
const LEAST_LENGTH: usize = 70;
const PREFIX: &str = "sample_";

#[derive(Debug, Clone)]
pub(super) struct SetUp {
    pub name: String,
    first: First,
    steps: Vec<Stmt>,
    /// The positions of the cases that call it.
    pub users: BTreeSet<usize>,
}

impl SetUp {
    pub fn source(&self, printer: Printer<'_>) -> String {
        let (name, mut lines) = (&self.first.name, Vec::new());
        match &self.steps[..] {
            [Stmt::Let(_, value)] => lines.push(printer.expr(value)),
            steps => lines.extend(
                steps
                    .iter()
                    .map(|it| printer.stmt(it))
                    .chain([name.clone()]),
            ),
        }
        format!(
            "fn {}() -> {} {{\n    {}\n}}",
            self.name,
            printer.ty(&self.first.ty),
            lines.join("\n    ")
        )
    }
}

/// Takes what repeats out of the pieces of one file, the longest first.
pub(super) fn share(subject: &Subject, mut pieces: Vec<&mut Piece<'_>>) -> Vec<SetUp> {
    let printer = Printer::long(&subject.model.library);
    let (mut all, mut taken) = (Vec::new(), BTreeSet::new());
    pieces
        .retain(|it| !it.body.is_async && !it.case.repairs.is_plain && it.case.finding().is_none());
    for length in (1..=pieces.iter().map(|it| shareable(it)).max().unwrap_or(0)).rev() {
        let mut alike: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (position, piece) in pieces
            .iter()
            .enumerate()
            .filter(|(_, it)| shareable(it) >= length)
        {
            alike
                .entry(text(printer, piece, length))
                .or_default()
                .push(position);
        }
        for users in alike.into_values().filter(|it| it.len() >= LEAST_USERS) {
            let piece = &pieces[users[0]];
            let is_long =
                text(Printer::short(&subject.model.library), piece, length).len() >= LEAST_LENGTH;
            let Some(first) = piece.body.first.clone().filter(|_| is_long) else {
                continue;
            };
            let set_up = SetUp {
                name: variables::unique(&format!("{PREFIX}{}", first.name), &mut taken),
                steps: piece.body.lines[..length]
                    .iter()
                    .map(|it| it.0.clone())
                    .collect(),
                users: users.iter().map(|it| pieces[*it].position).collect(),
                first,
            };
            users.iter().for_each(|it| call(pieces[*it], &set_up));
            all.push(set_up);
        }
    }
    all
}

/// How many lines at the start make the first variable and call its methods.
fn shareable(piece: &Piece<'_>) -> usize {
    let (Some(first), [_, rest @ .., _]) = (&piece.body.first, &piece.body.lines[..]) else {
        return 0;
    };
    let is_step = |line: &Stmt| matches!(line, Stmt::Expr(it) if matches!(it.node, Node::Method(_)) && it.args[0] == Expr::token(&first.name));
    // A step that only reads would leave the function's `mut` unused.
    let changes = |position: usize| first.last_change.is_some_and(|it| it > position);
    1 + rest
        .iter()
        .enumerate()
        .take_while(|(position, it)| is_step(&it.0) && changes(*position))
        .count()
}

fn text(printer: Printer<'_>, piece: &Piece<'_>, length: usize) -> String {
    let lines = piece.body.lines[..length]
        .iter()
        .map(|it| printer.stmt(&it.0));
    String::from_iter(lines).replacen("let mut ", "let ", 1)
}

fn call(piece: &mut Piece<'_>, set_up: &SetUp) {
    let (length, name) = (set_up.steps.len(), &set_up.first.name);
    let is_changed = piece
        .body
        .first
        .take()
        .and_then(|it| it.last_change)
        .is_some_and(|it| it >= length);
    let pattern = if is_changed {
        format!("mut {name}")
    } else {
        name.clone()
    };
    piece.body.lines.splice(
        ..length,
        [(Stmt::Let(pattern, Expr::token(&set_up.name).call([])), None)],
    );
}
