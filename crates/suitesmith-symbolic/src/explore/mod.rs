//! Path after path: run an input, then solve for one that leaves its path.

mod frontier;
mod pairs;
mod queries;

use std::collections::BTreeSet;

use suitesmith_core::sites::{FunctionId, SiteId};

use self::frontier::{Frontier, Trail};
use self::pairs::Pairs;
use self::queries::{Queries, Turn};
use crate::ir::{Obstacle, Program};
use crate::machine::{Action, Script};
use crate::term::Terms;
use crate::{End, Error, Limits, Path, Solver};

/// An explorer stops when it holds this many terms, of about 150 bytes each.
const MAX_TERMS: usize = 1 << 19;

/// Which paths an [`Explorer`] is after.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aim {
    /// Every path, and one input for each overflow, bad index and division by zero.
    #[default]
    Paths,
    /// Few paths that show each condition to affect its decision alone, and any slips on the way.
    McDc,
    /// Every path until one takes this outcome of this condition, which is tried first.
    Outcome(SiteId, bool),
}

/// Finds the paths through one function or test. With the same answers from the solver, it finds
/// the same paths in the same order.
#[derive(Debug)]
pub struct Explorer<'p> {
    program: &'p Program,
    functions: Vec<FunctionId>,
    script: Script<'p>,
    terms: Terms,
    frontier: Frontier,
    queries: Queries,
    pairs: Option<Pairs<'p>>,
    obstacles: BTreeSet<Obstacle>,
    paths: usize,
    max_paths: usize,
    /// Whether a limit or an obstacle may have hidden a path.
    has_gaps: bool,
    /// Whether a path has taken the outcome aimed at.
    has_arrived: bool,
}

impl<'p> Explorer<'p> {
    /// Explores one call of a function, with any arguments.
    pub fn function(program: &'p Program, id: FunctionId, limits: Limits) -> Result<Self, Error> {
        Ok(Self::new(program, Action::call(program, id, &[])?, limits))
    }

    pub(crate) fn new(program: &'p Program, actions: Vec<Action>, limits: Limits) -> Self {
        let called = |action: &Action| match action {
            Action::Call(function, ..) => Some(*function),
            _ => None,
        };
        let mut terms = Terms::default();
        Self {
            program,
            functions: actions.iter().filter_map(called).collect(),
            script: Script::new(program, actions, limits, &mut terms),
            terms,
            frontier: Frontier::default(),
            queries: Queries::default(),
            pairs: None,
            obstacles: BTreeSet::new(),
            paths: 0,
            max_paths: limits.paths,
            has_gaps: false,
            has_arrived: false,
        }
    }

    /// Sets which paths it is after.
    #[must_use]
    pub fn aim(mut self, aim: Aim) -> Self {
        let decisions = || self.program.decisions(self.functions.iter().copied());
        self.pairs = (aim == Aim::McDc).then(|| Pairs::new(decisions()));
        self.frontier.wanted = match aim {
            Aim::Outcome(site, outcome) => Some((site, outcome)),
            _ => None,
        };
        self
    }

    /// Tries up to `turns` more forks, and gives the new paths that serve its aim.
    ///
    /// It returns early after a query that ran out of time, and at the solver's deadline.
    pub fn advance(&mut self, solver: &mut Solver, turns: usize) -> Result<Vec<Path>, Error> {
        let mut found = Vec::new();
        if self.paths == 0 {
            found.extend(self.run(0));
        }
        for _ in 0..turns {
            let is_over = self.is_finished() || solver.is_late();
            let Some((trail, position)) = (!is_over).then(|| self.frontier.pop()).flatten() else {
                break;
            };
            self.terms.inputs.clone_from(&trail.inputs);
            let (assumptions, forks) = (&self.script.assumptions, &trail.forks[..=position]);
            match self
                .queries
                .turn(solver, &mut self.terms, assumptions, forks)?
            {
                Turn::Taken => found.extend(self.run(position + 1)),
                Turn::Infeasible => {}
                Turn::Undecided => {
                    self.frontier.postpone(forks[position].way.opposite());
                    self.frontier.retry(trail, position);
                    break;
                }
                Turn::Abandoned => {
                    self.has_gaps = true;
                    self.frontier.postpone(forks[position].way.opposite());
                    break;
                }
            }
        }
        found.extend(self.pairs.iter_mut().flat_map(Pairs::choose));
        Ok(found)
    }

    /// Explores to the end, or to the solver's deadline, and gives the new paths.
    pub fn finish(&mut self, solver: &mut Solver) -> Result<Vec<Path>, Error> {
        let mut found = self.advance(solver, usize::MAX)?;
        while !self.is_finished() && !solver.is_late() {
            found.extend(self.advance(solver, usize::MAX)?);
        }
        Ok(found)
    }

    /// Whether it has reached its aim or its limits, or has no fork left to try.
    pub fn is_finished(&self) -> bool {
        let is_full = self.paths >= self.max_paths || self.terms.count() > MAX_TERMS;
        let is_done =
            self.frontier.is_empty() || self.pairs.as_ref().is_some_and(Pairs::is_complete);
        self.paths > 0 && (is_full || is_done || self.has_arrived)
    }

    /// Whether it holds a query that ran out of time, which it will ask again with more.
    pub fn has_undecided(&self) -> bool {
        !self.is_finished() && self.frontier.has_retries()
    }

    /// Whether it has followed every path to its end, so that what it has not found is infeasible
    /// for inputs within [`Limits::length`].
    pub fn is_exhaustive(&self) -> bool {
        self.paths > 0 && self.frontier.is_empty() && !self.has_gaps
    }

    /// The constructs outside the subset at which paths have ended.
    pub fn obstacles(&self) -> &BTreeSet<Obstacle> {
        &self.obstacles
    }

    /// Runs the current inputs. Gives the path, unless it is kept to choose pairs from.
    fn run(&mut self, from: usize) -> Option<Path> {
        let (path, forks) = self.script.run(&mut self.terms);
        self.paths += 1;
        self.frontier.add(
            Trail {
                inputs: self.terms.inputs.clone(),
                forks,
            },
            from,
        );
        self.has_gaps |= matches!(path.end, End::Unsupported(_) | End::Bounded(_));
        self.has_arrived |= self
            .frontier
            .wanted
            .is_some_and(|it| path.outcomes.contains(&it));
        if let End::Unsupported(obstacle) = &path.end {
            self.obstacles.insert(obstacle.clone());
        }
        match &mut self.pairs {
            // A path that slips or is cut short may be no passing test, so it shows no pair.
            Some(pairs) if !matches!(path.end, End::Slipped(..) | End::Bounded(_)) => {
                pairs.add(path);
                None
            }
            _ => Some(path),
        }
    }
}
