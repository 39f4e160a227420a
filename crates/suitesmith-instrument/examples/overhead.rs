//! Times the instrumenter on the Rust files under each directory, beside `syn` parsing them.
//!
//! ```sh
//! cargo run --release -p suitesmith-instrument --example overhead -- DIRECTORY...
//! ```

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use suitesmith_instrument::{InstrumentedCrate, Options, SourceFile};

const RUNS: usize = 3;

fn collect(path: &Path, files: &mut Vec<SourceFile>) -> io::Result<()> {
    if path.is_dir() {
        for entry in fs::read_dir(path)? {
            collect(&entry?.path(), files)?;
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        files.push(SourceFile {
            path: path.display().to_string(),
            text: fs::read_to_string(path)?,
        });
    }
    Ok(())
}

/// Each run has a thread of its own, as the parser keeps every span until its thread ends.
fn fastest(work: impl Fn() + Sync) -> io::Result<Duration> {
    let mut least = Duration::MAX;
    for _ in 0..RUNS {
        let start = Instant::now();
        let builder = thread::Builder::new().stack_size(512 << 20);
        thread::scope(|scope| builder.spawn_scoped(scope, &work).map(drop))?;
        least = least.min(start.elapsed());
    }
    Ok(least)
}

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::new(2021, "").mutants(true);
    println!("   lines    sites  mutants  parse ms  instrument ms  ratio");
    for directory in env::args().skip(1) {
        let mut files = Vec::new();
        collect(Path::new(&directory), &mut files)?;
        let program = InstrumentedCrate::new(files.clone(), &options)?;
        let parse = fastest(|| files.iter().for_each(|it| drop(syn::parse_file(&it.text))))?;
        let instrument = fastest(|| {
            drop(InstrumentedCrate::new(files.clone(), &options).map(|it| it.render()))
        })?;
        let lines: usize = files.iter().map(|file| file.text.lines().count()).sum();
        println!(
            "{lines:8} {:8} {:8} {:9} {:14} {:6.1}  {directory}",
            program.table().sites.len(),
            program.table().mutants.len(),
            parse.as_millis(),
            instrument.as_millis(),
            instrument.div_duration_f64(parse),
        );
    }
    Ok(())
}
