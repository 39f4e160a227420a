//! The six structural coverage measures.

use std::collections::BTreeMap;
use std::ops::Add;

use serde::{Deserialize, Serialize};
use suitesmith_core::sites::{Decision, Function, FunctionId, Next, SiteId};

use crate::structure::decisions;
use crate::tally::summarise;
use crate::{Ratio, Tally};

/// Structural coverage of a function or a program, from the weakest measure to the strongest.
///
/// MC/DC needs traces with [`vectors`](suitesmith_core::trace::Trace::vectors), and path coverage
/// needs their [`paths`](suitesmith_core::trace::Trace::paths).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measures {
    /// Statements run.
    pub statement: Ratio,
    /// Decisions that came out both false and true.
    pub decision: Ratio,
    /// Outcomes taken, two for each condition.
    pub condition: Ratio,
    /// Decisions that came out both ways, as did each of their conditions.
    pub cdc: Ratio,
    /// Decisions in which each condition was shown to affect the outcome alone.
    pub mcdc: Ratio,
    /// Acyclic paths taken.
    pub path: Ratio,
}

impl Measures {
    /// What reports call the measures, in the order of the fields.
    pub const NAMES: [&str; 6] = [
        "statement",
        "decision",
        "condition",
        "C/DC",
        "MC/DC",
        "path",
    ];

    /// The measures in the order of the fields.
    pub fn ratios(&self) -> [Ratio; 6] {
        [
            self.statement,
            self.decision,
            self.condition,
            self.cdc,
            self.mcdc,
            self.path,
        ]
    }

    /// Each [`Ratio::fraction`], in the order of the fields.
    pub fn fractions(&self) -> [f64; 6] {
        self.ratios().map(Ratio::fraction)
    }
}

impl Add for Measures {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            statement: self.statement + other.statement,
            decision: self.decision + other.decision,
            condition: self.condition + other.condition,
            cdc: self.cdc + other.cdc,
            mcdc: self.mcdc + other.mcdc,
            path: self.path + other.path,
        }
    }
}

impl<'a> Tally<'a> {
    /// The six measures of the whole program.
    pub fn measures(&self) -> Measures {
        self.measure()
            .into_values()
            .fold(Measures::default(), Add::add)
    }

    /// The six measures of each function that has a probe, in the table's order.
    pub fn measures_by_function(&self) -> Vec<(&'a Function, Measures)> {
        let named = |(id, measures)| (&self.table.functions[id as usize], measures);
        self.measure().into_iter().map(named).collect()
    }

    /// The conditions that lack the pair of evaluations that MC/DC asks for, in source order.
    pub fn unpaired(&self) -> Vec<SiteId> {
        let mut sites: Vec<_> = decisions(self.table)
            .flat_map(|decision| self.unpaired_in(decision))
            .collect();
        sites.sort_by_key(|&site| self.table.sites[site as usize].span);
        sites
    }

    fn measure(&self) -> BTreeMap<FunctionId, Measures> {
        let mut all = BTreeMap::new();
        for (id, sites) in self.group_by(|site| site.function) {
            let (function, summary) = (&self.table.functions[id as usize], summarise(&sites));
            let total = function.paths.try_into().unwrap_or(usize::MAX);
            let taken = self.paths.range((function.sites.start, 0)..);
            let taken = taken.take_while(|(site, _)| function.sites.contains(site));
            let measures = Measures {
                statement: summary.statements,
                condition: summary.branches,
                path: Ratio {
                    covered: taken.count().min(total),
                    total,
                },
                ..Measures::default()
            };
            all.insert(id, measures);
        }
        for decision in decisions(self.table) {
            let both_ways = self.came_out(decision, false) && self.came_out(decision, true);
            let mut conditions = decision.conditions.iter();
            let each_both_ways =
                conditions.all(|condition| self.taken(condition.site) == [true; 2]);
            let function = self.table.sites[decision.conditions[0].site as usize].function;
            let measures: &mut Measures = all.entry(function).or_default();
            for (ratio, covered) in [
                (&mut measures.decision, both_ways),
                (&mut measures.cdc, both_ways && each_both_ways),
                (&mut measures.mcdc, self.unpaired_in(decision).is_empty()),
            ] {
                *ratio = *ratio + Ratio::from_iter([covered]);
            }
        }
        all
    }

    fn taken(&self, site: SiteId) -> [bool; 2] {
        self.counts[site as usize].outcomes.map(|tests| tests > 0)
    }

    fn came_out(&self, decision: &Decision, outcome: bool) -> bool {
        decision.conditions.iter().any(|condition| {
            let mut ways = condition.next.into_iter().zip(self.taken(condition.site));
            ways.any(|(next, taken)| taken && next == Next::Outcome(outcome))
        })
    }

    fn unpaired_in(&self, decision: &Decision) -> Vec<SiteId> {
        let first = decision.conditions[0].site;
        let vectors: Vec<_> = if decision.conditions.len() == 1 {
            let ways = [0b10, 0b11].into_iter().zip(self.taken(first));
            ways.filter_map(|(values, taken)| decision.vector(values).filter(|_| taken))
                .collect()
        } else {
            let seen = self.vectors.range((first, 0)..=(first, u64::MAX));
            seen.filter_map(|&(_, values)| decision.vector(values))
                .collect()
        };
        let (held, failed): (Vec<_>, Vec<_>) = vectors.iter().partition(|vector| vector.outcome);
        let mut unpaired: Vec<_> = decision
            .conditions
            .iter()
            .map(|condition| Some(condition.site))
            .collect();
        for one in held {
            for index in failed.iter().filter_map(|other| one.independent(other)) {
                unpaired[index] = None;
            }
        }
        unpaired.into_iter().flatten().collect()
    }
}
