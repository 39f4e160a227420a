use super::Status::{CompileError, Ignored, Killed, NoCoverage, Pending, Survived, Timeout};
use super::{Mutant, Report, Status};
use crate::trial::html::{Note, Page, Row, Tint};
use crate::trial::percent;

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
        let score = Status::score(mutants.iter().map(|it| it.status));
        let counts = [score.killed, score.survived, score.unreached].map(|it| it.to_string());
        let head = [
            self.source(&mutants[0]).path.clone(),
            percent(score.fraction()),
        ];
        Row::new(head.into_iter().chain(counts)).at(mutants[0].span.file, 1)
    }

    fn note(&self, mutant: &Mutant) -> Note {
        let killer = mutant.killed_by.and_then(|test| self.tests.get(test));
        let killer = killer.map_or(String::new(), |test| format!(" in {}", test.name));
        Note {
            title: format!("{}: {}{killer}", self.edit(mutant), mutant.status),
            lines: self.edit(mutant).diff(),
            is_open: mutant.status == Status::Survived,
        }
    }
}
