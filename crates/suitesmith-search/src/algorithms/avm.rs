use rand::seq::{IndexedRandom, SliceRandom};
use serde::{Deserialize, Serialize};
use suitesmith_core::{Dimension, GoalId, Numeric};

use crate::{Algorithm, Halt, Individual, Search, settings};

/// How many numbers are probed in one batch.
const SCREEN: usize = 12;
/// Steps for a number so far from its target that a step of 1 is lost in rounding.
const COARSE: [f64; 2] = [(1u64 << 20) as f64, (1u64 << 40) as f64];
/// The decimal places that a real number is searched to.
const PLACES: usize = 15;

/// The alternating variable method: local search over the numbers of a genome.
///
/// It tries each number a step up and down, and doubles the step while that helps. On its own it
/// restarts from random genomes; [`Memetic`](super::Memetic) adds it to another algorithm.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Avm {
    evaluations: usize,
}

impl Default for Avm {
    fn default() -> Self {
        Self { evaluations: 2000 }
    }
}

impl Avm {
    setters! {
        /// The most evaluations that one climb may take. The default is 2,000.
        evaluations: usize,
    }

    pub(super) fn check(&self) -> Result<(), crate::Error> {
        settings::count("evaluations", self.evaluations, 2)
    }

    pub(super) fn at_most(&self, evaluations: usize) -> Self {
        let evaluations = evaluations.min(self.evaluations);
        Self { evaluations }
    }

    /// Climbs from `start` towards `goal`, and returns the nearest individual found.
    pub fn climb<V: Numeric>(
        &self,
        start: Individual<V::Genome>,
        goal: GoalId,
        search: &mut Search<'_, V>,
    ) -> Result<Individual<V::Genome>, Halt> {
        let dimensions = search.variation().dimensions(start.genome());
        let mut order: Vec<_> = dimensions.into_iter().enumerate().collect();
        order.shuffle(search.rng());
        let mut climb = Climb {
            distance: start.evaluation.distance(goal),
            best: start,
            goal,
            allowance: self.evaluations,
            search,
        };
        loop {
            let before = climb.distance;
            for group in order.chunks(SCREEN) {
                for (index, dimension, step) in climb.screen(group)? {
                    climb.descend(index, dimension, step)?;
                }
            }
            if climb.distance >= before || climb.is_over() {
                return Ok(climb.best);
            }
        }
    }
}

impl<V: Numeric> Algorithm<V> for Avm {
    fn start(&mut self, _: &mut Search<'_, V>) -> Result<(), Halt> {
        Ok(self.check()?)
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        for start in search.populate(1)? {
            let mut open = start.evaluation.missed.clone();
            open.retain(|&(goal, _)| search.ledger().frontier.is_active(goal));
            if let Some(&(goal, _)) = open.choose(search.rng()) {
                self.climb(start, goal, search)?;
            }
        }
        Ok(())
    }
}

struct Climb<'a, 'b, V: Numeric> {
    search: &'a mut Search<'b, V>,
    goal: GoalId,
    best: Individual<V::Genome>,
    distance: f64,
    allowance: usize,
}

impl<V: Numeric> Climb<'_, '_, V> {
    fn is_over(&self) -> bool {
        self.allowance == 0 || self.distance == 0.0
    }

    /// Tries moves from the best genome in one batch, keeps the best of them if it is nearer, and
    /// returns the distance after each.
    fn try_moves(&mut self, moves: &[(usize, f64)]) -> Result<Vec<f64>, Halt> {
        let mut distances = vec![self.distance; moves.len()];
        if self.is_over() {
            return Ok(distances);
        }
        let (mut slots, mut genomes) = (Vec::new(), Vec::new());
        for (slot, &(index, delta)) in moves.iter().enumerate().take(self.allowance) {
            let mut genome = self.best.genome().clone();
            self.search.variation().shift(&mut genome, index, delta);
            if genome != *self.best.genome() {
                slots.push(slot);
                genomes.push(genome);
            }
        }
        self.allowance -= genomes.len();
        for (slot, individual) in slots.into_iter().zip(self.search.evaluate(genomes)?) {
            distances[slot] = individual.evaluation.distance(self.goal);
            if distances[slot] < self.distance {
                self.distance = distances[slot];
                self.best = individual;
            }
        }
        Ok(distances)
    }

    /// The numbers of `group` that the distance reacts to, each with the least step that shows it.
    fn screen(
        &mut self,
        group: &[(usize, Dimension)],
    ) -> Result<Vec<(usize, Dimension, f64)>, Halt> {
        let mut probes = Vec::new();
        for &(index, dimension) in group {
            let coarse = COARSE
                .into_iter()
                .filter(|&step| step < dimension.max - dimension.min);
            let steps = [unit(dimension)].into_iter().chain(coarse);
            probes.extend(steps.map(|step| (index, dimension, step)));
        }
        let both_ways =
            |&(index, _, step): &(usize, Dimension, f64)| [(index, step), (index, -step)];
        let moves: Vec<_> = probes.iter().flat_map(both_ways).collect();
        let before = self.distance;
        let distances = self.try_moves(&moves)?;
        let mut pairs = distances.chunks(2);
        probes.retain(|_| pairs.next().is_some_and(|pair| pair != [before; 2]));
        probes.dedup_by_key(|probe| probe.0);
        Ok(probes)
    }

    /// Moves one number until neither direction helps, at ever finer steps.
    fn descend(&mut self, index: usize, dimension: Dimension, mut step: f64) -> Result<(), Halt> {
        let places = if dimension.integral { 0 } else { PLACES };
        let finest = unit(dimension) / 10f64.powi(places as i32);
        while step >= finest && !self.is_over() {
            let before = self.distance;
            let distances = self.try_moves(&[(index, step), (index, -step)])?;
            if self.distance < before {
                let upwards = distances[0] == self.distance;
                self.accelerate(index, if upwards { step } else { -step })?;
            } else if step > unit(dimension) {
                step = (step / 1024.0).max(unit(dimension));
            } else if distances == [before; 2] {
                break;
            } else {
                step /= 10.0;
            }
        }
        Ok(())
    }

    /// Pattern moves. The next few doublings are tried at once, as a batch costs little more.
    fn accelerate(&mut self, index: usize, mut step: f64) -> Result<(), Halt> {
        let mut length = 3;
        loop {
            let mut offset = 0.0;
            let mut double = || {
                step *= 2.0;
                offset += step;
                (index, offset)
            };
            let moves: Vec<_> = (0..length).map(|_| double()).collect();
            let before = self.distance;
            let distances = self.try_moves(&moves)?;
            let still_falling = self.distance < before && distances[length - 1] == self.distance;
            if !still_falling || !(step * 256.0).is_finite() {
                return Ok(());
            }
            length = 6;
        }
    }
}

/// The first step to try: 1, or less for a real number with a narrow range.
fn unit(dimension: Dimension) -> f64 {
    if dimension.integral {
        1.0
    } else {
        ((dimension.max - dimension.min) / 10.0).min(1.0)
    }
}
