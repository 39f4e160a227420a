//! Approach level plus branch distance.

use suitesmith_core::GoalId;
use suitesmith_core::sites::{FunctionId, SiteId};
use suitesmith_core::trace::{Hit, Trace};

use crate::marks::Marks;
use crate::open::OpenGoals;
use crate::{ConditionOutcome, DependenceGraph, Structure, normalise};

/// Measures how near traces come to sites. It keeps its buffers from one trace to the next.
#[derive(Debug, Clone)]
pub(crate) struct Approach {
    program: Structure,
    /// A compact copy, as every hit looks here.
    function_of: Vec<FunctionId>,
    entered: Marks<()>,
    goals: Vec<GoalId>,
    /// Each site's position among the trace's hits.
    positions: Marks<u32>,
    fitness: Marks<f64>,
    stack: Vec<SiteId>,
}

impl Approach {
    pub fn new(program: &Structure) -> Self {
        let table = program.table();
        Self {
            program: program.clone(),
            function_of: table.sites.iter().map(|site| site.function).collect(),
            entered: Marks::new(table.functions.len()),
            goals: Vec::new(),
            positions: Marks::new(table.sites.len()),
            fitness: Marks::new(table.sites.len()),
            stack: Vec::new(),
        }
    }

    /// The open goals of the functions in which `trace` has a hit, and the means to measure them.
    pub fn of_hits<'a>(
        &'a mut self,
        trace: &'a Trace,
        open: &OpenGoals,
    ) -> (&'a [GoalId], Nearness<'a>) {
        self.start();
        let mut last = None;
        for hit in &trace.hits {
            let function = self.function_of.get(hit.site as usize).copied();
            if function != last
                && let Some(function) = function
            {
                self.enter(function, open);
                last = Some(function);
            }
        }
        self.finish(trace)
    }

    /// Likewise, for the functions that the test called directly.
    pub fn of_calls<'a>(
        &'a mut self,
        trace: &'a Trace,
        open: &OpenGoals,
    ) -> (&'a [GoalId], Nearness<'a>) {
        self.start();
        for call in &trace.calls {
            self.enter(call.function, open);
        }
        self.finish(trace)
    }

    fn start(&mut self) {
        self.entered.clear();
        self.goals.clear();
        self.positions.clear();
        self.fitness.clear();
    }

    fn enter(&mut self, function: FunctionId, open: &OpenGoals) {
        if self.entered.insert(function, ()) {
            self.goals.extend_from_slice(open.of(function));
        }
    }

    fn finish<'a>(&'a mut self, trace: &'a Trace) -> (&'a [GoalId], Nearness<'a>) {
        if !self.goals.is_empty() {
            for (position, hit) in (0..).zip(&trace.hits) {
                self.positions.insert(hit.site, position);
            }
        }
        let nearness = Nearness {
            graph: self.program.dependence(),
            hits: &trace.hits,
            positions: &self.positions,
            fitness: &mut self.fitness,
            stack: &mut self.stack,
        };
        (&self.goals, nearness)
    }
}

/// How near one trace came to the sites of the functions that it entered.
pub(crate) struct Nearness<'a> {
    graph: &'a DependenceGraph,
    hits: &'a [Hit],
    positions: &'a Marks<u32>,
    fitness: &'a mut Marks<f64>,
    stack: &'a mut Vec<SiteId>,
}

impl Nearness<'_> {
    pub fn hit(&self, site: SiteId) -> Option<&Hit> {
        self.positions
            .get(site)
            .map(|position| &self.hits[position as usize])
    }

    /// The fitness of an outcome that was missed.
    pub fn outcome(&mut self, outcome: ConditionOutcome) -> f64 {
        self.known(outcome)
            .unwrap_or_else(|| 1.0 + self.site(outcome.site))
    }

    /// The fitness of a site that was missed: that of the nearest outcome that leads to it.
    ///
    /// A test can take such an outcome and still miss the site, by a panic on the way. That is the
    /// nearest miss of all.
    pub fn site(&mut self, site: SiteId) -> f64 {
        if let Some(fitness) = self.fitness.get(site) {
            return fitness;
        }
        // Not recursive, as a long `match` is a chain of thousands of dependences.
        let mut next = site;
        loop {
            let controllers = self.graph.controllers(next);
            let mut least = if controllers.is_empty() {
                normalise(0.0)
            } else {
                f64::INFINITY
            };
            let unknown = controllers.iter().find(|&&outcome| {
                let fitness = self.known(outcome);
                least = least.min(fitness.unwrap_or(least));
                fitness.is_none()
            });
            if let Some(outcome) = unknown {
                self.stack.push(next);
                next = outcome.site;
                continue;
            }
            self.fitness.insert(next, least);
            match self.stack.pop() {
                Some(waiting) => next = waiting,
                None => return least,
            }
        }
    }

    fn known(&self, outcome: ConditionOutcome) -> Option<f64> {
        match self.hit(outcome.site) {
            Some(hit) => Some(normalise(hit.distances[usize::from(outcome.value)])),
            None => self.fitness.get(outcome.site).map(|fitness| 1.0 + fitness),
        }
    }
}
