//! The laws of `PartialEq`, `Eq`, `PartialOrd`, `Ord` and `Hash`, as std's docs state them.

use super::clause::{Clause, helper, shown};
use super::methods::{Methods, on};
use crate::model::{Call, Contract, Law, Observer, Promise};
use crate::syntax::{Expr, Ty};

/// The most getters of one type that equal values are asked through.
const MAX_GETTERS: usize = 6;

pub fn equality(methods: &Methods<'_>) -> Vec<Clause> {
    let Some(eq) = methods
        .get("PartialEq", "eq")
        .filter(|it| methods.may_break(&[it]))
    else {
        return Vec::new();
    };
    let clause = |title: &str, count: usize, contract: Contract| {
        Clause::new(title, contract, &methods.references(count), &[eq])
    };
    let sentence = "`a == b` and `b == a` must agree";
    let symmetric = Contract::new(Law::Equality, sentence, on(eq, &[0, 1]), on(eq, &[1, 0]));
    let sentence = "if `a == b` and `b == c`, then `a == c` must hold";
    let transitive = Contract::that(Law::Equality, sentence, on(eq, &[0, 2]));
    let transitive =
        given_equal(eq, transitive).given(on(eq, &[0, 1]).binary("&&", on(eq, &[1, 2])));
    let mut all = vec![
        clause("equality_should_be_symmetric", 2, symmetric),
        clause("equality_should_be_transitive", 3, transitive),
    ];
    if methods.has(methods.ty, "cmp::Eq") {
        let sentence = "`Eq` promises that `a == a`";
        let reflexive = Contract::that(Law::Equality, sentence, on(eq, &[0, 0]));
        all.push(clause("equality_should_be_reflexive", 1, reflexive));
    }
    if let Some(ne) = methods.get("PartialEq", "ne") {
        let sentence = "`a != b` must be the opposite of `a == b`";
        let (left, right) = (on(ne, &[0, 1]), on(eq, &[0, 1]).unary("!"));
        let contract = Contract::new(Law::Equality, sentence, left, right);
        all.push(Clause::new(
            "ne_should_oppose_eq",
            contract,
            &methods.references(2),
            &[ne, eq],
        ));
    }
    all.extend(same_items(methods, eq));
    all.extend(same_answers(methods, eq));
    all
}

/// The contract for values that are equal.
pub fn given_equal(eq: &Call, mut contract: Contract) -> Contract {
    let distance = |name: &str| Some(helper(name, Expr::arguments(2).map(shown)));
    contract.distances = [distance("apart"), distance("alike")];
    contract.given(on(eq, &[0, 1]))
}

fn same_items(methods: &Methods<'_>, eq: &Call) -> Option<Clause> {
    let iter = methods.getter("iter")?;
    methods
        .item_of(&iter.output)
        .filter(|it| methods.has(it, "cmp::PartialEq"))?;
    let same = helper("same_items", [on(iter, &[0]), on(iter, &[1])]);
    let contract = Contract::that(Law::Equality, "equal values must hold the same items", same);
    let contract = given_equal(eq, contract);
    let clause = Clause::new(
        "should_hold_the_same_items_if_equal",
        contract,
        &methods.references(2),
        &[eq],
    );
    Some(clause.calling(&[iter]))
}

/// Equality may mean to ignore what a getter shows, as `1.0 == 1.00` does the scale. It never means
/// to ignore a length.
fn same_answers(methods: &Methods<'_>, eq: &Call) -> Vec<Clause> {
    let can_tell = |it: &&Call| {
        it.observer == Some(Observer::Inspector)
            && methods.model.is_plain(it.output.peeled())
            && methods.has(&it.output, "cmp::PartialEq")
    };
    let is_length = |call: &Call| matches!(&*call.stem, "len" | "is_empty");
    let mut getters = Vec::from_iter(methods.getters().filter(can_tell));
    getters.sort_by_key(|it| !is_length(it));
    let clause = |getter: &Call| {
        let sentence = format!("equal values must have the same `{}()`", getter.stem);
        let contract = Contract::new(Law::Equality, sentence, on(getter, &[0]), on(getter, &[1]));
        let promise = match is_length(getter) {
            true => Promise::Stated,
            false => Promise::Doubtful("equality may mean to ignore what the getter shows"),
        };
        let title = format!("should_have_the_same_{}_if_equal", getter.stem);
        let contract = given_equal(eq, contract).promised(promise);
        Clause::new(&title, contract, &methods.references(2), &[eq]).calling(&[getter])
    };
    getters.into_iter().take(MAX_GETTERS).map(clause).collect()
}

