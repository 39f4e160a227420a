use std::iter;

use suitesmith_core::sites::SiteId;
use suitesmith_core::trace::Trace;
use suitesmith_core::{Criterion, Evaluation, GoalId};

use crate::approach::Approach;
use crate::marks::Marks;
use crate::open::OpenGoals;
use crate::structure::{Numbering, is_line, probed};
use crate::{CriterionKind, Structure, normalise};

/// How many blocks a test may run in all, at each step of narrowing.
const LIMITS: [u32; 8] = [256, 128, 64, 32, 16, 8, 4, 2];
/// A block is split from this many on either side, which keeps the goals linear in the program.
const NEIGHBOURS: u32 = 4;

/// Run statements apart from each other, so that a spectrum can tell which is at fault.
///
/// Statements under the same conditions form a block. Each block has a goal to run at all, and
/// after that goals of two kinds: to run without a nearby block of its function, and to run in
/// ever narrower tests, which leaves other functions out too.
///
/// Many of the goals cannot be covered, so their share says little. The tests that cover the rest
/// are candidates for [`diagnosis::select`](crate::diagnosis::select).
#[derive(Debug, Clone)]
pub struct Diagnosis {
    program: Structure,
    /// The first site of each block. A block's number is also its goal to run at all.
    blocks: Numbering,
    goals: Vec<Goal>,
    /// Where the further goals of each block start, and where the last end.
    starts: Vec<GoalId>,
    open: OpenGoals,
    approach: Approach,
    runs: Marks<u32>,
}

#[derive(Debug, Clone)]
struct Goal {
    block: u32,
    wish: Wish,
    parent: Option<GoalId>,
    is_retired: bool,
}

#[derive(Debug, Clone, Copy)]
enum Wish {
    Run,
    Without(u32),
    Among(u32),
}

impl Diagnosis {
    /// Makes at most 17 goals of each block.
    pub fn new(program: &Structure) -> Self {
        let (blocks, above) = blocks(program);
        let count = blocks.ids.len() as u32;
        let function = |block: u32| program.site(blocks.ids[block as usize]).function;
        let goal = |block, wish, parent| Goal {
            block,
            wish,
            parent,
            is_retired: false,
        };
        let runs = (0..count).map(|block| goal(block, Wish::Run, above[block as usize]));
        let mut goals: Vec<_> = runs.collect();
        let mut starts = vec![count];
        for block in 0..count {
            let near = block.saturating_sub(NEIGHBOURS)..count.min(block + NEIGHBOURS + 1);
            // A block cannot run without itself, or without those that dominate it.
            let needs = |other| {
                let chain = iter::successors(Some(block), |it| above[*it as usize]);
                chain.take_while(|it| *it >= other).any(|it| it == other)
            };
            let others = near.filter(|&other| function(other) == function(block) && !needs(other));
            goals.extend(others.map(|other| goal(block, Wish::Without(other), Some(block))));

            let mut wider = block;
            for limit in LIMITS.into_iter().filter(|limit| *limit < count) {
                goals.push(goal(block, Wish::Among(limit), Some(wider)));
                wider = goals.len() as GoalId - 1;
            }
            starts.push(goals.len() as GoalId);
        }
        Self {
            program: program.clone(),
            open: OpenGoals::new((0..count).map(function)),
            approach: Approach::new(program),
            runs: Marks::new(count as usize),
            blocks,
            goals,
            starts,
        }
    }

    fn locate(&self, block: u32) -> String {
        self.program.locate_site(self.blocks.ids[block as usize])
    }
}

/// The first site of each block, and for each the nearest block that always runs before it.
fn blocks(program: &Structure) -> (Numbering, Vec<Option<u32>>) {
    let (table, graph) = (program.table(), program.dependence());
    let mut block_of: Vec<Option<u32>> = vec![None; table.sites.len()];
    let (mut firsts, mut above) = (Vec::<SiteId>::new(), Vec::new());
    for (id, site) in probed(table).filter(|(_, site)| is_line(site)) {
        let dominator = graph.dominator(id);
        let outer = dominator.and_then(|it| block_of[it as usize]);
        // No condition leads into a closure, but its body is deeper.
        let continues = dominator.is_some_and(|it| {
            program.site(it).depth == site.depth && graph.controllers(it) == graph.controllers(id)
        });
        block_of[id as usize] = outer.filter(|_| continues).or_else(|| {
            firsts.push(id);
            above.push(outer);
            Some(firsts.len() as u32 - 1)
        });
    }
    (Numbering::new(firsts.into_iter()), above)
}

impl Criterion for Diagnosis {
    fn name(&self) -> &str {
        CriterionKind::Diagnosis.name()
    }

    fn count(&self) -> usize {
        self.goals.len()
    }

    fn parents(&self, goal: GoalId) -> &[GoalId] {
        let goal = self.goals.get(goal as usize);
        goal.map_or(&[], |goal| goal.parent.as_slice())
    }

    fn describe(&self, goal: GoalId) -> String {
        let Some(goal) = self.goals.get(goal as usize) else {
            return super::no_such_goal();
        };
        let how = match goal.wish {
            Wish::Run => String::new(),
            Wish::Without(other) => format!(" without that at {}", self.locate(other)),
            Wish::Among(limit) => format!(" in a test of at most {limit} blocks"),
        };
        format!("block at {} runs{how}", self.locate(goal.block))
    }

    fn judge(&mut self, trace: &Trace, evaluation: &mut Evaluation) {
        self.runs.clear();
        for hit in &trace.hits {
            if let Some(block) = self.blocks.number(hit.site) {
                self.runs.insert(block, hit.count.max(1));
                evaluation.covered.push(block);
            }
        }

        let width = evaluation.covered.len() as u32;
        for position in 0..width as usize {
            let block = evaluation.covered[position] as usize;
            for id in self.starts[block]..self.starts[block + 1] {
                let goal = &self.goals[id as usize];
                let excess = match goal.wish {
                    Wish::Run => 0,
                    Wish::Without(other) => self.runs.get(other).unwrap_or(0),
                    Wish::Among(limit) => width.saturating_sub(limit),
                };
                if excess == 0 {
                    evaluation.covered.push(id);
                } else if !goal.is_retired {
                    evaluation.missed.push((id, normalise(excess.into())));
                }
            }
        }

        let (blocks, mut nearness) = self.approach.of_hits(trace, &self.open);
        for &block in blocks.iter().filter(|it| self.runs.get(**it).is_none()) {
            let fitness = nearness.site(self.blocks.ids[block as usize]);
            evaluation.missed.push((block, fitness));
        }
    }

    fn retire(&mut self, goal: GoalId) {
        self.open.retire(goal);
        if let Some(goal) = self.goals.get_mut(goal as usize) {
            goal.is_retired = true;
        }
    }

    fn set_waiting(&mut self, goal: GoalId, waits: bool) {
        self.open.set_waiting(goal, waits);
    }
}
