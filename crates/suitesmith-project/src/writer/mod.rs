//! Test cases as a Rust file.

mod assertion;
mod body;
mod details;
mod expression;
mod gate;
mod imports;
mod literal;
mod remark;
mod title;
mod variables;

use std::collections::BTreeSet;

use suitesmith_core::sequence::Variable;

use body::Body;
use gate::Gate;
use imports::Imports;
use title::Title;

use crate::subject::Subject;
use crate::suite::{Case, Expectation, Suite};

/// Functions that tests may call, which match the worker's own.
const HELPERS: [(&str, &str); 3] = [
    ("fits(", include_str!("helpers/fits.rs")),
    ("hash_of(", include_str!("helpers/hash_of.rs")),
    ("block_on(", include_str!("helpers/block_on.rs")),
];

/// A file without its header, and where each part of it comes from.
pub(crate) struct Layout {
    pub lines: Vec<Line>,
    pub functions: Vec<Function>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Line {
    pub text: String,
    /// The cases that are lost if it does not compile.
    pub cases: Vec<usize>,
    pub is_in_function: bool,
    /// The statement whose claim it asserts.
    pub asserts: Option<Variable>,
}

#[derive(Debug)]
pub(crate) struct Function {
    /// As libtest knows it.
    pub name: String,
    pub cases: Vec<usize>,
    pub statements: Vec<String>,
}

/// A case, and how it is written.
struct Piece<'a> {
    position: usize,
    case: &'a Case,
    title: Title,
    gate: Gate,
    body: Body,
}

impl Line {
    fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }
}

impl Layout {
    pub fn new(suite: &Suite<'_>) -> Self {
        let subject = suite.subject;
        let mut pieces: Vec<Piece<'_>> = suite
            .cases
            .iter()
            .enumerate()
            .map(|(position, case)| Piece::new(subject, position, case))
            .collect();
        pieces.sort_by_cached_key(|it| {
            (
                it.case.is_finding(),
                it.title.clone(),
                it.gate.clone(),
                it.body.lines.len(),
                it.length(),
            )
        });
        let mut imports = Imports::new(subject.instrumented.survey.edition);
        for piece in &pieces {
            piece
                .body
                .lines
                .iter()
                .for_each(|(text, _)| imports.add_paths(text, piece.position, &piece.gate));
            piece
                .body
                .traits
                .iter()
                .for_each(|path| imports.add_trait(path, piece.position, &piece.gate));
        }
        let mut layout = Self {
            lines: Vec::new(),
            functions: Vec::new(),
        };
        layout.lines.extend(allowing("#!", &suite.allows));
        // As an item of its own, a module leaves room for those that the file has already.
        if suite.module.is_none() {
            layout.lines.extend(
                imports
                    .crates()
                    .iter()
                    .flat_map(|name| [Line::new(""), Line::new(format!("extern crate {name};"))]),
            );
        }
        layout.lines.extend(imports.lines());
        for (call, source) in HELPERS {
            let users = pieces
                .iter()
                .filter(|it| it.case.calls(subject).any(|it| it.code.starts_with(call)));
            let gates: BTreeSet<Gate> = users.map(|it| it.gate.clone()).collect();
            if !gates.is_empty() {
                let lines = [String::new()]
                    .into_iter()
                    .chain(Gate::attribute(&gates))
                    .chain(source.lines().map(str::to_owned));
                layout.lines.extend(lines.map(Line::new));
            }
        }
        let mut taken = imports.names();
        let groups = groups(pieces, suite.merged);
        let titles = Vec::from_iter(groups.iter().map(|group| shared_title(group)));
        for (group, name) in groups.iter().zip(title::names(&titles)) {
            layout.add_function(suite, group, &imports, variables::unique(&name, &mut taken));
        }
        if let Some(module) = &suite.module {
            layout
                .lines
                .insert(0, Line::new(format!("mod {module} {{")));
            layout.lines.push(Line::new("}"));
            layout
                .functions
                .iter_mut()
                .for_each(|function| function.name = format!("{module}::{}", function.name));
        }
        layout
    }

