//! Makes tests smaller for as long as they still do their job.

use suitesmith_core::api::Api;
use suitesmith_core::sequence::{Statement, Test, Value, Variable, Variables};

use super::{parts, twins};
use crate::error::Error;
use crate::run::Run;

const MAX_PASSES: u32 = 4;

/// Shrinks all the tests in step, so that each round is one batch for the workers.
///
/// `check` gets a proposal for some of the positions, and gives the run of each that will do.
pub(crate) fn shrink(
    api: &Api,
    tests: Vec<(Test, Run)>,
    rounds: usize,
    mut check: impl FnMut(&[(usize, Test)]) -> Result<Vec<Option<Run>>, Error>,
) -> Result<Vec<(Test, Run)>, Error> {
    let mut shrinkers: Vec<Shrinker> = tests
        .into_iter()
        .map(|(test, run)| Shrinker::new(test, run))
        .collect();
    for _ in 0..rounds {
        let proposals = shrinkers
            .iter_mut()
            .enumerate()
            .filter_map(|(position, it)| Some((position, it.propose(api)?)));
        let proposals: Vec<(usize, Test)> = proposals.collect();
        if proposals.is_empty() {
            break;
        }
        for (run, (position, test)) in check(&proposals)?.into_iter().zip(proposals) {
            run.into_iter()
                .zip([test])
                .for_each(|(run, test)| shrinkers[position].accept(test, run));
        }
    }
    Ok(shrinkers.into_iter().map(|it| (it.test, it.run)).collect())
}

/// Walks a test from its end, first through its calls and then through its literals.
struct Shrinker {
    test: Test,
    run: Run,
    literals: bool,
    /// The statement at work, the proposals for it, and how many of them have been made.
    position: usize,
    proposals: Option<Vec<Proposal>>,
    made: usize,
    passes: u32,
    changed: bool,
}

enum Proposal {
    Test(Test),
    Literal(Value),
}

impl Shrinker {
    fn new(test: Test, run: Run) -> Self {
        let position = test.statements.len();
        Self {
            test,
            run,
            literals: false,
            position,
            proposals: Some(Vec::new()),
            made: 0,
            passes: 1,
            changed: false,
        }
    }

    fn propose(&mut self, api: &Api) -> Option<Test> {
        loop {
            let proposals = self.proposals.take().unwrap_or_else(|| self.simpler(api));
            let test =
                self.proposals
                    .insert(proposals)
                    .get(self.made)
                    .map(|proposal| match proposal {
                        Proposal::Test(test) => test.clone(),
                        Proposal::Literal(new) => {
                            parts::with_literal(&self.test, self.position, new.clone())
                        }
                    });
            self.made += 1;
            match test {
                Some(test) if test.plan(api).is_ok() => return Some(test),
                Some(_) => {}
                None => self.advance()?,
            }
        }
    }

    fn advance(&mut self) -> Option<()> {
        if self.position == 0 {
            if self.literals {
                if !self.changed || self.passes == MAX_PASSES {
                    return None;
                }
                self.changed = false;
                self.passes += 1;
            }
            self.literals = !self.literals;
            self.position = self.test.statements.len();
        }
        self.position = self.position.checked_sub(1)?;
        self.proposals = None;
        self.made = 0;
        Some(())
    }

    fn accept(&mut self, test: Test, run: Run) {
        self.proposals = None;
        match &test.statements.get(self.position) {
            // Long lists of cuts are not worth starting again.
            Some(Statement::Primitive(_, Value::Text(_) | Value::Sequence(_))) if self.literals => {
                self.made -= 1
            }
            _ if self.literals => self.made = 0,
            Some(Statement::Primitive(..))
                if test.statements.len() == self.test.statements.len() =>
            {
                self.made = 0
            }
            _ => {
                self.proposals = Some(Vec::new());
                self.position = self.position.min(test.statements.len());
            }
        }
        self.test = test;
        self.run = run;
        self.changed = true;
    }

    fn simpler(&self, api: &Api) -> Vec<Proposal> {
        match &self.test.statements[self.position] {
            // An empty text draws the reader's eye, so it stays only where it matters.
            Statement::Primitive(_, Value::Text(text)) if self.literals && text.is_empty() => {
                vec![Proposal::Literal(Value::Text("a".into()))]
            }
            Statement::Primitive(ty, value) if self.literals => {
                let simpler = value
                    .simpler(api, *ty)
                    .into_iter()
                    .filter(|it| !matches!(it, Value::Text(text) if text.is_empty()));
                simpler.map(Proposal::Literal).collect()
            }
            Statement::Apply(..) if !self.literals => self
                .without_call(api)
                .into_iter()
                .chain(twins::without_call(api, &self.test, self.position))
                .map(Proposal::Test)
                .collect(),
            Statement::Primitive(..) => {
                let tests = twins::simpler(api, &self.test, self.position).into_iter();
                tests.map(Proposal::Test).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The test with the first way to call the same function, such as `{}` for `{:>12}`.
    fn plainer_call(&self, api: &Api) -> Option<Test> {
        let Statement::Apply(id, arguments) = &self.test.statements[self.position] else {
            return None;
        };
        let own = &api.operations()[*id as usize];
        let earlier = (0..*id)
            .rev()
            .take_while(|it| api.operations()[*it as usize].name == own.name);
        let first = earlier
            .filter(|it| api.operations()[*it as usize] == *own)
            .last()
            .filter(|_| own.target)?;
        let mut test = self.test.clone();
        test.statements[self.position] = Statement::Apply(first, arguments.clone());
        Some(test)
    }

    /// The test without the call: its users gone too, or given its value or an earlier variable.
    fn without_call(&self, api: &Api) -> Vec<Test> {
        let (test, variable) = (&self.test, self.position as Variable);
        let call = Variables::from_iter([variable]);
        let mut tests = vec![test.without(call)];
        tests.extend(self.plainer_call(api));
        let Some(ty) = test.statements[self.position]
            .result(api)
            .filter(|_| test.used().contains(variable))
        else {
            return tests;
        };
        if let Some(value) = self.run.value(variable).filter(|value| value.fits(api, ty)) {
            let mut test = test.clone();
            test.statements[self.position] = Statement::Primitive(ty, value.clone());
            tests.push(test.without(Variables::default()));
        }
        let behind = |ty: u32| {
            api.types()[ty as usize]
                .referent
                .map_or(ty, |referent| referent.ty)
        };
        let earlier = test
            .numbered()
            .take(self.position)
            .filter(|(_, it)| it.result(api).map(behind) == Some(behind(ty)));
        tests.extend(
            earlier
                .take(3)
                .map(|(other, _)| parts::replaced(test, variable, other)),
        );
        tests
    }
}
