//! Version 2 of Stryker's mutation testing report, as `mutation-testing-report-schema` defines it.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{Mutant, Report, Status};
use crate::core::sites::{Operator, Position};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Document<'a> {
    schema_version: &'static str,
    thresholds: Value,
    framework: Value,
    project_root: String,
    files: BTreeMap<&'a str, File<'a>>,
    test_files: BTreeMap<&'a str, TestFile<'a>>,
    /// The schema leaves this free.
    config: Value,
}

#[derive(Serialize)]
struct File<'a> {
    language: &'static str,
    source: &'a str,
    mutants: Vec<MutantResult<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MutantResult<'a> {
    id: String,
    mutator_name: Operator,
    description: String,
    location: Location,
    replacement: &'a str,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    status_reason: Option<String>,
    covered_by: Vec<String>,
    killed_by: Vec<String>,
}

#[derive(Serialize)]
struct Location {
    start: Position,
    end: Position,
}

#[derive(Serialize, Default)]
struct TestFile<'a> {
    tests: Vec<TestDefinition<'a>>,
}

#[derive(Serialize)]
struct TestDefinition<'a> {
    id: String,
    name: &'a str,
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut files = BTreeMap::new();
        for mutant in &self.mutants {
            let source = self.source(mutant);
            let file = files.entry(source.path.as_str()).or_insert_with(|| File {
                language: "rust",
                source: source.text.strip_prefix('\u{feff}').unwrap_or(&source.text),
                mutants: Vec::new(),
            });
            file.mutants.push(MutantResult::new(mutant));
        }
        let mut test_files = BTreeMap::<_, TestFile>::new();
        for (id, test) in self.tests.iter().enumerate() {
            let (id, name) = (id.to_string(), &test.name);
            let file = test_files.entry(test.file.as_str()).or_default();
            file.tests.push(TestDefinition { id, name });
        }
        let document = Document {
            schema_version: "2",
            // Required, and used only for a viewer's colours. These are Stryker's own defaults.
            thresholds: json!({ "high": 80, "low": 60 }),
            framework: json!({ "name": "Suitesmith", "version": env!("CARGO_PKG_VERSION") }),
            project_root: self.root.display().to_string(),
            files,
            test_files,
            config: json!({
                "package": self.package,
                "excludedTests": self.excluded,
                "unmeasured": self.unmeasured,
            }),
        };
        document.serialize(serializer)
    }
}

impl<'a> MutantResult<'a> {
    fn new(mutant: &'a Mutant) -> Self {
        Self {
            id: mutant.id.to_string(),
            mutator_name: mutant.operator,
            description: format!("in {}", mutant.function),
            location: Location {
                start: mutant.span.start,
                end: mutant.span.end,
            },
            replacement: &mutant.replacement,
            status: mutant.status,
            status_reason: mutant
                .set_apart
                .map(|reason| format!("its function {reason}")),
            covered_by: mutant.covered_by.iter().map(usize::to_string).collect(),
            killed_by: mutant.killed_by.iter().map(usize::to_string).collect(),
        }
    }
}
