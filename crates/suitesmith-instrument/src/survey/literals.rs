//! Values worth trying as inputs.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};
use suitesmith_core::Constant;
use syn::Lit;

use crate::syntax::{is_punct, leaves};

/// Longer strings are data, not tokens.
const MAX_BYTES: usize = 1024;

/// Distinct constants in the order of the source.
#[derive(Default)]
pub(crate) struct Pool {
    constants: Vec<Constant>,
    seen: BTreeSet<String>,
    /// The file that is being read.
    pub(super) file: u32,
    /// Each time that a literal occurs, with its file and line.
    pub placed: Vec<((u32, u32), Constant)>,
}

impl Pool {
    pub(crate) fn into_vec(self) -> Vec<Constant> {
        self.constants
    }

    fn add(&mut self, constant: Constant) {
        let length = match &constant {
            Constant::Text(text) => text.len(),
            Constant::Bytes(bytes) => bytes.len(),
            _ => 0,
        };
        if length <= MAX_BYTES && self.seen.insert(format!("{constant:?}")) {
            self.constants.push(constant);
        }
    }

    pub(super) fn literal(&mut self, literal: &Lit, negated: bool) {
        let sign = if negated { -1 } else { 1 };
        let float = |digits: &str| {
            digits
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())
                .map(|value| Constant::Float(value * f64::from(sign)))
        };
        let constant = match literal {
            Lit::Str(text) => Some(Constant::Text(text.value().into())),
            Lit::ByteStr(bytes) => Some(Constant::Bytes(bytes.value().into())),
            Lit::Char(character) => Some(Constant::Char(character.value())),
            Lit::Byte(byte) => {
                // Parsers of strings often work on their bytes.
                if byte.value().is_ascii() {
                    self.add(Constant::Char(byte.value().into()));
                }
                Some(Constant::Integer(byte.value().into()))
            }
            Lit::Int(number) if number.suffix().starts_with('f') => float(number.base10_digits()),
            Lit::Int(number) => {
                let value = number
                    .base10_parse::<i128>()
                    .or_else(|_| number.base10_parse().map(u128::cast_signed));
                value
                    .ok()
                    .map(|value| Constant::Integer(value.wrapping_mul(sign.into())))
            }
            Lit::Float(number) => float(number.base10_digits()),
            _ => None,
        };
        if let Some(constant) = constant {
            let line = literal.span().start().line as u32;
            self.placed.push(((self.file, line), constant.clone()));
            self.add(constant);
        }
    }

    /// Adds a text, unless it is likely to be the path of an item.
    fn snippet(&mut self, text: &str) {
        let is_of_path = |it: char| it.is_alphanumeric() || it == '_';
        if !text.trim().split("::").flat_map(str::chars).all(is_of_path) {
            self.add(Constant::Text(text.into()));
        }
    }

    pub(super) fn tokens(&mut self, tokens: TokenStream) {
        let mut negated = false;
        for token in leaves(tokens) {
            if let TokenTree::Literal(literal) = &token {
                self.literal(&Lit::new(literal.clone()), negated);
            }
            negated = is_punct(Some(&token), '-');
        }
    }

    /// Adds the text between the placeholders.
    pub(super) fn format_string(&mut self, format: &str) {
        let mut pieces = vec![String::new()];
        let mut characters = format.chars().peekable();
        while let Some(character) = characters.next() {
            let is_escape =
                matches!(character, '{' | '}') && characters.next_if_eq(&character).is_some();
            if character == '{' && !is_escape {
                characters.find(|character| *character == '}');
                pieces.push(String::new());
            } else if let Some(piece) = pieces.last_mut() {
                piece.push(character);
            }
        }
        for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
            self.add(Constant::Text(piece.into()));
        }
    }
}

/// Reads doc comments line by line.
#[derive(Default)]
pub(crate) struct Examples {
    pool: Pool,
    /// The code spans and blocks that may be of another language than Rust.
    pub snippets: Pool,
    /// The code block so far, inside one.
    block: Option<String>,
    is_rust: bool,
}

impl Examples {
    pub(crate) fn into_vec(self) -> Vec<Constant> {
        self.pool.into_vec()
    }

    pub(super) fn read(&mut self, comment: &str) {
        for line in comment.split('\n') {
            let is_fence = ["```", "~~~"]
                .iter()
                .any(|fence| line.trim_start().starts_with(fence));
            match (&mut self.block, is_fence) {
                (None, true) => {
                    self.block = Some(String::new());
                    self.is_rust = is_rust(line.trim().trim_start_matches(['`', '~']));
                }
                (Some(block), true) => {
                    self.pool.tokens(block.parse().unwrap_or_default());
                    if !self.is_rust {
                        let texts = [block.as_str()].into_iter().chain(block.lines());
                        texts.for_each(|it| self.snippets.snippet(it));
                    }
                    self.block = None;
                }
                (Some(block), false) => {
                    *block += &format!("{}\n", line.strip_prefix(' ').unwrap_or(line))
                }
                (None, false) => {
                    let spans = line.split('`').skip(1).step_by(2);
                    spans.for_each(|it| self.snippets.snippet(it));
                    let value = listed_value(line).map(proc_macro2::Literal::string);
                    self.pool
                        .tokens(value.into_iter().map(TokenTree::from).collect());
                }
            }
        }
    }
}

/// Whether a code block's first line leaves it to be Rust, as rustdoc has it.
fn is_rust(info: &str) -> bool {
    const ATTRIBUTES: [&str; 6] = [
        "rust",
        "ignore",
        "no_run",
        "should_panic",
        "compile_fail",
        "edition",
    ];
    info.is_empty()
        || ATTRIBUTES
            .iter()
            .any(|it| info.trim_start().starts_with(it))
}

/// The item of a list that is one span of code, as example values are often given.
fn listed_value(line: &str) -> Option<&str> {
    let item = line.trim().strip_prefix(['*', '-'])?.trim_start();
    let code = item.strip_prefix('`')?.strip_suffix('`')?;
    (!code.contains('`')).then_some(code)
}
