//! Strings from a regular expression, which a search can also spell out.
//!
//! proptest makes each character from several random choices, so no change to those writes a wanted
//! word. Inside a search, half of the values are instead read letter by letter, and kept if they match.

use std::cell::OnceCell;

use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use regex::{Regex, RegexBuilder};

use crate::in_process::proptest::{forks, word};

/// A larger automaton takes seconds to build in a debug build.
const MAX_REGEX_BYTES: usize = 1 << 20;
const SAMPLES: usize = 64;

/// An argument's strategy. Method lookup prefers [`Argument::steerable`], where that applies.
pub struct Argument<S>(pub S);

impl<'a> Argument<&'a str> {
    /// A strategy of the same strings.
    pub fn steerable(self) -> Text<'a> {
        Text {
            pattern: self.0,
            language: OnceCell::new(),
        }
    }
}

/// What any other strategy does.
pub trait Unchanged<S> {
    /// The strategy itself.
    fn steerable(self) -> S;
}

impl<S> Unchanged<S> for Argument<S> {
    fn steerable(self) -> S {
        self.0
    }
}

/// The strings that match a pattern.
#[derive(Debug)]
pub struct Text<'a> {
    pattern: &'a str,
    language: OnceCell<Option<Language>>,
}

#[derive(Debug, Clone)]
struct Language {
    regex: Regex,
    /// proptest bounds each `*`, so no string may have more characters than its samples.
    longest: usize,
}

impl Language {
    fn new(pattern: &str) -> Option<Self> {
        let mut builder = RegexBuilder::new(&format!("^(?:{pattern})$"));
        let regex = builder.size_limit(MAX_REGEX_BYTES).build().ok()?;
        let strategy = proptest::string::string_regex(pattern).ok()?;
        let runner = &mut TestRunner::deterministic();
        let samples = (0..SAMPLES).filter_map(|_| strategy.new_tree(runner).ok());
        let longest = samples.map(|it| it.current().chars().count()).max()?;
        Some(Self { regex, longest })
    }

    fn has(&self, text: &str) -> bool {
        text.chars().count() <= self.longest && self.regex.is_match(text)
    }
}

impl Text<'_> {
    /// Reads one byte from each word, up to the first word that is no byte.
    fn spell(&self, runner: &mut TestRunner) -> Option<Spelt> {
        let language = self.language.get_or_init(|| Language::new(self.pattern));
        let language = language.as_ref().filter(|_| word(runner) > u32::MAX / 2)?;
        let bytes = (0..4 * language.longest).map_while(|_| u8::try_from(word(runner)).ok());
        let best = String::from_utf8(bytes.collect()).ok()?;
        language.has(&best).then(|| Spelt {
            language: language.clone(),
            best,
            attempt: None,
            position: 0,
        })
    }
}

impl Strategy for Text<'_> {
    type Tree = Box<dyn ValueTree<Value = String>>;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        if forks::are_counted()
            && let Some(spelt) = self.spell(runner)
        {
            return Ok(Box::new(spelt));
        }
        Ok(Box::new(self.pattern.new_tree(runner)?))
    }
}

/// A string that shrinks by losing one character after another.
struct Spelt {
    language: Language,
    best: String,
    attempt: Option<String>,
    /// The character to leave out next.
    position: usize,
}

impl Spelt {
    fn next_attempt(&mut self) -> Option<String> {
        loop {
            let (start, _) = self.best.char_indices().nth(self.position)?;
            let mut shorter = self.best.clone();
            shorter.remove(start);
            if self.language.has(&shorter) {
                return Some(shorter);
            }
            self.position += 1;
        }
    }
}

impl ValueTree for Spelt {
    type Value = String;

    fn current(&self) -> String {
        self.attempt.as_ref().unwrap_or(&self.best).clone()
    }

    fn simplify(&mut self) -> bool {
        self.best = self.current();
        self.attempt = self.next_attempt();
        self.attempt.is_some()
    }

    fn complicate(&mut self) -> bool {
        if self.attempt.is_none() {
            return false;
        }
        self.position += 1;
        self.attempt = self.next_attempt();
        true
    }
}
