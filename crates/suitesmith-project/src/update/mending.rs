//! Repairs or removes what no longer compiles.

use std::collections::BTreeMap;
use std::ops::Range;

use cargo_metadata::diagnostic::{Applicability, DiagnosticLevel, DiagnosticSpan};
use syn::Stmt;

use super::bench::Bench;
use super::outline::{Edit, Import, Outline, TestFunction};
use crate::cargo::{Compiled, Diagnostic, rendered};
use crate::error::Error;
use crate::subject::Skipped;
use crate::syntax::last_segment;

/// rustc reports names, types and borrows in turn, and one removal leads to the next.
const MAX_BUILDS: usize = 24;
/// A test that still does not compile after so many of rustc's suggestions is given up.
const MAX_SUGGESTIONS: usize = 3;

pub(super) struct Mended {
    pub text: String,
    pub compiled: Compiled,
    pub repaired: Vec<Skipped>,
    pub removed: Vec<Skipped>,
}

/// With `is_ours` the file has no edits of the user's, and what goes need not stay as a comment.
pub(super) fn mend(bench: &Bench<'_>, mut text: String, is_ours: bool) -> Result<Mended, Error> {
    let mut mender = Mender {
        bench,
        is_ours,
        repaired: BTreeMap::new(),
        removed: BTreeMap::new(),
        suggestions: BTreeMap::new(),
    };
    let mut compiled = bench.compile(&text)?;
    for _ in 0..MAX_BUILDS {
        let outline = bench.outline(&text)?;
        let edits = mender.edits(&outline, &compiled);
        if edits.is_empty() {
            break;
        }
        text = outline.edited(edits);
        compiled = bench.compile(&text)?;
    }
    if compiled.launch.is_none() {
        return Err(bench.refusal(format!(
            "it does not compile, and no test is to blame:\n{}",
            rendered(&compiled.diagnostics)
        )));
    }
    mender
        .repaired
        .retain(|name, _| !mender.removed.contains_key(name));
    let list = |all: BTreeMap<String, String>| {
        all.into_iter()
            .map(|(item, reason)| Skipped::new(item, reason))
            .collect()
    };
    Ok(Mended {
        text,
        compiled,
        repaired: list(mender.repaired),
        removed: list(mender.removed),
    })
}

/// Takes out the imports that nothing uses any more, and in a file of ours the helpers.
pub(super) fn tidy(bench: &Bench<'_>, mut text: String, is_ours: bool) -> Result<String, Error> {
    let mut compiled = bench.compile(&text)?;
    for _ in 0..MAX_BUILDS {
        let outline = bench.outline(&text)?;
        let mut edits = Vec::new();
        for warning in &compiled.diagnostics {
            for byte in bench.places(warning).map(|it| it.byte_end as usize - 1) {
                let unused = match warning.code.as_ref().map(|it| &*it.code) {
                    Some("unused_imports") => outline
                        .imports
                        .iter()
                        .map(|it| &it.bytes)
                        .find(|it| it.contains(&byte)),
                    Some("dead_code") if is_ours => {
                        outline.others.iter().find(|it| it.contains(&byte))
                    }
                    _ => None,
                };
                edits.extend(unused.map(|it| outline.deletion(it)));
            }
        }
        let tidier = outline.edited(edits);
        if tidier == text {
            break;
        }
        compiled = bench.compile(&tidier)?;
        // A warning may be about only a part of an item.
        if compiled.launch.is_none() {
            break;
        }
        text = tidier;
    }
    Ok(text)
}

struct Mender<'b> {
    bench: &'b Bench<'b>,
    is_ours: bool,
    repaired: BTreeMap<String, String>,
    removed: BTreeMap<String, String>,
    /// How many of rustc's suggestions each test has had.
    suggestions: BTreeMap<String, usize>,
}

