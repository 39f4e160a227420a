//! What a search knows of the probed code.

use std::ops::Range;

use suitesmith_core::Constant;
use suitesmith_core::sites::{SiteId, SiteTable, Span, Unmeasured};

/// One instrumented program, or several whose sites follow each other.
#[derive(Debug, Clone, Default)]
pub(super) struct Description {
    /// For each program, the number that its probes give for its first site, and its sites.
    pub programs: Vec<(u64, Range<SiteId>)>,
    pub table: SiteTable,
    pub constants: Vec<Constant>,
    pub examples: Vec<Constant>,
    pub unmeasured: Vec<Unmeasured>,
    /// The folder of a crate's probed copy.
    pub copy: Option<&'static str>,
}

impl Description {
    pub(super) fn append(&mut self, mut other: Self) {
        let table = &mut self.table;
        let mut files = Vec::new();
        for file in other.table.files {
            let known = table.files.iter().position(|it| *it == file);
            files.push(known.unwrap_or(table.files.len()) as u32);
            table.files.extend(known.is_none().then_some(file));
        }
        let renumber = |span: &mut Span| span.file = files[span.file as usize];
        let first_site = table.sites.len() as SiteId;
        let shifted = |sites: &Range<SiteId>| first_site + sites.start..first_site + sites.end;

        for mut site in other.table.sites {
            renumber(&mut site.span);
            site.function += table.functions.len() as u32;
            site.decision = site.decision.map(|it| it + table.decisions.len() as u32);
            table.sites.push(site);
        }
        for mut function in other.table.functions {
            renumber(&mut function.span);
            function.sites = shifted(&function.sites);
            table.functions.push(function);
        }
        for mut decision in other.table.decisions {
            renumber(&mut decision.span);
            for condition in &mut decision.conditions {
                condition.site += first_site;
            }
            table.decisions.push(decision);
        }
        for mut edge in other.table.edges {
            edge.from += first_site;
            edge.to = edge.to.map(|to| to + first_site);
            table.edges.push(edge);
        }
        for (base, sites) in &other.programs {
            self.programs.push((*base, shifted(sites)));
        }
        self.constants.append(&mut other.constants);
        self.examples.append(&mut other.examples);
        self.unmeasured.append(&mut other.unmeasured);
        self.copy = self.copy.or(other.copy);
    }
}

/// The user's own file for a `path` inside the probed `copy`, and any other path as it is.
pub(super) fn original<'a>(path: &'a str, copy: Option<&str>) -> &'a str {
    let inside = copy.and_then(|copy| path.strip_prefix(copy));
    inside.map_or(path, |it| it.trim_start_matches(['/', '\\']))
}
