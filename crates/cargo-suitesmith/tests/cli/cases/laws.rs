//! Laws, and the ranking of all findings.

use serde_json::{Value, json};

use super::Case;
use super::suites::Generated;
use crate::support::items;

const SETTINGS: &str = "[package.metadata.suitesmith.generate]\n";

/// The values of these fields of each finding.
fn findings(report: &Value, fields: [&str; 2]) -> Vec<String> {
    let line = |it: &Value| {
        fields
            .map(|field| it[field].as_str().unwrap_or("-"))
            .join(" ")
    };
    items(&report["findings"]).map(line).collect()
}

fn fixed(line: &str) -> &str {
    match line.split_once(" // fixed: ") {
        Some((_, fix)) => fix,
        None => line,
    }
}

#[test]
fn each_broken_law_is_found_once_and_no_test_pins_it() {
    let case = Generated::fixture("laws");
    case.append(
        "Cargo.toml",
        &format!("{SETTINGS}invariants = ['Span::is_ordered']"),
    );
    // Only `--fail-on-laws` makes these a failure.
    let report = case
        .run("generate --evaluations 150000 --fail-on-findings --json")
        .json(0);
    let mut found = findings(&report, ["law", "function"]);
    found.sort();
    assert_eq!(
        found,
        [
            "borrow <w::Key as Borrow<str>>::borrow",
            "clone <w::Ticket as Clone>::clone",
            "equality <w::Prefix as PartialEq>::eq",
            "hash <w::Tags as Hash>::hash",
            "invariant w::Span::advance",
            "iterator <w::Evens as Iterator>::size_hint",
            "length w::Stack::is_empty",
            "operator <w::Level as AddAssign>::add_assign",
            "ordering <w::Job as PartialOrd>::partial_cmp",
            "round-trip <w::Price as Display>::fmt",
            "round-trip w::escape",
        ]
    );
    let hash = items(&report["findings"])
        .find(|it| it["law"] == "hash")
        .unwrap();
    assert_eq!(hash["code"].as_str().unwrap().lines().count(), 7, "{hash}");

    let ignored = case.try_other("cargo", "test --test suitesmith -- --ignored");
    assert!(
        ignored.stdout.contains("0 passed; 11 failed"),
        "{ignored:?}"
    );
    let source = case.read("src/lib.rs");
    case.write(
        "src/lib.rs",
        &Vec::from_iter(source.lines().map(fixed)).join("\n"),
    );
    case.other("cargo", "test --test suitesmith -- --ignored");
}

#[test]
fn no_passing_test_asserts_an_answer_that_breaks_a_law() {
    let source = "#[derive(Debug, PartialEq)] pub struct Id(u8);
        impl std::fmt::Display for Id {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                if self.0 == 77 { write!(f, \"seven\") } else { write!(f, \"{}\", self.0) }
            }
        }
        impl std::str::FromStr for Id {
            type Err = std::num::ParseIntError;
            fn from_str(text: &str) -> Result<Self, Self::Err> { text.parse().map(Self) }
        }
        pub fn id(number: u8) -> Id { Id(number) }";
    let Generated { case, report } = Generated::of(Case::library(source), "");
    assert_eq!(findings(&report, ["kind", "law"]), ["law round-trip"]);
    assert_eq!(
        report["findings"][0]["values"][1],
        json!({ "name": "text", "value": "\"seven\"" })
    );
    case.run("generate --evaluations 4000 --fail-on-laws --json")
        .json(2);
    case.write("src/lib.rs", &source.replace("seven", "77"));
    case.other("cargo", "test --test suitesmith -- --include-ignored");

    case.write("src/lib.rs", source);
    let Generated { case, report } = Generated::of(case, "--no-laws");
    assert_eq!(report["findings"], json!([]));
    assert!(case.read("tests/suitesmith.rs").contains("seven"));
}

#[test]
fn a_law_that_was_never_promised_is_shown_only_on_request() {
    let case = Generated::fixture("customs");
    let report = case.run("generate --evaluations 30000 --json").json(0);
    assert_eq!(
        (&report["findings"], &report["laws"]["unlikely"]),
        (&json!([]), &json!(3))
    );
    let report = case
        .run("generate --evaluations 30000 --json --all-findings")
        .json(0);
    assert_eq!(
        findings(&report, ["function", "doubt"]),
        [
            "<w::Age as Display>::fmt most values break it, so it is not meant to hold",
            "<w::Hour as Display>::fmt a public field, a setting or an unchecked function may have made the value invalid",
            "w::quote its docs speak of a loss",
        ]
    );
}

#[test]
fn serde_may_lose_only_a_field_that_it_is_told_to_skip() {
    let case = Case::library(
        "use serde::{Deserialize, Serialize};
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        pub struct Cached { pub key: u8, #[serde(skip)] pub hits: u8 }
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        pub struct Measure { pub value: f64, pub nested: Option<Option<u8>> }
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        pub struct Renamed { #[serde(default, rename(serialize = \"ID\"))] pub id: u8 }
        pub fn sum(a: &Cached, b: &Measure, c: &Renamed) -> bool { a.key == c.id && b.value > 0.0 }",
    );
    case.append(
        "Cargo.toml",
        "[dependencies]\nserde = { version = '1', features = ['derive'] }\nserde_json = '1'",
    );
    let report = Generated::of(case, "--offline").report;
    assert_eq!(
        findings(&report, ["law", "function"]),
        ["serde <w::Renamed as Serialize>::serialize"]
    );
}

#[test]
fn findings_are_ranked_folded_and_accepted() {
    let Generated { case, report } = Generated::of(Generated::fixture("triage"), "");
    let ranked = ["initial high", "Queue::head medium", "area low"];
    assert_eq!(findings(&report, ["function", "likelihood"]), ranked);
    assert_eq!(items(&report["findings"][2]["also"]).count(), 1);
    let summary = case.run("generate --evaluations 4000").stdout;
    assert!(summary.contains("1 unlikely finding not shown") && !summary.contains("overflow"));

    let accept = |function: &str| format!("{{ function = '{function}', kind = 'Panic' }},");
    let manifest = case.read("Cargo.toml")
        + SETTINGS
        + "accepted-findings = ["
        + &accept("initial")
        + &accept("Queue::head");
    let gate = "generate --evaluations 4000 --fail-on-findings --json";
    case.write("Cargo.toml", &format!("{manifest}]"));
    case.run(gate).json(2);
    case.write("Cargo.toml", &format!("{manifest}{}]", accept("area")));
    case.write("src/lib.rs", &format!("\n\n{}", case.read("src/lib.rs")));
    case.run(gate).json(0);

    let sarif: Value =
        serde_json::from_str(&case.read("target/suitesmith/w/reports/findings.sarif")).unwrap();
    let first = &sarif["runs"][0]["results"][0];
    assert_eq!(
        [
            &first["ruleId"],
            &first["level"],
            &first["suppressions"][0]["status"]
        ],
        ["panic", "error", "accepted"]
    );
    assert_eq!(
        first["locations"][0]["physicalLocation"]["region"]["startLine"],
        9
    );

    case.write(
        "Cargo.toml",
        &format!("{}]", manifest.replace("Panic", "bug")),
    );
    case.run(gate).assert_refused("`bug` is not `panic`");
    case.write(
        "Cargo.toml",
        &format!("{manifest}]\ninvariants = ['Queue::head']"),
    );
    case.run(gate)
        .assert_refused("the invariant `Queue::head` is no function");
}
