use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};
use suitesmith_core::{Dimension, GoalId, Numeric, Rng};

use crate::{Algorithm, Error, Halt, Search, settings};

/// How many goals are looked at for a genome that has numbers to move.
const LOOKS: usize = 8;
/// Particles start anywhere in a range up to this wide, and at every scale in a wider one.
const NARROW: f64 = 1024.0;
/// No offset is greater, so that sums of them stay finite.
const FARTHEST: f64 = 1e300;

/// Particle swarm optimisation over the numbers of a genome, such as the literals of a call.
///
/// A swarm is scattered around the genome that is nearest to some goal, and flies until it covers
/// the goal or stalls. Random genomes are tried between flights, so that all shapes get their turn.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
pub struct Pso<G> {
    settings: PsoSettings,
    #[serde(skip)]
    swarm: Option<Swarm<G>>,
}

/// Positions are offsets from the numbers of `origin`, as an `f64` cannot hold every integer.
#[derive(Debug, Clone)]
struct Swarm<G> {
    goal: GoalId,
    origin: Arc<G>,
    bounds: Vec<(f64, f64)>,
    particles: Vec<Particle>,
    best: Place,
    stalled: usize,
}

#[derive(Debug, Clone)]
struct Particle {
    position: Vec<f64>,
    velocity: Vec<f64>,
    best: Place,
}

#[derive(Debug, Clone)]
struct Place {
    position: Vec<f64>,
    distance: f64,
}

constructors!(Pso, PsoSettings, swarm);

impl<V: Numeric> Algorithm<V> for Pso<V::Genome> {
    fn start(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        self.settings.check()?;
        self.swarm = None;
        self.step(search)
    }

    fn step(&mut self, search: &mut Search<'_, V>) -> Result<(), Halt> {
        let (settings, variation) = (&self.settings, search.variation());
        let flying =
            |it: &&mut Swarm<_>| it.stalled < settings.patience && !search.is_covered(it.goal);
        let Some(swarm) = self.swarm.as_mut().filter(flying) else {
            search.populate(settings.scouts)?;
            self.swarm = (0..LOOKS).find_map(|_| Swarm::scatter(settings.particles, search));
            return Ok(());
        };
        let genomes = swarm.particles.iter().map(|particle| {
            let mut genome = V::Genome::clone(&swarm.origin);
            let moved = particle
                .position
                .iter()
                .enumerate()
                .filter(|it| *it.1 != 0.0);
            moved.for_each(|(index, offset)| variation.shift(&mut genome, index, *offset));
            genome
        });
        let individuals = search.evaluate(genomes.collect())?;
        swarm.stalled += 1;
        for (particle, individual) in swarm.particles.iter_mut().zip(individuals) {
            let distance = individual.evaluation.distance(swarm.goal);
            if distance < particle.best.distance {
                particle.best.position.clone_from(&particle.position);
                particle.best.distance = distance;
            }
            if distance < swarm.best.distance {
                swarm.best = particle.best.clone();
                swarm.stalled = 0;
            }
        }
        for particle in &mut swarm.particles {
            particle.fly(settings, &swarm.best.position, &swarm.bounds, || {
                search.rng().random()
            });
        }
        Ok(())
    }
}

impl<G> Swarm<G> {
    fn scatter<V: Numeric<Genome = G>>(size: usize, search: &mut Search<'_, V>) -> Option<Self> {
        let goal = search.random_goal()?;
        let (nearest, distance) = search.nearest(goal)?;
        let origin = Arc::clone(&nearest.genome);
        let room = |it: &Dimension| {
            (
                (it.min - it.value).clamp(-FARTHEST, 0.0),
                (it.max - it.value).clamp(0.0, FARTHEST),
            )
        };
        let bounds: Vec<_> = search
            .variation()
            .dimensions(&origin)
            .iter()
            .map(room)
            .collect();
        let position = vec![0.0; bounds.len()];
        (!bounds.is_empty()).then(|| Self {
            goal,
            origin,
            particles: (0..size)
                .map(|_| Particle::new(&bounds, search.rng()))
                .collect(),
            bounds,
            best: Place { position, distance },
            stalled: 0,
        })
    }
}

