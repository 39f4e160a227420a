//! LETOR and CSV files.

mod cells;
mod letor;
mod sheet;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::dataset::is_weight;
use crate::{Dataset, Error, Gain, Table};

/// How R, pandas, SQL, spreadsheets and Weka write a missing value.
const MISSING: &[&str] = &["", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "?"];

/// Reads ranking data: CSV if the name ends in `.csv` or `.tsv`, and otherwise LETOR (SVMlight).
/// Either may be gzipped, with `.gz` after that.
///
/// A LETOR file's lists come from `qid:`, or else from a file of list sizes, named as it is with
/// `.query` added. A CSV file needs a header. Its features are all the columns that hold numbers,
/// but for the list, the label, and an `id`, `docid`, `doc`, `item`, `name` or `generator`.
#[derive(Debug, Clone, Default)]
pub struct Reader {
    list_column: Option<String>,
    label_column: Option<String>,
    weight_column: Option<String>,
    is_weighted: bool,
    gain: Gain,
    features: Option<Vec<String>>,
}

/// A file's contents. Labels and lists are empty unless they were asked for.
struct Rows {
    table: Table,
    labels: Vec<f64>,
    lists: Vec<usize>,
    weights: Option<Vec<f64>>,
}

impl Reader {
    /// The CSV column that names each row's list. By default `qid`, `query`, `query_id`, `list`,
    /// `group` or `function`.
    pub fn list_column(mut self, name: impl Into<String>) -> Self {
        self.list_column = Some(name.into());
        self
    }

    /// The CSV column of labels. By default `label`, `relevance`, `rel`, `grade` or `target`.
    pub fn label_column(mut self, name: impl Into<String>) -> Self {
        self.label_column = Some(name.into());
        self
    }

    /// Reads a [weight](Dataset::weighted) for each row: from a CSV file's column `weight`, or from
    /// a file named as a LETOR file is with `.weight` added, which has one a line.
    pub fn weighted(mut self) -> Self {
        self.is_weighted = true;
        self
    }

    /// Reads weights from this CSV column.
    pub fn weight_column(mut self, name: impl Into<String>) -> Self {
        self.weight_column = Some(name.into());
        self.weighted()
    }

    /// What the labels are worth, which also sets the highest that is allowed.
    pub fn gain(mut self, gain: Gain) -> Self {
        self.gain = gain;
        self
    }

    /// Reads these features alone. A LETOR feature's name is its index.
    pub fn features(mut self, names: impl IntoIterator<Item = impl ToString>) -> Self {
        self.features = Some(names.into_iter().map(|name| name.to_string()).collect());
        self
    }

    /// Reads features, labels and lists.
    pub fn dataset(&self, path: impl AsRef<Path>) -> Result<Dataset, Error> {
        let rows = self.read(path.as_ref(), true)?;
        let mut data = Dataset::with_gain(rows.table, rows.labels, rows.lists, self.gain);
        if let Some(weights) = rows.weights {
            data = data.and_then(|data| data.weighted(weights));
        }
        data.map_err(|error| Error::file(path.as_ref(), error))
    }

    /// Reads the features alone, for prediction. The file need have no labels or lists.
    pub fn table(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        Ok(self.read(path.as_ref(), false)?.table)
    }

    fn read(&self, path: &Path, labelled: bool) -> Result<Rows, Error> {
        let input = open(path).map_err(|cause| Error::io(path, cause))?;
        let name = path.to_string_lossy().to_lowercase();
        let name = name.trim_end_matches(".gz");
        if name.ends_with(".csv") || name.ends_with(".tsv") {
            return sheet::read(path, input, self, labelled);
        }
        let mut rows = letor::read(path, input, self, labelled)?;
        if let Some(names) = self.features.as_ref().filter(|&n| n != rows.table.names()) {
            let known = |name: &String| rows.table.names().contains(name);
            if !names.iter().any(known) {
                let message = format!("it has none of the features {}", names.join(", "));
                return Err(Error::file(path, message));
            }
            let table = rows.table.select(names);
            rows.table = table.map_err(|error| Error::file(path, error))?;
        }
        Ok(rows)
    }
}

fn is_gzip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("gz"))
}

fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let file = File::open(path)?;
    let bytes: Box<dyn Read> = if is_gzip(path) {
        Box::new(MultiGzDecoder::new(BufReader::new(file)))
    } else {
        Box::new(file)
    };
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    Ok(BufReader::with_capacity(1 << 16, text))
}

/// A user's text for a message, cut short if it is long.
fn quote(text: &str) -> String {
    let start: String = text.chars().take(40).collect();
    let rest = if start.len() < text.len() { "…" } else { "" };
    format!("`{}{rest}`", start.replace(char::is_control, "\u{fffd}"))
}

fn label(text: &str, number: Option<f64>, gain: Gain) -> Result<f64, String> {
    let refuse = || {
        let (text, most) = (quote(text), gain.max_label());
        let is_amount = number.is_some_and(|label| Gain::Linear.allows(label));
        let hint = if is_amount {
            "; linear gain allows more"
        } else {
            ""
        };
        format!("the label {text} is not a number from 0 to {most}{hint}")
    };
    number
        .filter(|&label| gain.allows(label))
        .ok_or_else(refuse)
}

fn weight(text: &str, number: Option<f64>) -> Result<f64, String> {
    let refuse = || format!("the weight {} is not a number of 0 or more", quote(text));
    number
        .filter(|&weight| is_weight(weight))
        .ok_or_else(refuse)
}

fn feature(name: impl std::fmt::Display, text: &str, number: Option<f32>) -> Result<f32, String> {
    let is_missing = || MISSING.iter().any(|it| it.eq_ignore_ascii_case(text));
    let refuse = || format!("feature `{name}` is {}, not a finite number", quote(text));
    let value = number.or_else(|| is_missing().then_some(f32::NAN));
    value.filter(|it| !it.is_infinite()).ok_or_else(refuse)
}
