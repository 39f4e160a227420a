//! CSV as spreadsheets save it: any of four separators, titles above the header, empty rows and
//! columns, decimal commas.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use csv::StringRecord;
use ndarray::Array2;

use super::cells::{Mark, mark, number};
use super::{Reader, Rows, feature, label, quote, weight};
use crate::names::{Names, key};
use crate::{Error, Gain, Table};

const LISTS: &[&str] = &["qid", "query_id", "query", "list", "group", "function"];
const LABELS: &[&str] = &["label", "relevance", "rel", "grade", "target"];
const WEIGHTS: &[&str] = &["weight", "weights", "sample_weight"];
/// These name a row, even where they hold numbers.
const ITEMS: &[&str] = &["id", "docid", "doc", "item", "name", "generator"];
/// The header is among this many first rows.
const TITLE_ROWS: usize = 50;

struct Sheet<'a> {
    path: &'a Path,
    separator: u8,
    header_line: u64,
    header: StringRecord,
    rows: Vec<(u64, StringRecord)>,
}

pub(super) fn read(
    path: &Path,
    mut input: impl Read,
    reader: &Reader,
    labelled: bool,
) -> Result<Rows, Error> {
    let mut text = String::new();
    input
        .read_to_string(&mut text)
        .map_err(|cause| match cause.kind() {
            std::io::ErrorKind::InvalidData => {
                Error::file(path, "not UTF-8; save it as \"CSV UTF-8\"")
            }
            _ => Error::io(path, cause),
        })?;
    let list_names = reader
        .list_column
        .as_deref()
        .map_or(LISTS.to_vec(), |name| vec![name]);
    let label_names = reader
        .label_column
        .as_deref()
        .map_or(LABELS.to_vec(), |name| vec![name]);
    let mut known = [&list_names[..], &label_names[..]].concat();
    known.extend(reader.features.iter().flatten().map(String::as_str));
    let sheet = Sheet::parse(
        path,
        &text.replace("\r\n", "\n").replace('\r', "\n"),
        &known,
    )?;

    let (list, label) = (sheet.find(&list_names)?, sheet.find(&label_names)?);
    let weight_names = reader.weight_column.as_deref();
    let weight_names = weight_names.map_or(WEIGHTS.to_vec(), |name| vec![name]);
    let weight = match (reader.is_weighted, labelled) {
        (true, true) => Some(sheet.need(&weight_names, "weights")?),
        (true, false) => sheet.find(&weight_names)?,
        (false, _) => None,
    };
    let features = match &reader.features {
        Some(names) => names
            .iter()
            .map(|name| sheet.need(&[name], "features"))
            .collect(),
        None => Ok(sheet.numeric(&[list, label, weight])),
    }?;
    let numbers: Vec<usize> = features
        .iter()
        .copied()
        .chain(label)
        .chain(weight)
        .collect();
    let decimal = sheet.decimal_mark(&numbers)?;
    let (mut labels, mut lists) = (Vec::new(), Vec::new());
    if labelled {
        lists = sheet.lists(sheet.need(&list_names, "lists")?)?;
        labels = sheet.labels(sheet.need(&label_names, "labels")?, decimal, reader.gain)?;
    }
    let weights = weight
        .filter(|_| labelled)
        .map(|it| sheet.weights(it, decimal));
    Ok(Rows {
        weights: weights.transpose()?,
        table: sheet.table(&features, decimal)?,
        labels,
        lists,
    })
}

/// The rows that hold anything, each with its line.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (u64, StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All);
    // Text in memory, with rows of any length, gives no errors.
    let records = builder
        .from_reader(text.as_bytes())
        .into_records()
        .flatten();
    records
        .filter(|record| record.iter().any(|cell| !cell.is_empty()))
        .map(|record| {
            // A record's position is before the empty lines that lead up to it.
            let (line, byte) = record
                .position()
                .map_or((0, 0), |at| (at.line(), at.byte()));
            let empty = text
                .bytes()
                .skip(byte as usize)
                .take_while(|&byte| byte == b'\n');
            (line + empty.count() as u64, record)
        })
}

fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or("")
}

impl<'a> Sheet<'a> {
    /// The header is the row, under any separator, with most `known` names; failing that, with
    /// most cells.
    fn parse(path: &'a Path, text: &str, known: &[&str]) -> Result<Self, Error> {
        let known: Vec<String> = known.iter().map(|name| key(name)).collect();
        let mut best = None;
        for separator in *b",;\t|" {
            for (at, (_, row)) in records(text, separator).take(TITLE_ROWS).enumerate() {
                let named = row.iter().filter(|cell| known.contains(&key(cell))).count();
                let merit = (named, row.iter().filter(|cell| !cell.is_empty()).count());
                if best.is_none_or(|(most, _, _)| merit > most) {
                    best = Some((merit, separator, at));
                }
            }
        }
        let empty = || Error::file(path, "there are no rows");
        let (_, separator, titles) = best.ok_or_else(empty)?;
        let mut records = records(text, separator).skip(titles);
        let (header_line, header) = records.next().ok_or_else(empty)?;
        // Files joined end to end repeat the header.
        let rows: Vec<_> = records.filter(|(_, row)| *row != header).collect();
        let spills = |row: &StringRecord| row.iter().skip(header.len()).any(|c| !c.is_empty());
        if let Some((line, row)) = rows.iter().find(|(_, row)| spills(row)) {
            let message = format!("{} cells, under a header of {}", row.len(), header.len());
            return Err(Error::line(path, *line, message));
        }
        let is_total = |row: &StringRecord| {
            ["total", "totals", "grandtotal"].contains(&key(cell(row, 0)).as_str())
        };
        match &rows[..] {
            [] => return Err(empty()),
            [.., (_, before), (line, last)] if is_total(last) && !is_total(before) => {
                return Err(Error::line(
                    path,
                    *line,
                    "this is a row of totals; remove it",
                ));
            }
            _ => {}
        }
        Ok(Self {
            path,
            separator,
            header_line,
            header,
            rows,
        })
    }

