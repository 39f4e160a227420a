//! Sorts the functions of a file into a module for each type or source file, and names them.

use std::collections::BTreeSet;
use std::path::Path;

use heck::ToSnakeCase;

use super::piece::Piece;
use super::title::{self, Title};
use super::variables;
use crate::case::{MAX_MERGED, TestFile};

/// A file with no more functions than this needs no modules, and no module has fewer than the least.
const MAX_UNDIVIDED: usize = 16;
const LEAST_IN_MODULE: usize = 3;
/// The most lines of a function that holds cases which no name tells apart.
const MAX_LINES: usize = 24;

pub(super) struct Section<'p> {
    /// `None` for the top of the file.
    pub module: Option<String>,
    pub functions: Vec<(String, Vec<&'p Piece<'p>>)>,
}

/// No function or module gets one of the `taken` names.
pub(super) fn divide<'p>(
    file: &TestFile,
    groups: &'p [Vec<Piece<'p>>],
    taken: &BTreeSet<String>,
) -> Vec<Section<'p>> {
    let keys = Vec::from_iter(groups.iter().map(|it| key(&it[0])));
    let count = |key: &Option<String>| keys.iter().filter(|it| *it == key).count();
    let is_divided = groups.len() > MAX_UNDIVIDED
        && keys.iter().flatten().any(|it| Some(it) != keys[0].as_ref());
    let mut parts: Vec<(Option<String>, Vec<&Vec<Piece<'_>>>)> = Vec::new();
    for (group, key) in groups.iter().zip(&keys) {
        let key = key
            .clone()
            .filter(|_| is_divided && count(key) >= LEAST_IN_MODULE);
        match parts.iter_mut().find(|it| it.0 == key) {
            Some((_, members)) => members.push(group),
            None => parts.push((key, vec![group])),
        }
    }
    parts.sort_by_key(|(key, _)| key.is_some());
    let section = |(key, members): (Option<String>, Vec<&'p Vec<Piece<'p>>>)| {
        let mut titles = Vec::from_iter(
            members
                .iter()
                .map(|it| Title::shared(it.iter().map(|it| &it.title))),
        );
        titles
            .iter_mut()
            .filter(|it| Some(&it.owner) == key.as_ref())
            .for_each(|it| it.owner.clear());
        let functions = merged(file, title::names(&titles).into_iter().zip(members));
        let mut own = taken.clone();
        let functions = functions
            .into_iter()
            .map(|(name, pieces)| (variables::unique(&name, &mut own), pieces));
        let is_free = |name: &String| variables::unique(name, &mut taken.clone()) == *name;
        Section {
            module: key.map(|it| if is_free(&it) { it } else { it + "_tests" }),
            functions: functions.collect(),
        }
    };
    parts.into_iter().map(section).collect()
}

/// The type that a case is about, or else the module of its function. Findings stay at the top.
fn key(piece: &Piece<'_>) -> Option<String> {
    let of_file = || {
        let path = Path::new(&piece.title.location.as_ref()?.0);
        let path = if path.ends_with("mod.rs") {
            path.parent()?
        } else {
            path
        };
        let stem = path.file_stem()?.to_str()?.to_snake_case();
        Some(stem).filter(|it| {
            !matches!(&**it, "lib" | "main") && it.starts_with(|it: char| it.is_ascii_alphabetic())
        })
    };
    let owner = Some(piece.title.owner.clone()).filter(|it| it.len() > 1);
    owner
        .or_else(of_file)
        .filter(|_| piece.case.finding().is_none())
}

/// Cases of the same name share a function, where they can. A counter would say nothing.
fn merged<'p>(
    file: &TestFile,
    named: impl Iterator<Item = (String, &'p Vec<Piece<'p>>)>,
) -> Vec<(String, Vec<&'p Piece<'p>>)> {
    let lines = |pieces: &[&Piece<'_>]| pieces.iter().map(|it| it.body.lines.len()).sum::<usize>();
    let mut functions: Vec<(String, Vec<&Piece<'_>>)> = Vec::new();
    for (name, group) in named {
        let group = Vec::from_iter(group);
        // One case's variable may hide a function that the next one calls. That is then made plain.
        let has_room = |other: &[&Piece<'_>]| {
            other[0].can_share_with(group[0])
                && lines(other) + lines(&group) <= MAX_LINES
                && other
                    .iter()
                    .chain(&group)
                    .all(|it| !it.case.repairs.is_plain)
        };
        match functions
            .iter_mut()
            .find(|it| file.merged == MAX_MERGED && it.0 == name && has_room(&it.1))
        {
            Some((_, pieces)) => pieces.extend(group),
            None => functions.push((name, group)),
        }
    }
    functions
}
