//! Brings a suite up to date in place, and says what new tests are to be for.

use std::collections::BTreeSet;

use suitesmith_fitness::Tally;
use suitesmith_project::{Aims, Destination, Scope, Subject, Update};
use suitesmith_search::Cancellation;

use super::augment::{self, Earlier, Until};
use super::job::Job;
use super::settings::is_name_of;
use super::{Change, Error, Event, Report, Settings};
use crate::score::traces_of;

impl Job<'_> {
    pub fn update(
        &mut self,
        subject: &Subject,
        scope: &Scope,
        observer: &mut dyn FnMut(Event),
        review: &mut dyn FnMut(&Change) -> bool,
    ) -> Result<(), Error> {
        let destination = self.destination.clone();
        augment::target(subject, &destination)?;
        observer(Event::Updating);
        let update = Update::new(subject, &destination)?;
        apply(&update, self.settings, review, &mut self.report)?;
        observer(Event::Measuring);
        let has_code_changed = update.has_code_changed()?;
        let earlier = measure(subject, &destination, has_code_changed, self.cancellation)?;
        if earlier
            .only_entering
            .as_ref()
            .is_some_and(BTreeSet::is_empty)
        {
            let mut tally = Tally::new(subject.table());
            earlier.traces.iter().for_each(|trace| tally.add(trace));
            self.report.add_coverage(subject, &tally, &[]);
            self.report.outputs.push(self.name(destination.path()));
            self.report.skipped.extend_from_slice(subject.skipped());
            return Ok(());
        }
        self.search(subject, scope, self.settings.effort(), earlier, observer)?;
        let is_settled =
            self.report.changes.iter().all(|it| it.accepted) && !self.report.interrupted;
        if is_settled && (has_code_changed.is_some() || self.report.tests > 0) {
            update.finish()?;
        }
        Ok(())
    }
}

/// Has `review` decide on each change of behaviour, and writes the file.
fn apply(
    update: &Update<'_>,
    settings: &Settings,
    review: &mut dyn FnMut(&Change) -> bool,
    report: &mut Report,
) -> Result<(), Error> {
    let is_unknown = |name: &&String| {
        *name != "all" && !update.proposals.iter().any(|it| is_name_of(name, &it.test))
    };
    if let Some(name) = settings.accept.iter().find(is_unknown) {
        return Err(Error::NoChange(name.clone()));
    }
    let mut accepted = Vec::new();
    for (position, it) in update.proposals.iter().enumerate() {
        let mut change = Change {
            test: it.test.clone(),
            message: it.message.clone(),
            old: Some(it.old.clone()),
            new: it.new.clone(),
            accepted: false,
        };
        // A test in a module with a file of its own is not ours to edit.
        change.accepted = !it.old.is_empty() && (settings.accepts(&it.test) || review(&change));
        accepted.extend(change.accepted.then_some(position));
        report.changes.push(change);
    }
    update.write(&accepted)?;
    report.repaired.extend_from_slice(&update.repaired);
    report.removed.extend_from_slice(&update.removed);
    report.dropped.extend_from_slice(&update.unrun);
    Ok(())
}

/// Runs the suite with probes.
fn measure(
    subject: &Subject,
    destination: &Destination,
    has_code_changed: Option<bool>,
    cancellation: &Cancellation,
) -> Result<Earlier, Error> {
    let (package, target) = augment::target(subject, destination)?;
    let tests = traces_of(
        &package,
        subject.table(),
        &target.unwrap_or_default(),
        &Until(cancellation),
    )?;
    // What a failing test runs must not be pinned anew before its change is accepted.
    let (mut aims, mut sites) = (Aims::default(), BTreeSet::new());
    for (trace, _) in &tests {
        aims.add_covered(subject.table(), trace);
        sites.extend(trace.hits.iter().map(|it| it.site));
    }
    let mutants = (0..).zip(&subject.table().mutants);
    mutants
        .filter(|(_, it)| sites.contains(&it.site))
        .for_each(|(id, _)| aims.add_killed(id));

    let entries = subject
        .callables()
        .into_iter()
        .map(|it| subject.table().functions[it.function as usize].sites.start);
    let only_entering = match has_code_changed {
        Some(true) => None,
        Some(false) => Some(BTreeSet::new()),
        // A longer search finds more in any code, so only a function that is never called counts as new.
        None => Some(entries.filter(|it| !sites.contains(it)).collect()),
    };
    let traces = tests
        .into_iter()
        .filter(|(_, passes)| *passes)
        .map(|(trace, _)| trace)
        .collect();
    Ok(Earlier {
        traces,
        aims,
        only_entering,
        ..Earlier::default()
    })
}
