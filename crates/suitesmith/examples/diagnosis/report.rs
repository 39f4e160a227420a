//! The stored scores as Markdown tables. Arms that were not run are left out.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::Value;
use suitesmith::core::sites::Operator;
use suitesmith::fitness::diagnosis::Guide;
use suitesmith::stats::{mean, wilcoxon_signed_rank};

use crate::Result;

/// For each package, each arm's score.
type Scores = BTreeMap<String, BTreeMap<String, Value>>;
/// Whether a mutant counts, given what two suites did with it.
type Subset = fn(&Value, &Value) -> bool;

pub fn print(output: &Path) -> Result {
    let mut scores = Scores::new();
    let stem = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(".json", "")
    };
    for package in fs::read_dir(output)? {
        let package = package?.path();
        for file in fs::read_dir(&package)?.flatten().map(|it| it.path()) {
            if file.extension().is_some_and(|it| it == "json") {
                let score = serde_json::from_slice(&fs::read(&file)?)?;
                scores
                    .entry(stem(&package))
                    .or_default()
                    .insert(stem(&file), score);
            }
        }
    }
    packages(&scores);
    comparisons(&scores)?;
    augmenting(&scores);
    Ok(())
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

fn mutants(score: &Value) -> impl Iterator<Item = &Value> {
    score["mutants"].as_array().into_iter().flatten()
}

/// The percentage of statements and branches together.
fn coverage(score: &Value) -> f64 {
    let sum = |field: &str| -> f64 {
        let kinds = ["statements", "branches"].iter();
        kinds
            .map(|kind| number(&score["coverage"][kind][field]))
            .sum()
    };
    100.0 * sum("covered") / sum("total")
}

fn packages(scores: &Scores) {
    println!(
        "| Crate | Authors | Coverage | Diagnosis | Tests | Covered % |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, arms) in scores {
        if let [Some(authors), Some(plain), Some(ours)] =
            ["authors", "coverage", "diagnosis"].map(|it| arms.get(it))
        {
            let [a, b, c] = [authors, plain, ours].map(|it| number(&it["sbfl_score"]));
            let tests = format!("{} → {}", plain["tests"], ours["tests"]);
            let covered = format!("{:.1} → {:.1}", coverage(plain), coverage(ours));
            println!("| {name} | {a:.3} | {b:.3} | {c:.3} | {tests} | {covered} |");
        }
    }
}

fn comparisons(scores: &Scores) -> Result {
    fn is_unseen(mutant: &Value) -> bool {
        let operator = serde_json::from_value(mutant["operator"].clone());
        operator.is_ok_and(|it| !Operator::CLASSIC.contains(&it))
    }
    fn both_kill(ours: &Value, theirs: &Value) -> bool {
        ours["killed"] == true && theirs["killed"] == true
    }
    let seen: [(&str, Subset); 3] = [
        ("all", |_, _| true),
        ("depth 3 and more", |it, _| number(&it["depth"]) >= 3.0),
        ("both kill", both_kill),
    ];
    let unseen: [(&str, Subset); 2] = [
        ("unseen operators", |it, _| is_unseen(it)),
        ("unseen, both kill", |a, b| is_unseen(a) && both_kill(a, b)),
    ];
    println!(
        "\n| Against | Mutants | Count | Mean of crates | Crates ahead | p | Mean of mutants | p |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let guides = Guide::ALL.iter().map(|guide| guide.name());
    for other in ["authors", "coverage", "padded"].into_iter().chain(guides) {
        seen.iter()
            .try_for_each(|subset| comparison(scores, ["diagnosis", other], subset))?;
    }
    let blind = ["blind-diagnosis", "blind-coverage"];
    unseen
        .iter()
        .try_for_each(|subset| comparison(scores, blind, subset))
}

fn comparison(scores: &Scores, arms: [&str; 2], (title, counts): &(&str, Subset)) -> Result {
    let (mut by_crate, mut by_mutant) = ((vec![], vec![]), (vec![], vec![]));
    for both in scores
        .values()
        .filter_map(|it| it.get(arms[0]).zip(it.get(arms[1])))
    {
        let pairs = mutants(both.0)
            .zip(mutants(both.1))
            .filter(|(a, b)| counts(a, b));
        let pairs =
            Vec::from_iter(pairs.map(|(a, b)| (number(&a["r_score"]), number(&b["r_score"]))));
        let (ours, theirs): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
        by_crate.extend(mean(&ours).ok().zip(mean(&theirs).ok()));
        by_mutant.extend(pairs);
    }
    if by_crate.0.is_empty() {
        return Ok(());
    }
    let p = |(ours, theirs): &(Vec<f64>, Vec<f64>)| -> Result<String> {
        Ok(match wilcoxon_signed_rank(ours, theirs)?.p.two_sided {
            ..0.001 => "<0.001".to_owned(),
            p => format!("{p:.3}"),
        })
    };
    let (ours, theirs) = &by_crate;
    println!(
        "| {} | {title} | {} | {:.3}, {:.3} | {} of {} | {} | {:.3}, {:.3} | {} |",
        arms[1],
        by_mutant.0.len(),
        mean(ours)?,
        mean(theirs)?,
        ours.iter().zip(theirs).filter(|(a, b)| a > b).count(),
        ours.len(),
        p(&by_crate)?,
        mean(&by_mutant.0)?,
        mean(&by_mutant.1)?,
        p(&by_mutant)?,
    );
    Ok(())
}

fn augmenting(scores: &Scores) {
    println!("\n| Crate | Tests | Covered % | Mutation score % |\n|---|--:|--:|--:|");
    for (name, arms) in scores {
        if let [Some(authors), Some(added), Some(together)] =
            ["authors", "augmented", "together"].map(|it| arms.get(it))
        {
            let pairs = mutants(authors).zip(mutants(added));
            let killed = pairs
                .filter(|(a, b)| a["killed"] == true || b["killed"] == true)
                .count();
            println!(
                "| {name} | {} + {} | {:.1} → {:.1} | {:.1} → {:.1} |",
                authors["tests"],
                added["tests"],
                coverage(authors),
                coverage(together),
                100.0 * number(&authors["mutation_score"]),
                100.0 * killed as f64 / mutants(authors).count() as f64,
            );
        }
    }
}
