use std::sync::Arc;

use suitesmith_core::sites::{Decision, FunctionId, Site, SiteId, SiteKind, SiteTable, Span};
use suitesmith_core::trace::Callable;

use crate::DependenceGraph;

/// What criteria know of the code under test. Clones share one dependence graph.
#[derive(Debug, Clone)]
pub struct Structure {
    table: Arc<SiteTable>,
    callables: Arc<[Callable]>,
    graph: Arc<DependenceGraph>,
}

impl Structure {
    /// Analyses `table`. Callables whose entry has no probe are dropped, and those of one function
    /// are merged.
    pub fn new(table: &SiteTable, callables: &[Callable]) -> Self {
        let mut merged: Vec<Option<Callable>> = vec![None; table.functions.len()];
        for callable in callables {
            if let Some(slot) = merged.get_mut(callable.function as usize) {
                let known = slot.get_or_insert(*callable);
                known.classes = known.classes.max(callable.classes);
                known.fallible |= callable.fallible;
            }
        }
        let entries = probed(table).filter(|(_, site)| site.kind == SiteKind::Entry);
        Self {
            callables: entries
                .filter_map(|(_, site)| merged[site.function as usize].take())
                .collect(),
            graph: Arc::new(DependenceGraph::new(table)),
            table: Arc::new(table.clone()),
        }
    }

    /// The sites.
    pub fn table(&self) -> &SiteTable {
        &self.table
    }

    /// The functions that a test can call directly, each once.
    pub fn callables(&self) -> &[Callable] {
        &self.callables
    }

    /// The control dependences.
    pub fn dependence(&self) -> &DependenceGraph {
        &self.graph
    }

    pub(crate) fn site(&self, id: SiteId) -> &Site {
        &self.table.sites[id as usize]
    }

    /// Such as `src/lib.rs:3:5 in parse`.
    pub(crate) fn locate(&self, span: Span, function: FunctionId) -> String {
        let file = self
            .table
            .files
            .get(span.file as usize)
            .map_or("?", String::as_str);
        let name = &self.table.functions[function as usize].name;
        format!("{file}:{}:{} in {name}", span.start.line, span.start.column)
    }

    pub(crate) fn locate_site(&self, id: SiteId) -> String {
        let site = self.site(id);
        self.locate(site.span, site.function)
    }
}

/// Whether a site counts at all.
pub(crate) fn counts(table: &SiteTable, site: &Site) -> bool {
    site.probed && (site.function as usize) < table.functions.len()
}

pub(crate) fn probed(table: &SiteTable) -> impl Iterator<Item = (SiteId, &Site)> {
    (0..)
        .zip(&table.sites)
        .filter(|(_, site)| counts(table, site))
}

/// The decisions of which every condition has a probe.
pub(crate) fn decisions(table: &SiteTable) -> impl Iterator<Item = &Decision> {
    let is_probed = |id: SiteId| {
        table
            .sites
            .get(id as usize)
            .is_some_and(|site| counts(table, site))
    };
    table.decisions.iter().filter(move |decision| {
        !decision.conditions.is_empty()
            && decision
                .conditions
                .iter()
                .all(|condition| is_probed(condition.site))
    })
}

/// Whether a site makes the line on which it starts a line of code.
pub(crate) fn is_line(site: &Site) -> bool {
    matches!(site.kind, SiteKind::Entry | SiteKind::Statement)
}

/// Some of a table's sites or mutants, numbered from 0.
#[derive(Debug, Clone)]
pub(crate) struct Numbering {
    pub ids: Vec<u32>,
    numbers: Vec<Option<u32>>,
}

impl Numbering {
    /// `ids` must ascend.
    pub fn new(ids: impl Iterator<Item = u32>) -> Self {
        let ids: Vec<u32> = ids.collect();
        let mut numbers = vec![None; ids.last().map_or(0, |&last| last as usize + 1)];
        for (number, &id) in (0..).zip(&ids) {
            numbers[id as usize] = Some(number);
        }
        Self { ids, numbers }
    }

    pub fn of_sites(table: &SiteTable, wanted: impl Fn(&Site) -> bool) -> Self {
        Self::new(
            probed(table)
                .filter(|(_, site)| wanted(site))
                .map(|(id, _)| id),
        )
    }

    pub fn number(&self, id: u32) -> Option<u32> {
        *self.numbers.get(id as usize)?
    }

    pub fn id(&self, number: u32) -> Option<u32> {
        self.ids.get(number as usize).copied()
    }
}
