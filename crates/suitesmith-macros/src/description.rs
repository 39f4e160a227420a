//! Instruments files, and writes the value that tells a search about their probes.

use std::hash::{DefaultHasher, Hash, Hasher};

use suitesmith_core::Version;
use suitesmith_core::sites::{Omission, Unmeasured};
use suitesmith_instrument::{InstrumentedCrate, Options, SourceFile};

use crate::settings::Settings;

/// The instrumenter asks for an edition only to parse what later ones removed.
pub(crate) const EDITION: u16 = 2018;

/// Gives the program, and an expression of the type `Probes`.
pub(crate) fn instrument(
    files: Vec<SourceFile>,
    settings: &Settings,
) -> Result<(InstrumentedCrate, String), String> {
    let library = &settings.library;
    // Each program numbers its sites from a base of its own, so that a search records no other.
    let mut hasher = DefaultHasher::new();
    for file in &files {
        (&file.path, &file.text).hash(&mut hasher);
    }
    let base = hasher.finish() >> 1;
    let options = Options::new(EDITION, "").embedded(&format!("{library}::__runtime"), base);
    let program = InstrumentedCrate::new(files, &options).map_err(|error| error.to_string())?;
    if program.table().functions.is_empty() {
        return Err("nothing to instrument: probes cannot go into a `const fn` or a test".into());
    }
    let skipped = settings.skipped.iter();
    let mut unmeasured = program.unmeasured();
    unmeasured
        .extend(skipped.map(|it| Unmeasured::new(it, 1, "the whole file", Omission::Withdrawn)));
    let description = (
        Version::<2>,
        program.table(),
        program.constants(),
        program.examples(),
        unmeasured,
    );
    let json = serde_json::to_string(&description).map_err(|error| error.to_string())?;
    Ok((
        program,
        format!("{library}::Probes::__new({base}, {json:?})"),
    ))
}
