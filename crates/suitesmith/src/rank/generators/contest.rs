//! One generator on one function.

use std::collections::BTreeSet;

use suitesmith_core::sequence::{Sequences, Test};
use suitesmith_core::sites::FunctionId;
use suitesmith_core::{Executor, GoalId};
use suitesmith_fitness::{Coverage, CriterionKind, Tally};
use suitesmith_project::{Aims, Channels, Draft, Subject, Workers};
use suitesmith_search::{Algorithm, Budget, Recipe, Runner};

use super::{Contender, Error, Settings, SuiteFacts};
use crate::generate::{Effort, Method, channels};
use crate::solve::Symbolic;

pub struct Contest<'a> {
    pub subject: &'a Subject,
    pub symbolic: Option<&'a Symbolic<'a>>,
    pub settings: &'a Settings,
}

impl<'a> Contest<'a> {
    fn criteria(&self, contender: &Contender) -> Vec<CriterionKind> {
        match contender {
            Contender::Method(method) => method.criteria(&self.settings.criteria),
            _ => self.settings.criteria.clone(),
        }
    }

    fn algorithm(&self, contender: &Contender) -> Option<Box<dyn Algorithm<Sequences> + 'a>> {
        Some(match contender {
            // A contest has criteria, and for those it does not fuzz.
            Contender::Method(Method::Hybrid) => Recipe::default().build(),
            Contender::Method(Method::Search(kind)) => Recipe::new(*kind).build(),
            Contender::Method(method) => self
                .symbolic?
                .algorithm(method.aim()?, self.settings.effort),
            Contender::Algorithm(_, make) => make(),
            Contender::Suite(..) => return None,
        })
    }

    /// Searches for the goals of `function` alone, and adds the tests that it keeps to `tests`.
    pub fn run(
        &self,
        contender: &Contender,
        function: FunctionId,
        tests: &mut Vec<Test>,
    ) -> Result<SuiteFacts, Error> {
        let (subject, kinds) = (self.subject, self.criteria(contender));
        let Some(mut algorithm) = self.algorithm(contender) else {
            return Ok(SuiteFacts::new([0.0; 6], 0.0, 0));
        };
        let (mut table, mut callables) = (subject.table().clone(), subject.callables());
        table
            .sites
            .iter_mut()
            .for_each(|site| site.probed &= site.function == function);
        callables.retain(|it| it.function == function);

        let mut workers = Workers::new(subject, channels(&kinds), true);
        let sequences = workers
            .sequences()
            .targeting(|id| subject.function(id) == Some(function));
        let budget = match self.settings.effort {
            Effort::Time(time) => {
                workers.set_deadline(std::time::Instant::now().checked_add(time));
                Budget::time(time)
            }
            Effort::Evaluations(count) => Budget::evaluations(count),
        };
        let mut coverage = Coverage::new(
            workers,
            CriterionKind::build_all(&kinds, &table, &callables),
        );
        let mut runner = Runner::new(budget)
            .seed(self.settings.seed)
            .stream(function.into());
        let outcome = runner.run(&mut *algorithm, &sequences, &mut coverage)?;

        let found: Vec<_> = outcome
            .archive
            .genomes()
            .into_iter()
            .map(|(test, _)| test)
            .collect();
        let traces = Workers::new(
            subject,
            channels(&kinds) | Channels::VECTORS | Channels::PATHS,
            false,
        )
        .execute(&found);
        let traces = traces.map_err(suitesmith_search::Error::from)?;
        let kept = cover(
            traces
                .iter()
                .map(|trace| coverage.judge(trace).covered)
                .collect(),
        );
        let mut tally = Tally::new(&table);
        for &index in &kept {
            tally.add(&traces[index]);
            tests.push(found[index].clone());
        }
        let fractions = if kept.is_empty() {
            [0.0; 6]
        } else {
            tally.measures().fractions()
        };
        Ok(SuiteFacts::new(
            fractions,
            outcome.elapsed.as_secs_f64(),
            kept.len(),
        ))
    }

    /// The file that `generate` would write from these tests, with their assertions.
    pub fn source(&self, contender: &Contender, tests: &[Test]) -> Result<Option<String>, Error> {
        let (subject, kinds) = (self.subject, self.criteria(contender));
        let mut aims = Aims::default();
        for criterion in CriterionKind::build_all(&kinds, subject.table(), &subject.callables()) {
            aims.add_criterion(criterion);
        }
        let mut workers = Workers::new(subject, channels(&kinds), false);
        let mut suite = Draft::new(&mut workers, &Vec::from_iter(tests), aims)?.finish()?;
        suite.verify()?;
        let source = suite.source();
        Ok((!source.statements.is_empty()).then_some(source.text))
    }
}

/// The positions of a few tests that cover all the goals that any does, chosen greedily.
fn cover(goals: Vec<Vec<GoalId>>) -> Vec<usize> {
    let (mut covered, mut kept) = (BTreeSet::<GoalId>::new(), Vec::new());
    loop {
        let gains = goals
            .iter()
            .map(|own| own.iter().filter(|goal| !covered.contains(goal)).count());
        let Some((index, 1..)) = gains.enumerate().max_by_key(|(_, gain)| *gain) else {
            return kept;
        };
        covered.extend(&goals[index]);
        kept.push(index);
    }
}
