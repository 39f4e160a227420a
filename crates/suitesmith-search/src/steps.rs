use suitesmith_core::{Rng, Variation};

use crate::run::{Checkpoint, Engine, Outcome, Progress, Recorder};
use crate::{Algorithm, Error, Halt, Individual, Search, StopReason};

/// A run is exhausted after this many steps in a row that evaluate nothing.
const IDLE_STEPS: u32 = 1000;

/// A search that goes on one step at a time, from [`Runner::start`](crate::Runner::start).
pub struct Run<'a, V: Variation, A: ?Sized> {
    algorithm: &'a mut A,
    variation: &'a V,
    rng: Rng,
    recorder: Recorder<'a, V::Genome>,
    idle: u32,
    stop: Option<StopReason>,
}

impl<'a, V: Variation, A: Algorithm<V> + ?Sized> Run<'a, V, A> {
    /// Makes the first population, and repeats what the recorder's checkpoint holds.
    pub(crate) fn start(
        algorithm: &'a mut A,
        variation: &'a V,
        founders: &[V::Genome],
        rng: Rng,
        mut recorder: Recorder<'a, V::Genome>,
    ) -> Result<Self, Error> {
        recorder.founders.extend(founders.iter().cloned());
        let mut run = Self {
            algorithm,
            variation,
            rng,
            recorder,
            idle: 0,
            stop: None,
        };
        run.drive(|algorithm, search| {
            algorithm.start(search)?;
            let undrawn = std::iter::from_fn(|| search.engine.founder()).collect();
            for founder in search.evaluate(undrawn)? {
                algorithm.adopt(founder);
            }
            Ok(())
        })?;
        while run.recorder.is_replaying() && run.stop.is_none() {
            run.step()?;
        }
        Ok(run)
    }

    /// Runs one generation or iteration. Once the search has ended, it gives the reason.
    ///
    /// After an error the search is over, as if it had been cancelled.
    pub fn step(&mut self) -> Result<Option<StopReason>, Error> {
        self.stop = self.stop.or_else(|| self.reason_to_stop());
        if self.stop.is_none() {
            let ledger = self.recorder.ledger_mut();
            ledger.steps += 1;
            let before = ledger.evaluations;
            self.drive(A::step)?;
            let is_idle = self.recorder.ledger().evaluations == before;
            self.idle = if is_idle { self.idle + 1 } else { 0 };
        }
        Ok(self.stop)
    }

    /// The algorithm's present population, if it keeps one.
    pub fn population(&self) -> &[Individual<V::Genome>] {
        self.algorithm.population()
    }

    /// The evaluations, the coverage and the archive so far.
    pub fn progress(&self) -> Progress<'_, V::Genome> {
        self.recorder.progress()
    }

    /// What a later search needs in order to go on from here, if the runner is
    /// [`resumable`](crate::Runner::resumable).
    pub fn checkpoint(&self) -> Option<&Checkpoint<V::Genome>> {
        self.recorder.checkpoint()
    }

    /// Runs the remaining steps.
    pub fn finish(mut self) -> Result<Outcome<V::Genome>, Error> {
        while self.step()?.is_none() {}
        Ok(self.stop())
    }

    /// Ends the search where it stands.
    pub fn stop(self) -> Outcome<V::Genome> {
        let stop = self.stop.or_else(|| self.reason_to_stop());
        self.recorder.finish(stop.unwrap_or(StopReason::Cancelled))
    }

    fn reason_to_stop(&self) -> Option<StopReason> {
        let ledger = self.recorder.ledger();
        let out_of_steps = ledger.budget.steps == Some(ledger.steps);
        (ledger.stop_reason())
            .or(out_of_steps.then_some(StopReason::Steps))
            .or((self.idle >= IDLE_STEPS).then_some(StopReason::Exhausted))
    }

    fn drive(
        &mut self,
        act: impl FnOnce(&mut A, &mut Search<'_, V>) -> Result<(), Halt>,
    ) -> Result<(), Error> {
        let mut search = Search {
            variation: self.variation,
            rng: &mut self.rng,
            engine: &mut self.recorder,
        };
        if let Err(Halt(halt)) = act(self.algorithm, &mut search) {
            self.stop = Some(*halt.as_ref().unwrap_or(&StopReason::Cancelled));
            halt?;
        }
        Ok(())
    }
}
