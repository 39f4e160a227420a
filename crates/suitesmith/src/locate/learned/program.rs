//! What the source says of each statement, whatever the tests do.

use std::collections::BTreeSet;

use crate::core::sites::{Function, Site, SiteId, SiteKind};
use crate::fitness::DependenceGraph;
use crate::project::harness::Harness;
use crate::trial::{Error, Statements, text_at};

/// Statements are numbered as the columns of a spectrum.
pub(super) struct Program<'a> {
    pub harness: &'a Harness,
    pub statements: Statements,
    /// For each condition, the statement that it is part of.
    holders: Vec<Option<usize>>,
    /// For each statement, those whose conditions decide whether it runs.
    pub guards: Vec<Vec<usize>>,
    /// The words in the body of each test.
    pub words: Vec<BTreeSet<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Kind {
    Branch,
    Loop,
    Binding,
    Assignment,
    Jump,
    /// An expression that ends in `;`.
    Effect,
    /// One whose value is used.
    #[default]
    Value,
}

impl<'a> Program<'a> {
    pub fn new(harness: &'a Harness) -> Result<Self, Error> {
        let table = harness.table();
        let statements = Statements::new(table);
        let holder = |(id, site): (SiteId, &Site)| {
            let first = table.functions[site.function as usize].sites.start;
            let holds = |it: &SiteId| {
                let outer = &table.sites[*it as usize];
                outer.kind == SiteKind::Statement
                    && (outer.span.start..outer.span.end).contains(&site.span.start)
            };
            let is_condition = site.kind == SiteKind::Condition;
            statements.column(is_condition.then(|| (first..id).rev().find(holds))??)
        };
        let holders = Vec::from_iter((0..).zip(&table.sites).map(holder));
        let graph = DependenceGraph::new(table);
        let guards = |&site: &SiteId| {
            let controllers = graph.controllers(site).iter();
            controllers
                .filter_map(|it| holders[it.site as usize])
                .collect()
        };
        Ok(Self {
            harness,
            guards: statements.sites.iter().map(guards).collect(),
            words: harness.words_of_tests()?,
            holders,
            statements,
        })
    }

    /// The statement that a condition is part of.
    pub fn holder(&self, condition: SiteId) -> Option<usize> {
        *self.holders.get(condition as usize)?
    }

    pub fn site(&self, column: usize) -> &'a Site {
        &self.harness.table().sites[self.statements.sites[column] as usize]
    }

    pub fn function(&self, column: usize) -> &'a Function {
        &self.harness.table().functions[self.site(column).function as usize]
    }

    /// The innermost statement on a line of a file, which is named as a panic names it.
    pub fn at(&self, (file, line): &(String, u32)) -> Option<usize> {
        let package = self.harness.package();
        let path = package.workspace_root().join(file);
        let is_there = |&column: &usize| {
            let span = self.site(column).span;
            (span.start.line..=span.end.line).contains(line)
                && package
                    .root()
                    .join(&self.harness.sources()[span.file as usize].path)
                    == path
        };
        (0..self.statements.sites.len())
            .filter(is_there)
            .max_by_key(|&it| self.site(it).span.start.line)
    }

    pub fn kind(&self, column: usize) -> Kind {
        let span = self.site(column).span;
        let text = text_at(&self.harness.sources()[span.file as usize].text, span);
        let mut words = text.split([' ', ';', '(']);
        let assigns = |it: &str| it.ends_with('=') && !["==", "!=", "<=", ">="].contains(&it);
        match words.next().unwrap_or_default() {
            "if" | "match" => Kind::Branch,
            "for" | "while" | "loop" => Kind::Loop,
            "let" => Kind::Binding,
            "return" | "break" | "continue" => Kind::Jump,
            _ if words.take(3).any(assigns) => Kind::Assignment,
            _ if text.ends_with(';') => Kind::Effect,
            _ => Kind::Value,
        }
    }
}
