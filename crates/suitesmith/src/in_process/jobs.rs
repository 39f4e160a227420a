//! What an [`Explorer`] can be asked to do with an [`Input`].

use std::{panic, thread};

use suitesmith_core::sequence::Test;

use super::description::Description;
use super::failure::Verdict;
use super::session::Session;
use super::space::Space;
use super::values::Arguments;
use super::{Checked, Error, Explorer, Failure, Found, Input};

/// The stack for each unit of fuel, so that endless recursion runs out of fuel first. Only what is
/// used is ever touched.
const FRAME_BYTES: u64 = 16 << 10;
const MIN_STACK_BYTES: u64 = 8 << 20;
const MAX_STACK_BYTES: u64 = 1 << 30;

impl Explorer {
    /// Searches for inputs that cover the code, until all is covered or the budget is spent.
    pub fn cover<T: Input, R>(&self, call: impl FnMut(T) -> R + Send) -> Result<Found<T>, Error> {
        let description = self.describe()?;
        let arguments = Arguments::new(&description)?;
        let session = self.session(&description, &arguments);
        let found = self.cover_genomes(&description, &arguments, call)?;
        let inputs = found.inputs.iter().map(|it| session.value(it));
        let failures = found.failures.into_iter().map(|it| session.failure(it));
        Ok(Found {
            inputs: inputs.collect::<Result<_, _>>()?,
            failures: failures.collect::<Result<_, _>>()?,
            coverage: found.coverage,
            missed: found.missed,
            evaluations: found.evaluations,
            evidence: found.evidence,
        })
    }

    /// Searches for an input on which `property` is false or panics, and says what a pass rests on.
    ///
    /// Coverage leads the search, so a property that is itself inside the instrumented code is
    /// easier to break: its comparisons then have distances. Inputs that run out of fuel are
    /// counted and passed over, and it is an error if no call finishes.
    pub fn check<T: Input>(
        &self,
        mut property: impl FnMut(T) -> bool + Send,
    ) -> Result<Checked<T>, Error> {
        let description = self.describe()?;
        let arguments = Arguments::new(&description)?;
        self.check_space(&description, &arguments, |it| Verdict::of(property(it)))
    }

    /// As [`check`](Self::check), without the evidence.
    pub fn falsify<T: Input>(
        &self,
        property: impl FnMut(T) -> bool + Send,
    ) -> Result<Option<Failure<T>>, Error> {
        Ok(self.check(property)?.failure)
    }

    pub(super) fn cover_genomes<T: Input, R>(
        &self,
        description: &Description,
        arguments: &Arguments<T>,
        mut call: impl FnMut(T) -> R + Send,
    ) -> Result<Found<Test>, Error> {
        self.on_large_stack(move || {
            self.session(description, arguments).cover(&mut |input| {
                call(input);
                Verdict::Holds
            })
        })
    }

    pub(super) fn check_space<S: Space<Genome: Send> + Sync>(
        &self,
        description: &Description,
        space: &S,
        mut property: impl FnMut(S::Value) -> Verdict + Send,
    ) -> Result<Checked<S::Value>, Error> {
        let checked =
            self.on_large_stack(|| self.session(description, space).check(&mut property))?;
        self.session(description, space).checked(checked)
    }

    pub(super) fn session<'a, S>(
        &'a self,
        description: &'a Description,
        space: &'a S,
    ) -> Session<'a, S> {
        Session {
            explorer: self,
            description,
            space,
        }
    }

    fn on_large_stack<T: Send>(
        &self,
        search: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let stack = self.fuel.saturating_mul(FRAME_BYTES);
        let stack = stack.clamp(MIN_STACK_BYTES, MAX_STACK_BYTES) as usize;
        thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(stack);
            let thread = builder.spawn_scoped(scope, search).map_err(Error::Thread)?;
            thread.join().unwrap_or_else(|it| panic::resume_unwind(it))
        })
    }
}
