//! The whole job on one package: both versions of each of its crates, and then the file.

use suitesmith_core::sites::{Omission, Operator};
use suitesmith_project::{
    self as project, Destination, Package, Scope, Side, Skipped, Subject, Versions,
};
use suitesmith_search::Cancellation;

use super::search::Search;
use super::{Error, Event, Report, Settings};

pub(super) fn run(
    package: &Package,
    settings: &Settings,
    cancellation: &Cancellation,
    observer: &mut dyn FnMut(Event),
) -> Result<Report, Error> {
    let destination = settings
        .output
        .as_ref()
        .map(|it| Destination::new(package.root().join(it), settings.force).for_differences());
    destination.iter().try_for_each(Destination::check)?;
    let mut report = Report {
        package: package.name().to_owned(),
        baseline: settings.baseline.to_string(),
        ..Report::default()
    };
    let subjects = build(package, settings, &mut report, observer);
    if cancellation.is_cancelled() {
        return Err(Error::Interrupted);
    }
    let subjects = subjects?;
    if let Some(path) = destination
        .as_ref()
        .map(Destination::path)
        .filter(|path| subjects.iter().any(|[_, it]| it.is_source(path)))
    {
        return Err(Error::OutputIsSource(path.to_owned()));
    }
    let all = subjects.iter().map(|[old, new]| Versions::new(old, new));
    let (all, idle): (Vec<_>, Vec<_>) = all
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .partition(Versions::have_calls_in_common);
    if all.is_empty() {
        return Err(Error::NothingInCommon {
            package: report.package,
            baseline: settings.baseline.clone(),
        });
    }
    all.iter()
        .chain(&idle)
        .for_each(|it| describe(it, &mut report));
    report.skipped.extend(
        idle.iter()
            .flat_map(|it| it.subject(Side::New).skipped())
            .cloned(),
    );

    let size = |it: &Versions<'_>| it.subject(Side::New).table().sites.len().max(1) as f64;
    let whole: f64 = all.iter().map(size).sum();
    for versions in &all {
        let effort = settings.effort.part(size(versions) / whole);
        let (hunt, time) = Search {
            effort,
            seed: settings.seed,
            cancellation,
            observer,
        }
        .run(versions)?;
        report.compared += hunt.compared();
        report.search_seconds += time.as_secs_f64();
        report.edits_reached += hunt.reached();
        observer(Event::Verifying);
        let compared = hunt.finish()?;
        // Only a library can have an integration test.
        let is_library = versions.subject(Side::New).binary().is_none();
        if let Some(destination) = destination.as_ref().filter(|_| is_library) {
            destination.write(&compared.source)?;
            let path = destination.path();
            report.output = Some(
                path.strip_prefix(package.root())
                    .unwrap_or(path)
                    .display()
                    .to_string(),
            );
            report.manifest_stanza = destination.stanza(package)?;
        }
        report.differences.extend(compared.differences);
        report.dropped.extend(compared.dropped);
        report.unreached.extend(compared.unreached);
        report.skipped.extend(compared.skipped);
    }
    if let (Some(path), None) = (&settings.output, &report.output) {
        let reason =
            "not written: no library was compared, and no other crate can have such a test";
        let file = path.display().to_string();
        report.dropped.push(Skipped::new(file, reason.to_owned()));
    }
    report.inconclusive &= report.edits_reached == 0 && report.differences.is_empty();
    report.interrupted = cancellation.is_cancelled();
    Ok(report)
}

/// Adds what is known of a crate before any test runs.
fn describe(versions: &Versions<'_>, report: &mut Report) {
    let (api, subject) = (versions.api_changes(), versions.subject(Side::New));
    report.api.added.extend(api.added);
    report.api.removed.extend(api.removed);
    report.api.changed.extend(api.changed);
    report.edits += versions.edits();
    report.inconclusive |= versions.has_changed_code();
    // A constant is compared where it is used.
    let unmeasured = subject.unmeasured().into_iter();
    report
        .unmeasured
        .extend(unmeasured.filter(|it| it.reason != Omission::CompileTime));
    report.unmeasured.sort();
    report.unmeasured.dedup();
    report.confinement_warning = subject.confinement_warning().map(str::to_owned);
}

/// The old and the new version of the library, and then of each binary that both have.
fn build(
    package: &Package,
    settings: &Settings,
    report: &mut Report,
    observer: &mut dyn FnMut(Event),
) -> Result<Vec<[Subject; 2]>, Error> {
    let baseline = settings.baseline.open(package)?;
    let [old, new] = [&baseline, package].map(|it| {
        if settings.private {
            it.binaries()
        } else {
            Vec::new()
        }
    });
    report
        .api
        .added
        .extend(new.iter().filter(|it| !old.contains(it)).cloned());
    report
        .api
        .removed
        .extend(old.iter().filter(|it| !new.contains(it)).cloned());
    let binaries = Vec::from_iter(new.into_iter().filter(|it| old.contains(it)));
    let mut subjects = Vec::new();
    for binary in [None].into_iter().chain(binaries.iter().cloned().map(Some)) {
        observer(Event::Building);
        let mut scope = scope(settings, binary);
        let new = match Subject::build_even_if_idle(package, &scope) {
            Err(project::Error::NoLibrary(_)) if !binaries.is_empty() => continue,
            Err(error @ project::Error::NoBinary(_)) => {
                report.skipped.push(Skipped::new(
                    scope.binary.unwrap_or_default(),
                    error.to_string(),
                ));
                continue;
            }
            result => result?,
        };
        observer(Event::BuildingBaseline);
        scope
            .factories
            .take_if(|it| !baseline.root().join(it).exists());
        let old = Subject::build_even_if_idle(&baseline, &scope)
            .map_err(|it| settings.baseline.blame(&it))?;
        subjects.push([old, new]);
    }
    Ok(subjects)
}

fn scope(settings: &Settings, binary: Option<String>) -> Scope {
    let mut scope = Scope::default();
    scope.only = settings.only.clone();
    scope.exclude = settings.exclude.clone();
    scope.allow_io = settings.allow_io;
    scope.operators = Operator::KNOWN.to_vec();
    scope.private = settings.private;
    scope.binary = binary;
    scope.factories = settings.factories.clone();
    scope
}
