//! A program's options, parsed by clap or structopt from words that the test gives.

use super::Constructor;
use crate::library::Library;
use crate::model::{Call, Model};
use crate::syntax::{Expr, Node, Ty};

const MAX_WORDS: usize = 4;

pub struct CommandLines;

impl Constructor for CommandLines {
    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        let library = &model.library;
        if library
            .known_as(ty)
            .is_some_and(|it| it.ends_with("::ArgMatches"))
        {
            return matches(ty, library);
        }
        let traits = [
            ("Parser", "try_parse_from"),
            ("StructOpt", "from_iter_safe"),
        ];
        traits.iter().find_map(|(name, function)| {
            let of = library.impls_for(ty, name).next()?.of.as_ref()?;
            let path = of
                .path()
                .filter(|it| it.starts_with("clap") || it.starts_with("structopt"))?;
            let mut calls = parsing(ty, library, &[], |words| {
                Expr::associated(ty, function).call([words])
            });
            calls.iter_mut().for_each(|it| it.traits.push(path.into()));
            Some(calls)
        })
    }
}

/// From a definition of the command line that the crate itself builds.
fn matches(ty: &Ty, library: &Library) -> Option<Vec<Call>> {
    let is_command = |it: &&Ty| {
        library
            .known_as(it)
            .is_some_and(|it| it.starts_with("clap"))
    };
    let command = library
        .outputs()
        .filter(is_command)
        .find(|it| matches!(it.name(), "Command" | "App"))?;
    let method = if command.name() == "App" {
        "get_matches_from_safe"
    } else {
        "try_get_matches_from"
    };
    Some(parsing(
        ty,
        library,
        std::slice::from_ref(command),
        |words| Expr::operand(0).method(method, [words]),
    ))
}

/// A call for each number of words. They follow the inputs in `first`.
fn parsing(ty: &Ty, library: &Library, first: &[Ty], parse: impl Fn(Expr) -> Expr) -> Vec<Call> {
    let word = Ty::sampled(library.surroundings.words.iter().cloned());
    let call = |count: usize| {
        let inputs = [first, &vec![word.clone(); count]].concat();
        let words = Expr::arguments(inputs.len()).skip(first.len());
        let parsed = parse(Expr::new(
            Node::Array,
            [Expr::text("app")].into_iter().chain(words),
        ));
        Call::unwrapping(parsed, &inputs, ty)
    };
    (0..=MAX_WORDS).map(call).collect()
}
