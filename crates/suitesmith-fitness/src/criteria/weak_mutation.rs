use suitesmith_core::sites::{Mutant, MutantId, SiteId};
use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation, GoalId};

use crate::approach::Approach;
use crate::marks::Marks;
use crate::open::OpenGoals;
use crate::structure::{Numbering, counts};
use crate::{CriterionKind, Structure, normalise};

/// Reach every mutant in a state where it would change a value.
///
/// A mutant that was reached is missed by its infection distance, and any other by 1 more than its
/// statement. Goals have no parents, as an equivalent mutant would block its children for ever.
#[derive(Debug, Clone)]
pub struct WeakMutation {
    program: Structure,
    mutants: Numbering,
    /// Each goal's statement.
    sites: Vec<SiteId>,
    open: OpenGoals,
    approach: Approach,
    infections: Marks<f64>,
}

impl WeakMutation {
    /// Makes a goal of each viable mutant in a probed statement.
    pub fn new(program: &Structure) -> Self {
        let table = program.table();
        let live = |mutant: &Mutant| {
            mutant.viable
                && table
                    .sites
                    .get(mutant.site as usize)
                    .is_some_and(|site| counts(table, site))
        };
        let mutants = Numbering::new(
            (0..)
                .zip(&table.mutants)
                .filter(|(_, mutant)| live(mutant))
                .map(|(id, _)| id),
        );
        let sites: Vec<_> = mutants
            .ids
            .iter()
            .map(|&id| table.mutants[id as usize].site)
            .collect();
        Self {
            program: program.clone(),
            open: OpenGoals::new(sites.iter().map(|&site| program.site(site).function)),
            approach: Approach::new(program),
            infections: Marks::new(sites.len()),
            mutants,
            sites,
        }
    }

    /// The mutant that `goal` stands for.
    pub fn mutant(&self, goal: GoalId) -> Option<MutantId> {
        self.mutants.id(goal)
    }
}

impl Criterion for WeakMutation {
    fn name(&self) -> &str {
        CriterionKind::WeakMutation.name()
    }

    fn count(&self) -> usize {
        self.sites.len()
    }

    fn describe(&self, goal: GoalId) -> String {
        self.mutant(goal).map_or_else(super::no_such_goal, |id| {
            let mutant = &self.program.table().mutants[id as usize];
            let place = self
                .program
                .locate(mutant.span, self.program.site(mutant.site).function);
            format!(
                "mutant {:?} at {place} infects the state",
                mutant.replacement
            )
        })
    }

    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        self.infections.clear();
        for &(mutant, distance) in &trace.infections {
            if let Some(goal) = self.mutants.number(mutant) {
                self.infections.insert(goal, distance);
                if distance == 0.0 {
                    evaluation.covered.push(goal);
                }
            }
        }
        let (goals, mut nearness) = self.approach.of_hits(trace, &self.open);
        for &goal in goals {
            let site = self.sites[goal as usize];
            let fitness = match self.infections.get(goal) {
                Some(0.0) => continue,
                Some(distance) => normalise(distance),
                None if nearness.hit(site).is_some() => 1.0,
                None => 1.0 + nearness.site(site),
            };
            evaluation.missed.push((goal, fitness));
        }
    }

    fn retire(&mut self, goal: GoalId) {
        self.open.retire(goal);
    }
}