    /// The column with the first of `names` that any has.
    fn find(&self, names: &[&str]) -> Result<Option<usize>, Error> {
        let header = Names::new(self.header.iter());
        for name in names {
            match *header.matching(name) {
                [] => {}
                [column] => return Ok(Some(column)),
                _ => {
                    let message = format!("two columns are named `{name}`");
                    return Err(Error::line(self.path, self.header_line, message));
                }
            }
        }
        Ok(None)
    }

    fn need(&self, names: &[&str], role: &str) -> Result<usize, Error> {
        self.find(names)?.ok_or_else(|| {
            let found: Vec<String> = self.header.iter().take(20).map(quote).collect();
            let (names, found) = (names.join("` or `"), found.join(", "));
            let message = format!("no column `{names}` for the {role}; the header has {found}");
            Error::line(self.path, self.header_line, message)
        })
    }

    /// The named columns that hold a number, but for those `taken` and those that name a row.
    fn numeric(&self, taken: &[Option<usize>]) -> Vec<usize> {
        let is_number = |cell: &str| number(cell, '.').or_else(|| number(cell, ',')).is_some();
        let is_feature = |&column: &usize| {
            let name = key(&self.header[column]);
            let reserved = ["", "qid", "queryid"]
                .iter()
                .chain(ITEMS)
                .any(|&item| item == name);
            !reserved
                && !taken.contains(&Some(column))
                && self
                    .rows
                    .iter()
                    .any(|(_, row)| is_number(cell(row, column)))
        };
        (0..self.header.len()).filter(is_feature).collect()
    }

    fn decimal_mark(&self, columns: &[usize]) -> Result<char, Error> {
        let mut doubt = None;
        for (line, row) in &self.rows {
            for text in columns.iter().map(|&column| cell(row, column)) {
                match mark(text) {
                    Mark::Is(mark) => return Ok(mark),
                    // Where commas are decimal, spreadsheets separate by semicolons.
                    Mark::Either if text.contains(',') || self.separator == b';' => {
                        doubt = doubt.or(Some((*line, text)));
                    }
                    Mark::Either | Mark::Unknown => {}
                }
            }
        }
        let Some((line, text)) = doubt else {
            return Ok('.');
        };
        let message = format!(
            "{} may hold thousands or decimals; save numbers without thousands separators, or \
             with other than three decimals",
            quote(text)
        );
        Err(Error::line(self.path, line, message))
    }

    fn each<T>(
        &self,
        mut read: impl FnMut(&StringRecord) -> Result<T, String>,
    ) -> Result<Vec<T>, Error> {
        let at = |(line, row): &(u64, StringRecord)| {
            read(row).map_err(|message| Error::line(self.path, *line, message))
        };
        self.rows.iter().map(at).collect()
    }

    fn lists(&self, column: usize) -> Result<Vec<usize>, Error> {
        let mut numbers = HashMap::new();
        self.each(|row| match cell(row, column) {
            "" => Err(format!(
                "`{}` is empty; every row needs its list",
                &self.header[column]
            )),
            name => {
                let next = numbers.len();
                Ok(*numbers.entry(name.to_owned()).or_insert(next))
            }
        })
    }

    fn labels(&self, column: usize, decimal: char, gain: Gain) -> Result<Vec<f64>, Error> {
        self.each(|row| match cell(row, column) {
            "" => Err("the label is empty".to_owned()),
            text => label(text, number(text, decimal), gain),
        })
    }

    fn weights(&self, column: usize, decimal: char) -> Result<Vec<f64>, Error> {
        self.each(|row| weight(cell(row, column), number(cell(row, column), decimal)))
    }

    fn table(&self, columns: &[usize], decimal: char) -> Result<Table, Error> {
        let mut values = Vec::new();
        self.each(|row| {
            for &column in columns {
                let name = &self.header[column];
                let cut_short = || format!("the row ends before feature `{name}`");
                let text = row.get(column).ok_or_else(cut_short)?;
                values.push(feature(
                    name,
                    text,
                    number(text, decimal).map(|n| n as f32),
                )?);
            }
            Ok(())
        })?;
        let values = Array2::from_shape_vec((self.rows.len(), columns.len()), values);
        let names = columns.iter().map(|&column| &self.header[column]);
        Table::new(names, values.expect("every row gave every column"))
            .map_err(|error| Error::line(self.path, self.header_line, error.to_string()))
    }
}
