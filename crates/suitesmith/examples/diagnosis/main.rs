//! Do suites made for diagnosis locate faults better, and does augmenting add to a suite?
//!
//! ```sh
//! cargo run --release --example diagnosis -- run OUTPUT ARMS FOLDER...
//! cargo run --release --example diagnosis -- report OUTPUT
//! ```
//!
//! `ARMS` are names from [`suites::ARMS`] with commas between, or `all`. Each suite and its score
//! are kept under `OUTPUT`, so a run can be resumed, or split among processes by package.

mod report;
mod suites;

use std::path::Path;

use suitesmith::project::{Package, PackageSelection};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["run", output, arms, ref folders @ ..] => folders.iter().try_for_each(|folder| {
            let mut selection = PackageSelection::at(folder);
            selection.jobs = Some(1);
            let package = Package::open(&selection)?;
            let arms = match arms {
                "all" => suites::ARMS.to_vec(),
                _ => arms.split(',').collect(),
            };
            let output = std::path::absolute(output)?.join(package.name());
            suites::measure(&package, &arms, &output)
        }),
        ["report", output] => report::print(Path::new(output)),
        _ => Err("usage: diagnosis (run OUTPUT ARMS FOLDER... | report OUTPUT)".into()),
    }
}
