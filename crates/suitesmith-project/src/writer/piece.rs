//! Written cases, and which of them share a function.

use super::body::{self, Body};
use super::gate::Gate;
use super::title::Title;
use crate::case::{Expectation, TestCase, TestFile};
use crate::printer::Printer;
use crate::subject::Subject;
use crate::syntax::Name;

/// A case, and how it is written.
pub(super) struct Piece<'a> {
    pub position: usize,
    pub case: &'a TestCase,
    /// The module that it stands in, unless it is an integration test.
    pub home: Option<Name>,
    pub title: Title,
    pub gate: Gate,
    pub body: Body,
}

/// The cases of each function, in the order of the source. One-line cases of the same call and
/// outcome read best as a table.
pub(super) fn groups<'a>(subject: &Subject, file: &'a TestFile) -> Vec<Vec<Piece<'a>>> {
    let pieces = file.cases.iter().enumerate();
    let mut pieces =
        Vec::from_iter(pieces.map(|(position, case)| Piece::new(subject, position, case)));
    let printer = Printer::long(&subject.model.library);
    pieces.sort_by_cached_key(|it| {
        let length: usize = it
            .body
            .lines
            .iter()
            .map(|(line, _)| printer.stmt(line).len())
            .sum();
        let size = (it.body.lines.len(), length);
        (
            it.case.finding().is_some(),
            it.title.clone(),
            it.gate.clone(),
            size,
        )
    });
    let mut groups: Vec<Vec<Piece<'_>>> = Vec::new();
    for piece in pieces {
        match groups
            .iter_mut()
            .rfind(|it| it.len() < file.merged && it[0].may_join(&piece))
        {
            Some(group) => group.push(piece),
            None => groups.push(vec![piece]),
        }
    }
    groups
}

impl<'a> Piece<'a> {
    fn new(subject: &Subject, position: usize, case: &'a TestCase) -> Self {
        let body = body::write(subject, case);
        let mut conditions = case.conditions.clone();
        let makes_link = subject
            .calls(&case.test)
            .any(|it| it.helpers.contains(&"scratch_link"));
        conditions.extend(makes_link.then(|| "unix".to_owned()));
        Self {
            position,
            case,
            home: subject.home(&case.test),
            title: Title::new(subject, case),
            gate: Gate::new(&conditions, body.is_wide),
            body,
        }
    }

    fn may_join(&self, other: &Self) -> bool {
        let [own, its] =
            [self, other].map(|it| (&it.title.owner, &it.title.call, &it.title.outcome));
        own == its
            && self.can_share_with(other)
            && self.body.lines.len() == 1
            && other.body.lines.len() == 1
    }

    pub fn can_share_with(&self, other: &Self) -> bool {
        let is_sociable =
            |it: &Self| it.case.expectation == Expectation::Passes && !it.case.repairs.is_alone;
        is_sociable(self)
            && is_sociable(other)
            && self.gate == other.gate
            && self.home == other.home
            && self.body.is_async == other.body.is_async
    }
}
