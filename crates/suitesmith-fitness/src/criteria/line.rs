use std::collections::BTreeSet;

use suitesmith_core::sites::{SiteId, SiteKind};
use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation, GoalId};

use crate::approach::Approach;
use crate::open::OpenGoals;
use crate::structure::{Numbering, is_line};
use crate::{CriterionKind, Ratio, SourceLine, Structure};

/// Run every statement, and enter every function.
///
/// A goal's parent is the nearest statement that always runs before it.
#[derive(Debug, Clone)]
pub struct Line {
    program: Structure,
    sites: Numbering,
    parents: Vec<Option<GoalId>>,
    open: OpenGoals,
    approach: Approach,
}

impl Line {
    /// Makes a goal of each probed statement and entry.
    pub fn new(program: &Structure) -> Self {
        let sites = Numbering::of_sites(program.table(), is_line);
        let parent = |&site| sites.number(program.dependence().dominator(site)?);
        Self {
            program: program.clone(),
            parents: sites.ids.iter().map(parent).collect(),
            open: OpenGoals::new(sites.ids.iter().map(|&site| program.site(site).function)),
            approach: Approach::new(program),
            sites,
        }
    }

    /// The site that `goal` stands for.
    pub fn site(&self, goal: GoalId) -> Option<SiteId> {
        self.sites.id(goal)
    }

    /// How many distinct source lines the `covered` goals lie on, out of those that have a goal.
    pub fn source_lines(&self, covered: impl IntoIterator<Item = GoalId>) -> Ratio {
        let line = |site| SourceLine::of(self.program.site(site));
        let all: BTreeSet<_> = self.sites.ids.iter().copied().map(line).collect();
        let covered: BTreeSet<_> = covered
            .into_iter()
            .filter_map(|goal| self.site(goal))
            .map(line)
            .collect();
        Ratio {
            covered: covered.len(),
            total: all.len(),
        }
    }
}

impl Criterion for Line {
    fn name(&self) -> &str {
        CriterionKind::Line.name()
    }

    fn count(&self) -> usize {
        self.sites.ids.len()
    }

    fn parents(&self, goal: GoalId) -> &[GoalId] {
        self.parents
            .get(goal as usize)
            .map_or(&[], Option::as_slice)
    }

    fn describe(&self, goal: GoalId) -> String {
        self.site(goal).map_or_else(super::no_such_goal, |site| {
            let entry = self.program.site(site).kind == SiteKind::Entry;
            let what = if entry { "entry" } else { "statement" };
            format!("{what} at {} runs", self.program.locate_site(site))
        })
    }

    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        evaluation.covered.extend(
            trace
                .hits
                .iter()
                .filter_map(|hit| self.sites.number(hit.site)),
        );
        let (goals, mut nearness) = self.approach.of_hits(trace, &self.open);
        for &goal in goals {
            let site = self.sites.ids[goal as usize];
            if nearness.hit(site).is_none() {
                evaluation.missed.push((goal, nearness.site(site)));
            }
        }
    }

    fn retire(&mut self, goal: GoalId) {
        self.open.retire(goal);
    }

    fn set_waiting(&mut self, goal: GoalId, waits: bool) {
        self.open.set_waiting(goal, waits);
    }
}
