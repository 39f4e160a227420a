//! The page that every HTML report is: tables, then source with notes. It has no script.

use askama::Template;

use super::Excluded;
use crate::core::sites::Unmeasured;
use crate::project::harness::SourceFile;
use crate::stats::FiveNumbers;

#[derive(Template, Default)]
#[template(path = "trial/page.html")]
pub(crate) struct Page<'a> {
    pub title: String,
    /// The headline figures, each with its label.
    pub figures: Vec<(String, String)>,
    pub plots: Vec<Plot>,
    pub tables: Vec<Table>,
    /// What the colours of the source mean.
    pub legend: &'static str,
    pub files: Vec<Listing<'a>>,
}

pub(crate) struct Table {
    pub title: &'static str,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row>,
}

pub(crate) struct Row {
    pub cells: Vec<String>,
    /// The file and line to which the first cell leads.
    pub link: Option<(u32, u32)>,
    /// Or the page to which it does.
    pub page: Option<String>,
}

/// Box plots of values from 0 to 1.
pub(crate) struct Plot {
    pub title: String,
    pub caption: String,
    pub boxes: Vec<(String, FiveNumbers)>,
}

pub(crate) struct Listing<'a> {
    pub path: &'a str,
    pub lines: Vec<Line<'a>>,
}

#[derive(Default)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    pub tint: Option<Tint>,
    /// A few characters beside the line's number.
    pub margin: String,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Tint {
    Good,
    Doubtful,
    Bad,
    /// From 0 to 1.
    Heat(f64),
}

pub(crate) struct Note {
    pub title: String,
    pub lines: Vec<String>,
    pub is_open: bool,
}

impl<'a> Page<'a> {
    pub fn new(title: String, sources: &'a [SourceFile]) -> Self {
        let listing = |file: &'a SourceFile| {
            let line = |text| Line {
                text,
                ..Line::default()
            };
            Listing {
                path: &file.path,
                lines: file.text.lines().map(line).collect(),
            }
        };
        Self {
            title,
            files: sources.iter().map(listing).collect(),
            ..Self::default()
        }
    }

    pub fn figure(&mut self, label: impl ToString, value: impl ToString) {
        self.figures.push((label.to_string(), value.to_string()));
    }

    /// Adds a table, unless it has no rows.
    pub fn table(
        &mut self,
        title: &'static str,
        columns: &[&'static str],
        rows: impl IntoIterator<Item = Row>,
    ) {
        let (columns, rows) = (columns.to_vec(), Vec::from_iter(rows));
        if !rows.is_empty() {
            self.tables.push(Table {
                title,
                columns,
                rows,
            });
        }
    }

    pub fn excluded(&mut self, excluded: &[Excluded]) {
        let row = |it: &Excluded| {
            Row::new([
                it.test.to_string(),
                it.explanation().into(),
                format!("{}\n{}", it.message, it.advice).trim().to_owned(),
            ])
        };
        let columns = ["Test", "Reason", "Message"];
        self.table("Tests left out", &columns, excluded.iter().map(row));
    }

    pub fn unmeasured(&mut self, unmeasured: &[Unmeasured]) {
        let row = |it: &Unmeasured| {
            let place = format!("{}:{}", it.file, it.line);
            Row::new([place, it.item.clone(), it.reason.to_string()])
        };
        self.table(
            "Not measured",
            &["Place", "Code", "Reason"],
            unmeasured.iter().map(row),
        );
    }

    /// Tints a line, unless it has a stronger tint, and gives it.
    pub fn mark(&mut self, file: u32, line: u32, tint: Tint) -> Option<&mut Line<'a>> {
        let lines = &mut self.files.get_mut(file as usize)?.lines;
        let line = lines.get_mut(line.checked_sub(1)? as usize)?;
        if line.tint < Some(tint) {
            line.tint = Some(tint);
        }
        Some(line)
    }
}

impl Row {
    pub fn new(cells: impl IntoIterator<Item = String>) -> Self {
        Self {
            cells: cells.into_iter().collect(),
            link: None,
            page: None,
        }
    }

    pub fn at(mut self, file: u32, line: u32) -> Self {
        self.link = Some((file, line));
        self
    }
}

impl Listing<'_> {
    fn is_marked(&self) -> bool {
        self.lines.iter().any(|line| line.tint.is_some())
    }
}

impl Plot {
    /// Where a value lies on the axis.
    fn x(&self, value: &f64) -> f64 {
        (10.0 + 300.0 * value).round()
    }
}
