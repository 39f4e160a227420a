//! Pairs of functions of which the second undoes the first, by their traits or their names.

use std::collections::BTreeMap;

use super::clause::Clause;
use super::round_trip::RoundTrip;
use crate::model::{Call, Law, Model, Role};

/// A word of a function's name, and what stands in its place in the name of the inverse.
const OPPOSITES: &[(&str, &[&str])] = &[
    ("as", &["from", "try_from"]),
    ("into", &["from", "try_from"]),
    ("to", &["from", "try_from"]),
    ("compress", &["decompress", "uncompress"]),
    ("dump", &["load", "parse"]),
    ("encode", &["decode"]),
    ("encrypt", &["decrypt"]),
    ("escape", &["unescape"]),
    ("format", &["parse"]),
    ("marshal", &["unmarshal"]),
    ("pack", &["unpack"]),
    ("quote", &["unquote"]),
    ("serialize", &["deserialize"]),
    ("stringify", &["parse"]),
];

/// A function with such a word tells how much room another needs, often as a bound.
const MEASURES: &[&str] = &["capacity", "estimate", "len", "length", "size"];

pub fn clauses(model: &Model) -> Vec<Clause> {
    let calls = model.operations.iter().map(|it| &it.call);
    let calls = Vec::from_iter(
        calls.filter(|it| it.role == Role::Target && it.guarded.is_none() && !it.deprecated),
    );
    let mut by_stem: BTreeMap<&str, Vec<&Call>> = BTreeMap::new();
    for call in &calls {
        by_stem.entry(&call.stem).or_default().push(call);
    }
    let mut all = Vec::new();
    for forth in calls {
        let names = inverse_names(forth);
        let backs = names.iter().filter_map(|it| by_stem.get(&**it)).flatten();
        let mut backs = backs.filter(|back| belong_together(model, forth, back));
        all.extend(
            backs.find_map(|back| RoundTrip::new(model, forth, back)?.clause(Law::RoundTrip)),
        );
    }
    all
}

fn inverse_names(call: &Call) -> Vec<String> {
    match (&*call.of, &*call.stem) {
        ("Display", "to_string") => return vec!["parse".to_owned(), "from_str".to_owned()],
        ("From", _) => return vec!["try_from".to_owned(), "from".to_owned()],
        ("Into" | "TryInto", _) => return Vec::new(),
        _ => {}
    }
    let words = Vec::from_iter(call.stem.split('_'));
    if words.iter().any(|it| MEASURES.contains(it)) {
        return Vec::new();
    }
    let mut names = Vec::new();
    for (position, word) in words.iter().enumerate() {
        let opposites = OPPOSITES
            .iter()
            .filter(|(own, _)| own == word)
            .flat_map(|(_, it)| *it);
        names.extend(opposites.map(|it| {
            [&words[..position], &[it], &words[position + 1..]]
                .concat()
                .join("_")
        }));
    }
    names.extend(
        call.stem
            .split_once("_to_")
            .map(|(from, to)| format!("{to}_to_{from}")),
    );
    names
}

fn belong_together(model: &Model, forth: &Call, back: &Call) -> bool {
    let place = |call: &Call| call.item.rsplit_once("::").map(|(it, _)| it.to_owned());
    let is_own = || model.library.is_own(forth.inputs[0].ty.peeled());
    match &*forth.of {
        "Display" => back.of == "FromStr" && is_own(),
        "From" => matches!(&*back.of, "From" | "TryFrom") && is_own(),
        _ => place(forth) == place(back) || !forth.owner.is_empty() && forth.owner == back.owner,
    }
}
