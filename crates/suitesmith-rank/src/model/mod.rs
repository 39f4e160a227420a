pub(crate) mod layers;
pub(crate) mod tree;

use std::io::{BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use struson::reader::{JsonReader, JsonStreamReader, ReaderSettings};
use struson::writer::{JsonStreamWriter, JsonWriter};

use self::layers::Network;
use self::tree::{Tree, add_scores};
use crate::{Error, Kind, Scorer, Table};

const FORMAT: &str = "suitesmith-rank";
const VERSION: u32 = 1;

/// What this crate's rankers learn. It predicts exactly the same after saving and loading.
#[derive(Debug, Clone, PartialEq)]
pub struct Model(Stored);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Stored {
    format: String,
    version: u32,
    ranker: Kind,
    rounds: usize,
    features: Vec<String>,
    importances: Vec<f64>,
    function: Function,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Function {
    Trees(Vec<Tree>),
    Network(Box<Network>),
}

impl Model {
    pub(crate) fn new(
        ranker: Kind,
        rounds: usize,
        table: &Table,
        weights: Vec<f64>,
        function: Function,
    ) -> Result<Self, Error> {
        let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        let model = Self(Stored {
            format: FORMAT.to_owned(),
            version: VERSION,
            ranker,
            rounds,
            features: table.names().to_vec(),
            importances: weights.iter().map(|weight| weight / total).collect(),
            function,
        });
        model.is_sound().then_some(model).ok_or(Error::Diverged)
    }

    /// The ranker that made it.
    pub fn ranker(&self) -> Kind {
        self.0.ranker
    }

    /// The rounds of training that it holds: fewer than were asked for, if training stopped early.
    pub fn rounds(&self) -> usize {
        self.0.rounds
    }

    /// The features that it reads.
    pub fn features(&self) -> &[String] {
        &self.0.features
    }

    /// Each feature's share of the model, largest first. For trees that is the gain of its splits;
    /// for networks, how far one standard deviation of it moves the training rows' scores.
    pub fn importances(&self) -> Vec<(&str, f64)> {
        let names = self.0.features.iter().map(String::as_str);
        let mut shares: Vec<_> = names.zip(self.0.importances.iter().copied()).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares
    }

    /// The model as versioned JSON.
    pub fn to_json(&self) -> String {
        let mut writer = JsonStreamWriter::new(Vec::new());
        let written = writer.serialize_value(&self.0);
        written.expect("a sound model has only finite numbers");
        let bytes = writer.finish_document().expect("memory can be written");
        String::from_utf8(bytes).expect("JSON is UTF-8")
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        let refuse = |why: String| Error::Data(format!("not a ranking model: {why}"));
        let header: Header = parse(json).map_err(refuse)?;
        if header.format != FORMAT {
            return Err(refuse(format!("its format is `{}`", header.format)));
        }
        if header.version != VERSION {
            return Err(Error::Data(format!(
                "the model has version {}, and this release reads version {VERSION}",
                header.version
            )));
        }
        let model = Self(parse(json).map_err(refuse)?);
        let unsound = || refuse("its parts do not fit together".to_owned());
        model.is_sound().then_some(model).ok_or_else(unsound)
    }

    /// Writes the JSON to a file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let write = || -> std::io::Result<()> {
            let directory = path.parent().unwrap_or(Path::new("."));
            // Unlike a plain temporary file, this one gets the usual permissions.
            let create = |path: &Path| std::fs::File::create_new(path);
            let mut file = tempfile::Builder::new().make_in(directory, create)?;
            file.write_all((self.to_json() + "\n").as_bytes())?;
            file.persist(path)?;
            Ok(())
        };
        write().map_err(|cause| Error::io(path, cause))
    }

    /// Reads a file that [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (path, mut json) = (path.as_ref(), String::new());
        std::fs::File::open(path)
            .and_then(|file| DecodeReaderBytes::new(BufReader::new(file)).read_to_string(&mut json))
            .map_err(|cause| Error::io(path, cause))?;
        Self::from_json(&json).map_err(|error| Error::file(path, error))
    }

    fn is_sound(&self) -> bool {
        let (features, importances) = (self.0.features.len(), &self.0.importances);
        let function = match &self.0.function {
            Function::Trees(trees) => trees.iter().all(|tree| tree.is_sound(features)),
            Function::Network(network) => network.is_sound(features),
        };
        function && importances.len() == features && importances.iter().all(|i| i.is_finite())
    }
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    let settings = ReaderSettings {
        restrict_number_values: false,
        ..ReaderSettings::default()
    };
    let mut reader = JsonStreamReader::new_custom(json.as_bytes(), settings);
    let value = reader.deserialize_next().map_err(|it| it.to_string())?;
    let end = reader.consume_trailing_whitespace();
    end.map_err(|it| it.to_string())?;
    Ok(value)
}

impl Scorer for Model {
    fn predict(&self, table: &Table) -> Result<Vec<f64>, Error> {
        let rows = table.columns(&self.0.features)?;
        let scores = match &self.0.function {
            Function::Trees(trees) => {
                let mut scores = vec![0.0; table.rows()];
                add_scores(trees, rows.view(), &mut scores);
                scores
            }
            Function::Network(network) => network.scores(rows.view()),
        };
        match scores.iter().position(|score| !score.is_finite()) {
            Some(row) => Err(Error::Data(format!("the score of row {row} overflows"))),
            None => Ok(scores),
        }
    }
}
