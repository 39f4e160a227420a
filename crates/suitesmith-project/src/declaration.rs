//! The one line by which a source file declares its module of tests.

use std::path::{Path, PathBuf};

use crate::files::line_ending;
use crate::paths::relative;
use crate::subject::Subject;
use crate::syntax::Name;
use crate::writer::MODULE;

/// rustfmt would spread it over three lines.
const START: &str = "#[cfg(test)] #[rustfmt::skip] ";

/// A module with a file of its own, which can have tests inside.
#[derive(Debug, Clone)]
pub(crate) struct Host {
    pub module: Name,
    pub file: PathBuf,
    /// The file of its tests.
    pub tests: PathBuf,
    /// Whether `mod` finds that file without a `#[path]`.
    is_usual: bool,
}

impl Host {
    /// Those of a subject that is tested from inside.
    pub fn all(subject: &Subject) -> Vec<Self> {
        let files = &subject.model.library.module_files;
        let path = |file: &String| subject.package.workspace_root.join(file);
        let root = files
            .get(&*subject.model.library.name)
            .map(path)
            .unwrap_or_default();
        // Otherwise two roots would share one file of tests, or Cargo would take that for a binary.
        let owns_folder = subject.builder.binary.is_none()
            || root.ends_with("main.rs") && !root.with_file_name("lib.rs").exists();
        let host = |(module, file): (&Name, &String)| {
            let file = path(file);
            let natural = module
                .split("::")
                .skip(1)
                .fold(root.with_file_name(""), |it, name| it.join(name));
            let is_beside = file.ends_with("mod.rs") || file == root && owns_folder;
            let folder = if is_beside {
                file.with_file_name("")
            } else {
                file.with_extension("")
            };
            Self {
                module: module.clone(),
                tests: folder.join(MODULE).with_extension("rs"),
                is_usual: is_beside || file != root && folder == natural,
                file,
            }
        };
        files.iter().map(host).collect()
    }

    pub fn line(&self) -> String {
        let path = relative(&self.file.with_file_name(""), &self.tests);
        line(Some(Path::new(&path)).filter(|_| !self.is_usual))
    }
}

pub(crate) fn line(path: Option<&Path>) -> String {
    let attribute = path
        .map(|it| format!("#[path = {it:?}] "))
        .unwrap_or_default();
    format!("{START}{attribute}mod {MODULE};")
}

/// Whether the line declares such a module, however it has been formatted since.
pub(crate) fn is_declaration(line: &str) -> bool {
    !line.trim_start().starts_with("//") && line.contains(&format!("mod {MODULE};"))
}

/// The source with one more line at its end.
pub(crate) fn appended(source: &str, line: &str) -> String {
    let ending = line_ending(source);
    let joint = if source.is_empty() || source.ends_with('\n') {
        ""
    } else {
        ending
    };
    [source, joint, line, ending].concat()
}
