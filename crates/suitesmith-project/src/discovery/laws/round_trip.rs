//! The contract that one call undoes another.

use super::clause::{Clause, helper, shown};
use super::disclaimers::LOSS;
use super::passing::{applied, converted, repeatable};
use crate::library::{Answer, Library, Solver};
use crate::model::{Call, Contract, Law, Model, Promise, Symptom, Via};
use crate::printer::Printer;
use crate::syntax::{Data, Expr, Head, Passing, Ty};

pub struct RoundTrip<'a> {
    library: &'a Library,
    forth: &'a Call,
    back: &'a Call,
    /// The position of the value among the inputs of each. The others are settings that both take.
    positions: [usize; 2],
    inputs: Vec<Ty>,
    arguments: Vec<Expr>,
}

impl<'a> RoundTrip<'a> {
    /// Gives `None` unless the types of the two fit.
    pub fn new(model: &'a Model, forth: &'a Call, back: &'a Call) -> Option<Self> {
        let changes = |call: &Call| {
            call.inputs
                .iter()
                .any(|it| matches!(it.ty.referent(), Some((_, true))))
        };
        let others = |call: &Call, position: usize| {
            let inputs = call
                .inputs
                .iter()
                .enumerate()
                .filter(|(n, _)| *n != position);
            Vec::from_iter(inputs.map(|(_, it)| it.ty.erased()))
        };
        let fits = |[there, home]: &[usize; 2]| {
            let (value, result) = (forth.inputs[*there].ty.peeled(), back.output.success());
            let comes_back = match (Data::of(value), Data::of(result)) {
                (Some(Data::Bytes), Some(Data::Text)) => false,
                (Some(_), Some(_)) => true,
                _ => value.erased() == result.erased(),
            };
            comes_back
                && others(forth, *there) == others(back, *home)
                && converted(
                    &model.library,
                    "",
                    forth.output.success(),
                    &back.inputs[*home].ty,
                )
                .is_some()
        };
        if changes(forth) || changes(back) || forth.inputs.len() != back.inputs.len() {
            return None;
        }
        let count = forth.inputs.len();
        let positions = (0..count)
            .flat_map(|it| (0..count).map(move |other| [it, other]))
            .find(fits)?;
        let (inputs, arguments) = repeatable(&model.library, forth)?;
        Some(Self {
            library: &model.library,
            forth,
            back,
            positions,
            inputs,
            arguments,
        })
    }

    pub fn clause(&self, law: Law) -> Option<Clause> {
        let (left, right) = self.sides()?;
        let sentence = format!(
            "`{}` must undo `{}`",
            name(self.library, self.back),
            name(self.library, self.forth)
        );
        let mut contract = Contract::new(law, sentence, left.clone(), right.clone());
        contract.promise = self.promise(law);
        contract.inverse = Some(self.back.item.clone());
        contract.via = Some(self.via());
        if self.back.output.is_fallible() {
            let refused = self.undone()?.method("is_none", []);
            if self.form() == Some(Data::Text) && self.forth.of == "Display" {
                let texts = helper("respelled", [Expr::token("text").unary("&")]);
                let is_taken = texts.method("any", [left.binary("==", right).closure("text")]);
                contract
                    .symptoms
                    .push((Symptom::Misspelt, refused.clone().binary("&&", is_taken)));
            }
            contract.symptoms.push((Symptom::Refused, refused));
        }
        // A codec of text or bytes has no custom of losing detail.
        contract
            .symptoms
            .extend(self.loss().filter(|_| Data::of(self.value()).is_none()));
        let title = match law {
            Law::Serde => "should_survive_serde".to_owned(),
            _ => format!("{}_should_undo_{}", self.back.stem, self.forth.stem),
        };
        let names = self.forth.inputs.iter().map(|it| it.name.clone());
        let clause = Clause::new(&title, contract, &self.inputs, &[self.forth])
            .calling(&[self.back])
            .naming(names);
        Some(if self.library.is_own(self.value()) {
            clause.of_type(self.value())
        } else {
            clause
        })
    }

    fn value(&self) -> &Ty {
        self.forth.inputs[self.positions[0]].ty.peeled()
    }

    /// What the value is turned into, if that is text or bytes.
    fn form(&self) -> Option<Data> {
        Data::of(self.forth.output.success())
    }

