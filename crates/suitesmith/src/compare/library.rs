//! A package's library as a problem.

use std::time::Instant;

use serde_json::{Value, json};

use super::{Error, Problem, Run, measure};
use crate::core::sequence::{Sequences, Test};
use crate::core::{Criterion, Executor};
use crate::fitness::{Coverage, CriterionKind, Structure, Tally};
use crate::generate::channels;
use crate::project::{Aims, Channels, Draft, Package, Scope, Subject, Workers};
use crate::score::{self, Extent, Scorer, Suite};
use crate::search;

type Factory<'a> = Box<dyn Fn(&Structure) -> Box<dyn Criterion> + 'a>;

/// The library of a package, to be covered by call sequences. It is built for its first run.
///
/// ```no_run
/// use std::time::Duration;
///
/// use suitesmith::compare::{Arm, Experiment, Library};
/// use suitesmith::project::{Package, PackageSelection};
/// use suitesmith::search::Budget;
/// use suitesmith::search::algorithms::Avm;
///
/// let report = Experiment::new(Budget::time(Duration::from_secs(5)))
///     .arm("dynamosa".parse()?)
///     .arm(Arm::new("local search", Avm::default))
///     .problem(Library::new(Package::open(&PackageSelection::at("my-crate"))?))
///     .folder("results")
///     .run()?;
/// std::fs::write("results/report.html", report.html())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Library<'a> {
    package: Package,
    scope: Scope,
    kinds: Vec<CriterionKind>,
    own: Vec<(String, Factory<'a>)>,
    is_scored: bool,
    subject: Option<Subject>,
    scorer: Option<Scorer<'static>>,
}

impl<'a> Library<'a> {
    /// The whole library, with the goals of the eight whole-suite criteria.
    pub fn new(package: Package) -> Self {
        Self {
            package,
            scope: Scope::default(),
            kinds: CriterionKind::WHOLE_SUITE.to_vec(),
            own: Vec::new(),
            is_scored: false,
            subject: None,
            scorer: None,
        }
    }

    /// Which functions are tested.
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Which of our criteria give goals.
    pub fn criteria(self, kinds: &[CriterionKind]) -> Self {
        let kinds = kinds.to_vec();
        Self { kinds, ..self }
    }

    /// Adds a criterion of your own, which is made for each run and saved by this name. Every
    /// channel of the traces is then on.
    pub fn criterion<C: Criterion + 'static>(
        mut self,
        name: impl Into<String>,
        make: impl Fn(&Structure) -> C + 'a,
    ) -> Self {
        self.own.push((
            name.into(),
            Box::new(move |program| Box::new(make(program))),
        ));
        self
    }

    /// Whether each run's tests are also given assertions, compiled and run on every mutant.
    pub fn mutation_score(self, is_scored: bool) -> Self {
        Self { is_scored, ..self }
    }
}

impl Problem<Sequences> for Library<'_> {
    fn name(&self) -> &str {
        self.package.name()
    }

    fn settings(&self) -> Result<Value, Error> {
        let Scope {
            only,
            exclude,
            allow_io,
            operators,
            ..
        } = &self.scope;
        let [only, exclude] =
            [only, exclude].map(|all| Vec::from_iter(all.iter().map(|it| it.as_str())));
        Ok(json!({
            "package": self.package.fingerprint()?,
            "jobs": self.package.jobs(),
            "criteria": self.kinds,
            "own_criteria": Vec::from_iter(self.own.iter().map(|(name, _)| name)),
            "only": only,
            "exclude": exclude,
            "allow_io": allow_io,
            "operators": operators,
            "mutation_score": self.is_scored,
        }))
    }

    fn measure(&mut self, run: &mut Run<'_, '_, Sequences>) -> Result<(), Error> {
        let subject = match &mut self.subject {
            Some(subject) => &*subject,
            unbuilt => unbuilt.insert(Subject::build(&self.package, &self.scope)?),
        };
        let program = Structure::new(subject.table(), &subject.callables());
        let mut criteria =
            CriterionKind::build_all(&self.kinds, program.table(), program.callables());
        criteria.extend(self.own.iter().map(|(_, make)| make(&program)));
        let channels = if self.own.is_empty() {
            channels(&self.kinds)
        } else {
            Channels::ALL
        };
        let mut goals = Coverage::new(Workers::new(subject, channels, run.seeding()), criteria);
        let (workers, time) = (goals.executor_mut(), run.budget().time_limit());
        workers.set_deadline(time.and_then(|time| Instant::now().checked_add(time)));
        let outcome = run.search(&workers.sequences(), &mut goals)?;

        let mut workers = goals.into_executor();
        let tests: Vec<&Test> = outcome
            .archive
            .genomes()
            .into_iter()
            .map(|it| it.0)
            .collect();
        let mut tally = Tally::new(subject.table());
        for trace in workers.execute(&tests).map_err(search::Error::from)? {
            tally.add(&trace);
        }
        let summary = tally.summary();
        run.record(measure::LINE_COVERAGE, summary.lines.fraction())?;
        run.record(measure::BRANCH_COVERAGE, summary.branches.fraction())?;
        if !self.is_scored || run.cancellation.is_cancelled() {
            return Ok(());
        }

        // There is no hunt for surviving mutants, so that the tests are the arm's alone.
        let mut suite = Draft::new(&mut workers, &tests, Aims::default())?.finish()?;
        suite.verify()?;
        let scorer = match &mut self.scorer {
            Some(scorer) => scorer,
            unbuilt => unbuilt.insert(scorer(&self.package)?),
        };
        let score = scorer
            .score(&Suite::Source(suite.source().text))?
            .mutation_score;
        score.map_or(Ok(()), |score| run.record(measure::MUTATION_SCORE, score))
    }
}

fn scorer(package: &Package) -> Result<Scorer<'static>, Error> {
    let mut options = score::Options {
        extent: Extent::Mutation,
        ..Default::default()
    };
    options.tests.targets = Some(Vec::new());
    Ok(Scorer::new(package, options)?)
}
