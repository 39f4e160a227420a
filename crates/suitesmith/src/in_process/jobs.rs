//! What an [`Explorer`] can be asked to do.

use super::arguments::Arguments;
use super::session::{self, Aim, Harvest};
use super::{Error, Explorer, Failure, Input};
use std::{panic, thread};
use suitesmith_fitness::{CriterionKind, Summary};

/// The stack for each unit of fuel, so that endless recursion runs out of fuel first. Only what is
/// used is ever touched.
const FRAME_BYTES: u64 = 16 << 10;
const MIN_STACK_BYTES: u64 = 8 << 20;
const MAX_STACK_BYTES: u64 = 1 << 30;

/// What [`Explorer::cover`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Found<T> {
    /// Shrunk inputs on which the call returns. Each covers a goal that no other does.
    pub inputs: Vec<T>,
    /// One input for each place that panicked, and one that ran out of fuel if any did.
    pub failures: Vec<Failure<T>>,
    /// What the inputs and the failures cover together.
    pub coverage: Summary,
    /// A line for each goal that neither reaches.
    pub missed: Vec<String>,
    /// The calls that the search made, shrinking aside.
    pub evaluations: u64,
}

impl Explorer {
    /// Searches for inputs that cover the item, until all is covered or the budget is spent.
    pub fn cover<T: Input, R>(&self, call: impl FnMut(T) -> R + Send) -> Result<Found<T>, Error> {
        let (arguments, harvest) = self.harvest(call)?;
        Ok(found(&arguments, harvest))
    }

    /// Searches for an input on which `property` is false or panics.
    ///
    /// Coverage leads the search, so a property that is itself inside the instrumented item is
    /// easier to break: its comparisons then have distances. Inputs that run out of fuel are
    /// passed over.
    pub fn falsify<T: Input>(
        &self,
        property: impl FnMut(T) -> bool + Send,
    ) -> Result<Option<Failure<T>>, Error> {
        let (arguments, harvest) = self.search(Aim::Falsify, property)?;
        Ok(found(&arguments, harvest).failures.into_iter().next())
    }

    pub(super) fn harvest<T: Input, R>(
        &self,
        mut call: impl FnMut(T) -> R + Send,
    ) -> Result<(Arguments, Harvest), Error> {
        self.search(Aim::Cover, move |input| {
            call(input);
            true
        })
    }

    fn search<T: Input>(
        &self,
        aim: Aim,
        mut property: impl FnMut(T) -> bool + Send,
    ) -> Result<(Arguments, Harvest), Error> {
        let is_unfit = |kind: &&CriterionKind| kind.channels().calls || kind.channels().infections;
        if let Some(kind) = self.criteria.iter().find(is_unfit) {
            return Err(Error::Criterion(*kind));
        }
        let description = self.probes.describe()?;
        let arguments = Arguments::new::<T>(&description);
        let search = || {
            let mut property = |test: &_| property(arguments.read(test));
            session::search(self, &description, &arguments, aim, &mut property)
        };
        let stack = self.fuel.saturating_mul(FRAME_BYTES);
        let stack = stack.clamp(MIN_STACK_BYTES, MAX_STACK_BYTES) as usize;
        let harvest = thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(stack);
            let thread = builder.spawn_scoped(scope, search).map_err(Error::Thread)?;
            thread.join().unwrap_or_else(|it| panic::resume_unwind(it))
        })?;
        Ok((arguments, harvest))
    }
}

fn found<T: Input>(arguments: &Arguments, harvest: Harvest) -> Found<T> {
    let failure = |(test, cause)| Failure {
        input: arguments.read(&test),
        cause,
    };
    Found {
        inputs: harvest.inputs.iter().map(|it| arguments.read(it)).collect(),
        failures: harvest.failures.into_iter().map(failure).collect(),
        coverage: harvest.coverage,
        missed: harvest.missed,
        evaluations: harvest.evaluations,
    }
}
