//! The whole job on one package: a search for each of its crates, and then the files.

use std::path::Path;

use suitesmith_core::sites::Operator;
use suitesmith_fitness::Tally;
use suitesmith_project::{
    self as project, Destination, Package, Scope, Skipped, Subject, TestModule,
};
use suitesmith_search::Cancellation;
use suitesmith_symbolic::Solver;

use super::augment::Earlier;
use super::start::Start;
use super::{Change, Effort, Error, Event, Generator, Report, Settings, augment};
use crate::solve::{self, Symbolic};

pub(super) struct Job<'a> {
    package: &'a Package,
    pub settings: &'a Settings,
    pub cancellation: &'a Cancellation,
    pub destination: Destination,
    pub report: Report,
    start: Start<'a>,
}

impl<'a> Job<'a> {
    pub fn new(
        package: &'a Package,
        settings: &'a Settings,
        cancellation: &'a Cancellation,
    ) -> Result<Self, Error> {
        if (settings.augment || settings.update) && settings.private {
            return Err(Error::AugmentingPrivate);
        }
        let output = settings
            .output
            .as_deref()
            .unwrap_or(Path::new("tests/suitesmith.rs"));
        let destination = Destination::new(package.root().join(output), settings.force);
        Ok(Self {
            package,
            settings,
            cancellation,
            destination: if settings.augment || settings.update {
                destination.appending()
            } else {
                destination
            },
            start: Start::new(package, settings)?,
            report: Report {
                package: package.name().to_owned(),
                ..Report::default()
            },
        })
    }

    pub fn run(
        mut self,
        observer: &mut dyn FnMut(Event),
        review: &mut dyn FnMut(&Change) -> bool,
    ) -> Result<Report, Error> {
        let _lock = self.destination.lock(self.package)?;
        self.destination.check()?;
        // A missing solver should not cost a build.
        self.solver()?;
        observer(Event::Building);
        let subjects = self.build();
        if self.cancellation.is_cancelled() {
            return Err(Error::Interrupted);
        }
        let subjects = subjects?;
        let is_missing = |name: &&String| !subjects.iter().any(|(it, _)| it.has_invariant(name));
        if let Some(name) = self
            .settings
            .invariants
            .iter()
            .find(is_missing)
            .filter(|_| !self.settings.no_laws)
        {
            return Err(Error::NoInvariant(name.clone()));
        }
        let (callable, idle): (Vec<_>, Vec<_>) = subjects
            .into_iter()
            .partition(|(subject, scope)| subject.check_callable(scope).is_ok());
        for (subject, scope) in &idle {
            if callable.is_empty() {
                subject.check_callable(scope)?;
            }
            self.report
                .add_coverage(subject, &Tally::new(subject.table()), &[]);
            self.report.skipped.extend_from_slice(subject.skipped());
        }
        let size = |subject: &Subject| subject.table().sites.len().max(1) as f64;
        let whole: f64 = callable.iter().map(|(it, _)| size(it)).sum();
        for (subject, scope) in &callable {
            let effort = self.settings.effort().part(size(subject) / whole);
            if self.settings.update
                && self
                    .destination
                    .path()
                    .metadata()
                    .is_ok_and(|it| it.len() > 0)
            {
                self.update(subject, scope, observer, review)?;
            } else {
                let earlier = self.earlier(subject, observer)?;
                self.search(subject, scope, effort, earlier, observer)?;
            }
        }
        self.report.output = self.report.outputs.first().cloned().unwrap_or_default();
        for finding in &mut self.report.findings {
            finding.accepted = self
                .settings
                .accepted_findings
                .iter()
                .any(|it| it.covers(finding));
        }
        Ok(self.report)
    }

    fn solver(&self) -> Result<Option<Solver>, Error> {
        let is_needed = self.settings.solve || self.settings.algorithm.aim().is_some();
        Ok(is_needed.then(Solver::z3).transpose()?)
    }

