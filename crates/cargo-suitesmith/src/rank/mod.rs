//! `cargo suitesmith rank`

mod eval;
mod faults;
mod generators;
mod predict;
mod train;

use std::num::NonZeroUsize;

use suitesmith::rank::{Gain, Reader, Table};

use crate::Status;
use crate::shell::Shell;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Learn a ranking model from a LETOR or CSV file
    Train(train::Arguments),
    /// Print a model's score for each row of a file, in the file's order
    Predict(predict::Arguments),
    /// Measure a saved model on a file, or cross-validate rankers and their settings on it
    Eval(eval::Arguments),
    /// Run test generators on each function of a package, and rank them
    Generators(generators::Arguments),
    /// Learn a model for `locate --formula learned` from the mutants of some packages
    Faults(faults::Arguments),
}

pub fn run(command: Command, shell: &Shell) -> anyhow::Result<Status> {
    match command {
        Command::Train(arguments) => train::run(&arguments, shell)?,
        Command::Predict(arguments) => predict::run(&arguments, shell)?,
        Command::Eval(arguments) => eval::run(&arguments, shell)?,
        Command::Faults(arguments) => faults::run(&arguments, shell)?,
        Command::Generators(arguments) => return generators::run(&arguments, shell),
    }
    Ok(Status::Done)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Data")]
struct Columns {
    /// The CSV column that names each row's list [default: qid, query, list, group or function]
    #[arg(long, value_name = "NAME")]
    list_column: Option<String>,
    /// The CSV column of labels [default: label, relevance, grade or target]
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// Weigh the rows by the CSV column `weight`, or by FILE.weight beside a LETOR file
    #[arg(long)]
    weighted: bool,
    /// Weigh the rows by this CSV column
    #[arg(long, value_name = "NAME")]
    weight_column: Option<String>,
    /// What a label is worth to NDCG: exponential (2^label − 1) or linear
    #[arg(long, default_value = "exponential")]
    gain: Gain,
    /// Learn from these features alone: CSV columns, or LETOR indices
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    columns: Vec<String>,
}

impl Columns {
    fn reader(&self) -> Reader {
        let mut reader = Reader::default().gain(self.gain);
        if self.weighted {
            reader = reader.weighted();
        }
        if let Some(name) = &self.weight_column {
            reader = reader.weight_column(name);
        }
        if let Some(name) = &self.list_column {
            reader = reader.list_column(name);
        }
        if let Some(name) = &self.label_column {
            reader = reader.label_column(name);
        }
        if !self.columns.is_empty() {
            reader = reader.features(&self.columns);
        }
        reader
    }
}

/// An empty cell may be a mistake, so it does not pass in silence.
fn mention_missing(table: &Table, shell: &Shell) {
    let (missing, all) = (table.missing(), table.values().len());
    if missing > 0 {
        shell.status("Missing", format_args!("{missing} of {all} values"));
    }
}

#[derive(clap::Args)]
struct Jobs {
    /// Threads to use, which do not change the result [default: the number of cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    fn apply(&self) -> anyhow::Result<()> {
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let threads = self.jobs.map_or(cores, |jobs| jobs.min(cores));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get());
        Ok(pool.use_current_thread().build_global()?)
    }
}
