//! From the text of a diff to the files that it changes.

use diffy::Line;
use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use super::{ChangedFile, Changes, DiffError, plain};

/// How a line starts in the formats that the parser would pass over, and what to do about each.
const OTHER_FORMATS: &[(&str, &str)] = &[
    ("diff --cc ", COMBINED),
    ("diff --combined ", COMBINED),
    ("@@@", COMBINED),
    ("***************", "it is a context diff; use `diff -u`"),
    ("\u{1b}[", "it has colours"),
];
const COMBINED: &str = "it is a merge's combined diff; use `git diff HEAD^1 HEAD`";

impl Changes {
    /// Reads the output of `git diff` or `diff -u`. An empty text changes nothing.
    pub fn parse(diff: &str) -> Result<Self, DiffError> {
        let diff = diff.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        if diff.trim().is_empty() {
            return Ok(Self::default());
        }
        let starting = |start: &str| diff.lines().filter(|line| line.starts_with(start)).count();
        let malformed = |why: &str| DiffError::Malformed(why.to_owned());
        if let Some((_, why)) = OTHER_FORMATS.iter().find(|(start, _)| starting(start) > 0) {
            return Err(malformed(why));
        }
        if diff.chars().take(2).any(|it| it == '\0') {
            return Err(malformed("it looks like UTF-16 without a byte order mark"));
        }
        let is_git = starting("diff --git ") > 0;
        let format = match is_git {
            true => ParseOptions::gitdiff(),
            false => ParseOptions::unidiff(),
        };
        let mut files = Vec::from_iter(diff.lines().filter_map(ChangedFile::opaque));
        let mut hunks_read = 0;
        for file in PatchSet::parse(diff.as_str(), format) {
            let file = file.map_err(|error| malformed(&error.to_string()))?;
            let hunks = file.patch().as_text().map(|patch| patch.hunks());
            hunks_read += hunks.map_or(0, <[_]>::len);
            let path = match file.operation() {
                FileOperation::Delete(_) => continue,
                FileOperation::Create(path)
                | FileOperation::Modify { modified: path, .. }
                | FileOperation::Rename { to: path, .. }
                | FileOperation::Copy { to: path, .. } => path,
            };
            files.push(ChangedFile::new(path, hunks));
        }
        match starting("@@") {
            0 if !is_git || starting("+++ ") > 0 => {
                Err(malformed("it has no hunk that starts with `@@`"))
            }
            all if all != hunks_read => Err(malformed(
                "some of its hunks are damaged, or belong to no file",
            )),
            _ => Ok(Self(files)),
        }
    }
}

impl ChangedFile {
    /// A binary patch has no `hunks`.
    fn new(path: &str, hunks: Option<&[diffy::Hunk<str>]>) -> Self {
        let mut file = Self {
            path: path.trim_end().to_owned(),
            is_opaque: hunks.is_none(),
            ..Self::default()
        };
        for hunk in hunks.unwrap_or_default() {
            // A range of no lines is numbered by the line before it.
            let range = hunk.new_range();
            let mut number = (range.start() as u32).saturating_add(range.is_empty().into());
            for (index, line) in hunk.lines().iter().enumerate() {
                match (line, hunk.lines().get(index + 1)) {
                    (Line::Delete(_), Some(Line::Context(_)) | None) => {
                        file.touched.extend([number.saturating_sub(1), number]);
                    }
                    (Line::Delete(_), _) => {}
                    (Line::Context(text) | Line::Insert(text), _) => {
                        file.touched
                            .extend(matches!(line, Line::Insert(_)).then_some(number));
                        file.shown.push((number, plain(text).to_owned()));
                        file.is_opaque |= text.starts_with("Subproject commit ");
                        number = number.saturating_add(1);
                    }
                }
            }
        }
        file
    }

    /// What `diff -r` names in a line of its own.
    fn opaque(line: &str) -> Option<Self> {
        let path = match line.strip_prefix("Only in ") {
            Some(place) => place.replacen(": ", "/", 1),
            None => {
                let files = line
                    .strip_prefix("Binary files ")?
                    .strip_suffix(" differ")?;
                files.rsplit_once(" and ")?.1.to_owned()
            }
        };
        Some(Self {
            path,
            is_opaque: true,
            ..Self::default()
        })
    }
}
