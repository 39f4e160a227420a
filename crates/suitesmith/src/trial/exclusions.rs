//! `#[mutants::exclude_re]`, whose patterns are written for the names that cargo-mutants gives.

use regex::Regex;

use super::{Error, text_at};
use crate::core::sites::{Mutant, Operator, Span};
use crate::project::harness::Harness;

pub(super) struct Exclusions<'a> {
    harness: &'a Harness,
    patterns: Vec<(Span, Regex)>,
}

impl<'a> Exclusions<'a> {
    pub fn of(harness: &'a Harness) -> Result<Self, Error> {
        let compile = |(span, pattern): &(Span, String)| match Regex::new(pattern) {
            Ok(regex) => Ok((*span, regex)),
            Err(source) => Err(Error::Pattern {
                file: harness.table().files[span.file as usize].clone(),
                line: span.start.line,
                source,
            }),
        };
        let patterns = harness
            .exclusions()
            .iter()
            .map(compile)
            .collect::<Result<_, _>>()?;
        Ok(Self { harness, patterns })
    }

    pub fn exclude(&self, mutant: &Mutant) -> bool {
        let place = mutant.span;
        let path = &self.harness.sources()[place.file as usize].path;
        self.patterns.iter().any(|(span, pattern)| {
            span.file == place.file
                && (span.start..=span.end).contains(&place.start)
                && names_of(self.harness, mutant, path)
                    .iter()
                    .any(|name| pattern.is_match(name))
        })
    }
}

/// Each name that cargo-mutants may have for a mutant in the file at `path`.
pub(super) fn names_of(harness: &Harness, mutant: &Mutant, path: &str) -> Vec<String> {
    let table = harness.table();
    let function = &table.functions[table.sites[mutant.site as usize].function as usize];
    let source = &harness.sources()[mutant.span.file as usize];
    let (name, new) = (&function.name, &mutant.replacement);
    let old = text_at(&source.text, mutant.span);
    let changes = match mutant.operator {
        Operator::DefaultReturns => {
            let whole = text_at(&source.text, function.span);
            let signature = whole.split(['{']).next().unwrap_or_default();
            let signature = signature.split(" where ").next().unwrap_or_default();
            let output = signature
                .rsplit_once(") ->")
                .map(|(_, it)| format!(" -> {}", it.trim()));
            let value = new.trim_matches(['{', '}', ' ']);
            let value = if value.is_empty() { "()" } else { value };
            vec![format!(
                "replace {name}{} with {value}",
                output.unwrap_or_default()
            )]
        }
        Operator::MatchArms => {
            let pattern = old.split("=>").next().unwrap_or_default().trim();
            vec![format!("delete match arm {pattern} in {name}")]
        }
        _ if new.is_empty() => vec![format!("delete {old} in {name}")],
        _ => vec![
            format!("replace {old} with {new} in {name}"),
            format!("replace match guard {old} with {new} in {name}"),
        ],
    };
    let start = mutant.span.start;
    let placed = |change: &String| format!("{path}:{}:{}: {change}", start.line, start.column);
    changes
        .iter()
        .map(placed)
        .chain(changes.iter().cloned())
        .collect()
}
