//! The words that a program's command line may hold.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::Name;

const VALUES: &[&str] = &["1", "a", "0", "2", "-1", "1.5", "a,b"];

/// The name of an option: as a string, or as the field that a bare `long` marks.
static OPTION: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"\blong\s*[(=]\s*"([\w-]+)"|\blong\s*[,)][^\]]*\]\s*(?:pub\S* )?(\w+):"#).ok()
});
static COMMAND: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"subcommand\(\s*[\w:]+\("([\w-]+)""#).ok());
static WORD: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#""([\w.:-]{1,16})""#).ok());

/// Each subcommand and option that a file of source declares for clap or structopt. A word that
/// is there more than once is drawn more often.
pub fn words(source: &str) -> Vec<Name> {
    let options = Vec::from_iter(OPTION.iter().flat_map(|it| it.captures_iter(source)));
    let mut words = Vec::from_iter(
        VALUES
            .iter()
            .filter(|_| !options.is_empty())
            .map(|it| it.to_string()),
    );
    for (position, option) in options.iter().enumerate() {
        let (whole, [name]) = option.extract();
        let flag = format!("--{}", name.replace('_', "-"));
        // The strings up to the next option include the values that this one allows.
        let end = options
            .get(position + 1)
            .map_or(source.len(), |it| it.get_match().start());
        let rest = &source[option.get_match().start() + whole.len()..end];
        let named = WORD.iter().flat_map(|it| it.captures_iter(rest));
        let named = BTreeSet::from_iter(named.take(8).map(|it| it.extract::<1>().1[0]));
        let values = VALUES[..2].iter().copied().chain(named);
        words.extend([flag.clone(), flag.clone()]);
        words.extend(values.map(|it| format!("{flag}={it}")));
    }
    for command in COMMAND.iter().flat_map(|it| it.captures_iter(source)) {
        words.extend(vec![command[1].to_owned(); 3]);
    }
    words.into_iter().map(Name::from).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn options_come_from_builders_and_from_fields() {
        let words = super::words(
            r#"Arg::new("s").long("style").value_parser(["full"]); #[arg(short, long)] pub dry_run: bool"#,
        );
        for word in ["--style=full", "--dry-run"] {
            assert!(words.contains(&word.into()), "{words:?}");
        }
    }
}