    fn name(&self) -> &'static str {
        match self.form() {
            Some(Data::Text) => "text",
            Some(Data::Bytes) => "bytes",
            None => "converted",
        }
    }

    fn via(&self) -> Via {
        let (code, output) = (applied(self.forth, &self.arguments), &self.forth.output);
        if !output.is_fallible() {
            return Via {
                name: self.name(),
                code,
                guarded: None,
            };
        }
        let optional = optional(code.clone(), output);
        let can_unwrap = output
            .type_args()
            .nth(1)
            .is_none_or(|it| Solver::new(self.library).has(it, "fmt::Debug") != Answer::No);
        Via {
            name: self.name(),
            code: if can_unwrap { code } else { optional.clone() }.method("unwrap", []),
            guarded: Some(optional.tried()),
        }
    }

    /// The call of the inverse. It gives an `Option` if it can fail.
    fn undone(&self) -> Option<Expr> {
        let [there, home] = self.positions;
        let mut arguments = self.arguments.clone();
        arguments.remove(there);
        let (have, want) = (self.forth.output.success(), &self.back.inputs[home].ty);
        let mut argument = converted(self.library, self.name(), have, want)?;
        // Nothing coerces the argument of a trait that has an impl for each type.
        if let Some(owner) = argument
            .borrowed()
            .filter(|_| want.peeled().is_unsized() && !self.back.inputs[home].pinned)
        {
            argument = owner.index(Expr::full_range()).unary("&");
        }
        arguments.insert(home, argument);
        Some(optional(applied(self.back, &arguments), &self.back.output))
    }

    /// What comes back, and what it must equal.
    fn sides(&self) -> Option<(Expr, Expr)> {
        let (undone, position) = (self.undone()?, self.positions[0]);
        let (is_fallible, solver) = (self.back.output.is_fallible(), Solver::new(self.library));
        let some = |value: Expr| helper("Some", [value]);
        let whole = |value: Expr| value.index(Expr::full_range()).unary("&");
        if let (Some(sent), Some(got)) =
            (Data::of(self.value()), Data::of(self.back.output.success()))
        {
            let held = Expr::hole(position, Passing::Receiver);
            let original = match self.value().is_unsized() {
                _ if sent != got => held.method("as_bytes", []),
                true => Expr::argument(position),
                false => whole(held),
            };
            let is_array = self.back.output.success().head == Head::Array;
            return match is_fallible {
                true if is_array => None,
                true => Some((undone.method("as_deref", []), some(original))),
                false => Some((whole(undone), original)),
            };
        }
        let original = match self.inputs[position].referent() {
            Some(_) => Expr::place(position),
            None => Expr::argument(position),
        };
        match is_fallible {
            _ if solver.has(self.value(), "cmp::PartialEq") == Answer::No => {
                is_fallible.then(|| (undone.method("is_some", []), Expr::token("true")))
            }
            true if solver.is_copy(self.value()) => Some((undone, some(original))),
            true => Some((undone.method("as_ref", []), some(Expr::argument(position)))),
            false => Some((undone, original)),
        }
    }

    /// Whether what comes back is turned into the same as the original was.
    fn loss(&self) -> Option<(Symptom, Expr)> {
        let mut arguments = self.arguments.clone();
        let (have, want) = (
            self.back.output.success(),
            &self.forth.inputs[self.positions[0]].ty,
        );
        arguments[self.positions[0]] = converted(self.library, "it", have, want)?;
        let [again, first] = [&arguments, &self.arguments].map(|it| shown(applied(self.forth, it)));
        let undone = match self.back.output.is_fallible() {
            true => self.undone()?,
            false => helper("Some", [self.undone()?]),
        };
        // Each variant of an enum has room for a code of its own, and `TryFrom` undoes what widens.
        let is_enum = self
            .library
            .definition(self.value())
            .is_some_and(|it| it.is_enum);
        let has_room = self.form().is_some() || is_enum || self.back.of == "TryFrom";
        let symptom = if has_room {
            Symptom::Lost
        } else {
            Symptom::Narrowed
        };
        Some((
            symptom,
            undone.method("is_some_and", [again.binary("==", first).closure("it")]),
        ))
    }

    fn promise(&self, law: Law) -> Promise {
        let of_type = self.library.definition(self.value());
        let is_documented = LOSS.is_on(&[self.forth, self.back])
            || of_type.is_some_and(|it| it.docs.to_lowercase().contains("lossy"));
        let is_float = ["f32", "f64"].map(|it| self.forth.output.success().is_primitive(it));
        match law {
            _ if is_documented => Promise::Doubtful("its docs speak of a loss"),
            _ if is_float.contains(&true) => Promise::Doubtful("a floating-point number rounds"),
            _ if self.back.of == "From" && self.library.is_own(&self.forth.output) => {
                Promise::Doubtful("one of two types that convert both ways mostly has less room")
            }
            Law::Serde => Promise::Stated,
            _ => Promise::Customary,
        }
    }
}

/// A `Result` as an `Option`, and any other value as it is.
fn optional(code: Expr, ty: &Ty) -> Expr {
    match ty.std_name() {
        Some("Result") => code.method("ok", []),
        _ => code,
    }
}

fn name(library: &Library, call: &Call) -> String {
    let made = Expr::associated(&call.output.success().erased(), &call.stem);
    match &*call.of {
        "From" | "TryFrom" => Printer::short(library).expr(&made),
        _ => call.stem.clone(),
    }
}
