//! The `use` lines of a file, and the short names that they give.

use std::collections::{BTreeMap, BTreeSet};

use super::gate::Gate;
use super::line::Line;
use super::piece::Piece;
use super::support::Support;
use super::variables::RESERVED;
use crate::printer::Printer;
use crate::subject::Subject;
use crate::syntax::last_segment;

/// What every file may name without an import, by its path below `std`.
const PRELUDE: &str = "borrow::ToOwned boxed::Box clone::Clone cmp::Eq cmp::Ord cmp::PartialEq \
    cmp::PartialOrd convert::AsMut convert::AsRef convert::From convert::Into default::Default \
    iter::DoubleEndedIterator iter::ExactSizeIterator iter::Extend iter::IntoIterator \
    iter::Iterator marker::Copy marker::Send marker::Sized marker::Sync marker::Unpin ops::Drop \
    ops::Fn ops::FnMut ops::FnOnce option::Option result::Result string::String string::ToString \
    vec::Vec";
const PRELUDE_2021: &[&str] = &["convert::TryFrom", "convert::TryInto", "iter::FromIterator"];

/// Names that say little without their module.
const VAGUE: &[&str] = &[
    "serde_json::from_str",
    "serde_json::to_string",
    "std::fmt::Error",
    "tokio::io::join",
];

#[derive(Default)]
struct Users {
    cases: Vec<usize>,
    gates: BTreeSet<Gate>,
    is_trait: bool,
}

pub(super) struct Imports {
    edition: u16,
    /// How the paths of the crate's own items start, if the file is inside it.
    own: Option<String>,
    paths: BTreeMap<String, Users>,
    /// The helpers that the file declares.
    helpers: BTreeSet<&'static str>,
}

impl Imports {
    pub fn new(subject: &Subject, pieces: &[&Piece<'_>], support: &[Support<'_>]) -> Self {
        let is_inside = pieces.iter().any(|it| it.home.is_some());
        let calls = pieces.iter().flat_map(|it| subject.calls(&it.case.test));
        let mut imports = Self {
            own: is_inside.then(|| format!("{}::", subject.model.library.name)),
            edition: subject.instrumented.survey.edition,
            paths: BTreeMap::new(),
            helpers: calls.flat_map(|it| it.helpers.clone()).collect(),
        };
        for piece in pieces {
            for (line, _) in &piece.body.lines {
                for path in Printer::paths(&subject.model.library, |it| it.stmt(line)) {
                    imports.add(&path, piece);
                }
            }
            for path in subject.calls(&piece.case.test).flat_map(|it| &it.traits) {
                imports.add(path, piece).is_trait = true;
            }
        }
        for item in support {
            for path in Printer::paths(&subject.model.library, |it| item.items(it).concat()) {
                item.users
                    .iter()
                    .for_each(|piece| _ = imports.add(&path, piece));
            }
        }
        imports
    }

    /// The path as the file must spell it.
    fn spelled(&self, path: &str) -> String {
        let rest = self.own.as_ref().and_then(|it| path.strip_prefix(it));
        rest.map_or_else(|| path.to_owned(), |it| format!("crate::{it}"))
    }

    fn add(&mut self, path: &str, piece: &Piece<'_>) -> &mut Users {
        let users = self.paths.entry(self.spelled(path)).or_default();
        users.cases.push(piece.position);
        users.gates.insert(piece.gate.clone());
        users
    }

    fn prelude(&self) -> impl Iterator<Item = &str> {
        let later = PRELUDE_2021.iter().filter(|_| self.edition >= 2021);
        PRELUDE.split(' ').chain(later.copied())
    }

    fn is_in_prelude(&self, path: &str) -> bool {
        path.strip_prefix("std::")
            .is_some_and(|rest| self.prelude().any(|it| it == rest))
    }

    fn is_imported(&self, path: &str) -> bool {
        let name = last_segment(path);
        let mut others = self
            .paths
            .keys()
            .map(String::as_str)
            .filter(|it| *it != path)
            .chain(self.prelude().chain(RESERVED.iter().copied()));
        !VAGUE.contains(&path)
            && !self.helpers.contains(name)
            && !others.any(|other| last_segment(other) == name)
    }

    /// The names that a function or a module must not take.
    pub fn names(&self) -> BTreeSet<String> {
        self.paths
            .keys()
            .flat_map(|path| [last_segment(path), path.split("::").next().unwrap_or(path)])
            .chain(self.helpers.iter().copied())
            .chain(["std", "core", "tokio", "factories"])
            .map(str::to_owned)
            .collect()
    }

    /// How the file names what has this path.
    pub fn resolve(&self, path: &str) -> String {
        let path = &self.spelled(path);
        match self.is_in_prelude(path) || self.is_imported(path) {
            true => last_segment(path).to_owned(),
            false if self.edition == 2015 && !path.starts_with("crate::") => format!("::{path}"),
            false => path.to_owned(),
        }
    }

    /// The crates that edition 2015 must declare.
    pub fn crates(&self) -> BTreeSet<&str> {
        self.paths
            .keys()
            .filter_map(|path| path.split("::").next())
            .filter(|it| {
                self.edition == 2015 && self.own.is_none() && !["std", "crate"].contains(it)
            })
            .collect()
    }

    /// Each name stands on a line of its own, so that an error tells which it is.
    pub fn lines(&self) -> Vec<Line> {
        let mut groups: BTreeMap<_, Vec<(String, &[usize])>> = BTreeMap::new();
        for (path, users) in self
            .paths
            .iter()
            .filter(|(path, _)| !self.is_in_prelude(path))
        {
            let (module, name) = match path.rsplit_once("::") {
                Some((module, name)) if self.is_imported(path) => (module, name.to_owned()),
                Some((module, name)) if users.is_trait => (module, format!("{name} as _")),
                _ => continue,
            };
            let key = (
                !path.starts_with("std::"),
                module,
                Gate::attribute(&users.gates),
            );
            groups.entry(key).or_default().push((name, &users.cases));
        }
        let (mut lines, mut previous) = (Vec::new(), None);
        for ((is_ours, module, attribute), names) in groups {
            lines.extend((previous != Some(is_ours)).then(|| Line::new("")));
            previous = Some(is_ours);
            lines.extend(attribute.map(Line::new));
            let cases = Vec::from_iter(names.iter().flat_map(|(_, cases)| cases.to_vec()));
            if let [(only, _)] = &names[..] {
                lines.push(Line::of(&cases, format!("use {module}::{only};")));
            } else {
                lines.push(Line::of(&cases, format!("use {module}::{{")));
                lines.extend(
                    names
                        .iter()
                        .map(|(name, cases)| Line::of(cases, format!("    {name},"))),
                );
                lines.push(Line::new("};"));
            }
        }
        lines
    }
}
