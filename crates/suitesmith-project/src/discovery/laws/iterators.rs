//! The laws of iterators. A method that keeps std's default keeps its law too, and is not checked.

use super::clause::{Clause, helper};
use super::methods::Methods;
use super::passing::{applied, repeatable};
use crate::model::{Call, Contract, Law, Role, Via};
use crate::syntax::{Expr, Head, Node, Ty};

pub fn clauses(methods: &Methods<'_>) -> Vec<Clause> {
    if methods.ty.head == Head::Impl {
        return nameless(methods);
    }
    let Some(next) = methods.get("Iterator", "next") else {
        return Vec::new();
    };
    let mut all = in_one_pass(methods, next);
    all.extend(
        Source::of(methods)
            .iter()
            .flat_map(|it| it.clauses(methods, next)),
    );
    all
}

/// Of an `impl Iterator` only the hint can be judged, and it is laid to the function that returns it.
fn nameless(methods: &Methods<'_>) -> Vec<Clause> {
    let is_iterator = methods.item_of(methods.ty).is_some();
    let producer = producers(methods).next().filter(|_| is_iterator);
    Vec::from_iter(producer.map(|it| bounded(methods, Expr::argument(0), "", it)))
}

fn producers<'a>(methods: &Methods<'a>) -> impl Iterator<Item = &'a Call> {
    let (calls, ty) = (
        methods.model.operations.iter().map(|it| &it.call),
        methods.ty,
    );
    calls.filter(move |it| {
        it.role == Role::Target && it.guarded.is_none() && it.output.erased() == *ty
    })
}

/// The laws that use the iterator up once.
fn in_one_pass(methods: &Methods<'_>, next: &Call) -> Vec<Clause> {
    let (iter, mut all) = (Expr::argument(0), Vec::new());
    let hint = methods.get("Iterator", "size_hint");
    if let Some(hint) = hint {
        all.push(bounded(methods, iter.clone(), "", hint));
        if methods.get("DoubleEndedIterator", "next_back").is_some() {
            all.push(bounded(
                methods,
                reversed(iter.clone()),
                ", from the back too",
                hint,
            ));
        }
    }
    let (said, left) = (
        Expr::token("it").field("said"),
        Expr::token("it").field("items_left"),
    );
    if methods.has(methods.ty, "iter::ExactSizeIterator") {
        let exact = Expr::new(Node::Tuple, [left.clone(), helper("Some", [left.clone()])]);
        let sentence = "the `size_hint()` of an `ExactSizeIterator` must be exact at every step";
        let contract = claims(
            sentence,
            iter.clone(),
            "size_hint",
            said.clone().binary("!=", exact),
        );
        all.push(on_iterator(
            methods,
            "size_hint_should_be_exact",
            contract,
            hint.unwrap_or(next),
        ));
    }
    if let Some(len) = methods.get("ExactSizeIterator", "len") {
        let sentence = "`len()` must count the items that are left";
        let contract = claims(sentence, iter.clone(), "len", said.binary("!=", left));
        all.push(on_iterator(
            methods,
            "len_should_count_what_is_left",
            contract,
            len,
        ));
    }
    if methods.has(methods.ty, "iter::FusedIterator") {
        let sentence = "a `FusedIterator` must stay ended";
        let contract = Contract::that(Law::Iterator, sentence, helper("stays_ended", [iter]));
        all.push(on_iterator(methods, "should_stay_ended", contract, next));
    }
    all
}

fn reversed(iter: Expr) -> Expr {
    iter.method("rev", [])
}

fn on_iterator(methods: &Methods<'_>, title: &str, contract: Contract, judged: &Call) -> Clause {
    Clause::new(title, contract, std::slice::from_ref(methods.ty), &[judged]).naming(["iter"])
}

fn bounded(methods: &Methods<'_>, iter: Expr, how: &str, judged: &Call) -> Clause {
    let parts = || ["said", "items_left"].map(|it| Expr::token("it").field(it));
    let sentence = format!("`size_hint()` must bound the items that are left{how}");
    let mut contract = claims(
        &sentence,
        iter,
        "size_hint",
        helper("bounds", parts()).unary("!"),
    );
    let each = Expr::new(Node::Tuple, parts()).closure("it");
    contract.distances[1] = Some(helper(
        "slack",
        [Expr::token("claims")
            .method("iter", [])
            .method("map", [each])],
    ));
    on_iterator(
        methods,
        "size_hint_should_bound_what_is_left",
        contract,
        judged,
    )
}

