//! What `score` prints.

use std::collections::BTreeMap;

use suitesmith::fitness::Measures;
use suitesmith::score::{Comparison, Group, Paired, Score, Verdict};
use suitesmith::stats::FiveNumbers;
use suitesmith::trial::{decimal, percent};

use crate::text::{count, heading, printable, table};

/// The most conditions that are named. The reports have them all.
const MAX_UNPAIRED: usize = 20;
/// The columns that a box plot takes for the range from 0 to 1.
const PLOT_WIDTH: usize = 21;

pub fn score(score: &Score) -> String {
    let mut text = unpaired(score);
    text += &groups("depth", &score.by_depth);
    text += &groups("operator", &score.by_operator);
    let mut ratios = BTreeMap::from_iter(Measures::NAMES.into_iter().zip(score.measures.ratios()));
    ratios.insert("line", score.coverage.lines);
    let rows = score.figures().into_iter().map(|(name, value)| {
        let counts = score.counts();
        let parts = match ratios.get(name) {
            Some(ratio) => format!("{} of {}", ratio.covered, ratio.total),
            None if name == "mutation score" => format!("{} of {}", counts.killed, counts.total()),
            None => String::new(),
        };
        vec![name.to_owned(), value, parts]
    });
    text + &heading(&format!("{}: {}", score.package, score.suite))
        + &table(&["measure", "value", ""], "<><", rows)
}

fn unpaired(score: &Score) -> String {
    if score.unpaired.is_empty() {
        return String::new();
    }
    // Those that tests reach are the nearest to hand.
    let mut conditions = Vec::from_iter(&score.unpaired);
    conditions.sort_by_key(|it| !it.reached);
    let mut text = heading(&format!(
        "{} without an MC/DC pair",
        count(conditions.len(), "condition")
    ));
    for it in conditions.iter().take(MAX_UNPAIRED) {
        let (line, column) = (it.start.line, it.start.column);
        let source = printable(&console::truncate_str(&it.text, 60, "…"));
        let note = if it.reached { "" } else { " (not reached)" };
        text += &format!(
            "{}:{line}:{column}: `{source}` in {}{note}\n",
            it.file, it.function
        );
    }
    if conditions.len() > MAX_UNPAIRED {
        text += &format!(
            "and {} more in the reports\n",
            conditions.len() - MAX_UNPAIRED
        );
    }
    text
}

fn groups(key: &str, groups: &BTreeMap<impl ToString, Group>) -> String {
    if groups.is_empty() {
        return String::new();
    }
    let rows = groups.iter().map(|(key, group)| {
        vec![
            key.to_string(),
            group.counts.total().to_string(),
            percent(group.counts.fraction()),
            decimal(group.sbfl_score),
            decimal(group.sbfl_score_of_killed),
        ]
    });
    let header = [key, "mutants", "killed", "rScore", "of killed"];
    format!("\n{}", table(&header, "<>>>>", rows))
}

pub fn comparison(comparison: &Comparison) -> String {
    let (first, second) = (&comparison.score, &comparison.against);
    let figures = first.figures().into_iter().zip(second.figures());
    let figures = figures.map(|((name, a), (_, b))| vec![name.to_owned(), a, b]);
    let mut text = heading(&format!(
        "{}: {} against {}",
        first.package, first.suite, second.suite
    ));
    text += &table(&["measure", &first.suite, &second.suite], "<>>", figures);

    text += &heading("Wilcoxon's signed-rank test: the first suite above, the second below");
    let header = [
        "measure",
        "pairs",
        "p",
        "r",
        "mean",
        "0        0.5        1",
    ];
    text += &table(
        &header,
        "<>>>><",
        comparison.comparisons.iter().flat_map(paired),
    );

    text += &heading(&format!(
        "Advice, with `{}` as the generated suite",
        comparison.generated
    ));
    let with = |verdict| {
        comparison
            .advice
            .iter()
            .filter(move |it| it.verdict == verdict)
    };
    let enough = Vec::from_iter(with(Verdict::GeneratedSuffice).map(|it| it.function.as_str()));
    if !enough.is_empty() {
        text += &format!("{}: {}\n", Verdict::GeneratedSuffice, enough.join(", "));
    }
    for it in with(Verdict::KeepWritten).chain(with(Verdict::WriteTest)) {
        text += &format!(
            "{}:{}: {} for {}\n",
            it.file, it.line, it.verdict, it.function
        );
        text.extend(it.findings.iter().map(|finding| format!("    {finding}\n")));
    }
    text
}

fn paired(paired: &Paired) -> [Vec<String>; 2] {
    let test = [
        paired.name.clone(),
        paired.pairs.to_string(),
        match paired.wilcoxon.p.two_sided {
            ..0.001 => "<0.001".to_owned(),
            p => format!("{p:.3}"),
        },
        decimal(paired.wilcoxon.r),
    ];
    let suite = |it: usize| [decimal(Some(paired.means[it])), box_plot(&paired.boxes[it])];
    [
        [&test[..], &suite(0)].concat(),
        [&[const { String::new() }; 4][..], &suite(1)].concat(),
    ]
}

fn box_plot(five: &FiveNumbers) -> String {
    let [min, q1, median, q3, max] = [five.min, five.q1, five.median, five.q3, five.max]
        .map(|value| (value * (PLOT_WIDTH - 1) as f64).round() as usize);
    let cell = |column| match column {
        _ if column == median => '█',
        _ if (q1..=q3).contains(&column) => '▒',
        _ if column >= min => '─',
        _ => ' ',
    };
    (0..=max).map(cell).collect()
}
