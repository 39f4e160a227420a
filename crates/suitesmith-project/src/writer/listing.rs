//! The lines of the files of tests.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::gate::Gate;
use super::imports::Imports;
use super::line::Line;
use super::piece::{self, Piece};
use super::remark;
use super::sections::{self, Section};
use super::set_up::{self, SetUp};
use super::support::Support;
use crate::case::{Expectation, TestFile};
use crate::printer::Printer;
use crate::subject::Subject;
use crate::syntax::Name;

/// The name of each module of tests inside a crate.
pub(crate) const MODULE: &str = "suitesmith_tests";
/// What such a module needs in a crate without `std`.
const STD: [&str; 4] = [
    "",
    "extern crate std;",
    "#[allow(unused_imports)]",
    "use self::std::{format, prelude::v1::*, vec};",
];

/// Files of tests without their headers, one after another, and where each part comes from.
#[derive(Default)]
pub(crate) struct Listing {
    pub lines: Vec<Line>,
    pub functions: Vec<Function>,
    /// The lines of each file, by the module that it tests from inside. That of the integration
    /// tests has none.
    pub files: BTreeMap<Option<Name>, Range<usize>>,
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
        let mut homes: BTreeMap<Option<Name>, Vec<Vec<Piece<'_>>>> = BTreeMap::new();
        for group in piece::groups(subject, file) {
            homes.entry(group[0].home.clone()).or_default().push(group);
        }
        let mut listing = Self::default();
        for (home, mut groups) in homes {
            let start = listing.lines.len();
            // A test that shows a difference is read alone.
            let pieces = groups.iter_mut().flatten().filter(|_| file.merged > 1);
            let set_ups = set_up::share(subject, pieces.collect());
            listing.add_file(subject, file, &groups, set_ups);
            listing.files.insert(home, start..listing.lines.len());
        }
        listing
    }

    pub fn text(&self, home: &Option<Name>) -> String {
        let lines = self
            .files
            .get(home)
            .map_or(&[][..], |it| &self.lines[it.clone()]);
        lines.iter().flat_map(|it| [&it.text, "\n"]).collect()
    }

    fn add_file(
        &mut self,
        subject: &Subject,
        file: &TestFile,
        groups: &[Vec<Piece<'_>>],
        set_ups: Vec<SetUp>,
    ) {
        let pieces = Vec::from_iter(groups.iter().flatten());
        let support = Support::all(subject, &pieces, set_ups);
        let imports = Imports::new(subject, &pieces, &support);
        self.lines.extend(
            file.module
                .iter()
                .map(|it| Line::new(format!("mod {it} {{"))),
        );
        self.lines
            .extend(allowing("#!", &file.allows).map(Line::new));
        // As an item of its own, a module leaves room for those that the file has already.
        for name in imports.crates().iter().filter(|_| file.module.is_none()) {
            self.lines
                .extend([Line::new(""), Line::new(format!("extern crate {name};"))]);
        }
        if pieces[0].home.is_some() && subject.instrumented.sources.is_without_std() {
            self.lines.extend(STD.map(Line::new));
        }
        self.lines.extend(imports.lines());
        let resolve = |path: &str| imports.resolve(path);
        let printer = Printer::new(&subject.model.library, &resolve);
        for item in &support {
            self.lines
                .extend(item.lines(printer, subject.instrumented.survey.edition));
        }
        for section in sections::divide(file, groups, &imports.names()) {
            self.add_section(subject, file, &section, printer);
        }
        self.lines
            .extend(file.module.iter().map(|_| Line::new("}")));
    }

    fn add_section(
        &mut self,
        subject: &Subject,
        file: &TestFile,
        section: &Section<'_>,
        printer: Printer<'_>,
    ) {
        if let Some(module) = &section.module {
            let gates = section.functions.iter().map(|(_, it)| it[0].gate.clone());
            self.lines.push(Line::new(""));
            self.lines
                .extend(Gate::attribute(&gates.collect()).map(Line::new));
            self.lines.extend(
                [format!("mod {module} {{"), "    use super::*;".to_owned()].map(Line::new),
            );
        }
        for function in &section.functions {
            self.add_function(subject, file, function, printer, section.module.as_deref());
        }
        self.lines
            .extend(section.module.iter().map(|_| Line::new("}")));
    }

    fn add_function(
        &mut self,
        subject: &Subject,
        file: &TestFile,
        (name, group): &(String, Vec<&Piece<'_>>),
        printer: Printer<'_>,
        module: Option<&str>,
    ) {
        let cases: Vec<usize> = group.iter().map(|it| it.position).collect();
        let shared = |text: String| Line::of(&cases, text).in_function(None);
        let requirements = Vec::from_iter(group.iter().flat_map(|it| it.case.requirements.clone()));
        let remark = remark::write(subject, &requirements).filter(|_| file.has_remarks);
        self.lines.push(Line::new(""));
        let frame = Frame::new(subject, name, group[0].body.is_async);
        let attributes = [frame.attribute].into_iter().chain(attributes(group));
        self.lines.extend(
            remark
                .into_iter()
                .chain(attributes)
                .chain([frame.opening])
                .map(shared),
        );
        let mut statements = Vec::new();
        for (position, piece) in group.iter().enumerate() {
            let is_long = |it: &Piece<'_>| it.body.lines.len() > 1;
            if position > 0 && (is_long(piece) || is_long(group[position - 1])) {
                self.lines.push(Line::new(""));
            }
            for (stmt, asserts) in &piece.body.lines {
                let text = printer.stmt(stmt);
                self.lines
                    .push(Line::of(&[piece.position], format!("    {text}")).in_function(*asserts));
                statements.push(text);
            }
        }
        self.lines.push(shared(frame.closing.to_owned()));
        let inside = group[0]
            .home
            .iter()
            .flat_map(|it| it.split("::").skip(1).chain([MODULE]));
        let name = Vec::from_iter(
            inside
                .chain(file.module.as_deref())
                .chain(module)
                .chain([&**name]),
        )
        .join("::");
        self.functions.push(Function {
            name,
            cases,
            statements,
        });
    }
}

/// What stands around the statements of a test.
struct Frame {
    attribute: String,
    opening: String,
    closing: &'static str,
}

impl Frame {
    fn new(subject: &Subject, name: &str, is_async: bool) -> Self {
        let plain = Self {
            attribute: "#[test]".to_owned(),
            opening: format!("fn {name}() {{"),
            closing: "}",
        };
        match subject
            .model
            .library
            .surroundings
            .tokio()
            .filter(|_| is_async)
        {
            Some(tokio) if tokio.has_macros => Self {
                attribute: format!(
                    "#[tokio::test{}]",
                    if tokio.can_pause {
                        "(start_paused = true)"
                    } else {
                        ""
                    }
                ),
                opening: format!("async {}", plain.opening),
                ..plain
            },
            Some(_) => Self {
                opening: format!("{} run_async(async {{", plain.opening),
                closing: "}); }",
                ..plain
            },
            None => plain,
        }
    }
}

fn attributes(group: &[&Piece<'_>]) -> impl Iterator<Item = String> {
    let expectation = match &group[0].case.expectation {
        Expectation::Passes => None,
        Expectation::Panics(text) if text.is_empty() => Some("#[should_panic]".to_owned()),
        Expectation::Panics(text) => Some(format!("#[should_panic(expected = {text:?})]")),
        Expectation::Fails(it) => Some(it.attribute()),
    };
    let lints = group.iter().flat_map(|it| it.case.repairs.allows.clone());
    let gate = Gate::attribute(&[group[0].gate.clone()].into());
    [gate, expectation, allowing("#", &lints.collect())]
        .into_iter()
        .flatten()
}

fn allowing(marker: &str, lints: &BTreeSet<String>) -> Option<String> {
    let list: Vec<&str> = lints.iter().map(String::as_str).collect();
    (!list.is_empty()).then(|| format!("{marker}[allow({})]", list.join(", ")))
}