/// None of what `method` says at each step `is_wrong`.
fn claims(sentence: &str, iter: Expr, method: &str, is_wrong: Expr) -> Contract {
    let all = Expr::token("claims").method("iter", []);
    let first_wrong = all.method("find", [is_wrong.closure("it")]);
    let mut contract = Contract::new(Law::Iterator, sentence, first_wrong, Expr::token("None"));
    contract.via = Some(Via {
        name: "claims",
        code: helper(
            "claims_of",
            [iter, Expr::token("it").method(method, []).closure("it")],
        ),
        guarded: None,
    });
    contract
}

/// A way to get the same iterator twice: to clone it, or else to repeat the call that makes it.
struct Source<'a> {
    inputs: Vec<Ty>,
    names: Vec<String>,
    code: Expr,
    call: &'a Call,
}

impl<'a> Source<'a> {
    fn of(methods: &Methods<'a>) -> Option<Self> {
        let source = |call: &'a Call| {
            let (inputs, arguments) = repeatable(&methods.model.library, call)?;
            let names = call.inputs.iter().map(|it| it.name.clone()).collect();
            Some(Self {
                inputs,
                names,
                code: applied(call, &arguments),
                call,
            })
        };
        if let Some(clone) = methods.get("Clone", "clone") {
            return source(clone);
        }
        let mut source = producers(methods).find_map(source)?;
        source.code = helper("after", [Expr::argument(source.inputs.len()), source.code]);
        source.inputs.push(Ty::bounded("usize", 0, 4));
        source.names.push("steps".to_owned());
        Some(source)
    }

    /// The laws that compare another method with `next`.
    fn clauses(&self, methods: &Methods<'_>, next: &Call) -> Vec<Clause> {
        let can_compare = methods
            .item_of(methods.ty)
            .is_some_and(|it| methods.has(&it, "cmp::PartialEq"));
        let (mut all, extra) = (Vec::new(), Expr::argument(self.inputs.len()));
        let mut add =
            |judged: &[&Call], sentence: String, sides: [Expr; 2], input: Option<(&str, Ty)>| {
                let [left, right] = sides;
                let (name, ty) = input.unzip();
                let inputs = Vec::from_iter(self.inputs.iter().cloned().chain(ty));
                let title = format!("{}_should_agree_with_next", judged[0].stem);
                let clause = Clause::new(
                    &title,
                    Contract::new(Law::Iterator, sentence, left, right),
                    &inputs,
                    judged,
                );
                all.push(
                    clause
                        .calling(&[self.call])
                        .naming(self.names.iter().map(|it| &**it).chain(name)),
                );
            };
        let (front, back) = (self.code.clone(), reversed(self.code.clone()));
        for (of, name, iter) in [
            ("Iterator", "count", &front),
            ("Iterator", "last", &front),
            ("Iterator", "min", &front),
            ("Iterator", "max", &front),
            ("Iterator", "nth", &front),
            ("Iterator", "fold", &front),
            ("DoubleEndedIterator", "nth_back", &back),
            ("DoubleEndedIterator", "rfold", &back),
        ] {
            let Some(method) = methods
                .get(of, name)
                .filter(|_| can_compare || name == "count")
            else {
                continue;
            };
            let is_nth = name.starts_with("nth");
            let sides = [iter.clone(), helper("by_next", [iter.clone()])].map(|it| match name {
                _ if is_nth => helper("nth_and_next", [extra.clone(), it]),
                "fold" | "rfold" => helper("folded", [it]),
                // An iterator that is `Ord` has two methods of these names.
                "min" | "max" => Expr::associated(&Ty::std("iter::Iterator", []), name).call([it]),
                _ => it.method(name, []),
            });
            let sentence = format!("`{name}` must agree with taking the items one by one");
            add(
                &[method],
                sentence,
                sides,
                is_nth.then(|| ("n", Ty::bounded("usize", 0, 200))),
            );
        }
        if let Some(next_back) = methods
            .get("DoubleEndedIterator", "next_back")
            .filter(|_| can_compare)
        {
            let sides = [extra, Expr::token(0)]
                .map(|turns| helper("from_both_ends", [turns, front.clone()]));
            let sentence = "`next` and `next_back` must give each item once, and meet";
            add(
                &[next_back, next],
                sentence.to_owned(),
                sides,
                Some(("turns", Ty::primitive("u8"))),
            );
        }
        all
    }
}
