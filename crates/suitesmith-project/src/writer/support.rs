//! The helpers, stubs and set-ups that the tests of one file use.

use std::collections::BTreeSet;

use super::gate::Gate;
use super::line::Line;
use super::piece::Piece;
use super::set_up::SetUp;
use crate::helpers::HELPERS;
use crate::library::Stub;
use crate::model::Call;
use crate::printer::Printer;
use crate::subject::Subject;
use crate::syntax::{Head, Ty};

/// One item or several, and the tests that need them.
pub(super) struct Support<'a> {
    item: Item,
    pub users: Vec<&'a Piece<'a>>,
}

enum Item {
    Helper(String),
    SetUp(SetUp),
    /// With the names of its own methods that are called.
    Stub(Stub, BTreeSet<String>),
}

impl<'a> Support<'a> {
    pub fn all(subject: &Subject, pieces: &[&'a Piece<'a>], set_ups: Vec<SetUp>) -> Vec<Self> {
        let calls = || pieces.iter().flat_map(|it| subject.calls(&it.case.test));
        let calling = |test: &dyn Fn(&Call) -> bool| {
            let users = pieces
                .iter()
                .filter(|it| subject.calls(&it.case.test).any(test));
            users.copied().collect()
        };
        let mut all = Vec::from_iter(HELPERS.iter().map(|(name, source)| Self {
            item: Item::Helper((*source).to_owned()),
            users: calling(&|it| it.helpers.contains(name)),
        }));
        let tokio = subject.model.library.surroundings.tokio();
        all.extend(tokio.filter(|it| !it.has_macros).map(|tokio| Self {
            item: Item::Helper(format!(
                "fn run_async(test: impl ::std::future::Future<Output = ()>) {{\n    {}.block_on(test);\n}}",
                tokio.runtime()
            )),
            users: pieces.iter().copied().filter(|it| it.body.is_async).collect(),
        }));
        let stubs = calls()
            .flat_map(Call::types)
            .filter(|it| it.head == Head::Stub);
        for ty in BTreeSet::from_iter(stubs.map(Ty::erased)) {
            let own =
                calls().filter(|it| it.has_receiver() && it.inputs[0].ty.peeled().erased() == ty);
            let methods = own.map(|it| it.stem.clone()).collect();
            all.push(Self {
                item: Item::Stub(Stub::new(&subject.model.library, &ty), methods),
                users: calling(&|call| call.types().any(|it| it.erased() == ty)),
            });
        }
        all.extend(set_ups.into_iter().map(|it| {
            Self {
                users: pieces
                    .iter()
                    .copied()
                    .filter(|piece| it.users.contains(&piece.position))
                    .collect(),
                item: Item::SetUp(it),
            }
        }));
        all.retain(|it| !it.users.is_empty());
        all
    }

    pub fn items(&self, printer: Printer<'_>) -> Vec<String> {
        match &self.item {
            Item::Helper(source) => vec![source.clone()],
            Item::SetUp(it) => vec![it.source(printer)],
            Item::Stub(stub, methods) => printer.stub(stub, &|it| methods.contains(it)),
        }
    }

    pub fn lines(&self, printer: Printer<'_>, edition: u16) -> Vec<Line> {
        let cases = Vec::from_iter(self.users.iter().map(|it| it.position));
        let gate = Gate::attribute(&self.users.iter().map(|it| it.gate.clone()).collect());
        let mut lines = Vec::new();
        for item in self.items(printer) {
            let text = match edition {
                2015 => item,
                _ => item.replace("::std::", "std::"),
            };
            lines.push(Line::new(""));
            lines.extend(gate.clone().map(Line::new));
            lines.extend(text.lines().map(|it| Line::of(&cases, it)));
        }
        lines
    }
}