impl Particle {
    /// Some particles differ from the origin in every number, and some in one: most of a long
    /// input must stay as it is for the goal to be reached at all.
    fn new(bounds: &[(f64, f64)], rng: &mut Rng) -> Self {
        let share = (bounds.len() as f64).powf(-rng.random::<f64>());
        let (surely, scale) = (
            rng.random_range(0..bounds.len()),
            rng.random::<f64>().powi(2),
        );
        let offset = |(index, &(low, high)): (usize, &(f64, f64))| {
            let width = high - low;
            let reach = if width > NARROW {
                width.powf(scale)
            } else {
                width
            };
            let (low, high) = (low.max(-reach), high.min(reach));
            match index == surely || rng.random_bool(share) {
                true => low + (high - low) * rng.random::<f64>(),
                false => 0.0,
            }
        };
        let position: Vec<f64> = bounds.iter().enumerate().map(offset).collect();
        Self {
            velocity: vec![0.0; bounds.len()],
            best: Place {
                position: position.clone(),
                distance: f64::INFINITY,
            },
            position,
        }
    }

    fn fly(
        &mut self,
        settings: &PsoSettings,
        leader: &[f64],
        bounds: &[(f64, f64)],
        mut random: impl FnMut() -> f64,
    ) {
        for (index, &(low, high)) in bounds.iter().enumerate() {
            let (position, velocity) = (&mut self.position[index], &mut self.velocity[index]);
            let own = settings.cognitive * random() * (self.best.position[index] - *position);
            let social = settings.social * random() * (leader[index] - *position);
            *velocity = (settings.inertia * *velocity + own + social).clamp(low - high, high - low);
            *position = (*position + *velocity).clamp(low, high);
        }
    }
}

/// The settings of [`Pso`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PsoSettings {
    particles: usize,
    inertia: f64,
    cognitive: f64,
    social: f64,
    patience: usize,
    scouts: usize,
}

impl Default for PsoSettings {
    fn default() -> Self {
        Self {
            particles: 30,
            inertia: 0.729,
            cognitive: 1.494,
            social: 1.494,
            patience: 8,
            scouts: 100,
        }
    }
}

impl PsoSettings {
    setters! {
        /// The size of the swarm. The default is 30.
        particles: usize,
        /// The share of its velocity that a particle keeps. The default is 0.729.
        inertia: f64,
        /// The pull of a particle's own best position. The default is 1.494.
        cognitive: f64,
        /// The pull of the swarm's best position. The default is 1.494.
        social: f64,
        /// The steps without improvement that end a flight. The default is 8.
        patience: usize,
        /// The random genomes tried before each flight. The default is 100.
        scouts: usize,
    }

    fn check(&self) -> Result<(), Error> {
        settings::count("particles", self.particles, 1)?;
        settings::probability("inertia", self.inertia)?;
        for (name, pull) in [("cognitive", self.cognitive), ("social", self.social)] {
            settings::require((0.0..=4.0).contains(&pull), name, "from 0 to 4")?;
        }
        settings::count("patience", self.patience, 1)?;
        settings::count("scouts", self.scouts, 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_moves_as_worked_out_on_paper() {
        let mut particle = Particle {
            position: vec![1.0, 0.0],
            velocity: vec![2.0, 8.0],
            best: Place {
                position: vec![3.0, 0.0],
                distance: 1.0,
            },
        };
        let settings = PsoSettings::default()
            .inertia(0.5)
            .cognitive(1.0)
            .social(2.0);
        particle.fly(
            &settings,
            &[-4.0, 1.0],
            &[(-10.0, 10.0), (-1.0, 2.0)],
            || 0.5,
        );
        // 0.5 × 2 + 0.5 × 2 + 1 × −5, and then 0.5 × 8 + 0 + 1 × 1 held to the range of 3.
        assert_eq!(particle.velocity, [-3.0, 3.0]);
        assert_eq!(particle.position, [-2.0, 2.0]);
    }
}
