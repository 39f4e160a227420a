//! A benchmark crate for test generators, and two experiments on it.
//!
//! ```sh
//! cargo run --release --example benchmark -- write DIR [SYSTEMS [SEED]]
//! cargo run --release --example benchmark -- mcdc DIR [SYSTEMS [SEED]]
//! cargo run --release --example benchmark -- tcge DIR [SYSTEMS [SEED]]
//! ```
//!
//! Each first writes the crate to `DIR`. The experiments need Z3.

mod mcdc;
mod reactive;
mod tcge;

use std::path::Path;

use suitesmith::project::{Package, PackageSelection, write_atomically};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: benchmark write|mcdc|tcge DIR [SYSTEMS [SEED]]";
const MANIFEST: &str = "[package]\nname = \"reactive\"\nedition = \"2024\"\n\n[workspace]\n";

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [job, folder, numbers @ ..] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let count = numbers.first().map_or(Ok(150), |it| it.parse())?;
    let seed = numbers.get(1).map_or(Ok(0), |it| it.parse())?;
    let (folder, manifest) = (Path::new(folder), Path::new(folder).join("Cargo.toml"));
    if !["write", "mcdc", "tcge"].contains(&job.as_str()) {
        return Err(USAGE.into());
    } else if folder.join("src").exists()
        && std::fs::read_to_string(&manifest).ok().as_deref() != Some(MANIFEST)
    {
        return Err(format!("{} holds another crate", folder.display()).into());
    }

    let systems: Vec<_> = (0..count)
        .map(|number| reactive::System::new(seed, number))
        .collect();
    write_atomically(&manifest, MANIFEST)?;
    write_atomically(&folder.join("src/lib.rs"), reactive::library(&systems))?;
    write_atomically(&folder.join("src/classics.rs"), include_str!("classics.rs"))?;
    let package = Package::open(&PackageSelection::at(folder))?;
    match job.as_str() {
        "mcdc" => mcdc::run(&package, &systems),
        "tcge" => tcge::run(&package, seed),
        _ => Ok(()),
    }
}
