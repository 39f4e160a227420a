//! Joining the reports of a run's shards.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use super::Report;
use super::stryker::Document;
use crate::trial::{Error, Progress, read_text};

/// Gives one report for each package, by name. A path is a file that `--json` printed, or a
/// folder with each `mutate.json` at any depth.
///
/// It fails if a shard is missing, comes twice, or is of other sources or mutants.
pub fn merge(paths: &[PathBuf], progress: &dyn Progress) -> Result<Vec<Report>, Error> {
    let mut packages = BTreeMap::<String, Vec<Report>>::new();
    for path in paths {
        for file in files(path)? {
            for report in read(&file)? {
                packages
                    .entry(report.package.clone())
                    .or_default()
                    .push(report);
            }
        }
    }
    let join = |(package, shards): (String, Vec<Report>)| {
        join(shards, progress).map_err(|problem| Error::Shards { package, problem })
    };
    packages.into_iter().map(join).collect()
}

fn files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries: Result<Vec<_>, _> = WalkDir::new(path).sort_by_file_name().into_iter().collect();
    let paths = entries
        .map_err(|it| Error::file(path, it))?
        .into_iter()
        .map(|it| it.into_path());
    let found = Vec::from_iter(paths.filter(|it| it.ends_with("mutate.json")));
    if found.is_empty() {
        return Err(Error::file(path, "it holds no `mutate.json`"));
    }
    Ok(found)
}

fn read(path: &Path) -> Result<Vec<Report>, Error> {
    let text = read_text(path)?.ok_or_else(|| Error::file(path, "there is no such file"))?;
    let refuse = |error| Error::file(path, format!("it is no report of `mutate`: {error}"));
    let whole: Value = serde_json::from_str(&text).map_err(refuse)?;
    let documents = whole["packages"]
        .as_array()
        .map_or(std::slice::from_ref(&whole), Vec::as_slice);
    let report = |document| {
        let document = Document::deserialize(document).map_err(refuse)?;
        document
            .into_report()
            .map_err(|problem| Error::file(path, problem))
    };
    documents.iter().map(report).collect()
}

fn join(mut shards: Vec<Report>, progress: &dyn Progress) -> Result<Report, String> {
    check(&shards, progress)?;
    let mut whole = shards.pop().ok_or("there are none")?;
    whole.shard = None;
    for shard in shards {
        whole.absorb(shard)?;
    }
    whole.sort();
    let mut ids = BTreeSet::new();
    match whole.mutants.iter().find(|it| !ids.insert(it.id)) {
        Some(twice) => Err(format!(
            "two of them have the mutant at {}",
            whole.place(twice)
        )),
        None => Ok(whole),
    }
}

fn check(reports: &[Report], progress: &dyn Progress) -> Result<(), String> {
    let shards = Vec::from_iter(reports.iter().filter_map(|it| it.shard.as_ref()));
    let Some((first, run)) = shards.first() else {
        progress.warn("the reports do not say which shards they are, so one may be missing");
        return Ok(());
    };
    if shards.len() < reports.len() {
        return Err("one is of a whole run".to_owned());
    }
    if shards
        .iter()
        .any(|(it, own)| it.count != first.count || own != run)
    {
        return Err("they are of different sources, filters or numbers of shards".to_owned());
    }
    for index in 0..first.count {
        match shards.iter().filter(|(it, _)| it.index == index).count() {
            1 => {}
            0 => return Err(format!("shard {index}/{} is missing", first.count)),
            _ => return Err(format!("shard {index}/{} comes twice", first.count)),
        }
    }
    Ok(())
}

impl Report {
    fn absorb(&mut self, shard: Self) -> Result<(), String> {
        let tests = Vec::from_iter(shard.tests.iter().map(|it| self.test_id(it)));
        let mut files = Vec::new();
        for source in shard.sources {
            let known = self.sources.iter().position(|it| it.path == source.path);
            files.push(known.unwrap_or(self.sources.len()) as u32);
            match known {
                Some(known) if self.sources[known].text.lines().eq(source.text.lines()) => {}
                Some(_) => return Err(format!("they are of different texts of {}", source.path)),
                None => self.sources.push(source),
            }
        }
        for mut mutant in shard.mutants {
            mutant.span.file = files[mutant.span.file as usize];
            mutant.covered_by = mutant.covered_by.iter().map(|&it| tests[it]).collect();
            mutant.covered_by.sort_unstable();
            mutant.killed_by = mutant.killed_by.map(|it| tests[it]);
            self.mutants.push(mutant);
        }
        for excluded in shard.excluded {
            if self.excluded.iter().all(|it| it.test != excluded.test) {
                self.excluded.push(excluded);
            }
        }
        self.is_incremental |= shard.is_incremental;
        Ok(())
    }
}
