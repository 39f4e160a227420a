//! `cargo suitesmith`: arguments, progress and printing. The jobs are in the `suitesmith` crate.

mod compare;
mod diff;
mod generate;
mod package;
mod rank;
mod shell;
mod text;
mod time;
mod trial;
mod unmeasured;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use shell::{Shell, ShellArguments};

#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
enum Cargo {
    Suitesmith(Arguments),
}

/// Write unit tests by search, score suites by mutation, and locate faults
#[derive(clap::Args)]
#[command(version, display_name = "cargo-suitesmith")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shell: ShellArguments,
}

#[derive(Subcommand)]
enum Command {
    /// Write unit tests for a library
    Generate(generate::Arguments),
    /// Show how the package behaves differently from another version of it
    Diff(diff::Arguments),
    /// Find the small faults that the package's tests miss
    Mutate(trial::mutate::Arguments),
    /// Rank the statements that are likeliest to cause failing tests
    Locate(trial::locate::Arguments),
    /// Measure a suite's coverage, mutation score and SBFL score
    Score(trial::score::Arguments),
    /// Compare search algorithms in an experiment with statistics
    Compare(compare::Arguments),
    /// Learn to rank, and rank test generators
    #[command(subcommand)]
    Rank(rank::Command),
}

/// The exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    CannotRun = 1,
    GateFailed = 2,
    TestsFailing = 4,
}

fn run(command: Command, shell: &Shell) -> anyhow::Result<Status> {
    match command {
        Command::Generate(arguments) => generate::run(&arguments, shell),
        Command::Diff(arguments) => diff::run(&arguments, shell),
        Command::Mutate(arguments) => trial::mutate::run(&arguments, shell),
        Command::Locate(arguments) => trial::locate::run(&arguments, shell),
        Command::Score(arguments) => trial::score::run(&arguments, shell),
        Command::Compare(arguments) => compare::run(&arguments, shell),
        Command::Rank(command) => rank::run(command, shell),
    }
}

fn main() -> ExitCode {
    let status = match Cargo::try_parse() {
        Ok(Cargo::Suitesmith(arguments)) => {
            let shell = Shell::new(&arguments.shell);
            run(arguments.command, &shell).unwrap_or_else(|error| {
                shell.error(&error);
                Status::CannotRun
            })
        }
        // Clap's own status for a usage error is 2, which here means a failed gate.
        Err(usage) => match usage.print() {
            Ok(()) if !usage.use_stderr() => Status::Done,
            _ => Status::CannotRun,
        },
    };
    ExitCode::from(status as u8)
}
