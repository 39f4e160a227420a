//! Z3 as a program, spoken to in SMT-LIB.

mod process;
mod smtlib;

use std::time::{Duration, Instant};

use self::process::Process;
use crate::Error;
use crate::term::{Term, Terms};

/// How long the solver may overrun its own time limit before it is killed.
const GRACE: Duration = Duration::from_secs(1);
/// One query may take one of this many shares of the time to the deadline.
const SHARES: u32 = 4;
/// A query that was undecided may take one of this many.
const RETRY_SHARES: u32 = 2;
/// How long it may take to start and say hello.
const GREETING: Duration = Duration::from_secs(20);

/// The program `z3` on PATH. One process answers query after query, and ends with this value.
#[derive(Debug)]
pub struct Solver {
    process: Option<Process>,
    timeout: Duration,
    deadline: Option<Instant>,
    queries: u64,
    undecided: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Answer {
    /// A value for each of the variables asked for.
    Sat(Vec<u128>),
    Unsat,
    /// With the time that it had.
    Unknown(Duration),
}

impl Solver {
    /// Starts Z3, or fails with [`Error::NoSolver`].
    pub fn z3() -> Result<Self, Error> {
        Ok(Self {
            process: Some(start()?),
            timeout: Duration::from_secs(5),
            deadline: None,
            queries: 0,
            undecided: 0,
        })
    }

    /// Sets the time limit of each query. The default is 5 s. An undecided one is asked again with
    /// twice its time: once, or for as long as a deadline leaves room.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Asks nothing after this moment, and gives a new query at most a quarter of the time until
    /// then, and an undecided one half.
    pub fn set_deadline(&mut self, deadline: Option<Instant>) {
        self.deadline = deadline;
    }

    /// How many queries it has been asked.
    pub fn queries(&self) -> u64 {
        self.queries
    }

    /// How many of them ran out of time or memory.
    pub fn undecided(&self) -> u64 {
        self.undecided
    }

    pub(crate) fn is_late(&self) -> bool {
        self.deadline
            .is_some_and(|deadline| deadline <= Instant::now())
    }

    /// The time that a new query gets.
    pub(crate) fn first_limit(&self) -> Duration {
        self.within(self.timeout, SHARES)
    }

    /// The time for a query that was undecided after `had`, if there is more for it.
    pub(crate) fn next_limit(&self, had: Duration) -> Option<Duration> {
        let limit = self.within(had.saturating_mul(2), RETRY_SHARES);
        (limit > had && (self.deadline.is_some() || had <= self.timeout)).then_some(limit)
    }

    fn within(&self, limit: Duration, shares: u32) -> Duration {
        let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
        (self.deadline).map_or(limit, |deadline| limit.min(left(deadline) / shares))
    }

    /// Looks for values of `variables` under which every constraint is 1.
    pub(crate) fn solve(
        &mut self,
        terms: &Terms,
        constraints: &[Term],
        variables: &[Term],
        limit: Duration,
    ) -> Result<Answer, Error> {
        let milliseconds = limit.as_millis().clamp(1, u32::MAX.into());
        let assertion = smtlib::assertion(terms, constraints);
        let query = format!(
            "(pop)(push)\n{assertion}(set-option :timeout {milliseconds})(check-sat)(set-option :timeout {})",
            u32::MAX
        );

        self.queries += 1;
        let mut process = self.process.take().map_or_else(start, Ok)?;
        let answer = match process.ask(&query, limit.saturating_add(GRACE)).as_deref() {
            Some("unsat") => Answer::Unsat,
            Some("sat") => {
                let values = model(&mut process, terms, variables)?;
                values.map_or(Answer::Unknown(limit), Answer::Sat)
            }
            Some("unknown") | None => Answer::Unknown(limit),
            Some(reply) if reply.contains("canceled") || reply.contains("memory") => {
                Answer::Unknown(limit)
            }
            Some(reply) => return Err(Error::Reply(reply.to_owned())),
        };
        match answer {
            // It may be stuck, and what it learnt would make later answers depend on the clock.
            Answer::Unknown(_) => self.undecided += 1,
            _ => self.process = Some(process),
        }
        Ok(answer)
    }
}

fn start() -> Result<Process, Error> {
    let mut process = Process::start()?;
    match process.ask(
        "(set-option :produce-models true)(set-logic QF_BV)(push)",
        GREETING,
    ) {
        Some(reply) if reply.is_empty() => Ok(process),
        reply => Err(Error::Reply(reply.unwrap_or_default())),
    }
}

fn model(
    process: &mut Process,
    terms: &Terms,
    variables: &[Term],
) -> Result<Option<Vec<u128>>, Error> {
    let names: Vec<_> = variables
        .iter()
        .map(|it| smtlib::name(terms, *it))
        .collect();
    let Some(reply) = process.ask(&format!("(get-value ({}))", names.join(" ")), GRACE) else {
        return Ok(None);
    };
    let values = smtlib::values(&reply);
    if values.len() == variables.len() {
        Ok(Some(values))
    } else {
        Err(Error::Reply(reply))
    }
}
