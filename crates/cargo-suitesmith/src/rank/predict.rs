use std::path::PathBuf;

use serde_json::json;
use suitesmith::rank::{Model, Reader, Scorer};

use super::{Jobs, mention_missing};
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Arguments {
    /// A model that `rank train` saved
    model: PathBuf,
    /// Rows in LETOR or CSV, with or without labels and lists
    file: PathBuf,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(arguments: &Arguments, shell: &Shell) -> anyhow::Result<()> {
    arguments.jobs.apply()?;
    let model = Model::load(&arguments.model)?;
    let table = Reader::default()
        .features(model.features())
        .table(&arguments.file)?;
    mention_missing(&table, shell);
    let scores = model.predict(&table)?;
    shell.result(&json!({ "version": 1, "scores": scores }), || {
        scores.iter().map(|score| format!("{score}\n")).collect()
    })
}
