//! `LABEL [qid:LIST] INDEX:VALUE … [# comment]`

use std::collections::HashMap;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use ndarray::Array2;

use super::{Reader, Rows, feature, is_gzip, label, open, quote, weight};
use crate::{Error, Gain, Table};

const MAX_INDEX: usize = 1_000_000;
/// Rows are held dense, so this is 4 GiB.
const MAX_VALUES: usize = 1 << 30;
const MAX_LINE: u64 = 64 << 20;

#[derive(Default)]
struct Parser {
    gain: Gain,
    labels: Vec<f64>,
    lists: Vec<usize>,
    list_numbers: HashMap<String, usize>,
    /// The index of each column, in the order first seen; and for each index, its column plus 1.
    indices: Vec<usize>,
    columns: Vec<u32>,
    /// For each column, the last row to set it, from 1.
    set_by: Vec<usize>,
    /// The rows, each as wide as the columns known by its end.
    values: Vec<f32>,
    widths: Vec<u32>,
}

pub(super) fn read(
    path: &Path,
    input: impl BufRead,
    reader: &Reader,
    labelled: bool,
) -> Result<Rows, Error> {
    let mut parser = Parser {
        gain: reader.gain,
        ..Parser::default()
    };
    lines(path, input, |line| parser.row(line, labelled))?;
    let rows = parser.widths.len();
    if rows == 0 {
        return Err(Error::file(path, "there are no rows"));
    }
    let labels = std::mem::take(&mut parser.labels);
    let mut lists = std::mem::take(&mut parser.lists);
    if labelled && lists.is_empty() {
        lists = lists_by_size(path, rows)?;
    }
    let is_weighted = labelled && reader.is_weighted;
    Ok(Rows {
        weights: is_weighted.then(|| weights(path)).transpose()?,
        table: parser.into_table()?,
        labels,
        lists,
    })
}

/// Gives `each` every line that holds more than a comment.
fn lines(
    path: &Path,
    mut input: impl BufRead,
    mut each: impl FnMut(&str) -> Result<(), String>,
) -> Result<(), Error> {
    let (mut bytes, mut number) = (Vec::new(), 0);
    loop {
        bytes.clear();
        match (&mut input).take(MAX_LINE).read_until(b'\n', &mut bytes) {
            Ok(0) => return Ok(()),
            Ok(length) if length as u64 == MAX_LINE => {
                return Err(Error::line(
                    path,
                    number + 1,
                    "the line is over 64 MiB long",
                ));
            }
            Ok(_) => {}
            Err(cause) => return Err(Error::io(path, cause)),
        }
        // Only comments may hold more than ASCII, and nothing is read from them.
        let text =
            str::from_utf8(&bytes).map_or_else(|_| String::from_utf8_lossy(&bytes), Into::into);
        for line in text.trim_end_matches(['\n', '\r']).split('\r') {
            number += 1;
            let line = line.split_once('#').map_or(line, |(line, _)| line).trim();
            if !line.is_empty() {
                each(line).map_err(|message| Error::line(path, number, message))?;
            }
        }
    }
}

impl Parser {
    fn row(&mut self, line: &str, labelled: bool) -> Result<(), String> {
        let mut fields = line.split_ascii_whitespace().peekable();
        match fields.next_if(|field| !field.contains(':')) {
            Some(text)
                if self.widths.is_empty() && line.contains([',', ';']) && !line.contains(':') =>
            {
                let text = quote(text);
                return Err(format!(
                    "{text} is not LETOR; if this is CSV, name it *.csv"
                ));
            }
            // Rows that are yet to be judged often have a label of -1.
            Some(text) if !labelled && text.parse::<f64>().is_ok() => {}
            Some(text) => self.labels.push(label(text, text.parse().ok(), self.gain)?),
            None if labelled => return Err("the row does not start with a label".to_owned()),
            None => {}
        }

        let (start, row, mut list) = (self.values.len(), self.widths.len() + 1, None);
        self.values.resize(start + self.indices.len(), 0.0);
        for field in fields {
            let colon = field.bytes().position(|byte| byte == b':');
            let colon = colon.ok_or_else(|| format!("{} is not INDEX:VALUE", quote(field)))?;
            let (name, text) = (&field[..colon], &field[colon + 1..]);
            let index = match name.parse() {
                Ok(index @ ..=MAX_INDEX) => index,
                _ if name.eq_ignore_ascii_case("qid") => {
                    if text.is_empty() || list.replace(text).is_some() {
                        return Err("a row takes one `qid:`, with a value".to_owned());
                    }
                    continue;
                }
                _ => {
                    let name = quote(name);
                    return Err(format!(
                        "the feature index {name} is not from 0 to {MAX_INDEX}"
                    ));
                }
            };
            if text.is_empty() {
                return Err(format!(
                    "feature `{index}` has no value; write `nan` if it is missing"
                ));
            }
            let column = self.column(index);
            if std::mem::replace(&mut self.set_by[column], row) == row {
                return Err(format!("feature `{index}` is given twice"));
            }
            self.values[start + column] = feature(index, text, text.parse().ok())?;
        }
        let width = self.indices.len();
        if row * width > MAX_VALUES {
            return Err(format!(
                "{row} rows of {width} features are over {MAX_VALUES} values"
            ));
        }
        self.widths.push(width as u32);
        if labelled {
            self.list(list, row)
        } else {
            Ok(())
        }
    }

