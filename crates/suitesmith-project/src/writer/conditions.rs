//! The condition that a test is there for, in words: `when_day_above_limit`.

use std::sync::LazyLock;

use heck::ToSnakeCase;
use regex::Regex;
use suitesmith_core::sites::{Mutant, Operator, SiteKind};

use crate::case::{Requirement, TestCase};
use crate::library::is_keyword;
use crate::subject::Subject;

/// Each comparison, with the words for when it is false and true.
const COMPARISONS: [(&str, [&str; 2]); 6] = [
    (" == ", ["is_not", "is"]),
    (" != ", ["is", "is_not"]),
    (" <= ", ["above", "at_most"]),
    (" >= ", ["below", "at_least"]),
    (" < ", ["at_least", "below"]),
    (" > ", ["at_most", "above"]),
];

/// A literal, or else a name.
static WORD: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"b?"(?:[^"\\]|\\.)*"|b?'(?:[^'\\]|\\[^']+)'|\d\w*|([A-Za-z_]\w*)"#).ok()
});

/// The last branch that only it takes, or else a limit or a step that only it checks.
pub(super) fn of(subject: &Subject, case: &TestCase) -> Option<String> {
    let table = subject.table();
    let rank = |requirement: &&Requirement| match **requirement {
        Requirement::Kill(it) => u8::from(is_limit(&table.mutants[it as usize])),
        _ => 2,
    };
    let words = |requirement: &Requirement| match *requirement {
        Requirement::Branch(site, outcome) => {
            branch(subject.text_at(table.sites[site as usize].span)?, outcome)
        }
        Requirement::Kill(mutant) => {
            let mutant = &table.mutants[mutant as usize];
            let site = table
                .sites
                .get(mutant.site as usize)
                .filter(|it| it.kind != SiteKind::Entry)?;
            let name = *names(subject.text_at(site.span)?).first()?;
            Some(match is_limit(mutant) {
                true => format!("with_{name}_at_limit"),
                false => format!("checking_{name}"),
            })
        }
        _ => None,
    };
    let mut requirements = Vec::from_iter(&case.requirements);
    requirements.sort_by_key(rank);
    let best = requirements.into_iter().rev().find_map(words);
    best.map(|it| it.to_snake_case())
}

fn is_limit(mutant: &Mutant) -> bool {
    mutant.operator == Operator::ConditionalsBoundary
}

fn branch(condition: &str, outcome: bool) -> Option<String> {
    for (operator, words) in COMPARISONS {
        if let Some((left, right)) = condition.split_once(operator) {
            let other = match right.trim() {
                "0" | "0.0" => "zero",
                "1" | "1.0" => "one",
                text if text.starts_with(['"', '\'']) || text.starts_with("b'") => "expected",
                text => names(text).pop().unwrap_or("limit"),
            };
            return Some(format!(
                "when_{}_{}_{other}",
                names(left).pop()?,
                words[usize::from(outcome)]
            ));
        }
    }
    let names = names(condition);
    let not = if outcome == condition.starts_with('!') {
        "not_"
    } else {
        ""
    };
    Some(match &names[..] {
        [] => return None,
        [function, ..]
            if condition
                .trim_start_matches('!')
                .starts_with(&format!("{function}(")) =>
        {
            format!("when_{not}{function}")
        }
        [.., owner, last]
            if !condition.starts_with("let ")
                && !last.starts_with(char::is_uppercase)
                && !owner.starts_with(char::is_uppercase) =>
        {
            format!("when_{owner}_{not}{last}").replace("not_is_", "is_not_")
        }
        [.., last] => format!(
            "when_{not}{}",
            names
                .iter()
                .rfind(|it| it.starts_with(char::is_uppercase))
                .unwrap_or(last)
        ),
    })
}

/// The names in a piece of code that say something.
fn names(code: &str) -> Vec<&str> {
    let words = WORD
        .iter()
        .flat_map(|it| it.captures_iter(code))
        .filter_map(|it| Some(it.get(1)?.as_str()));
    let is_type = |word: &str| {
        word.starts_with(['u', 'i', 'f'])
            && (word.ends_with("size") || word[1..].parse::<u8>().is_ok())
    };
    let is_idle = |word: &str| {
        matches!(
            word,
            "self" | "Self" | "Ok" | "clone" | "unwrap" | "into" | "iter"
        )
    };
    words
        .filter(|it| it.len() > 1 && !is_keyword(it) && !is_type(it) && !is_idle(it))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_is_named_for_what_holds_on_it() {
        for (condition, outcome, words) in [
            ("self.day > 31", true, "when_day_above_limit"),
            ("text.len() <= MAX_LEN", false, "when_len_above_MAX_LEN"),
            ("count as u64 != 0", false, "when_count_is_zero"),
            ("!self.items.is_empty()", true, "when_items_is_not_empty"),
            ("let Some(first) = rest", false, "when_not_Some"),
        ] {
            assert_eq!(branch(condition, outcome).unwrap(), words);
        }
    }
}
