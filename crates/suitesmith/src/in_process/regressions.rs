//! The file in which a property's failing inputs are kept.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};
use struson::reader::{JsonReader, JsonStreamReader, ReaderSettings};
use struson::writer::{JsonStreamWriter, JsonWriter, WriterSettings};
use suitesmith_core::Version;
use suitesmith_core::sequence::Value;

use super::{Cause, Error};

/// A genome, as it is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Saved {
    /// An [`Input`](super::Input).
    Value(Value),
    /// The random bytes behind a value, and the seed of those that follow them.
    Bytes { bytes: Vec<u8>, tail: u64 },
}

#[derive(Default, Serialize, Deserialize)]
struct Document {
    version: Version<1>,
    failures: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// For the reader alone.
    cause: String,
    input: Saved,
}

/// There are none if the file does not exist.
pub(super) fn load(path: &Path) -> Result<Vec<Saved>, Error> {
    let document = read(path).map_err(|source| error(path, source))?;
    Ok(document.failures.into_iter().map(|it| it.input).collect())
}

pub(super) fn add(path: &Path, input: Saved, cause: &Cause) -> Result<(), Error> {
    let mut document = read(path).map_err(|source| error(path, source))?;
    if document.failures.iter().any(|known| known.input == input) {
        return Ok(());
    }
    let cause = cause.to_string();
    document.failures.push(Entry { cause, input });
    write(path, &document).map_err(|source| error(path, source))
}

fn error(path: &Path, source: io::Error) -> Error {
    let path = path.to_owned();
    Error::Regressions { path, source }
}

fn read(path: &Path) -> io::Result<Document> {
    if !path.try_exists()? {
        return Ok(Document::default());
    }
    let bytes = BufReader::new(File::open(path)?);
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    let settings = ReaderSettings {
        restrict_number_values: false,
        ..ReaderSettings::default()
    };
    let mut reader = JsonStreamReader::new_custom(text, settings);
    let document = reader.deserialize_next().map_err(io::Error::other)?;
    (reader.consume_trailing_whitespace()).map_err(io::Error::other)?;
    Ok(document)
}

fn write(path: &Path, document: &Document) -> io::Result<()> {
    let mut writer = JsonStreamWriter::new_custom(Vec::new(), WriterSettings::default());
    writer.serialize_value(document).map_err(io::Error::other)?;
    let mut text = writer.finish_document()?;
    text.push(b'\n');

    let path = std::path::absolute(path)?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
    file.write_all(&text)?;
    file.persist(path)?;
    Ok(())
}
