//! What is measured by compiling a suite and running it as Cargo would.

use std::time::Duration;

use suitesmith_project::Package;

use super::{Contender, Error, Feature, Function, Settings, SuiteFacts};
use crate::score::{self, Extent, FunctionScore, Score, Scorer};
use crate::trial::Progress;

pub struct Scores<'a> {
    /// There is none if nothing needs it.
    scorer: Option<Scorer<'a>>,
    extent: Extent,
}

impl<'a> Scores<'a> {
    pub fn new(
        package: &Package,
        settings: &Settings,
        progress: &'a dyn Progress,
    ) -> Result<Self, Error> {
        let target = |contender: &Contender| match contender {
            Contender::Suite(target, _) => Some(target.clone()),
            _ => None,
        };
        let targets: Vec<_> = settings.contenders.iter().filter_map(target).collect();
        let extent = match &settings.features {
            all if all.contains(&Feature::SBFL) => Extent::Localisation,
            all if all.contains(&Feature::MUTATION) => Extent::Mutation,
            _ => Extent::Coverage,
        };
        let is_needed = extent > Extent::Coverage || !targets.is_empty();
        let mut options = score::Options {
            extent,
            ..Default::default()
        };
        options.tests.targets = Some(targets);
        let scorer = is_needed.then(|| Scorer::with_progress(package, options, progress));
        Ok(Self {
            scorer: scorer.transpose()?,
            extent,
        })
    }

    pub fn needs_mutants(&self) -> bool {
        self.extent > Extent::Coverage
    }

    fn score(&mut self, suite: Option<score::TestSet>) -> Result<Option<Score>, Error> {
        Ok(self
            .scorer
            .as_mut()
            .zip(suite)
            .map(|(scorer, suite)| scorer.score(&suite))
            .transpose()?)
    }

    /// Gives each function one more suite: its part of a test target.
    pub fn enter(
        &mut self,
        target: &str,
        time: Duration,
        functions: &mut [Function],
    ) -> Result<(), Error> {
        let score = self.score(Some(score::TestSet::Target(target.to_owned())))?;
        let reached =
            |function: &Function| part(score.as_ref(), function).filter(|it| it.tests > 0);
        let all: usize = functions
            .iter()
            .filter_map(reached)
            .map(|it| it.tests)
            .sum();
        for function in functions.iter_mut() {
            function.suites.push(reached(function).map_or(
                SuiteFacts::new([0.0; 6], 0.0, 0),
                |own| {
                    SuiteFacts::new(
                        own.measures.fractions(),
                        time.as_secs_f64() * own.tests as f64 / all as f64,
                        own.tests,
                    )
                },
            ));
        }
        self.note(score.as_ref(), functions);
        Ok(())
    }

    /// Adds the scores of a generator's file, if it wrote one, to each function's last suite.
    pub fn add(&mut self, source: Option<String>, functions: &mut [Function]) -> Result<(), Error> {
        let score = self.score(source.map(score::TestSet::Source))?;
        self.note(score.as_ref(), functions);
        Ok(())
    }

    fn note(&self, score: Option<&Score>, functions: &mut [Function]) {
        for function in functions {
            let mutants = part(score, function)
                .filter(|it| it.tests > 0)
                .map(|it| it.mutants);
            let all = [
                (
                    Extent::Mutation,
                    Feature::MUTATION,
                    mutants.map(|it| it.counts.fraction()),
                ),
                (
                    Extent::Localisation,
                    Feature::SBFL,
                    mutants.map(|it| it.sbfl_score),
                ),
            ];
            let measured = all
                .into_iter()
                .filter(|(needed, ..)| *needed <= self.extent);
            let measured = measured.map(|(_, name, value)| {
                (name.to_string(), value.map_or(0.0, |it| it.unwrap_or(1.0)))
            });
            function
                .suites
                .last_mut()
                .into_iter()
                .for_each(|suite| suite.extra.extend(measured.clone()));
        }
    }
}

fn part<'s>(score: Option<&'s Score>, function: &Function) -> Option<&'s FunctionScore> {
    let place = (function.line, &function.name, &function.file);
    score?
        .functions
        .iter()
        .find(|it| (it.line, &it.name, &it.file) == place)
}