    fn list(&mut self, name: Option<&str>, row: usize) -> Result<(), String> {
        match name {
            None if self.lists.is_empty() => Ok(()),
            None => Err("the row has no `qid:`, and those before it do".to_owned()),
            Some(_) if self.lists.len() + 1 < row => {
                Err("the row has a `qid:`, and those before it do not".to_owned())
            }
            Some(name) => {
                let next = self.list_numbers.len();
                let number = self.list_numbers.entry(name.to_owned()).or_insert(next);
                self.lists.push(*number);
                Ok(())
            }
        }
    }

    fn column(&mut self, index: usize) -> usize {
        if index >= self.columns.len() {
            self.columns.resize(index + 1, 0);
        }
        if self.columns[index] == 0 {
            self.indices.push(index);
            self.set_by.push(0);
            self.values.push(0.0);
            self.columns[index] = self.indices.len() as u32;
        }
        self.columns[index] as usize - 1
    }

    /// Widens the rows in place, last first, and puts the columns in the order of their indices.
    fn into_table(mut self) -> Result<Table, Error> {
        let (rows, width) = (self.widths.len(), self.indices.len());
        let mut end = self.values.len();
        if end < rows * width || !self.indices.is_sorted() {
            self.indices.sort_unstable();
            self.values.resize(rows * width, 0.0);
            let mut old = Vec::new();
            for (row, &known) in self.widths.iter().enumerate().rev() {
                old.clear();
                old.extend_from_slice(&self.values[end - known as usize..end]);
                end -= old.len();
                for (value, &index) in self.values[row * width..].iter_mut().zip(&self.indices) {
                    *value = *old.get(self.columns[index] as usize - 1).unwrap_or(&0.0);
                }
            }
        }
        let values = Array2::from_shape_vec((rows, width), self.values);
        let values = values.expect("every row has been widened");
        Ok(Table::new(self.indices, values)?.sparse())
    }
}

/// The file that is named as `data` is, with `ending` added.
fn beside(data: &Path, ending: &str) -> PathBuf {
    match is_gzip(data) {
        true => data.with_extension(ending),
        false => data.with_added_extension(ending),
    }
}

/// The weight of each row, from LightGBM's file of weights.
fn weights(data: &Path) -> Result<Vec<f64>, Error> {
    let path = beside(data, "weight");
    let input = open(&path).map_err(|cause| Error::io(&path, cause))?;
    let mut weights = Vec::new();
    lines(&path, input, |line| {
        weights.push(weight(line, line.parse().ok())?);
        Ok(())
    })?;
    Ok(weights)
}

/// The list of each row, from LightGBM's file of list sizes.
fn lists_by_size(data: &Path, rows: usize) -> Result<Vec<usize>, Error> {
    let path = ["query", "query.gz", "group"]
        .map(|ending| beside(data, ending))
        .into_iter()
        .find(|path| path.exists());
    let path = path.ok_or_else(|| {
        let sizes = beside(data, "query");
        let sizes = sizes.display();
        Error::file(
            data,
            format!("no row has a `qid:`, and there is no {sizes} with list sizes"),
        )
    })?;
    let input = open(&path).map_err(|cause: io::Error| Error::io(&path, cause))?;
    let mut lists = Vec::new();
    lines(&path, input, |line| {
        let size: usize = line
            .parse()
            .map_err(|_| format!("{} is not a size", quote(line)))?;
        if size > rows - lists.len() {
            return Err(format!(
                "the sizes pass the {rows} rows of {}",
                data.display()
            ));
        }
        lists.resize(lists.len() + size, lists.len());
        Ok(())
    })?;
    if lists.len() < rows {
        let (listed, data) = (lists.len(), data.display());
        let message = format!("the sizes add up to {listed}, and {data} has {rows} rows");
        return Err(Error::file(&path, message));
    }
    Ok(lists)
}
