//! Keeps the tests that pass from asserting an answer that breaks a law.

use suitesmith_core::api::OperationId;
use suitesmith_core::sequence::{Statement, Test, Value, Variable, Variables};
use suitesmith_runtime::record::Channels;

use super::Tallies;
use crate::error::Error;
use crate::execution::Workers;
use crate::oracle::Outcome;
use crate::refine::observed::ObservedTest;
use crate::run::Job;
use crate::subject::Subject;

impl Tallies {
    /// Removes the assertions on each call that a broken law judges, and on all that follows from
    /// it, unless the law holds of that call's own arguments.
    pub fn remove_unlawful(
        &self,
        workers: &mut Workers<'_>,
        observed_tests: &mut [Option<ObservedTest>],
    ) -> Result<(), Error> {
        let (subject, broken) = (workers.subject, self.broken(workers.subject));
        let mut observed_tests = Vec::from_iter(observed_tests.iter_mut().flatten());
        let (mut wrong, mut doubtful) = (Vec::new(), Vec::new());
        for (position, observed) in observed_tests.iter().enumerate() {
            for ((variable, _), &law) in observed
                .test
                .numbered()
                .flat_map(|it| broken.iter().map(move |law| (it, law)))
            {
                if self.undoes_a_breach(subject, &observed.test, variable, law) {
                    wrong.push((position, variable));
                } else if is_judged(subject, &observed.test, variable, law) {
                    match trial(subject, &observed.test, variable, law) {
                        Some(trial) => doubtful.push((position, variable, trial)),
                        None => wrong.push((position, variable)),
                    }
                }
            }
        }
        let jobs = Vec::from_iter(doubtful.iter().map(|(.., trial)| Job::new(trial)));
        for ((position, variable, trial), run) in
            doubtful.iter().zip(workers.run(&jobs, Channels::HITS)?)
        {
            if matches!(Outcome::of(subject, trial, &run), Some(Outcome::Broken(_))) {
                wrong.push((*position, *variable));
            }
        }
        for (position, variable) in wrong {
            let observed = &mut observed_tests[position];
            observed.forget(consequences(subject, &observed.test, variable));
        }
        Ok(())
    }

    /// Whether it calls the inverse of a round trip on a text on which that has failed.
    fn undoes_a_breach(
        &self,
        subject: &Subject,
        test: &Test,
        variable: Variable,
        law: OperationId,
    ) -> bool {
        let statement = &test.statements[usize::from(variable)];
        let inverse = subject
            .call(law)
            .contract
            .as_ref()
            .and_then(|it| it.inverse.as_ref());
        let has_failed = |it: &Variable| matches!(&test.statements[usize::from(*it)], Statement::Primitive(_, Value::Text(text)) if self.has_failed_on(law, text));
        statement
            .operation()
            .is_some_and(|it| Some(&subject.call(it).item) == inverse)
            && statement.arguments().iter().any(has_failed)
    }
}

fn is_judged(subject: &Subject, test: &Test, variable: Variable, law: OperationId) -> bool {
    let call = test.statements[usize::from(variable)]
        .operation()
        .map(|it| subject.call(it));
    let both = call.zip(subject.call(law).contract.as_ref());
    both.is_some_and(|(call, contract)| contract.judged.contains(&call.item))
}

/// The test up to a call, and then the law on the arguments of that call, if they are enough.
fn trial(subject: &Subject, test: &Test, variable: Variable, law: OperationId) -> Option<Test> {
    let mut statements = test.statements[..usize::from(variable)].to_vec();
    let mut left = test.statements[usize::from(variable)].arguments().to_vec();
    let mut arguments = Vec::new();
    for parameter in &subject.api.operations()[law as usize].parameters {
        let ty = |it: &Variable| {
            statements[usize::from(*it)]
                .result(&subject.api)
                .map(|it| subject.model.behind(it))
        };
        let position = left
            .iter()
            .position(|it| ty(it) == Some(subject.model.behind(parameter.ty)))?;
        arguments.push(left.remove(position));
    }
    statements.push(Statement::apply(law, arguments));
    Some(Test::from(statements)).filter(|it| it.plan(&subject.api).is_ok())
}

/// The call, and each later one that takes what it gave or changed.
fn consequences(subject: &Subject, test: &Test, variable: Variable) -> Variables {
    let plan = test.plan(&subject.api).unwrap_or_default();
    let (mut tainted, mut calls) = (Variables::default(), Variables::default());
    for ((position, statement), step) in test.numbered().zip(&plan).skip(variable.into()) {
        if position == variable || statement.arguments().iter().any(|it| tainted.contains(*it)) {
            let changed = statement
                .arguments()
                .iter()
                .zip(step.accesses())
                .filter(|(_, it)| it.is_exclusive());
            tainted = tainted | changed.map(|(it, _)| *it).chain([position]).collect();
            calls.insert(position);
        }
    }
    calls
}
