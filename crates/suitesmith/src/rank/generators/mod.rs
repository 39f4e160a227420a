//! Which generator suits which function: each is run on each, and ranked by [TCGE](super::tcge).
//!
//! ```no_run
//! use suitesmith::project::{Package, PackageSelection};
//! use suitesmith::rank::generators::{Settings, measure};
//! use suitesmith::rank::tcge::Rule;
//!
//! let package = Package::open(&PackageSelection::default())?;
//! let measured = measure(&package, &Settings::default(), &())?;
//! let ranking = measured.rank(&Rule::new([["mcdc"], ["tests"]]), None)?;
//! println!("{}", ranking.standings[0].generator);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contest;
mod export;
mod features;
mod ranking;
mod scores;

use std::collections::BTreeSet;
use std::fmt;
use std::rc::Rc;
use std::time::Duration;

use regex::Regex;
use suitesmith_core::sequence::Sequences;
use suitesmith_fitness::CriterionKind;
use suitesmith_project::{Package, Scope, Subject};
use suitesmith_search::{Algorithm, AlgorithmKind};
use suitesmith_symbolic::Solver;

pub use self::features::{Feature, UnknownFeature};
pub use self::ranking::{FunctionRanking, Place, Ranking, Standing};
use super::tcge::SuiteFacts;
use crate::generate::{Effort, Method};
use crate::solve::Symbolic;
use crate::trial::{self, Progress, Stage};

/// Why generators could not be ranked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The package could not be built or run.
    #[error(transparent)]
    Project(#[from] suitesmith_project::Error),
    /// A search could not go on.
    #[error(transparent)]
    Search(#[from] suitesmith_search::Error),
    /// The solver could not be started.
    #[error(transparent)]
    Solver(#[from] suitesmith_symbolic::Error),
    /// A suite could not be scored, or the job was cancelled.
    #[error(transparent)]
    Trial(#[from] trial::Error),
    /// The rule or the model does not fit the features.
    #[error(transparent)]
    Rank(#[from] super::Error),
    /// There are fewer than two contenders.
    #[error("a ranking needs at least two generators or suites")]
    TooFew,
    /// Two contenders or two features have this name.
    #[error("`{0}` is named twice")]
    Repeated(String),
    /// No function has probes and can be called.
    #[error("no function that a test can call has probes")]
    NoFunctions,
}

/// One source of tests.
#[derive(Clone)]
#[non_exhaustive]
pub enum Contender {
    /// One of our generators.
    Method(Method),
    /// Your own algorithm, by its name and a way to make it for each function.
    Algorithm(String, Rc<dyn Fn() -> Box<dyn Algorithm<Sequences>>>),
    /// An integration test target that another tool wrote, and the time that it took. That is
    /// shared among the functions by how many of its tests reach each.
    Suite(String, Duration),
}

impl Contender {
    /// Whether it needs Z3.
    pub fn needs_solver(&self) -> bool {
        matches!(self, Self::Method(method) if method.aim().is_some())
    }
}

impl fmt::Display for Contender {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Method(method) => method.fmt(formatter),
            Self::Algorithm(name, _) => formatter.pad(name),
            Self::Suite(target, _) => write!(formatter, "suite {target}"),
        }
    }
}

/// What to run, and what to measure.
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// By default TCGE's four: pairwise, symbolic, symbolic-mcdc and PSO.
    pub contenders: Vec<Contender>,
    /// The most that one generator spends on one function. The default is a second.
    pub effort: Effort,
    /// The seed of every random choice.
    pub seed: u64,
    /// The goals of every generator, lines and branches by default. `symbolic-mcdc` adds MC/DC.
    pub criteria: Vec<CriterionKind>,
    /// The features to measure, [TCGE's eight](Feature::TCGE) by default.
    pub features: Vec<Feature>,
    /// If there are any, only functions whose path matches one are ranked.
    pub only: Vec<Regex>,
    /// Functions whose path matches one are never called.
    pub exclude: Vec<Regex>,
}

impl Default for Settings {
    fn default() -> Self {
        let search = Method::Search;
        let methods = [
            search(AlgorithmKind::Pairwise),
            Method::Symbolic,
            Method::SymbolicMcDc,
            search(AlgorithmKind::Pso),
        ];
        Self {
            contenders: methods.map(Contender::Method).into(),
            effort: Effort::Time(Duration::from_secs(1)),
            seed: 0,
            criteria: vec![CriterionKind::Line, CriterionKind::Branch],
            features: Feature::TCGE.into(),
            only: Vec::new(),
            exclude: Vec::new(),
        }
    }
}

/// What each contender achieved on each function.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Measurements {
    /// The package's name.
    pub package: String,
    /// The names of the contenders.
    pub generators: Vec<String>,
    /// The features to rank by. To add your own, name it here and in each [`SuiteFacts::extra`].
    pub features: Vec<String>,
    /// The functions, in the order of the source.
    pub functions: Vec<Function>,
}