impl Mender<'_> {
    fn edits(&mut self, outline: &Outline<'_>, compiled: &Compiled) -> Vec<Edit> {
        let errors = compiled
            .diagnostics
            .iter()
            .filter(|it| it.level == DiagnosticLevel::Error);
        let bench = self.bench;
        let errors =
            Vec::from_iter(errors.flat_map(|error| bench.places(error).map(move |it| (error, it))));
        // Imports come first, since a test may be sound once they are.
        let mut edits = Vec::new();
        for (error, span) in &errors {
            edits.extend(
                imports_at(outline, span)
                    .into_iter()
                    .flat_map(|it| self.mend_import(outline, it, error)),
            );
        }
        if !edits.is_empty() {
            return edits;
        }
        let mut by_test: BTreeMap<&str, Vec<(&Diagnostic, usize)>> = BTreeMap::new();
        for (error, span) in errors {
            let byte = span.byte_start as usize;
            if let Some(test) = outline.test_at(byte) {
                by_test.entry(&test.name).or_default().push((error, byte));
            } else if let Some(item) = outline.others.iter().find(|it| it.contains(&byte)) {
                let head = outline.text[item.clone()]
                    .lines()
                    .find(|it| !it.trim_start().starts_with(['#', '/']));
                self.removed.insert(
                    head.unwrap_or_default().trim_matches([' ', '{']).to_owned(),
                    error.message.clone(),
                );
                edits.push(outline.removal(item, self.is_ours));
            }
        }
        for test in outline
            .tests
            .iter()
            .filter(|it| by_test.contains_key(&*it.name))
        {
            edits.extend(self.mend_test(outline, test, &by_test[&*test.name]));
        }
        edits
    }

    /// An item that has moved is imported from where it is now.
    fn mend_import(
        &mut self,
        outline: &Outline<'_>,
        import: &Import,
        error: &Diagnostic,
    ) -> Vec<Edit> {
        let library = &self.bench.subject.model.library;
        let mut paths = library
            .own_paths()
            .filter(|it| last_segment(it) == import.name);
        let key = format!("use {}", import.name);
        let (Some(path), None, false) =
            (paths.next(), paths.next(), self.repaired.contains_key(&key))
        else {
            self.removed.insert(key, error.message.clone());
            return vec![outline.deletion(&import.bytes)];
        };
        self.repaired.insert(key, format!("it is now `{path}`"));
        let attributes = &outline.text[import.item.start..import.keyword];
        let item = format!("{attributes}use {path}{};", import.rename);
        match import.bytes == import.item {
            true => vec![(import.item.clone(), item)],
            false => {
                let after = import.item.end..import.item.end;
                vec![
                    outline.deletion(&import.bytes),
                    (after, outline.new_line(import.item.start) + &item),
                ]
            }
        }
    }

    fn mend_test(
        &mut self,
        outline: &Outline<'_>,
        test: &TestFunction,
        errors: &[(&Diagnostic, usize)],
    ) -> Vec<Edit> {
        let (name, reason) = (test.name.clone(), errors[0].0.message.clone());
        let suggested: Option<Vec<Vec<Edit>>> = errors
            .iter()
            .map(|(error, _)| self.suggestion(test, error))
            .collect();
        let tries = self.suggestions.entry(name.clone()).or_default();
        *tries += 1;
        if let Some(edits) = suggested.filter(|_| *tries <= MAX_SUGGESTIONS) {
            self.repaired
                .entry(name)
                .or_insert(format!("{reason}; changed as rustc suggests"));
            return edits.concat();
        }
        // An assertion can go alone if no statement after it depends on what it does.
        let is_assertion = |it: &Stmt| matches!(it, Stmt::Macro(_));
        let is_table = test.statements.iter().all(|(_, it)| is_assertion(it));
        let is_broken = |bytes: &Range<usize>| errors.iter().any(|(_, byte)| bytes.contains(byte));
        let (broken, sound): (Vec<_>, Vec<_>) = test
            .statements
            .iter()
            .partition(|(bytes, _)| is_broken(bytes));
        let are_last = test
            .statements
            .iter()
            .rev()
            .take(broken.len())
            .all(|(bytes, it)| is_broken(bytes) && is_assertion(it));
        if !broken.is_empty()
            && (is_table || are_last)
            && sound.iter().any(|(_, it)| is_assertion(it))
        {
            self.repaired
                .insert(name, format!("{reason}; that assertion is gone"));
            return broken
                .iter()
                .map(|(bytes, _)| outline.removal(bytes, self.is_ours))
                .collect();
        }
        self.removed.insert(name, reason);
        vec![outline.removal(&test.bytes, self.is_ours)]
    }

    /// What rustc is sure of, such as a missing `&`, if that stays within the test.
    fn suggestion(&self, test: &TestFunction, error: &Diagnostic) -> Option<Vec<Edit>> {
        let edit = |span: &DiagnosticSpan| {
            let bytes = span.byte_start as usize..span.byte_end as usize;
            let is_sure = span.suggestion_applicability == Some(Applicability::MachineApplicable);
            let is_inside =
                self.bench.is_suite(&span.file_name) && test.bytes.contains(&bytes.start);
            span.suggested_replacement
                .clone()
                .filter(|_| is_sure && is_inside)
                .map(|it| (bytes, it))
        };
        let mut helps = error.children.iter().filter(|it| !it.spans.is_empty());
        helps.find_map(|it| it.spans.iter().map(edit).collect())
    }
}

/// The name that an error is about, or else all of its `use`, whose module is then at fault.
fn imports_at<'o>(outline: &'o Outline<'_>, span: &DiagnosticSpan) -> Vec<&'o Import> {
    let byte = span.byte_start as usize;
    let all = Vec::from_iter(outline.imports.iter().filter(|it| it.item.contains(&byte)));
    all.iter()
        .find(|it| it.bytes.contains(&byte))
        .map_or(all.clone(), |it| vec![it])
}
