//! Which item the attribute is on, and where its constant goes.

use proc_macro::{Delimiter, Group, Ident, TokenStream, TokenTree};

use crate::settings::Settings;
use crate::tokens::code;

const MISPLACED: &str = "`instrument` goes on a free function or an inline module; \
    for methods, put it on the module around their `impl`";
/// The words that may come before `fn`.
const QUALIFIERS: &[&str] = &["async", "const", "extern", "safe", "unsafe"];

pub(crate) enum Item {
    Module,
    Function {
        visibility: Vec<TokenTree>,
        name: Ident,
    },
}

impl Item {
    pub(crate) fn new(tokens: TokenStream) -> Result<Self, String> {
        let tokens = flattened(tokens);
        let mut rest = &tokens[..];
        while let [TokenTree::Punct(_), TokenTree::Group(_), after @ ..] = rest {
            rest = after;
        }
        let (visibility, rest) = rest.split_at(match rest {
            [first, TokenTree::Group(_), ..] if is_word(first, &["pub"]) => 2,
            [first, ..] if is_word(first, &["pub"]) => 1,
            _ => 0,
        });
        let is_qualifier =
            |it: &&TokenTree| is_word(it, QUALIFIERS) || matches!(it, TokenTree::Literal(_));
        match &rest[rest.iter().take_while(is_qualifier).count()..] {
            [keyword, _, TokenTree::Group(_)] if is_word(keyword, &["mod"]) => Ok(Self::Module),
            [keyword, TokenTree::Ident(name), signature @ ..]
                if is_word(keyword, &["fn"]) && !signature.iter().any(has_receiver) =>
            {
                Ok(Self::Function {
                    visibility: visibility.to_vec(),
                    name: name.clone(),
                })
            }
            _ => Err(MISPLACED.into()),
        }
    }

    /// The item, with the constant inside if it is a module.
    pub(crate) fn with_constant(
        &self,
        item: TokenStream,
        settings: &Settings,
        probes: &str,
    ) -> Result<TokenStream, String> {
        if let Self::Function { .. } = self {
            return Ok(item);
        }
        let mut tokens = flattened(item);
        let Some(TokenTree::Group(body)) = tokens.last_mut() else {
            return Err(MISPLACED.into());
        };
        let span = body.span();
        let items = [body.stream(), code(&constant("pub", settings, probes))?];
        *body = Group::new(Delimiter::Brace, items.into_iter().collect());
        body.set_span(span);
        Ok(tokens.into_iter().collect())
    }

    /// The constant of a function.
    pub(crate) fn beside(&self, settings: &Settings, probes: &str) -> Result<TokenStream, String> {
        let Self::Function { visibility, name } = self else {
            return Ok(TokenStream::new());
        };
        let visibility = TokenStream::from_iter(visibility.clone()).to_string();
        let visibility = visibility.replace("$crate", "crate");
        if settings.probes.is_some() {
            return code(&constant(&visibility, settings, probes));
        }
        // Behind a glob, the module gives way to one of the user's that has the same name.
        let holder = format!("__probes_of_{}", name.to_string().replace("r#", ""));
        let constant = constant("pub", settings, probes);
        code(&format!(
            "mod {holder} {{ #[doc(hidden)] pub mod {name} {{ {constant} }} }}
            #[doc(hidden)] {visibility} use {holder}::*;"
        ))
    }
}

fn constant(visibility: &str, settings: &Settings, probes: &str) -> String {
    let name = settings.probes.as_deref().unwrap_or("PROBES");
    format!(
        "/// What a search needs to know of this item's probes.
        {visibility} const {name}: {}::Probes = {probes};",
        settings.library
    )
}

/// Whether these are parameters of which the first is `self`. In `self::T` it is a module.
fn has_receiver(token: &TokenTree) -> bool {
    let TokenTree::Group(group) = token else {
        return false;
    };
    let words = Vec::from_iter(group.stream().into_iter().map(|it| it.to_string()));
    let starts_path = |at: usize| words.get(at + 1..at + 3).is_some_and(|it| it == [":", ":"]);
    group.delimiter() == Delimiter::Parenthesis
        && (0..words.len()).any(|at| words[at] == "self" && !starts_path(at))
}

/// Without the invisible groups that `macro_rules!` puts around its fragments.
fn flattened(tokens: TokenStream) -> Vec<TokenTree> {
    let open = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            flattened(group.stream())
        }
        other => vec![other],
    };
    tokens.into_iter().flat_map(open).collect()
}

fn is_word(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(word) if words.contains(&word.to_string().as_str()))
}
