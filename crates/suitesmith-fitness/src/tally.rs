use std::collections::{BTreeMap, BTreeSet};
use std::ops::Add;

use serde::{Deserialize, Serialize};
use suitesmith_core::sites::{Function, Site, SiteId, SiteKind, SiteTable};
use suitesmith_core::trace::{Ending, Hit, Trace};

use crate::structure::{is_line, probed};

/// So many covered, out of so many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratio {
    /// How many were covered.
    pub covered: usize,
    /// How many there are.
    pub total: usize,
}

impl Ratio {
    /// From 0 to 1, and 1 if there is nothing to cover.
    pub fn fraction(self) -> f64 {
        if self.total == 0 {
            1.0
        } else {
            self.covered as f64 / self.total as f64
        }
    }
}

/// The sum saturates, as counts of paths can.
impl Add for Ratio {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            covered: self.covered.saturating_add(other.covered),
            total: self.total.saturating_add(other.total),
        }
    }
}

/// Counts each `true` as covered.
impl FromIterator<bool> for Ratio {
    fn from_iter<I: IntoIterator<Item = bool>>(items: I) -> Self {
        items
            .into_iter()
            .fold(Self::default(), |sum, covered| Self {
                covered: sum.covered + usize::from(covered),
                total: sum.total + 1,
            })
    }
}

/// The coverage of a program, or of a part of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Statements run.
    pub statements: Ratio,
    /// Lines on which a function or statement starts. One that ran is enough to cover the line.
    pub lines: Ratio,
    /// Outcomes taken, two for each condition.
    pub branches: Ratio,
    /// Functions entered.
    pub functions: Ratio,
}

/// A line of a source file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceLine {
    /// An index into [`SiteTable::files`].
    pub file: u32,
    /// The line, from 1.
    pub line: u32,
}

impl SourceLine {
    pub(crate) fn of(site: &Site) -> Self {
        Self {
            file: site.span.file,
            line: site.span.start.line,
        }
    }
}

/// What a set of tests covers. Sites without a probe count nowhere.
#[derive(Debug, Clone)]
pub struct Tally<'a> {
    pub(crate) table: &'a SiteTable,
    pub(crate) counts: Vec<Count>,
    pub(crate) vectors: BTreeSet<(SiteId, u64)>,
    pub(crate) paths: BTreeSet<(SiteId, u64)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Count {
    pub runs: u64,
    /// How many tests took `[false, true]`.
    pub outcomes: [u64; 2],
}

/// A probed site, and what was counted there.
pub(crate) type Counted<'a> = (&'a Site, Count);

impl<'a> Tally<'a> {
    /// Starts with nothing covered.
    pub fn new(table: &'a SiteTable) -> Self {
        Self {
            table,
            counts: vec![Count::default(); table.sites.len()],
            vectors: BTreeSet::new(),
            paths: BTreeSet::new(),
        }
    }

    /// Counts one test, unless it failed.
    pub fn add(&mut self, trace: &Trace) {
        if trace.ending != Ending::Failed {
            self.add_hits(&trace.hits);
            self.vectors.extend(&trace.vectors);
            self.paths.extend(&trace.paths);
        }
    }

    /// Counts the hits of one test, however it ended.
    pub fn add_hits(&mut self, hits: &[Hit]) {
        for hit in hits {
            if let Some(count) = self.counts.get_mut(hit.site as usize) {
                count.runs += u64::from(hit.count.max(1));
                for (taken, distance) in count.outcomes.iter_mut().zip(hit.distances) {
                    *taken += u64::from(distance == 0.0);
                }
            }
        }
    }

    /// How often `site` ran.
    pub fn runs(&self, site: SiteId) -> u64 {
        self.counts.get(site as usize).map_or(0, |count| count.runs)
    }

    /// The coverage of the whole program.
    pub fn summary(&self) -> Summary {
        summarise(&self.sites().collect::<Vec<_>>())
    }

    /// The coverage of each function that has a probe, in the table's order.
    pub fn by_function(&self) -> Vec<(&'a Function, Summary)> {
        let summary =
            |(id, sites): (u32, Vec<_>)| (&self.table.functions[id as usize], summarise(&sites));
        self.group_by(|site| site.function)
            .into_iter()
            .map(summary)
            .collect()
    }

    /// The lines never reached, in order.
    pub fn missed_lines(&self) -> Vec<SourceLine> {
        let lines = line_runs(self.sites()).into_iter();
        lines
            .filter_map(|(line, runs)| (runs == 0).then_some(line))
            .collect()
    }

    fn sites(&self) -> impl Iterator<Item = Counted<'a>> {
        probed(self.table).map(|(id, site)| (site, self.counts[id as usize]))
    }

    pub(crate) fn group_by(&self, key: impl Fn(&Site) -> u32) -> BTreeMap<u32, Vec<Counted<'a>>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for counted in self.sites() {
            groups.entry(key(counted.0)).or_default().push(counted);
        }
        groups
    }
}

impl<'t> Extend<&'t Trace> for Tally<'_> {
    fn extend<I: IntoIterator<Item = &'t Trace>>(&mut self, traces: I) {
        traces.into_iter().for_each(|trace| self.add(trace));
    }
}

/// For each line, the runs of its busiest site.
pub(crate) fn line_runs<'a>(sites: impl Iterator<Item = Counted<'a>>) -> BTreeMap<SourceLine, u64> {
    let mut lines = BTreeMap::new();
    for (site, count) in sites.filter(|(site, _)| is_line(site)) {
        let runs = lines.entry(SourceLine::of(site)).or_insert(0);
        *runs = count.runs.max(*runs);
    }
    lines
}

pub(crate) fn summarise(sites: &[Counted]) -> Summary {
    let counts = |kind| {
        sites
            .iter()
            .filter(move |(site, _)| site.kind == kind)
            .map(|(_, count)| count)
    };
    let reached = |kind| counts(kind).map(|count| count.runs > 0).collect();
    Summary {
        statements: reached(SiteKind::Statement),
        lines: line_runs(sites.iter().copied())
            .values()
            .map(|&runs| runs > 0)
            .collect(),
        branches: counts(SiteKind::Condition)
            .flat_map(|count| count.outcomes)
            .map(|tests| tests > 0)
            .collect(),
        functions: reached(SiteKind::Entry),
    }
}