    pub fn text(&self) -> String {
        self.lines
            .iter()
            .flat_map(|line| [&line.text, "\n"])
            .collect()
    }

    fn add_function(
        &mut self,
        suite: &Suite<'_>,
        group: &[Piece<'_>],
        imports: &Imports,
        name: String,
    ) {
        let first = &group[0];
        let cases: Vec<usize> = group.iter().map(|it| it.position).collect();
        let needs: Vec<_> = group.iter().flat_map(|it| it.case.needs.clone()).collect();
        let mut head: Vec<String> = remark::write(suite.subject, &needs)
            .filter(|_| suite.has_remarks)
            .into_iter()
            .collect();
        head.push("#[test]".to_owned());
        head.extend(Gate::attribute(&[first.gate.clone()].into()));
        head.extend(match &first.case.expectation {
            Expectation::Passes => None,
            Expectation::Panics(text) if text.is_empty() => Some("#[should_panic]".to_owned()),
            Expectation::Panics(text) => Some(format!("#[should_panic(expected = {text:?})]")),
            Expectation::Fails(it) => Some(it.attribute()),
        });
        head.extend(
            allowing(
                "#",
                &group
                    .iter()
                    .flat_map(|it| it.case.style.allows.clone())
                    .collect(),
            )
            .map(|line| line.text),
        );
        head.push(format!("fn {name}() {{"));
        self.lines.push(Line::new(""));
        self.lines.extend(head.into_iter().map(|text| Line {
            cases: cases.clone(),
            is_in_function: true,
            ..Line::new(text)
        }));
        let mut statements = Vec::new();
        for (piece, (text, asserts)) in group
            .iter()
            .flat_map(|piece| piece.body.lines.iter().map(move |line| (piece, line)))
        {
            let text = imports.resolve(text);
            self.lines.push(Line {
                text: format!("    {text}"),
                cases: vec![piece.position],
                is_in_function: true,
                asserts: *asserts,
            });
            statements.push(text);
        }
        self.lines.push(Line {
            cases: cases.clone(),
            is_in_function: true,
            ..Line::new("}")
        });
        self.functions.push(Function {
            name,
            cases,
            statements,
        });
    }
}

impl<'a> Piece<'a> {
    fn new(subject: &Subject, position: usize, case: &'a Case) -> Self {
        let body = body::write(subject, case);
        Self {
            position,
            case,
            title: Title::new(subject, case),
            gate: Gate::new(&case.features, body.is_wide),
            body,
        }
    }

    fn length(&self) -> usize {
        self.body.lines.iter().map(|(text, _)| text.len()).sum()
    }

    fn may_join(&self, other: &Self) -> bool {
        let is_one_line = |it: &Self| {
            it.body.lines.len() == 1
                && it.case.expectation == Expectation::Passes
                && !it.case.style.is_alone
        };
        is_one_line(self)
            && is_one_line(other)
            && (&self.title.call, &self.title.outcome, &self.gate)
                == (&other.title.call, &other.title.outcome, &other.gate)
    }
}

/// One-line cases of the same call and outcome read best as a table.
fn groups(pieces: Vec<Piece<'_>>, most: usize) -> Vec<Vec<Piece<'_>>> {
    let mut groups: Vec<Vec<Piece<'_>>> = Vec::new();
    for piece in pieces {
        match groups
            .iter_mut()
            .rev()
            .find(|group| group.len() < most && group[0].may_join(&piece))
        {
            Some(group) => group.push(piece),
            None => groups.push(vec![piece]),
        }
    }
    groups
}

fn shared_title(group: &[Piece<'_>]) -> Title {
    let mut title = group[0].title.clone();
    group.iter().for_each(|piece| title.share(&piece.title));
    title
}

fn allowing(marker: &str, lints: &BTreeSet<String>) -> Option<Line> {
    let list: Vec<&str> = lints.iter().map(String::as_str).collect();
    (!list.is_empty()).then(|| Line::new(format!("{marker}[allow({})]", list.join(", "))))
}
