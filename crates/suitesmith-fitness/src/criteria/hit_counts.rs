use suitesmith_core::sites::SiteKind;
use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation, GoalId};

use crate::Structure;
use crate::structure::Numbering;

const BUCKETS: [&str; 8] = [
    "once",
    "twice",
    "3 times",
    "4 to 7 times",
    "8 to 15 times",
    "16 to 31 times",
    "32 to 127 times",
    "128 times or more",
];
const WIDTH: GoalId = BUCKETS.len() as GoalId;

/// Run every condition a new number of times, in AFL's buckets.
///
/// This is for guidance alone: it keeps tests that get further round a loop where distances are
/// flat. Most of its goals cannot be covered, and it gives no distances.
#[derive(Debug, Clone)]
pub struct HitCounts {
    program: Structure,
    conditions: Numbering,
}

impl HitCounts {
    /// Makes eight goals of each probed condition.
    pub fn new(program: &Structure) -> Self {
        Self {
            program: program.clone(),
            conditions: Numbering::of_sites(program.table(), |site| {
                site.kind == SiteKind::Condition
            }),
        }
    }
}

impl Criterion for HitCounts {
    fn name(&self) -> &str {
        "hit-counts"
    }

    fn count(&self) -> usize {
        BUCKETS.len() * self.conditions.ids.len()
    }

    fn describe(&self, goal: GoalId) -> String {
        self.conditions
            .id(goal / WIDTH)
            .map_or_else(super::no_such_goal, |site| {
                let times = BUCKETS[(goal % WIDTH) as usize];
                format!(
                    "condition at {} runs {times}",
                    self.program.locate_site(site)
                )
            })
    }

    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        for hit in &trace.hits {
            if let Some(condition) = self.conditions.number(hit.site) {
                let bucket = match hit.count {
                    0..4 => hit.count.saturating_sub(1),
                    4..64 => hit.count.ilog2() + 1,
                    64..128 => 6,
                    128.. => 7,
                };
                evaluation.covered.push(condition * WIDTH + bucket);
            }
        }
    }
}
