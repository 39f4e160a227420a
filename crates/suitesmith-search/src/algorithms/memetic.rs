use serde::{Deserialize, Serialize};
use suitesmith_core::{GoalId, Numeric};

use super::Avm;
use crate::{Algorithm, Halt, Individual, Search, settings};

/// How many goals one step looks at for a climb worth making.
const LOOKS: usize = 32;

/// Another algorithm with [`Avm`] between its steps.
///
/// It climbs from the genome nearest to an active goal, once for each distance reached.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Memetic<A> {
    algorithm: A,
    avm: Avm,
    share: f64,
    #[serde(skip)]
    spent: u64,
    #[serde(skip)]
    cursor: usize,
    /// For each goal, the distance at which its last climb ended.
    #[serde(skip)]
    summits: Vec<f64>,
}

impl<A> Memetic<A> {
    /// Adds local search to `algorithm`.
    pub fn new(algorithm: A) -> Self {
        Self {
            algorithm,
            avm: Avm::default(),
            share: 0.15,
            spent: 0,
            cursor: 0,
            summits: Vec::new(),
        }
    }

    setters! {
        /// The local search.
        avm: Avm,
        /// The most of the budget that climbs may take. No climb starts while they have had this
        /// share of the evaluations so far. The default is 0.15.
        share: f64,
    }

    fn next_goal<V: Numeric>(
        &mut self,
        search: &Search<'_, V>,
    ) -> Option<(GoalId, Individual<V::Genome>)> {
        let active = search.active();
        (0..LOOKS.min(active.len())).find_map(|_| {
            self.cursor = (self.cursor + 1) % active.len();
            let goal = active[self.cursor];
            let (nearest, distance) = search.nearest(goal)?;
            let is_new = distance < self.summits[goal as usize];
            is_new.then(|| (goal, nearest.clone()))
        })
    }
}

impl<V: Numeric, A: Algorithm<V>> Algorithm<V> for Memetic<A> {
    fn start(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        settings::probability("share", self.share)?;
        self.avm.check()?;
        self.spent = 0;
        self.cursor = 0;
        self.summits = vec![f64::INFINITY; search.goals()];
        self.algorithm.start(search)
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        self.algorithm.step(search)?;
        let before = search.evaluations();
        if self.spent as f64 >= self.share * before as f64 {
            return Ok(());
        }
        // A budget that is not of evaluations is converted at the rate so far.
        let budget = before as f64 / search.spent();
        let room = (self.share * budget - self.spent as f64) as usize;
        if room > 0
            && let Some((goal, start)) = self.next_goal(search)
        {
            let distance = start.evaluation.distance(goal);
            let summit = self.avm.at_most(room).climb(start, goal, search)?;
            self.spent += search.evaluations() - before;
            self.summits[goal as usize] = summit.evaluation.distance(goal);
            if self.summits[goal as usize] < distance {
                self.algorithm.adopt(summit);
            }
        }
        Ok(())
    }

    fn population(&self) -> &[Individual<V::Genome>] {
        self.algorithm.population()
    }

    fn adopt(&mut self, individual: Individual<V::Genome>) {
        self.algorithm.adopt(individual);
    }
}
