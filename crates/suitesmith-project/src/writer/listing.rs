//! The lines of a file of tests.

use std::collections::BTreeSet;

use super::gate::Gate;
use super::imports::Imports;
use super::line::Line;
use super::piece::{self, Piece};
use super::title::{self, Title};
use super::{remark, variables};
use crate::case::{Expectation, TestFile};
use crate::printer::Printer;
use crate::subject::Subject;
use crate::syntax::Node;

/// Functions that tests may call, which match the worker's own.
const HELPERS: [(&str, &str); 3] = [
    ("fits", include_str!("helpers/fits.rs")),
    ("hash_of", include_str!("helpers/hash_of.rs")),
    ("block_on", include_str!("helpers/block_on.rs")),
];

/// A file without its header, and where each part of it comes from.
#[derive(Default)]
pub(crate) struct Listing {
    pub lines: Vec<Line>,
    pub functions: Vec<Function>,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// As libtest knows it.
    pub name: String,
    pub cases: Vec<usize>,
    pub statements: Vec<String>,
}

impl Listing {
    pub fn new(subject: &Subject, file: &TestFile) -> Self {
        let groups = piece::groups(subject, file);
        let imports = Imports::new(subject, groups.iter().flatten());
        let mut listing = Self::default();
        listing.lines.extend(
            file.module
                .iter()
                .map(|it| Line::new(format!("mod {it} {{"))),
        );
        listing
            .lines
            .extend(allowing("#!", &file.allows).map(Line::new));
        // As an item of its own, a module leaves room for those that the file has already.
        for name in imports.crates().iter().filter(|_| file.module.is_none()) {
            listing
                .lines
                .extend([Line::new(""), Line::new(format!("extern crate {name};"))]);
        }
        listing.lines.extend(imports.lines());
        for (name, source) in HELPERS {
            let name = Node::Token(name.to_owned());
            let is_user = |it: &&Piece<'_>| {
                subject
                    .calls(&it.case.test)
                    .any(|call| call.code.contains(&name))
            };
            let gates = BTreeSet::from_iter(
                groups
                    .iter()
                    .flatten()
                    .filter(is_user)
                    .map(|it| it.gate.clone()),
            );
            if !gates.is_empty() {
                listing.lines.push(Line::new(""));
                listing.lines.extend(Gate::attribute(&gates).map(Line::new));
                listing.lines.extend(source.lines().map(Line::new));
            }
        }
        let mut taken = imports.names();
        let titles = Vec::from_iter(
            groups
                .iter()
                .map(|it| Title::shared(it.iter().map(|it| &it.title))),
        );
        for (group, name) in groups.iter().zip(title::names(&titles)) {
            let name = variables::unique(&name, &mut taken);
            listing.add_function(subject, file, group, &imports, name);
        }
        listing
            .lines
            .extend(file.module.iter().map(|_| Line::new("}")));
        listing
    }

    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|it| [&it.text, "\n"]).collect()
    }

    fn add_function(
        &mut self,
        subject: &Subject,
        file: &TestFile,
        group: &[Piece<'_>],
        imports: &Imports,
        name: String,
    ) {
        let cases: Vec<usize> = group.iter().map(|it| it.position).collect();
        let shared = |text: String| Line::of(&cases, text).in_function(None);
        let requirements = Vec::from_iter(group.iter().flat_map(|it| it.case.requirements.clone()));
        let remark = remark::write(subject, &requirements).filter(|_| file.has_remarks);
        self.lines.push(Line::new(""));
        self.lines
            .extend(remark.into_iter().chain(attributes(group)).map(shared));
        self.lines.push(shared(format!("fn {name}() {{")));
        let resolve = |path: &str| imports.resolve(path);
        let mut statements = Vec::new();
        for piece in group {
            for (stmt, asserts) in &piece.body.lines {
                let text = Printer::new(&subject.model.library, &resolve).stmt(stmt);
                self.lines
                    .push(Line::of(&[piece.position], format!("    {text}")).in_function(*asserts));
                statements.push(text);
            }
        }
        self.lines.push(shared("}".to_owned()));
        let name = file
            .module
            .as_ref()
            .map_or(name.clone(), |it| format!("{it}::{name}"));
        self.functions.push(Function {
            name,
            cases,
            statements,
        });
    }
}

fn attributes(group: &[Piece<'_>]) -> impl Iterator<Item = String> {
    let expectation = match &group[0].case.expectation {
        Expectation::Passes => None,
        Expectation::Panics(text) if text.is_empty() => Some("#[should_panic]".to_owned()),
        Expectation::Panics(text) => Some(format!("#[should_panic(expected = {text:?})]")),
        Expectation::Fails(it) => Some(it.attribute()),
    };
    let lints = group.iter().flat_map(|it| it.case.repairs.allows.clone());
    let gate = Gate::attribute(&[group[0].gate.clone()].into());
    [
        Some("#[test]".to_owned()),
        gate,
        expectation,
        allowing("#", &lints.collect()),
    ]
    .into_iter()
    .flatten()
}

fn allowing(marker: &str, lints: &BTreeSet<String>) -> Option<String> {
    let list: Vec<&str> = lints.iter().map(String::as_str).collect();
    (!list.is_empty()).then(|| format!("{marker}[allow({})]", list.join(", ")))
}
