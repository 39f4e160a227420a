//! How the time and memory of a job grow with the size of the package. Linux only.
//!
//! `cargo bench -p suitesmith-benches --bench scaling`

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use suitesmith::generate::{Settings, generate};
use suitesmith::mutate::{Options, mutate};
use suitesmith::project::{Package, PackageSelection, PeakMemory, write_atomically};
use suitesmith::search::Cancellation;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Works on a package of so many modules.
type Job = fn(&Package, usize) -> Result<()>;

/// About a thousand lines, as a small library has.
const USUAL_MODULES: usize = 5;
const FUNCTIONS_PER_MODULE: usize = 12;
const EVALUATIONS_PER_MODULE: u64 = 1000;

fn main() -> Result<()> {
    let jobs: [(&str, Job); 2] = [("mutate", run_mutate), ("generate", run_generate)];
    for (name, job) in jobs {
        let (seconds, megabytes) = measure(USUAL_MODULES, job)?;
        let (large_seconds, large_megabytes) = measure(10 * USUAL_MODULES, job)?;
        println!(
            "{name}: {seconds:.1} s and {megabytes:.0} MB; ten times the code takes {:.1} times the \
             time and {:.1} times the memory",
            large_seconds / seconds,
            large_megabytes / megabytes,
        );
    }
    Ok(())
}

/// The seconds of a job from a clean build, and the megabytes by which our own process grows.
fn measure(modules: usize, job: Job) -> Result<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    write_package(folder.path(), modules)?;
    let package = Package::open(&PackageSelection::at(folder.path()))?;
    let memory = PeakMemory::start().ok_or("cannot measure memory here")?;
    let started = Instant::now();
    job(&package, modules)?;
    let bytes = memory.bytes().ok_or("cannot measure memory here")?;
    Ok((started.elapsed().as_secs_f64(), bytes as f64 / 1e6))
}

fn run_mutate(package: &Package, _: usize) -> Result<()> {
    mutate(package, &Options::default(), &())?;
    Ok(())
}

fn run_generate(package: &Package, modules: usize) -> Result<()> {
    let mut settings = Settings::default();
    settings.evaluations = Some(EVALUATIONS_PER_MODULE * modules as u64);
    generate(package, &settings, &Cancellation::new(), |_| {})?;
    Ok(())
}

fn write_package(root: &Path, modules: usize) -> Result<()> {
    let manifest = "[package]\nname = 'scaled'\nedition = '2024'\n[workspace]\n";
    write_atomically(&root.join("Cargo.toml"), manifest)?;
    let declarations = String::from_iter((0..modules).map(|it| format!("pub mod m{it};\n")));
    write_atomically(&root.join("src/lib.rs"), declarations)?;
    for module in 0..modules {
        let first = module * FUNCTIONS_PER_MODULE;
        let text = String::from_iter((first..first + FUNCTIONS_PER_MODULE).map(function));
        write_atomically(&root.join(format!("src/m{module}.rs")), text)?;
    }
    Ok(())
}

/// A function with a loop and branches, and its test.
fn function(number: usize) -> String {
    let limit = number + 10;
    format!(
        "pub fn capped_sum_{number}(values: &[u16]) -> u64 {{
    let mut sum = 0;
    for &value in values {{
        if value > {limit} && value % 2 == 0 {{
            sum += {limit};
        }} else {{
            sum += u64::from(value) * 2;
        }}
    }}
    sum
}}

#[test]
fn caps_{number}() {{
    assert_eq!(capped_sum_{number}(&[3, 60000]), 6 + {limit});
}}

"
    )
}
