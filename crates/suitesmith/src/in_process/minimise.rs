//! From an archive to a few small inputs.

use std::ops::Range;

use suitesmith_core::GoalId;
use suitesmith_fitness::Coverage;
use suitesmith_search::Archive;

use super::allowance::Allowance;
use super::space::Space;
use super::subject::Subject;

/// Shrunk inputs that cover the `wanted` goals of the archive, none of which the others make
/// redundant.
pub(super) fn minimise<S: Space>(
    goals: &mut Coverage<Subject<'_, S>>,
    wanted: &Range<GoalId>,
    archive: &Archive<S::Genome>,
    allowance: &mut Allowance,
) -> Vec<S::Genome> {
    let space = goals.executor().space;
    let mut covered_by = |genome: &S::Genome| {
        let (trace, _) = goals.executor_mut().run(genome);
        let covered = goals.judge(&trace).covered.into_iter();
        Vec::from_iter(covered.filter(|goal| wanted.contains(goal)))
    };
    let mut holders = vec![0_usize; wanted.len()];
    let mut kept = Vec::new();
    for (goal, genome) in archive.iter().filter(|(goal, _)| wanted.contains(goal)) {
        if holders[goal as usize] == 0 {
            let mut genome = genome.clone();
            // An input that is not shrunk to the end still covers its goal.
            let _ = space.shrink(&mut genome, &mut |attempt| {
                allowance.spend()?;
                Ok(covered_by(attempt).contains(&goal))
            });
            let covered = covered_by(&genome);
            covered.iter().for_each(|it| holders[*it as usize] += 1);
            kept.push((genome, covered));
        }
    }
    kept.retain(|(_, covered)| {
        let is_needed = covered.iter().any(|it| holders[*it as usize] == 1);
        if !is_needed {
            covered.iter().for_each(|it| holders[*it as usize] -= 1);
        }
        is_needed
    });
    kept.into_iter().map(|(genome, _)| genome).collect()
}
