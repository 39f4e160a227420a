//! One line that says what a test adds to those that were there.

use std::collections::BTreeSet;

use crate::case::Requirement;
use crate::subject::Subject;

pub(super) fn write(subject: &Subject, requirements: &[Requirement]) -> Option<String> {
    let table = subject.table();
    let (kills, covers): (Vec<Requirement>, Vec<Requirement>) =
        requirements.iter().partition(|it| it.mutant().is_some());
    let lines = |requirements: &[Requirement]| -> BTreeSet<(u32, u32)> {
        let spans = requirements.iter().filter_map(|it| match it.mutant() {
            Some(mutant) => Some(table.mutants[mutant as usize].span),
            None => Some(table.sites[it.site(table)? as usize].span),
        });
        spans.map(|span| (span.file, span.start.line)).collect()
    };
    let places = |lines: BTreeSet<(u32, u32)>| {
        let (file, line) = lines.first()?;
        let more = match lines.len() - 1 {
            0 => String::new(),
            1 => " and one more line".to_owned(),
            more => format!(" and {more} more lines"),
        };
        Some(format!(
            "{}:{line}{more}",
            table.files[*file as usize].escape_debug()
        ))
    };
    let mutants = if kills.len() == 1 {
        "a mutant".to_owned()
    } else {
        format!("{} mutants", kills.len())
    };
    Some(match (places(lines(&covers)), places(lines(&kills))) {
        (Some(covered), Some(_)) => format!("// Covers more of {covered}, and kills {mutants}."),
        (Some(covered), None) => format!("// Covers more of {covered}."),
        (None, killed) => format!("// Kills {mutants} at {}.", killed?),
    })
}