    /// The library first.
    fn build(&mut self) -> Result<Vec<(Subject, Scope)>, Error> {
        let binaries = if self.settings.private {
            self.package.binaries()
        } else {
            Vec::new()
        };
        let mut subjects = Vec::new();
        for binary in [None].into_iter().chain(binaries.iter().cloned().map(Some)) {
            let scope = scope(self.settings, binary);
            match Subject::build_even_if_idle(self.package, &scope) {
                Ok(subject) if subject.is_source(self.destination.path()) => {
                    return Err(Error::OutputIsSource(
                        self.name(self.destination.path()).into(),
                    ));
                }
                Ok(subject) => {
                    TestModule::check(&subject, self.settings.force)?;
                    subjects.push((subject, scope));
                }
                Err(project::Error::NoLibrary(_)) if !binaries.is_empty() => {}
                Err(error @ project::Error::NoBinary(_))
                    if !subjects.is_empty() || scope.binary.as_ref() != binaries.last() =>
                {
                    let item = scope.binary.unwrap_or_default();
                    self.report
                        .skipped
                        .push(Skipped::new(item, error.to_string()));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(subjects)
    }

    fn earlier(
        &self,
        subject: &Subject,
        observer: &mut dyn FnMut(Event),
    ) -> Result<Earlier, Error> {
        if !self.settings.augment {
            return Ok(Earlier::default());
        }
        observer(Event::Measuring);
        augment::measure(subject, &self.destination, self.cancellation)
    }

    pub fn search(
        &mut self,
        subject: &Subject,
        scope: &Scope,
        effort: Effort,
        earlier: Earlier,
        observer: &mut dyn FnMut(Event),
    ) -> Result<(), Error> {
        let symbolic = self
            .solver()?
            .map(|it| Symbolic::new(subject, it))
            .transpose()?;
        let generator = Generator::of(subject, symbolic.as_ref(), self.settings, effort);
        let generator = generator.cancellation(self.cancellation.clone());
        let mut generator = generator.aims(earlier.aims).examples(earlier.literals);
        let (corpus, tests) = self.start.open(subject)?;
        generator.corpus = tests;
        let mut generated = generator.run_observed(observer)?;
        if let Some(corpus) = &corpus {
            self.start.save(corpus, &generated.corpus)?;
        }
        self.report.corpus = self.start.counts();
        self.report.interrupted = self.cancellation.is_cancelled();
        if !self.settings.all_findings {
            self.report.laws.unlikely += generated.suite.remove_unlikely_breaches();
        }
        observer(Event::Verifying);
        if let Some(entries) = &earlier.only_entering {
            generated
                .suite
                .retain(|trace| trace.hits.iter().any(|it| entries.contains(&it.site)));
        }
        self.destination.prepare(&mut generated.suite)?;
        generated.suite.verify()?;
        if let Some(most) = self.settings.max_tests {
            self.report.capped += generated.suite.cap(most.saturating_sub(self.report.tests));
        }

        if scope.binary.is_none() {
            let source = generated.suite.source();
            self.destination.for_subject(subject)?.write(&source)?;
            self.report
                .add_file(self.name(self.destination.path()), &source);
            self.report.manifest_stanza = self.destination.stanza(self.package)?;
        }
        for module in generated.suite.modules() {
            let edited = module.write(self.settings.force)?.map(|it| self.name(it));
            self.report.edited.extend(edited);
            self.report
                .add_file(self.name(module.path()), module.source());
        }
        let mut tally = generated.tally();
        earlier.traces.iter().for_each(|trace| tally.add(trace));
        let report = &mut self.report;
        report.add_coverage(subject, &tally, &generated.obstacles);
        report.evaluations += generated.evaluations;
        report.search_seconds += generated.search_time.as_secs_f64();
        report.changes.extend(earlier.changes);
        report.dropped.extend_from_slice(generated.suite.dropped());
        report.skipped.extend(generated.skipped);
        report.laws.checked += generated.laws.checked;
        report.laws.unchecked.extend(generated.laws.unchecked);
        let solved = report
            .solver
            .take()
            .into_iter()
            .chain(symbolic.as_ref().map(Symbolic::report));
        report.solver = solved.reduce(solve::Report::and);
        Ok(())
    }

    /// A path as the report gives it.
    pub fn name(&self, path: &Path) -> String {
        let path = path.strip_prefix(self.package.root()).unwrap_or(path);
        path.display().to_string()
    }
}

fn scope(settings: &Settings, binary: Option<String>) -> Scope {
    let mut scope = Scope::default();
    scope.only = settings.only.clone();
    scope.exclude = settings.exclude.clone();
    scope.allow_io = settings.allow_io;
    scope.operators = Operator::KNOWN.to_vec();
    scope.private = settings.private;
    scope.binary = binary;
    scope.laws = !settings.no_laws;
    scope.invariants = settings.invariants.clone();
    scope.factories = settings.factories.clone();
    scope
}