/// One function under test.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Function {
    /// Such as `Version::parse`.
    pub name: String,
    /// Its file.
    pub file: String,
    /// Its first line.
    pub line: u32,
    /// One for each contender.
    pub suites: Vec<SuiteFacts>,
}

/// Runs every generator on every public function, one at a time so that their times compare.
pub fn measure(
    package: &Package,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Measurements, Error> {
    let generators: Vec<_> = settings
        .contenders
        .iter()
        .map(Contender::to_string)
        .collect();
    let features: Vec<_> = settings.features.iter().map(Feature::to_string).collect();
    if generators.len() < 2 {
        return Err(Error::TooFew);
    } else if let Some(name) = repeated(&generators).or(repeated(&features)) {
        return Err(Error::Repeated(name.clone()));
    }
    let needs_solver = settings.contenders.iter().any(Contender::needs_solver);
    let solver = needs_solver.then(Solver::z3).transpose()?;
    let mut scores = scores::Scores::new(package, settings, progress)?;

    progress.begin(Stage::Building, 0);
    let mut scope = Scope::default();
    scope.only = settings.only.clone();
    scope.exclude = settings.exclude.clone();
    if !scores.needs_mutants() {
        scope.operators.clear();
    }
    let subject = Subject::build(package, &scope)?;
    let symbolic = solver
        .map(|solver| Symbolic::new(&subject, solver))
        .transpose()?;
    let contest = contest::Contest {
        subject: &subject,
        symbolic: symbolic.as_ref(),
        settings,
    };
    let (ids, table) = (
        Vec::from_iter(subject.callables().iter().map(|it| it.function)),
        subject.table(),
    );
    let described = ids
        .iter()
        .map(|&id| &table.functions[id as usize])
        .map(|it| Function {
            name: it.name.clone(),
            file: table.files[it.span.file as usize].clone(),
            line: it.span.start.line,
            suites: Vec::new(),
        });
    let mut functions: Vec<_> = described.collect();
    if functions.is_empty() {
        return Err(Error::NoFunctions);
    }

    for contender in &settings.contenders {
        if let Contender::Suite(target, time) = contender {
            scores.enter(target, *time, &mut functions)?;
            continue;
        }
        progress.begin(Stage::Generating, ids.len());
        let mut tests = Vec::new();
        for (&id, function) in ids.iter().zip(&mut functions) {
            if progress.is_cancelled() {
                return Err(trial::Error::Cancelled.into());
            }
            function
                .suites
                .push(contest.run(contender, id, &mut tests)?);
            progress.step();
        }
        if scores.needs_mutants() {
            scores.add(contest.source(contender, &tests)?, &mut functions)?;
        }
    }
    Ok(Measurements {
        package: package.name().to_owned(),
        generators,
        features,
        functions,
    })
}

fn repeated(names: &[String]) -> Option<&String> {
    let mut seen = BTreeSet::new();
    names.iter().find(|name| !seen.insert(*name))
}