pub fn ordering(methods: &Methods<'_>) -> Vec<Clause> {
    let (Some(partial), Some(eq)) = (
        methods.get("PartialOrd", "partial_cmp"),
        methods.get("PartialEq", "eq"),
    ) else {
        return Vec::new();
    };
    let total = methods.get("Ord", "cmp");
    let orders = Vec::from_iter(total.into_iter().chain([partial]));
    let mut all = Vec::new();
    let mut add = |title: &str, count: usize, judged: &[&Call], contract: Contract| {
        if methods.may_break(judged) {
            all.push(Clause::new(
                title,
                contract,
                &methods.references(count),
                judged,
            ));
        }
    };
    let ordering = |name: &str| Expr::associated(&Ty::std("cmp::Ordering", []), name);
    let is =
        |name: &str, order: &[usize]| on(partial, order).method("is_some_and", [ordering(name)]);

    let sentence = "`a == b` must hold exactly if `a` and `b` compare as `Equal`";
    let contract = Contract::new(
        Law::Ordering,
        sentence,
        on(eq, &[0, 1]),
        is("is_eq", &[0, 1]),
    );
    add(
        "order_should_agree_with_eq",
        2,
        &[&orders[..], &[eq]].concat(),
        contract,
    );

    let sentence = "`b` compared with `a` must be the reverse of `a` compared with `b`";
    let reversed = on(partial, &[1, 0]).method("map", [ordering("reverse")]);
    let contract = Contract::new(Law::Ordering, sentence, on(partial, &[0, 1]), reversed);
    add("order_should_be_antisymmetric", 2, &orders, contract);

    let sentence = "if `a <= b` and `b <= c`, then `a <= c` must hold";
    let contract = Contract::that(Law::Ordering, sentence, is("is_le", &[0, 2]));
    let premise = is("is_le", &[0, 1]).binary("&&", is("is_le", &[1, 2]));
    add(
        "order_should_be_transitive",
        3,
        &orders,
        contract.given(premise),
    );

    if let Some(total) = total {
        let sentence = "`a.partial_cmp(&b)` must be `Some(a.cmp(&b))`";
        let some = helper("Some", [on(total, &[0, 1])]);
        let contract = Contract::new(Law::Ordering, sentence, on(partial, &[0, 1]), some);
        add(
            "partial_cmp_should_agree_with_cmp",
            2,
            &[partial, total],
            contract,
        );
    }
    for name in ["lt", "le", "gt", "ge"] {
        if let Some(operator) = methods.get("PartialOrd", name) {
            let sentence = format!("`{name}` must agree with `partial_cmp`");
            let (left, right) = (on(operator, &[0, 1]), is(&format!("is_{name}"), &[0, 1]));
            let contract = Contract::new(Law::Ordering, sentence, left, right);
            add(
                &format!("{name}_should_agree_with_partial_cmp"),
                2,
                &[operator, partial],
                contract,
            );
        }
    }
    all
}

pub fn hash(methods: &Methods<'_>) -> Vec<Clause> {
    let both = methods
        .get("Hash", "hash")
        .zip(methods.get("PartialEq", "eq"));
    let clause = |(hash, eq): (&Call, &Call)| {
        let [left, right] = [0, 1].map(|it| helper("hash_of", [Expr::argument(it)]));
        let contract = Contract::new(Law::Hash, "equal values must hash alike", left, right);
        let contract = given_equal(eq, contract);
        Clause::new(
            "should_hash_alike_if_equal",
            contract,
            &methods.references(2),
            &[hash, eq],
        )
    };
    Vec::from_iter(
        both.filter(|(hash, eq)| methods.may_break(&[hash, eq]))
            .map(clause),
    )
}
