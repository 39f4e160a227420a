//! Inputs that the crate's source suggests: documents, names of files, and options.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use suitesmith_instrument::SourceFile;

use crate::library::{self, Surroundings};
use crate::syntax::Name;

const MAX_FILE_NAMES: usize = 6;

static FILE_NAME: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?:\b(?:join|Path::new|PathBuf::from|push|with_file_name)\(|&(?:'static )?str = )"([\w-]*\.[a-z]{2,10})""#).ok()
});

pub(super) fn add(surroundings: &mut Surroundings, sources: &[SourceFile]) {
    let texts = || {
        sources.iter().map(|it| {
            it.text
                .split("#[cfg(test)]\nmod")
                .next()
                .unwrap_or_default()
        })
    };
    let has = |words: &[&str]| {
        surroundings
            .dependencies
            .keys()
            .any(|name| words.iter().any(|it| name.contains(it)))
    };
    // YAML takes JSON as it is.
    let (reads_json, reads_toml) = (has(&["json", "yaml", "yml"]), has(&["toml"]));
    if reads_json || reads_toml {
        let by_keys = texts().flat_map(library::by_keys);
        surroundings.documents.extend(by_keys.map(|it| (None, it)));
    }
    let mut written = BTreeSet::from_iter(texts().flat_map(library::matching_texts));
    for (_, document) in &surroundings.documents {
        written.extend(reads_json.then(|| document.to_string()));
        written.extend(library::as_toml(document).filter(|_| reads_toml));
    }
    surroundings.texts = written.into_iter().map(Name::from).collect();
    surroundings.texts.sort_by_key(|it| it.len());
    surroundings.words = texts().flat_map(library::words).collect();
    let names =
        texts().flat_map(|text| FILE_NAME.iter().flat_map(move |it| it.captures_iter(text)));
    let names = BTreeSet::from_iter(names.map(|it| Name::from(&it[1])));
    surroundings.file_names = names.into_iter().take(MAX_FILE_NAMES).collect();
}
