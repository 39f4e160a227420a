//! Executions a second on one function of a parser, beside libFuzzer's. It needs Linux, `taskset`,
//! a C++ compiler and the registry.
//!
//! `cargo bench --bench fuzzing -- PACKAGE FUNCTION SECONDS`, where the function is at the root of
//! the package's library and takes a `&str`.

mod libfuzzer;

use std::env;
use std::error::Error;
use std::process::Command;
use std::time::Duration;

use regex::Regex;
use suitesmith::generate::{Effort, Generator};
use suitesmith::project::{Package, PackageSelection, Scope, Subject};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn build(folder: &str, function: &str, cores: usize) -> Result<Subject> {
    let (mut selection, mut scope) = (PackageSelection::at(folder), Scope::default());
    selection.jobs = Some(cores);
    let package = Package::open(&selection)?;
    let path = format!("{}::{function}", package.name().replace('-', "_"));
    let whole = Subject::build(&package, &scope)?;
    // Else a test might call them to make its argument.
    let others = whole.api().operations().iter().filter(|it| it.name != path);
    let names = Vec::from_iter(others.map(|it| regex::escape(&it.name)));
    let pattern = |names: &[String]| Regex::new(&format!("^({})$", names.join("|")));
    scope.exclude = names
        .chunks(100)
        .map(pattern)
        .collect::<std::result::Result<_, _>>()?;
    scope.only = vec![pattern(&[regex::escape(&path)])?];
    Ok(Subject::build(&package, &scope)?)
}

/// The rate of the whole search, with its slower stages.
fn rate(subject: &Subject, seconds: u64) -> Result<f64> {
    let effort = Effort::Time(Duration::from_secs(seconds));
    let generated = Generator::new(subject).effort(effort).seed(1).run()?;
    Ok(generated.evaluations as f64 / generated.search_time.as_secs_f64())
}

/// Has a copy of this program measure, since one job would still spread over two cores.
fn rate_on(cores: usize, arguments: &[String]) -> Result<f64> {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", &format!("0-{}", cores - 1)]);
    command.arg(env::current_exe()?).args(arguments);
    let output = command.arg(cores.to_string()).output()?;
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

fn main() -> Result<()> {
    let arguments = Vec::from_iter(env::args().skip(1).filter(|it| !it.starts_with("--")));
    match &arguments[..] {
        [folder, function, seconds, cores] => {
            let subject = build(folder, function, cores.parse()?)?;
            println!("{}", rate(&subject, seconds.parse()?)?);
        }
        [folder, function, seconds] => {
            let (one, two) = (rate_on(1, &arguments)?, rate_on(2, &arguments)?);
            let package = Package::open(&PackageSelection::at(folder))?;
            let peer = libfuzzer::rate(&package, function, seconds.parse()?)?;
            println!("libFuzzer  {peer:>7.0} a second");
            println!("one core   {one:>7.0}, {:.2} of libFuzzer", one / peer);
            println!("two cores  {two:>7.0}, {:.2} of one core", two / one);
        }
        _ => eprintln!("skipped: it needs a package, a function and a number of seconds"),
    }
    Ok(())
}
