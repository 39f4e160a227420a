//! Probes for a whole crate.
//!
//! A macro cannot see into `mod name;`, so this one writes a probed copy of the sources into
//! Cargo's folder for tests, and includes that. Every line keeps its number.

mod folder;
mod relocate;

use std::env;
use std::path::{Path, PathBuf};

use proc_macro::TokenStream;
use suitesmith_instrument::{Options, reachable};

use crate::description::{self, EDITION};
use crate::settings::Settings;
use crate::tokens::code;

pub(crate) fn expand(arguments: TokenStream) -> Result<TokenStream, String> {
    let settings = Settings::new(arguments)?;
    let package = variable("CARGO_MANIFEST_DIR")?;
    let copy = variable("CARGO_TARGET_TMPDIR")?
        .join("suitesmith")
        .join(variable("CARGO_PKG_NAME")?)
        .join(variable("CARGO_CRATE_NAME")?);
    let root = root(&package, settings.root.as_deref())?;
    let mut files = folder::read(&package, &root)?;

    let options = Options::new(EDITION, "").embedded("", 0);
    let mut compiled = reachable(&files, &options).map_err(|error| error.to_string())?;
    for path in &settings.skipped {
        let position = files.iter().position(|file| file.path == *path);
        let unknown =
            || format!("cannot skip `{path}`: give a source file's path from the package");
        compiled.remove(&position.ok_or_else(unknown)?);
    }
    let chosen = compiled.iter().map(|it| files[*it].clone()).collect();
    let (program, probes) = description::instrument(chosen, &settings)?;
    for (position, text) in compiled.into_iter().zip(program.render()) {
        files[position].text = text;
    }
    relocate::all(&mut files, &package);
    folder::write(&files, &package, &copy)?;

    // Cargo builds again when a file that was included changes.
    let originals = files.iter().map(|file| package.join(&file.path));
    let watches = originals.map(|it| format!("const _: &[u8] = include_bytes!({:?});", text(&it)));
    let (library, name) = (&settings.library, settings.probes.as_deref());
    code(&format!(
        "/// What a search needs to know of this crate's probes.
        pub const {name}: {library}::Probes = {probes}.__copied_to({copy:?});
        const __SUITESMITH_PROBES: ::core::option::Option<{library}::Probes> =
            ::core::option::Option::Some({name});
        {watches}
        include!({root:?});",
        name = name.unwrap_or("PROBES"),
        watches = String::from_iter(watches),
        root = text(&copy.join(&root)),
        copy = text(&copy),
    ))
}

fn variable(name: &str) -> Result<PathBuf, String> {
    let missing =
        || format!("`instrument_crate!` goes in a file of `tests/`, where Cargo sets {name}");
    env::var_os(name).map(PathBuf::from).ok_or_else(missing)
}

/// The crate's root file, from the package's folder.
fn root(package: &Path, given: Option<&str>) -> Result<String, String> {
    let candidates = given.map_or(vec!["src/lib.rs", "src/main.rs"], |it| vec![it]);
    let found = candidates.iter().find(|it| package.join(it).is_file());
    match found {
        Some(root) if root.starts_with("..") || Path::new(root).is_absolute() => {
            Err(format!("`{root}` must be a path inside the package"))
        }
        Some(root) => Ok(root.trim_start_matches("./").into()),
        None => Err(format!(
            "the package has no {}; give the path of the crate's root file",
            candidates.join(" or ")
        )),
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
