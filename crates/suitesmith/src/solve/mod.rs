//! Tests by symbolic execution, on its own or in aid of a search. It needs Z3 on PATH.
//!
//! Each solved input is run on the compiled code like any other test, and counts for what it
//! covers there.
//!
//! ```no_run
//! use suitesmith::generate::{Effort, Generator};
//! use suitesmith::project::{Package, Scope, PackageSelection, Subject};
//! use suitesmith::solve::Symbolic;
//! use suitesmith::symbolic::{Aim, Solver};
//!
//! let subject = Subject::build(&Package::open(&PackageSelection::default())?, &Scope::default())?;
//! let symbolic = Symbolic::new(&subject, Solver::z3()?)?;
//! let algorithm = symbolic.algorithm(Aim::Paths, Effort::default());
//! let generated = Generator::new(&subject).algorithm(algorithm).hunting(0.0).run()?;
//! println!("{:?}", (generated.tally().summary(), symbolic.report().obstacles));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alone;
mod assisted;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Instant;

use serde::Serialize;
use suitesmith_core::ExecutionError;
use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_project::Subject;
use suitesmith_search::{Algorithm, Halt, Individual, Search};
use suitesmith_symbolic::{Aim, Callee, Calls, Explorer, Limits, Solver, ir};

pub(crate) use self::assisted::Assisted;
use crate::effort::Effort;

/// A subject lowered for symbolic execution, and a solver. It serves any number of runs in turn.
#[derive(Debug)]
pub struct Symbolic<'a> {
    subject: &'a Subject,
    program: ir::Program,
    limits: Limits,
    solver: RefCell<Solver>,
    obstacles: RefCell<BTreeSet<ir::Obstacle>>,
}

/// What the solver did, and what it could not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The queries asked.
    pub queries: u64,
    /// Those that ran out of time.
    pub undecided: u64,
    /// The probed functions that a test can call.
    pub functions: usize,
    /// Those whose arguments can be solved for, and which lie inside the subset with all that they call.
    pub inside: usize,
    /// The constructs outside the subset at which paths ended.
    pub obstacles: Vec<Obstacle>,
}

impl Report {
    /// The figures of two crates together.
    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            queries: self.queries + other.queries,
            undecided: self.undecided + other.undecided,
            functions: self.functions + other.functions,
            inside: self.inside + other.inside,
            obstacles: [self.obstacles, other.obstacles].concat(),
        }
    }
}

/// A construct outside the subset.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its file.
    pub file: String,
    /// Its line.
    pub line: u32,
    /// What it is.
    pub reason: String,
}

impl<'a> Symbolic<'a> {
    /// Lowers the subject's library.
    pub fn new(subject: &'a Subject, solver: Solver) -> Result<Self, suitesmith_project::Error> {
        Ok(Self {
            subject,
            program: subject.lower()?,
            limits: Limits::default(),
            solver: solver.into(),
            obstacles: RefCell::default(),
        })
    }

    /// Sets the bounds on inputs and paths.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// An algorithm that explores each function under test in turn. No query outlasts `effort`.
    pub fn algorithm(&self, aim: Aim, effort: Effort) -> Box<dyn Algorithm<Sequences> + '_> {
        Box::new(alone::Alone::new(self, aim, effort))
    }

    /// The sum of all runs so far.
    pub fn report(&self) -> Report {
        let (calls, subject) = (self.calls(), self.subject);
        let targets = Sequences::new(subject.api().clone()).targets().to_vec();
        let supplied = targets
            .into_iter()
            .filter(|id| calls.template(*id).is_some());
        let inside = supplied.filter_map(|id| subject.function(id));
        let inside: BTreeSet<_> = inside
            .filter(|id| self.program.obstacle(*id).is_none())
            .collect();
        let place = |it: &ir::Obstacle| Obstacle {
            file: subject.table().files[it.span.file as usize].clone(),
            line: it.span.start.line,
            reason: it.reason.clone(),
        };
        let mut obstacles: Vec<_> = self.obstacles.borrow().iter().map(place).collect();
        obstacles.dedup();
        let solver = self.solver.borrow();
        Report {
            queries: solver.queries(),
            undecided: solver.undecided(),
            functions: subject.callables().len(),
            inside: inside.len(),
            obstacles,
        }
    }

    fn calls(&self) -> Calls<'_> {
        let subject = self.subject;
        Calls::new(&self.program, subject.api(), |id| {
            match (subject.function(id), subject.unwraps(id)) {
                (Some(function), _) => Callee::Function(function),
                (_, Some(variant)) => Callee::Unwrap(variant),
                _ if subject.lends(id) => Callee::Borrow,
                _ => Callee::Unknown,
            }
        })
    }

    fn start(&self, effort: Effort) {
        self.solver.borrow_mut().set_deadline(match effort {
            // The last inputs need time to be run.
            Effort::Time(time) => Instant::now().checked_add(time - time / 20),
            Effort::Evaluations(_) => None,
        });
    }

    /// Takes the exploration of `test` further, and runs the inputs that it finds.
    fn advance(
        &self,
        calls: &Calls<'_>,
        (test, explorer): (&Test, &mut Explorer<'_>),
        turns: usize,
        search: &mut Search<'_, Sequences>,
    ) -> Result<Vec<Individual<Test>>, Halt> {
        let paths = explorer.advance(&mut self.solver.borrow_mut(), turns);
        let paths =
            paths.map_err(|error| suitesmith_search::Error::from(ExecutionError::new(error)))?;
        self.obstacles
            .borrow_mut()
            .extend(explorer.obstacles().iter().cloned());
        search.evaluate(
            paths
                .iter()
                .filter_map(|path| calls.fill(test, path))
                .collect(),
        )
    }
}
