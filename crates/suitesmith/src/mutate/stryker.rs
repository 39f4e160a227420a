//! Version 2 of Stryker's mutation testing report, as `mutation-testing-report-schema` defines it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::{Mutant, Report, Status, Suggestion};
use crate::core::sites::{MutantId, Omission, Operator, Position, Span, Unmeasured};
use crate::project::harness::SourceFile;
use crate::trial::{Excluded, Test};

const ACCEPTED: &str = "accepted";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    schema_version: String,
    thresholds: Value,
    framework: Value,
    project_root: String,
    files: BTreeMap<String, File>,
    test_files: BTreeMap<String, TestFile>,
    /// The schema leaves this free.
    config: Config,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    package: String,
    excluded_tests: Vec<Excluded>,
    #[serde(default)]
    unmeasured: Vec<Unmeasured>,
    /// `K/N`, and what tells the shards of one run from those of another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<(String, String)>,
    /// The mutants whose verdicts are from an earlier run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kept: Option<Vec<String>>,
    /// By the id of their mutant.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    suggestions: BTreeMap<String, Suggestion>,
}

#[derive(Serialize, Deserialize)]
struct File {
    language: String,
    source: String,
    mutants: Vec<MutantResult>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct MutantResult {
    id: String,
    mutator_name: Operator,
    description: String,
    location: Location,
    replacement: String,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_reason: Option<String>,
    covered_by: Vec<String>,
    killed_by: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Location {
    start: Position,
    end: Position,
}

#[derive(Serialize, Deserialize, Default)]
struct TestFile {
    tests: Vec<TestDefinition>,
}

#[derive(Serialize, Deserialize)]
struct TestDefinition {
    id: String,
    name: String,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Document::new(self).serialize(serializer)
    }
}

impl Document {
    fn new(report: &Report) -> Self {
        let mut files = BTreeMap::new();
        for mutant in &report.mutants {
            let source = report.source(mutant);
            let file = files.entry(source.path.clone()).or_insert_with(|| File {
                language: "rust".to_owned(),
                source: source
                    .text
                    .strip_prefix('\u{feff}')
                    .unwrap_or(&source.text)
                    .to_owned(),
                mutants: Vec::new(),
            });
            file.mutants.push(MutantResult::new(mutant));
        }
        let mut test_files = BTreeMap::<_, TestFile>::new();
        for (id, test) in report.tests.iter().enumerate() {
            let (id, name) = (id.to_string(), test.name.clone());
            let file = test_files.entry(test.file.clone()).or_default();
            file.tests.push(TestDefinition { id, name });
        }
        let kept = report
            .mutants
            .iter()
            .filter(|it| it.is_kept)
            .map(|it| it.id.to_string());
        let suggestion = |it: &Mutant| Some((it.id.to_string(), it.suggestion.clone()?));
        Self {
            schema_version: "2".to_owned(),
            // Required, and used only for a viewer's colours. These are Stryker's own defaults.
            thresholds: json!({ "high": 80, "low": 60 }),
            framework: json!({ "name": "Suitesmith", "version": env!("CARGO_PKG_VERSION") }),
            project_root: report.root.display().to_string(),
            files,
            test_files,
            config: Config {
                package: report.package.clone(),
                excluded_tests: report.excluded.clone(),
                unmeasured: report.unmeasured.clone(),
                shard: report
                    .shard
                    .clone()
                    .map(|(shard, run)| (shard.to_string(), run)),
                kept: report.is_incremental.then(|| kept.collect()),
                suggestions: report.mutants.iter().filter_map(suggestion).collect(),
            },
        }
    }

    /// The report that wrote it, but for the files that have no mutant and the targets of tests.
    pub fn into_report(self) -> Result<Report, String> {
        if self.schema_version != "2" {
            return Err(format!(
                "it has version {}, and this release reads version 2",
                self.schema_version
            ));
        }
        let mut config = self.config;
        let shard = config
            .shard
            .map(|(shard, run)| shard.parse().map(|shard| (shard, run)));
        let (mut tests, mut positions) = (Vec::new(), BTreeMap::new());
        for (file, TestFile { tests: defined }) in self.test_files {
            for TestDefinition { id, name } in defined {
                positions.insert(id, tests.len());
                tests.push(Test::new(name, file.clone()));
            }
        }
        let kept = BTreeSet::from_iter(config.kept.iter().flatten());
        let (mut sources, mut mutants) = (Vec::new(), Vec::new());
        for (path, file) in self.files {
            for result in file.mutants {
                mutants.push(Mutant {
                    is_kept: kept.contains(&result.id),
                    suggestion: config.suggestions.remove(&result.id),
                    ..result.into_mutant(sources.len() as u32, &positions)?
                });
            }
            sources.push(SourceFile {
                path,
                text: file.source,
            });
        }
        Ok(Report {
            package: config.package,
            root: self.project_root.into(),
            sources,
            mutants,
            tests,
            excluded: config.excluded_tests,
            unmeasured: config.unmeasured,
            is_incremental: config.kept.is_some(),
            shard: shard
                .transpose()
                .map_err(|error: crate::trial::FilterError| error.to_string())?,
        })
    }
}

impl MutantResult {
    fn new(mutant: &Mutant) -> Self {
        let accepted = mutant.is_accepted.then(|| ACCEPTED.to_owned());
        Self {
            id: mutant.id.to_string(),
            mutator_name: mutant.operator,
            description: format!("in {}", mutant.function),
            location: Location {
                start: mutant.span.start,
                end: mutant.span.end,
            },
            replacement: mutant.replacement.clone(),
            status: mutant.status,
            status_reason: mutant.set_apart.map(reason).or(accepted),
            covered_by: mutant.covered_by.iter().map(usize::to_string).collect(),
            killed_by: mutant.killed_by.iter().map(usize::to_string).collect(),
        }
    }

    /// `tests` has the position of each by its id. Acceptance is not read, as the list may have changed.
    fn into_mutant(self, file: u32, tests: &BTreeMap<String, usize>) -> Result<Mutant, String> {
        let position = |id: &String| {
            tests
                .get(id)
                .copied()
                .ok_or_else(|| format!("it has no test {id}"))
        };
        let is_given = |it: &Omission| self.status_reason == Some(reason(*it));
        let id: Result<MutantId, _> = self.id.parse();
        Ok(Mutant {
            id: id.map_err(|_| format!("`{}` is no id of a mutant", self.id))?,
            span: Span {
                file,
                start: self.location.start,
                end: self.location.end,
            },
            operator: self.mutator_name,
            function: self
                .description
                .strip_prefix("in ")
                .unwrap_or_default()
                .to_owned(),
            status: self.status,
            covered_by: self
                .covered_by
                .iter()
                .map(position)
                .collect::<Result<_, _>>()?,
            killed_by: self.killed_by.first().map(position).transpose()?,
            set_apart: [Omission::CompileTime, Omission::Withdrawn]
                .into_iter()
                .find(is_given),
            replacement: self.replacement,
            is_kept: false,
            is_accepted: false,
            suggestion: None,
        })
    }
}

fn reason(omission: Omission) -> String {
    format!("its function {omission}")
}
