//! Texts that match the regular expressions in a crate's source. No probe sees into a match, so
//! the search has no other guide to them.

use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::IndexedRandom;
use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};
use suitesmith_core::{Rng, stream};

const PER_PATTERN: usize = 12;
const MAX_PATTERNS: usize = 16;
const MAX_LENGTH: usize = 200;

static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r##"(?:Regex(?:Builder)?::new|regex!)\(\s*(?:r#"(.+?)"#|r"([^"]+)"|"([^"\\]+)")"##)
        .ok()
});

pub fn matching_texts(source: &str) -> Vec<String> {
    let patterns = PATTERN.iter().flat_map(|it| it.captures_iter(source));
    let parsed = patterns.filter_map(|it| regex_syntax::parse(it.extract::<1>().1[0]).ok());
    let (mut texts, mut rng) = (Vec::new(), stream(0, 0));
    for pattern in parsed.take(MAX_PATTERNS) {
        for _ in 0..PER_PATTERN {
            let mut text = String::new();
            write(&pattern, &mut text, &mut rng);
            texts.push(text);
        }
    }
    texts
}

fn write(pattern: &Hir, text: &mut String, rng: &mut Rng) {
    match pattern.kind() {
        _ if text.len() > MAX_LENGTH => {}
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let holds = |c: &char| class.iter().any(|it| (it.start()..=it.end()).contains(c));
            let plain = Vec::from_iter((' '..='~').filter(holds));
            text.extend(
                plain
                    .choose(rng)
                    .copied()
                    .or(class.iter().next().map(|it| it.start())),
            );
        }
        HirKind::Repetition(repeated) => {
            let least = repeated.min.min(MAX_LENGTH as u32);
            for _ in 0..rng.random_range(least..=repeated.max.unwrap_or(u32::MAX).min(least + 2)) {
                write(&repeated.sub, text, rng);
            }
        }
        HirKind::Capture(group) => write(&group.sub, text, rng),
        HirKind::Concat(parts) => parts.iter().for_each(|it| write(it, text, rng)),
        HirKind::Alternation(choices) => choices
            .choose(rng)
            .into_iter()
            .for_each(|it| write(it, text, rng)),
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_text_matches_its_pattern() {
        let pattern = r"^(-?\d*)(:|\.\.=?)([a-c]{2,})$";
        let texts = super::matching_texts(&format!(r#"Regex::new(r"{pattern}")"#));
        let regex = regex::Regex::new(pattern).unwrap();
        assert!(
            !texts.is_empty() && texts.iter().all(|it| regex.is_match(it)),
            "{texts:?}"
        );
    }
}
