//! A program of its own, which Cargo calls in place of rustc, rustdoc and the target runner.
//!
//! It is compiled on the user's machine by one call of rustc, so it uses only `std`.

mod call;
mod describe;
mod orders;
mod unit;

use std::path::Path;
use std::process::{self, Command, ExitCode, ExitStatus};
use std::{env, fs, io};

use call::Call;
use orders::{Key, ORDERS_VARIABLE, Orders, RUNNER, RUSTDOC};

fn main() -> io::Result<ExitCode> {
    let orders = match env::var_os(ORDERS_VARIABLE) {
        Some(path) => Orders::decode(&fs::read_to_string(path)?),
        None => Orders::default(),
    };
    let mut arguments = env::args();
    let own_name = arguments.next().unwrap_or_default();
    let arguments: Vec<String> = arguments.collect();
    let status = if own_name.ends_with(RUNNER) {
        record_launch(&orders, &arguments)?
    } else if own_name.ends_with(RUSTDOC) {
        compile_doctests(&orders, &arguments)?
    } else {
        unit::compile(&orders, Call::new(arguments)?)?
    };
    Ok(ExitCode::from(status.code().map_or(1, |code| code as u8)))
}

/// Writes down how a test would be run, and does not run it: the folder, the executable, and then
/// each variable.
fn record_launch(orders: &Orders, arguments: &[String]) -> io::Result<ExitStatus> {
    let mut fields = vec![env::current_dir()?.display().to_string()];
    fields.extend(arguments.first().cloned());
    fields.extend(env::vars_os().map(|(name, it)| format!("{}={}", name.display(), it.display())));
    let folder = Path::new(orders.get(Key::Launches).unwrap_or_default());
    // A system may use a process id again within one build.
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let name = format!("{}-{}", process::id(), now.as_nanos());
    fs::write(folder.join(name), fields.join("\0"))?;
    Ok(ExitStatus::default())
}

/// Has rustdoc keep one executable for each doctest.
fn compile_doctests(orders: &Orders, arguments: &[String]) -> io::Result<ExitStatus> {
    let mut rustdoc = Command::new(orders.get(Key::Rustdoc).unwrap_or("rustdoc"));
    rustdoc.args(arguments);
    if let Some(folder) = orders.get(Key::Doctests) {
        rustdoc.env("RUSTC_BOOTSTRAP", "1");
        rustdoc.args(["-Zunstable-options", "--merge-doctests=no"]);
        rustdoc.args(["--persist-doctests", folder]);
        rustdoc.args(unit::runtime_search_path(orders));
        rustdoc.envs(unit::home_variables(orders));
    }
    rustdoc.status()
}
