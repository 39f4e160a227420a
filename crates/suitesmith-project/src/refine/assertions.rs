//! Chooses the few assertions that matter: one on each outcome, and those that kill mutants.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use suitesmith_core::sequence::{Test, Variable, Variables};

use super::claim::Claim;
use super::examiner::Examiner;
use super::needs::Need;
use super::specimen::{Difference, Specimen};
use crate::discovery::call::View;

/// The test without the views that nothing asserts on, and the claims that it makes.
pub(super) fn choose(
    examiner: &Examiner<'_, '_>,
    specimen: &Specimen,
    needs: &[Need],
) -> (Test, BTreeMap<Variable, Claim>) {
    let mut choice = Choice {
        examiner,
        specimen,
        asserted: Variables::default(),
        kept: Variables::default(),
    };
    let own: Vec<Variable> = choice
        .all()
        .filter(|it| !specimen.views.contains(*it))
        .collect();
    own.iter()
        .for_each(|variable| choice.kept.insert(*variable));
    choice.assert_outcomes(&own);
    choice.assert_kills(needs);
    let renumbered =
        |variable: Variable| choice.kept.iter().filter(|it| *it < variable).count() as Variable;
    let claims = choice
        .asserted
        .iter()
        .filter_map(|it| Some((renumbered(it), choice.claim(it)?.clone())));
    (
        specimen.test.without(specimen.views - choice.kept),
        claims.collect(),
    )
}

struct Choice<'c, 'w, 'a> {
    examiner: &'c Examiner<'w, 'a>,
    specimen: &'c Specimen,
    asserted: Variables,
    kept: Variables,
}

impl Choice<'_, '_, '_> {
    fn all(&self) -> impl Iterator<Item = Variable> + use<> {
        0..self.specimen.test.statements.len() as Variable
    }

    fn claim(&self, variable: Variable) -> Option<&Claim> {
        self.specimen.claims.get(usize::from(variable))?.as_ref()
    }

    /// The variable, then what it is a view of, and so on back to one of the test's own.
    fn lineage(&self, variable: Variable) -> impl Iterator<Item = Variable> {
        let Specimen { test, views, .. } = self.specimen;
        std::iter::successors(Some(variable), |it| {
            test.statements[usize::from(*it)]
                .arguments()
                .first()
                .copied()
                .filter(|_| views.contains(*it))
        })
    }

    fn keep(&mut self, variable: Variable) {
        self.kept = self.kept | self.lineage(variable).collect();
        self.asserted =
            self.asserted | self.claim(variable).map(|_| variable).into_iter().collect();
    }

    /// Asserts on each result that is there only to be seen, and on what the last call changed.
    fn assert_outcomes(&mut self, own: &[Variable]) {
        let test = &self.specimen.test;
        let plan = test.plan(&self.examiner.subject.api).unwrap_or_default();
        let used: Variables = own
            .iter()
            .flat_map(|it| test.statements[usize::from(*it)].arguments())
            .copied()
            .collect();
        let last_action = own
            .iter()
            .copied()
            .rfind(|it| !used.contains(*it) && self.view(*it).is_none());
        for (&variable, step) in own
            .iter()
            .filter_map(|it| Some((it, plan.get(usize::from(*it))?)))
        {
            let changed = self
                .examiner
                .views
                .changed_by(&test.statements[usize::from(variable)], step.accesses());
            let is_last = last_action.is_none_or(|it| variable >= it);
            let result = self
                .best(variable, variable)
                .filter(|_| !used.contains(variable) && (is_last || changed.is_empty()));
            let is_untold = own.last() == Some(&variable) && result.is_none();
            let states = changed
                .iter()
                .filter(|_| is_untold)
                .filter_map(|it| self.best(it, variable + 1));
            result
                .into_iter()
                .chain(states)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.keep(it));
        }
    }

    /// The best statement, at `from` or later, through which to assert on `root`.
    fn best(&self, root: Variable, from: Variable) -> Option<Variable> {
        let candidates = self
            .all()
            .filter(|it| *it >= from && self.lineage(*it).last() == Some(root));
        let ranked = candidates.filter_map(|it| {
            let claim = self.claim(it)?;
            Some((
                (
                    !claim.is_whole(),
                    self.view(it).filter(|view| *view >= View::Debug),
                    Reverse(self.kills(it)),
                    self.view(it),
                    claim.weight(),
                ),
                it,
            ))
        });
        ranked.min().map(|(_, variable)| variable)
    }

    fn view(&self, variable: Variable) -> Option<View> {
        self.examiner
            .subject
            .call(self.specimen.test.statements[usize::from(variable)].operation()?)
            .view
    }

    /// How many mutants make its claim false.
    fn kills(&self, variable: Variable) -> usize {
        self.specimen
            .kills
            .values()
            .filter(|it| it.claims.contains(variable))
            .count()
    }

    fn assert_kills(&mut self, needs: &[Need]) {
        let length = self.specimen.test.statements.len();
        let mut open: Vec<&Difference> = needs
            .iter()
            .filter_map(|need| self.specimen.kills.get(&need.mutant()?))
            .collect();
        loop {
            open.retain(|it| {
                (it.claims & self.asserted).is_empty()
                    && !it
                        .breaks
                        .is_some_and(|at| at >= length || self.kept.contains(at as Variable))
            });
            let gain = |variable: Variable| {
                open.iter()
                    .filter(|it| it.claims.contains(variable) || it.breaks == Some(variable.into()))
                    .count()
            };
            let worth = |variable: Variable| {
                (
                    gain(variable),
                    self.kept.contains(variable),
                    Reverse(self.view(variable)),
                    variable,
                )
            };
            match self.all().map(worth).max() {
                Some((1.., _, _, variable)) => self.keep(variable),
                _ => return,
            }
        }
    }
}
