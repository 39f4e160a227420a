use rand::RngExt;
use suitesmith_core::Variation;

use super::LifetimeSettings;
use super::lifetime::Merits;
use crate::algorithms::genetic::{breed, is_bloated};
use crate::selection::merit;
use crate::{Halt, Individual, Search};

/// Individuals that grow old and die.
#[derive(Debug, Clone)]
pub(super) struct Population<G> {
    pub members: Vec<Individual<G>>,
    /// One for each member.
    lives: Vec<Life>,
    /// Individuals from local search, which are born with the next generation.
    adopted: Vec<Individual<G>>,
    /// The least and greatest merit since this many goals left the fitness, which rescales it.
    extremes: Option<(usize, (f64, f64))>,
}

#[derive(Debug, Clone, Copy)]
struct Life {
    age: f64,
    lifetime: f64,
}

impl Life {
    fn is_over(self) -> bool {
        self.age > self.lifetime
    }
}

impl<G> Default for Population<G> {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            lives: Vec::new(),
            adopted: Vec::new(),
            extremes: None,
        }
    }
}

impl<G> Population<G> {
    pub fn start<V: Variation<Genome = G>>(
        &mut self,
        settings: &LifetimeSettings,
        search: &mut Search<'_, V>,
    ) -> Result<(), Halt> {
        settings.check()?;
        *self = Self::default();
        let founders = search.populate(settings.population)?;
        self.welcome(founders, settings, search);
        Ok(())
    }

    /// Runs one generation. `crossover` gives the probability that two parents are crossed, from
    /// their ages as shares of the mean lifetime.
    pub fn generation<V: Variation<Genome = G>>(
        &mut self,
        settings: &LifetimeSettings,
        crossover: impl Fn(f64, f64) -> f64,
        search: &mut Search<'_, V>,
    ) -> Result<(), Halt> {
        self.lives.iter_mut().for_each(|life| life.age += 1.0);
        let size = self.members.len();
        let mean_lifetime = self.lives.iter().map(|life| life.lifetime).sum::<f64>() / size as f64;
        let staying = self.lives.iter().filter(|life| !life.is_over()).count();
        let room = settings.max_population - staying;
        let births = ((size as f64 * settings.reproduction) as usize)
            .max(1)
            .min(room);

        let mut children = Vec::new();
        while children.len() < births {
            let couple = [(); 2].map(|()| search.rng().random_range(0..size));
            let ages = couple.map(|parent| (self.lives[parent].age / mean_lifetime).min(1.0));
            let parents = couple.map(|parent| self.members[parent].genome());
            children.extend(breed(parents, crossover(ages[0], ages[1]), search));
        }
        children.truncate(births);
        let mut children = search.evaluate(children)?;
        children.splice(..0, self.adopted.drain(..));
        children.truncate(room);
        search.rescore(self.members.iter_mut().chain(&mut children));
        if let Some(best) = self.members.iter().min_by(|a, b| a.compare(b)) {
            children.retain(|child| !is_bloated(child, best));
        }
        self.welcome(children, settings, search);
        self.bury(settings.min_population);
        Ok(())
    }

    pub fn adopt(&mut self, individual: Individual<G>) {
        self.adopted.push(individual);
    }

    /// Adds the newborn, and fixes their lifetimes.
    fn welcome<V: Variation<Genome = G>>(
        &mut self,
        children: Vec<Individual<G>>,
        settings: &LifetimeSettings,
        search: &Search<'_, V>,
    ) {
        self.members.extend(children);
        let all = self.members.iter().map(|member| merit(member.fitness));
        let (min, max) = (
            all.clone().fold(1.0, f64::min),
            all.clone().fold(0.0, f64::max),
        );
        // Rounding may put the mean of equal numbers beside them.
        let mean = (all.clone().sum::<f64>() / self.members.len() as f64).clamp(min, max);
        let retired = search.ledger().retired();
        let extremes = match self.extremes {
            Some((then, (low, high))) if then == retired => (min.min(low), max.max(high)),
            _ => (min, max),
        };
        self.extremes = Some((retired, extremes));
        let merits = Merits {
            min,
            mean,
            max,
            extremes,
        };
        let life = |merit| Life {
            age: 0.0,
            lifetime: settings.lifetime(merit, &merits),
        };
        self.lives.extend(all.skip(self.lives.len()).map(life));
    }

    /// Removes those whose life is over, but spares the fittest of them to keep `least`.
    fn bury(&mut self, least: usize) {
        let everyone = self.members.drain(..).zip(self.lives.drain(..));
        let (mut dying, mut living): (Vec<_>, Vec<_>) = everyone.partition(|it| it.1.is_over());
        dying.sort_by(|a, b| a.0.compare(&b.0));
        dying.truncate(least.saturating_sub(living.len()));
        living.append(&mut dying);
        let (members, lives) = living.into_iter().unzip();
        self.members = members;
        self.lives = lives;
    }
}
