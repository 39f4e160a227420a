//! The tracefile format of LCOV's `geninfo(1)`.

use std::collections::BTreeSet;
use std::fmt::{self, Formatter};

use suitesmith_core::sites::{Function, SiteKind};

use crate::Tally;
use crate::structure::is_line;
use crate::tally::{Counted, line_runs, summarise};

impl Tally<'_> {
    /// The tally as an LCOV tracefile.
    ///
    /// A branch's count is the number of tests that took it. It is listed on the first line of the
    /// statement that holds its condition, as LCOV wants no branch on a line without a count.
    pub fn lcov(&self) -> String {
        let records = fmt::from_fn(|f| {
            for (file, sites) in self.group_by(|site| site.span.file) {
                if let Some(path) = self.table.files.get(file as usize) {
                    writeln!(f, "TN:\nSF:{}", one_line(path))?;
                    record(f, &self.table.functions, &sites)?;
                }
            }
            Ok(())
        });
        records.to_string()
    }
}

fn record(f: &mut Formatter, functions: &[Function], sites: &[Counted]) -> fmt::Result {
    let summary = summarise(sites);
    let mut names = BTreeSet::new();
    for (site, count) in sites
        .iter()
        .filter(|(site, _)| site.kind == SiteKind::Entry)
    {
        let start = site.span.start;
        // A comma would end the name.
        let mut name = one_line(&functions[site.function as usize].name).replace(',', ";");
        // Readers tell the functions of a file apart by name alone.
        if !names.insert(name.clone()) {
            name = format!("{name}@{}:{}", start.line, start.column);
        }
        writeln!(f, "FN:{},{name}\nFNDA:{},{name}", start.line, count.runs)?;
    }
    writeln!(
        f,
        "FNF:{}\nFNH:{}",
        summary.functions.total, summary.functions.covered
    )?;

    let conditions = sites
        .iter()
        .enumerate()
        .filter(|(_, (site, _))| site.kind == SiteKind::Condition);
    for (block, (index, (condition, count))) in conditions.enumerate() {
        let start = condition.span.start;
        let holder = sites[..index].iter().rfind(|(site, _)| {
            site.function == condition.function
                && is_line(site)
                && (site.kind == SiteKind::Entry
                    || (site.span.start..site.span.end).contains(&start))
        });
        let line = holder.map_or(start.line, |(site, _)| site.span.start.line);
        for (branch, tests) in count.outcomes.iter().rev().enumerate() {
            match count.runs {
                0 => writeln!(f, "BRDA:{line},{block},{branch},-")?,
                _ => writeln!(f, "BRDA:{line},{block},{branch},{tests}")?,
            }
        }
    }
    writeln!(
        f,
        "BRF:{}\nBRH:{}",
        summary.branches.total, summary.branches.covered
    )?;

    for (place, runs) in line_runs(sites.iter().copied()) {
        writeln!(f, "DA:{},{runs}", place.line)?;
    }
    writeln!(
        f,
        "LF:{}\nLH:{}\nend_of_record",
        summary.lines.total, summary.lines.covered
    )
}

/// The format has no escapes.
fn one_line(text: &str) -> String {
    text.replace(['\n', '\r'], " ")
}
