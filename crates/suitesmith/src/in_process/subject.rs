//! Runs inputs, counts how the calls end, and learns from them.

use suitesmith_core::trace::Trace;
use suitesmith_core::{ExecutionError, Executor};
use suitesmith_fitness::Tally;
use suitesmith_search::Cancellation;

use super::allowance::Allowance;
use super::description::Description;
use super::failure::Verdict;
use super::recorder::Recorder;
use super::space::Space;
use super::{Cause, Error, Evidence, Failure};

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// It ends when every goal is covered.
    Cover,
    /// It ends at the first failure.
    Falsify,
}

pub(super) struct Subject<'a, S: Space> {
    pub space: &'a S,
    property: &'a mut dyn FnMut(S::Value) -> Verdict,
    recorder: Recorder,
    aim: Aim,
    /// Ends the search.
    pub cancellation: Cancellation,
    /// The first input that failed in each way.
    pub failures: Vec<(S::Genome, Cause)>,
    evidence: Evidence,
    tally: Tally<'a>,
    is_reached: bool,
    /// A panic while an input was being made.
    accident: Option<Cause>,
}

impl<'a, S: Space> Subject<'a, S> {
    pub(super) fn new(
        description: &'a Description,
        fuel: u64,
        space: &'a S,
        aim: Aim,
        property: &'a mut dyn FnMut(S::Value) -> Verdict,
    ) -> Self {
        Self {
            space,
            property,
            recorder: Recorder::new(description, fuel),
            aim,
            cancellation: Cancellation::new(),
            failures: Vec::new(),
            evidence: Evidence {
                unmeasured: description.unmeasured.clone(),
                ..Evidence::default()
            },
            tally: Tally::new(&description.table),
            is_reached: false,
            accident: None,
        }
    }

    /// The input is made under the probes too, as a filter or a strategy may call the code.
    pub(super) fn run(&mut self, genome: &S::Genome) -> (Trace, Verdict) {
        let mut is_made = false;
        let (trace, verdict) = self.recorder.run(|| {
            let value = self.space.decode(genome);
            is_made = true;
            value.map_or(Verdict::Rejected, &mut self.property)
        });
        match verdict {
            Verdict::Fails(cause) if !is_made => {
                if cause != Cause::OutOfFuel {
                    self.accident.get_or_insert(cause);
                    self.cancellation.cancel();
                }
                (trace, Verdict::Rejected)
            }
            _ => (trace, verdict),
        }
    }

    /// Runs an input as a part of the search.
    pub(super) fn try_input(&mut self, genome: &S::Genome) -> Trace {
        let (trace, verdict) = self.run(genome);
        self.is_reached |= !trace.hits.is_empty();
        self.space.learn(genome, &trace.operands);
        match &verdict {
            Verdict::Rejected => self.evidence.rejected += 1,
            Verdict::Fails(Cause::OutOfFuel) => self.evidence.out_of_fuel += 1,
            _ => self.evidence.finished += 1,
        }
        match verdict {
            Verdict::Holds => self.tally.add(&trace),
            // A slow call disproves nothing.
            Verdict::Fails(Cause::OutOfFuel) if self.aim == Aim::Falsify => {}
            Verdict::Fails(cause) => self.note_failure(genome, cause),
            Verdict::Rejected => {}
        }
        trace
    }

    fn note_failure(&mut self, genome: &S::Genome, cause: Cause) {
        if self.aim == Aim::Falsify {
            self.cancellation.cancel();
            if !self.failures.is_empty() {
                return;
            }
        }
        if !self.failures.iter().any(|(_, known)| known.is_like(&cause)) {
            self.failures.push((genome.clone(), cause));
        }
    }

    /// What the calls so far have shown, or the reason why they show nothing.
    pub(super) fn evidence(&self) -> Result<Evidence, Error> {
        let Evidence {
            finished,
            rejected,
            out_of_fuel,
            ..
        } = self.evidence;
        let has_failed = !self.failures.is_empty();
        match &self.accident {
            Some(cause) => Err(Error::Input(cause.to_string())),
            None if finished + rejected + out_of_fuel == 0 => Err(Error::NoBudget),
            None if finished == 0 && !has_failed => Err(Error::NoneFinished {
                out_of_fuel,
                rejected,
            }),
            None if !self.is_reached && !has_failed => Err(Error::NotReached),
            None => Ok(Evidence {
                coverage: self.tally.summary(),
                ..self.evidence.clone()
            }),
        }
    }

    pub(super) fn shrink(
        &mut self,
        (mut input, mut cause): (S::Genome, Cause),
        allowance: &mut Allowance,
    ) -> Failure<S::Genome> {
        let ended = self.space.shrink(&mut input, &mut |attempt| {
            allowance.spend()?;
            match self.run(attempt) {
                (_, Verdict::Fails(again)) if again.is_like(&cause) => {
                    cause = again;
                    Ok(true)
                }
                _ => Ok(false),
            }
        });
        let is_shrunk = ended.is_ok();
        Failure {
            input,
            cause,
            is_shrunk,
        }
    }
}

impl<S: Space> Executor<S::Genome> for Subject<'_, S> {
    fn execute(&mut self, genomes: &[&S::Genome]) -> Result<Vec<Trace>, ExecutionError> {
        Ok(genomes.iter().map(|it| self.try_input(it)).collect())
    }
}
