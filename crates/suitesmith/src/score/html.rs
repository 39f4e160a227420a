use super::comparison::share;
use super::{Advice, Comparison, Condition, FunctionScore, Group, Paired, Reason, Score, Verdict};
use crate::fitness::Measures;
use crate::trial::html::{Note, Page, Plot, Row, Tint};
use crate::trial::{decimal, percent};

impl Score {
    /// The headline figures, each with its label, as reports print them.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let measures = self.measures.ratios().map(|it| percent(share(it)));
        let mut figures = vec![("tests", self.tests.to_string())];
        figures.push(("line", percent(share(self.coverage.lines))));
        figures.extend(Measures::NAMES.into_iter().zip(measures));
        figures.push(("DDU", decimal(Some(self.ddu))));
        if self.mutants.is_empty() {
            return figures;
        }
        figures.extend([
            ("mutation score", percent(self.mutation_score)),
            ("SBFL score", decimal(self.sbfl_score)),
            ("SBFL of killed", decimal(self.sbfl_score_of_killed)),
        ]);
        figures
    }

    /// A page that needs no other file, with the tables and the coverage of the source.
    pub fn html(&self) -> String {
        let title = format!("Score of {}: {}", self.package, self.suite);
        let mut page = Page::new(title, &self.sources);
        page.legend = "Red: a statement never ran. Amber: a condition lacks its MC/DC pair. \
                       The margin counts runs.";
        for (label, value) in self.figures() {
            page.figure(label, value);
        }
        let columns = |key| [key, "Mutants", "Killed", "SBFL score", "SBFL of killed"];
        page.table(
            "By nesting depth",
            &columns("Depth"),
            self.by_depth.iter().map(group),
        );
        page.table(
            "By operator",
            &columns("Operator"),
            self.by_operator.iter().map(group),
        );
        let columns = [&["Function"][..], &Measures::NAMES, &["Killed", "SBFL"]].concat();
        page.table("By function", &columns, self.functions.iter().map(function));
        let (columns, rows) = (["Place", "Condition", "Reached"], self.unpaired.iter());
        page.table(
            "Conditions without an MC/DC pair",
            &columns,
            rows.map(condition),
        );
        page.unmeasured(&self.unmeasured);
        page.excluded(&self.excluded);

        for &(span, runs) in &self.runs {
            let tint = if runs > 0 { Tint::Good } else { Tint::Bad };
            if let Some(line) = page.mark(span.file, span.start.line, tint)
                && line.margin.is_empty()
            {
                line.margin = if runs < 100_000 {
                    runs.to_string()
                } else {
                    "many".into()
                };
            }
        }
        for condition in self.unpaired.iter().filter(|it| it.reached) {
            page.mark(condition.span.file, condition.start.line, Tint::Doubtful);
        }
        page.to_string()
    }
}

impl Comparison {
    /// A page that needs no other file, with box plots, and the advice beside the source.
    pub fn html(&self) -> String {
        let (first, second) = (&self.score, &self.against);
        let title = format!(
            "{}: {} against {}",
            first.package, first.suite, second.suite
        );
        let mut page = Page::new(title, &first.sources);
        page.legend = "Red: write a test. Amber: keep the written tests. \
                       Green: generated tests suffice for the function.";
        for ((label, a), (_, b)) in first.figures().into_iter().zip(second.figures()) {
            page.figure(label, format!("{a} / {b}"));
        }
        page.plots = self.comparisons.iter().map(|it| self.plot(it)).collect();
        let mut sorted = Vec::from_iter(&self.advice);
        sorted.sort_by_key(|it| it.verdict);
        let columns = ["Function", "Advice", "Reasons"];
        page.table("Advice", &columns, sorted.into_iter().map(advice));
        page.unmeasured(&first.unmeasured);
        page.excluded(&[&first.excluded[..], &second.excluded].concat());

        for advice in &self.advice {
            if advice.verdict == Verdict::GeneratedSuffice {
                page.mark(advice.span.file, advice.line, Tint::Good);
            }
            for finding in &advice.findings {
                let is_gap = finding.reason <= Reason::Unchecked;
                let tint = if is_gap { Tint::Bad } else { Tint::Doubtful };
                for &number in &finding.lines {
                    if let Some(line) = page.mark(advice.span.file, number, tint) {
                        line.notes.push(Note {
                            title: finding.reason.to_string(),
                            lines: vec![advice.verdict.to_string()],
                            is_open: false,
                        });
                    }
                }
            }
        }
        page.to_string()
    }

    fn plot(&self, paired: &Paired) -> Plot {
        let names = [&self.score.suite, &self.against.suite]
            .into_iter()
            .zip(paired.means);
        let names = names.map(|(name, mean)| format!("{name}, mean {mean:.3}"));
        let (p, r) = (paired.wilcoxon.p.two_sided, decimal(paired.wilcoxon.r));
        let p = if p < 0.001 {
            "< 0.001".into()
        } else {
            format!("= {p:.3}")
        };
        Plot {
            title: paired.name.clone(),
            caption: format!("{} pairs, Wilcoxon p {p}, r = {r}", paired.pairs),
            boxes: names.zip(paired.boxes).collect(),
        }
    }
}

fn group((key, group): (impl ToString, &Group)) -> Row {
    Row::new([
        key.to_string(),
        group.counts.total().to_string(),
        percent(group.counts.fraction()),
        decimal(group.sbfl_score),
        decimal(group.sbfl_score_of_killed),
    ])
}

fn function(function: &FunctionScore) -> Row {
    let ratios = function.measures.ratios();
    let mut cells = vec![function.name.clone()];
    cells.extend(ratios.map(|it| format!("{}/{}", it.covered, it.total)));
    let counts = function.mutants.counts;
    cells.push(format!("{}/{}", counts.killed, counts.total()));
    cells.push(decimal(function.mutants.sbfl_score));
    Row::new(cells).at(function.span.file, function.line)
}

fn condition(it: &Condition) -> Row {
    let place = format!("{}:{}:{}", it.file, it.start.line, it.start.column);
    let reached = if it.reached { "yes" } else { "no" };
    Row::new([place, it.text.clone(), reached.into()]).at(it.span.file, it.start.line)
}

fn advice(it: &Advice) -> Row {
    let reasons = Vec::from_iter(it.findings.iter().map(ToString::to_string)).join("\n");
    Row::new([it.function.clone(), it.verdict.to_string(), reasons]).at(it.span.file, it.line)
}
