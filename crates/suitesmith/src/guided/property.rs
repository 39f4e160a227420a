//! Runs one property: first as proptest does, and then under search.

use std::path::Path;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, TestCaseResult, TestRunner, contextualize_config};

use crate::in_process::{Error, Explorer, Probes};
use crate::search::Budget;

const GUIDED_CASES_FOR_EACH: u64 = 20;

/// What a `proptest!` knows of one of its tests.
pub struct Property {
    /// That of the plain run.
    pub config: Config,
    /// Those of the crate, if this build has any.
    pub probes: Option<Probes>,
    /// The test's path, or for a closure that of its module and its line.
    pub name: &'static str,
    /// A closure cannot be run again in another process.
    pub is_closure: bool,
    /// The patterns of the arguments, as they were written.
    pub arguments: &'static str,
    /// What `file!()` gives.
    pub file: &'static str,
    /// The folder of the package.
    pub package: Option<&'static str>,
}

impl Property {
    /// Gives a line that says what a pass rests on, or the message of a failure.
    pub fn run<S: Strategy>(
        &self,
        strategy: &S,
        test: impl Fn(S::Value) -> TestCaseResult,
    ) -> Result<String, String> {
        let mut runner = TestRunner::new(self.plain_config());
        if let Err(error) = runner.run(strategy, &test) {
            return Err(format!("{error}\nfor: {}\n{runner}", self.arguments));
        }
        let unguided = |reason: &dyn std::fmt::Display| Ok(format!("not guided: {reason}"));
        let Some(probes) = self.probes else {
            return unguided(&"this build has no `suitesmith::instrument_crate!()`");
        };
        if runner.config().fork() {
            return unguided(&"a search cannot fork, as `fork` and `timeout` ask");
        }
        match self
            .explorer(probes, &mut runner)?
            .check_strategy(strategy, test)
        {
            Ok(checked) => match checked.failure {
                Some(failure) => Err(format!(
                    "Test failed after {} guided cases: {failure}\nfor: {}",
                    checked.evidence.finished, self.arguments
                )),
                None => Ok(format!("guided: {}", checked.evidence)),
            },
            Err(error @ (Error::NotReached | Error::NoneFinished { .. } | Error::NoBudget)) => {
                unguided(&error)
            }
            Err(error) => Err(error.to_string()),
        }
    }

    fn plain_config(&self) -> Config {
        let mut config = contextualize_config(self.config.clone());
        let original = self.probes.map(|probes| probes.__original(self.file));
        config.source_file = original.or(Some(self.file));
        config.test_name = Some(self.name);
        if self.is_closure {
            proptest::sugar::force_no_fork(&mut config);
        }
        config
    }

    fn explorer(&self, probes: Probes, runner: &mut TestRunner) -> Result<Explorer, String> {
        let seed = proptest::num::u64::ANY.new_tree(runner);
        let cases = u64::from(runner.config().cases) * GUIDED_CASES_FOR_EACH;
        let explorer = Explorer::new(probes)
            .seed(seed.map_err(|reason| reason.to_string())?.current())
            .budget(Budget::evaluations(cases))
            .fuel(u64::MAX);
        Ok(match (self.package, &runner.config().failure_persistence) {
            (Some(package), Some(_)) => {
                let file = format!("{}.json", self.name.replace("::", "."));
                explorer.regressions(
                    Path::new(package)
                        .join("proptest-regressions/guided")
                        .join(file),
                )
            }
            _ => explorer,
        })
    }
}
