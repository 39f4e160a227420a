use super::Status::{CompileError, Ignored, Killed, NoCoverage, Pending, Survived, Timeout};
use super::{Mutant, Report, Status, Suggestion};
use crate::sarif::uri;
use crate::trial::html::{Note, Page, Row, Tint};
use crate::trial::percent;

/// A page above those of several packages. `link` gives the relative path of a report's own page.
pub fn overview(reports: &[Report], link: impl Fn(&Report) -> String) -> String {
    let mut page = Page::new("Mutants of the workspace".to_owned(), &[]);
    let all = || {
        reports
            .iter()
            .flat_map(|it| &it.mutants)
            .map(|it| it.status)
    };
    page.figure("mutation score", percent(Status::score(all()).fraction()));
    for (status, count) in Status::counts(all()) {
        page.figure(status, count);
    }
    let row = |report: &Report| Row {
        page: Some(uri(&link(report))),
        ..score_row(&report.package, &report.mutants)
    };
    page.table(
        "Packages",
        &["Package", "Score", "Caught", "Survived", "Not reached"],
        reports.iter().map(row),
    );
    page.to_string()
}

fn score_row(name: &str, mutants: &[Mutant]) -> Row {
    let score = Status::score(mutants.iter().map(|it| it.status));
    let counts = [score.killed, score.survived, score.unreached].map(|it| it.to_string());
    Row::new(
        [name.to_owned(), percent(score.fraction())]
            .into_iter()
            .chain(counts),
    )
}

impl Report {
    /// A page that needs no other file, with each mutant under its line of source.
    pub fn html(&self) -> String {
        let mut page = Page::new(format!("Mutants of {}", self.package), &self.sources);
        page.legend = "Red: a mutant survived. Amber: no test reaches one. Green: all were caught.";
        page.figure("mutation score", percent(self.score().fraction()));
        for (status, count) in self.counts() {
            page.figure(status, count);
        }

        let by_file = self.mutants.chunk_by(|a, b| a.span.file == b.span.file);
        let columns = ["File", "Score", "Caught", "Survived", "Not reached"];
        page.table("Files", &columns, by_file.map(|it| self.file_row(it)));
        for (title, status) in [("Survived", Survived), ("Not reached", NoCoverage)] {
            let rows = self.with(status).map(|mutant| {
                let change = self.edit(mutant).to_string();
                Row::new([self.place(mutant), mutant.function.clone(), change])
                    .at(mutant.span.file, mutant.span.start.line)
            });
            page.table(title, &["Place", "Function", "Change"], rows);
        }
        let set_apart = self.mutants.iter().filter_map(|mutant| {
            let reason = format!("{} {}", mutant.function, mutant.set_apart?);
            Some(Row::new([
                self.place(mutant),
                self.edit(mutant).to_string(),
                reason,
            ]))
        });
        page.table("Set apart", &["Place", "Change", "Reason"], set_apart);
        page.unmeasured(&self.unmeasured);
        page.excluded(&self.excluded);

        for mutant in &self.mutants {
            let tint = match mutant.status {
                Killed | Timeout => Tint::Good,
                NoCoverage => Tint::Doubtful,
                Survived => Tint::Bad,
                Pending | CompileError | Ignored => continue,
            };
            if let Some(line) = page.mark(mutant.span.file, mutant.span.start.line, tint) {
                line.notes.push(self.note(mutant));
            }
        }
        page.to_string()
    }

    fn file_row(&self, mutants: &[Mutant]) -> Row {
        score_row(&self.source(&mutants[0]).path, mutants).at(mutants[0].span.file, 1)
    }

    fn note(&self, mutant: &Mutant) -> Note {
        let killer = mutant.killed_by.and_then(|test| self.tests.get(test));
        let killer = killer.map_or(String::new(), |test| format!(" in {}", test.name));
        let accepted = if mutant.is_accepted { ", accepted" } else { "" };
        let mut lines = self.edit(mutant).diff();
        lines.extend(mutant.suggestion.iter().map(|it| match it {
            Suggestion::Found { code, .. } => format!("\nThis test kills it:\n{code}"),
            Suggestion::NotFound { reason } => format!("\nNo test to suggest: {reason}"),
        }));
        Note {
            title: format!("{}: {}{killer}{accepted}", self.edit(mutant), mutant.status),
            lines,
            is_open: mutant.status == Status::Survived && !mutant.is_accepted,
        }
    }
}
