//! The terminal: progress and messages go to standard error, and results to standard output.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};

use clap::ColorChoice;
use console::{StyledObject, style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use serde_json::{Value, json};
use suitesmith::search::Cancellation;
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::time::uptime;

/// The status of a process that SIGINT ended, by the shell's custom.
const INTERRUPTED: i32 = 130;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct ShellArguments {
    /// Print one JSON document to standard output, and nothing else
    #[arg(long, global = true)]
    json: bool,
    /// Print no progress
    #[arg(short, long, global = true)]
    quiet: bool,
    /// Say what is built, withdrawn and dropped; twice for each command too
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// When to use colour
    #[arg(
        long,
        global = true,
        value_name = "WHEN",
        env = "CARGO_TERM_COLOR",
        default_value = "auto"
    )]
    color: ColorChoice,
}

pub struct Shell {
    pub json: bool,
    quiet: bool,
    cancellation: OnceLock<Cancellation>,
    gathered: Mutex<Option<Vec<Value>>>,
    warned: Mutex<BTreeSet<String>>,
}

impl Shell {
    pub fn new(arguments: &ShellArguments) -> Self {
        if arguments.color != ColorChoice::Auto {
            console::set_colors_enabled(arguments.color == ColorChoice::Always);
            console::set_colors_enabled_stderr(arguments.color == ColorChoice::Always);
        }
        let level = match arguments.verbose {
            0 => LevelFilter::OFF,
            1 => LevelFilter::INFO,
            _ => LevelFilter::DEBUG,
        };
        let log = tracing_subscriber::fmt().with_writer(io::stderr);
        log.with_max_level(level).with_timer(uptime()).init();
        Self {
            json: arguments.json,
            quiet: arguments.quiet,
            cancellation: OnceLock::new(),
            gathered: Mutex::new(None),
            warned: Mutex::default(),
        }
    }

    /// From the first call on, one Ctrl-C sets this token and a second ends the program.
    pub fn cancellation(&self) -> Cancellation {
        let install = || {
            let token = Cancellation::new();
            let own = token.clone();
            let handler = move || {
                if own.is_cancelled() {
                    std::process::exit(INTERRUPTED)
                } else {
                    own.cancel()
                }
            };
            if let Err(error) = ctrlc::set_handler(handler) {
                self.warn(format_args!("Ctrl-C will lose the work done: {error}"));
            }
            token
        };
        self.cancellation.get_or_init(install).clone()
    }

    /// A line in Cargo's manner, such as `Compiling semver`.
    pub fn status(&self, verb: &str, message: impl Display) {
        if !self.quiet {
            say(style(format!("{verb:>12}")).green(), message);
        }
    }

    pub fn warn(&self, message: impl Display) {
        say(style("warning:".to_owned()).yellow(), message);
    }

    /// A warning that would be the same for each package.
    pub fn warn_once(&self, message: &str) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if warned.insert(message.to_owned()) {
            self.warn(message);
        }
    }

    pub fn error(&self, error: &anyhow::Error) {
        say(style("error:".to_owned()).red(), format_args!("{error:#}"));
    }

    /// A bar that shows only on a terminal, and goes when it is dropped.
    pub fn bar(&self, verb: &'static str, length: u64) -> ProgressBar {
        let bar = if self.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(length)
        };
        let look = ProgressStyle::with_template("{prefix:>12.cyan.bold} [{bar:24}] {wide_msg}");
        let look = look
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> ");
        bar.with_style(look)
            .with_prefix(verb)
            .with_finish(ProgressFinish::AndClear)
    }

    /// Prints a job's result: `document` under `--json`, and otherwise `text`.
    pub fn result(
        &self,
        document: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        match &mut *self.gathered.lock().unwrap_or_else(PoisonError::into_inner) {
            _ if !self.json => print(&text())?,
            Some(documents) => documents.push(serde_json::to_value(document)?),
            None => print(&(serde_json::to_string_pretty(document)? + "\n"))?,
        }
        Ok(())
    }

    /// Prints lines for a CI service, which reads both streams, where they spoil no document.
    pub fn log(&self, text: &str) -> io::Result<()> {
        match self.json {
            true => io::stderr().write_all(text.as_bytes()),
            false => print(text),
        }
    }

    /// Holds documents back until [`Self::print_gathered`], which prints them as one.
    pub fn gather_documents(&self) {
        *self.gathered.lock().unwrap_or_else(PoisonError::into_inner) = Some(Vec::new());
    }

    /// Whether the job is done on several packages.
    pub fn is_gathering(&self) -> bool {
        self.gathered
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .is_some()
    }

    /// Prints them as one document, or else `text`.
    pub fn print_gathered(&self, text: impl FnOnce() -> String) -> anyhow::Result<()> {
        let documents = self
            .gathered
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        self.result(&json!({ "version": 1, "packages": documents }), text)
    }
}

fn say(label: StyledObject<String>, message: impl Display) {
    // With standard error gone there is nobody to tell.
    let _ = writeln!(io::stderr(), "{} {message}", label.bold().for_stderr());
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}
