use super::{Failure, Report, Suspect};
use crate::trial::html::{Page, Row, Tint};

/// The most rows in the table of suspects. The heat map has them all.
const MAX_ROWS: usize = 100;

impl Report {
    /// A page that needs no other file, with the ranking as a heat map of the source.
    pub fn html(&self) -> String {
        let name = self.package.as_deref().unwrap_or("the spectrum");
        let mut page = Page::new(format!("Suspects in {name}"), &self.sources);
        page.legend = "Tinted lines ran in a failing test: the redder, the more suspicious. \
                       The margin has the rank.";
        page.figure("tests", self.tests);
        page.figure("failing", self.failures.len());
        if let Some(added) = &self.sharpened {
            page.figure("generated, failing", added.failing);
            page.figure("generated, passing", added.passing);
        }
        page.figure("formula", &self.formula);

        let row = |it: &Failure| Row::new([it.test.clone(), it.message.clone()]);
        page.table(
            "Failing tests",
            &["Test", "Message"],
            self.failures.iter().map(row),
        );
        let mut columns = vec!["Statement", "Rank", "Score", "Failing", "Passing", "Source"];
        columns.extend(
            self.suspects()
                .any(|it| it.reason.is_some())
                .then_some("Why"),
        );
        let rows = self.suspects().take(MAX_ROWS).map(|it| self.row(it));
        page.table("Most suspicious", &columns, rows);
        page.unmeasured(&self.unmeasured);
        page.excluded(&self.excluded);

        // Formulas differ in range, so the scale runs from the last suspect to the first.
        let most = self.suspects().next().map_or(0.0, |it| it.score);
        let least = self.suspects().last().map_or(0.0, |it| it.score);
        for suspect in self.suspects() {
            let heat = match most > least {
                true => (suspect.score - least) / (most - least),
                false => 1.0,
            };
            if let Some(span) = suspect.span
                && let Some(line) = page.mark(span.file, span.start.line, Tint::Heat(heat))
                && line.margin.is_empty()
            {
                line.margin = format!("#{}", suspect.rank);
            }
        }
        page.to_string()
    }

    fn row(&self, suspect: &Suspect) -> Row {
        let mut row = Row::new([
            suspect.name.clone(),
            suspect.rank.to_string(),
            format!("{:.3}", suspect.score),
            suspect.failing.to_string(),
            suspect.passing.to_string(),
            self.source(suspect).unwrap_or_default().to_owned(),
        ]);
        row.cells.extend(suspect.reason.clone());
        row.link = suspect.span.map(|span| (span.file, span.start.line));
        row
    }
}
