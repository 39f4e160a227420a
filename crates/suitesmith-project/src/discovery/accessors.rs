//! Calls that are not the crate's functions, but get at what is inside their results.

use suitesmith_core::api::Kind;

use super::regions::name_elided;
use crate::library::{Answer, Definition, Solver, Style};
use crate::model::{Call, Model, Observer, Role};
use crate::syntax::{Expr, Head, Node, Ty};

/// The most items that a test takes from an iterator, which may have no end.
const MAX_ITEMS: usize = 32;
const POINTERS: &[&str] = &[
    "Box",
    "Rc",
    "Arc",
    "Ref",
    "RefMut",
    "MutexGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
];

pub fn accessors(ty: &Ty, model: &Model) -> Vec<Call> {
    let ty = &name_elided(ty, "taken");
    let solver = Solver::new(&model.library);
    let accessors = Accessors { ty, model, solver };
    let mut calls = accessors.of_std_type();
    calls.retain(|call| !call.output.is_unit() || call.kind == Kind::Assignment);
    if let Some(definition) = model
        .library
        .definition(ty)
        .filter(|_| model.library.is_own(ty) || !model.is_plain(ty))
    {
        calls.extend(accessors.of_declared_type(definition));
    }
    let is_ours = model.library.is_own(ty) || matches!(ty.head, Head::Stub | Head::Helper(_));
    if !is_ours
        && !ty.is_channel()
        && !ty.is_channel_end()
        && (!ty.is_unsized() || ty.head == Head::Dyn)
        && !model.is_plain(ty)
        && ty.referent().is_none()
    {
        calls.extend(accessors.of_foreign_type());
    }
    calls.extend(solver.item(ty).map(|item| accessors.collect(&item)));
    calls
}

/// Shows a variable of plain data again, after something may have changed it.
pub fn look(ty: &Ty) -> Call {
    let ty = name_elided(ty, "seen").shared();
    let call = Call::helper(
        "look",
        Expr::argument(0),
        std::slice::from_ref(&ty),
        ty.clone(),
    );
    call.in_role(Role::Look).pinned(false)
}

struct Accessors<'a> {
    ty: &'a Ty,
    model: &'a Model,
    solver: Solver<'a>,
}

impl Accessors<'_> {
    fn of_std_type(&self) -> Vec<Call> {
        let (ty, args) = (self.ty, Vec::from_iter(self.ty.type_args()));
        let is_plain = |ty: &Ty| self.model.is_plain(ty);
        let (value, receiver) = (Expr::operand(0), Expr::receiver());
        match (&ty.head, ty.std_name(), &args[..]) {
            (_, Some("Option"), [content]) => {
                vec![
                    self.unwrap(1, value.clone().method("unwrap", []), content)
                        .guarded_by(value.tried()),
                ]
            }
            (_, Some("Result"), [ok, error]) => vec![
                self.unwrap_result(0, ["unwrap", "ok"], ok, error),
                self.unwrap_result(1, ["unwrap_err", "err"], error, ok),
            ],
            (Head::Tuple, ..) if !is_plain(ty) => {
                let fields = args.iter().enumerate();
                fields
                    .flat_map(|(n, part)| self.field(&n.to_string(), part, false))
                    .collect()
            }
            (_, Some("Vec"), [item]) | (Head::Slice | Head::Array, _, [item, ..])
                if !is_plain(item) =>
            {
                let length = self.read(
                    "len",
                    receiver.clone().method("len", []),
                    Ty::primitive("usize"),
                );
                let first = self.read(
                    "first",
                    receiver.clone().index(Expr::token(0)).unary("&"),
                    item.shared(),
                );
                let first = first.guarded_by(receiver.method("first", []).tried());
                vec![
                    length.observing(Observer::Inspector),
                    first.observing(Observer::Field),
                ]
            }
            (_, Some(name), [inner])
                if POINTERS.contains(&name) && !is_plain(ty) && inner.head != Head::Dyn =>
            {
                let code = Expr::place(0).unary("*").unary("&");
                vec![
                    self.read("deref", code, inner.shared())
                        .observing(Observer::Field),
                ]
            }
            (Head::Reference { mutable: true }, _, &[referent]) if is_plain(referent) => {
                vec![assignment("assign", Expr::place(0), ty.clone(), referent)]
            }
            _ => Vec::new(),
        }
    }

    fn of_declared_type(&self, definition: &Definition) -> Vec<Call> {
        let variants = definition.variants_of(self.ty);
        if !definition.is_enum {
            let fields = variants.iter().flat_map(|it| &it.fields);
            return fields
                .flat_map(|(name, ty)| self.field(name, ty, true))
                .collect();
        }
        let is_object =
            |ty: &Ty| self.model.library.definition(ty).is_some() && !self.model.is_plain(ty);
        let mut calls = Vec::new();
        for (position, variant) in (0..).zip(variants.iter().filter(|it| it.complete)) {
            if let (Style::Tuple, [(_, content)]) = (variant.style, &variant.fields[..])
                && is_object(content)
            {
                let inner = Expr::token("inner");
                let pattern =
                    Expr::associated(&self.ty.bare(), &variant.name).call([inner.clone()]);
                let or_else = |other: Expr| {
                    Expr::argument(0).under(
                        Node::Match,
                        [pattern.clone(), inner.clone(), Expr::token("_"), other],
                    )
                };
                let panic =
                    Expr::macro_call("panic", [Expr::text(&format!("expected {}", variant.name))]);
                let call = self.unwrap(position, or_else(panic), content);
                calls.push(call.guarded_by(or_else(Expr::token("None").tried())));
            }
        }
        calls
    }

    /// What can be done with another crate's type, as far as the compiler agrees.
    fn of_foreign_type(&self) -> Vec<Call> {
        let ty = self.ty;
        let mut calls = Vec::new();
        // The text of a backtrace takes seconds to make, and never lasts.
        if self.solver.has(ty, "fmt::Display") != Answer::No && ty.name() != "Backtrace" {
            let code = Expr::receiver().method("to_string", []);
            calls.push(
                self.read("to_string", code, Ty::string())
                    .observing(Observer::Display),
            );
        }
        // How std's types print is not promised to last, and an `anyhow::Error` may hold a backtrace.
        let is_lasting = matches!(ty.std_name(), None | Some("Vec" | "BTreeMap"))
            && self.model.library.known_as(ty) != Some("anyhow::Error");
        if is_lasting && self.solver.has(ty, "fmt::Debug") != Answer::No {
            let code = Expr::macro_call("format", [Expr::text("{:?}"), Expr::receiver()]);
            calls.push(
                self.read("debug", code, Ty::string())
                    .observing(Observer::Debug),
            );
        }
        if let Some(item) = self.solver.item(ty) {
            let next = |name: &str| {
                Call::helper(
                    name,
                    Expr::receiver().method(name, []),
                    &[ty.reference(true)],
                    item.option(),
                )
            };
            let is_double_ended = ty.args.iter().any(|it| it.name() == "DoubleEndedIterator");
            calls.push(next("next"));
            calls.extend(is_double_ended.then(|| next("next_back")));
        }
        calls
    }

    fn collect(&self, item: &Ty) -> Call {
        let taken = Expr::operand(0).method("take", [Expr::token(MAX_ITEMS)]);
        let code = taken
            .method("collect", [])
            .with_types(vec![Ty::inferred().vec()]);
        self.take("collect", code, item.vec())
            .in_role(Role::Collect)
            .pinned(false)
    }

    fn unwrap(&self, variant: u32, code: Expr, content: &Ty) -> Call {
        self.take("unwrap", code, content.clone())
            .in_role(Role::Unwrap(variant))
            .pinned(false)
    }

    /// `direct` needs to print the `other` side, and the way through an `Option` does not.
    fn unwrap_result(
        &self,
        variant: u32,
        [direct, optional]: [&str; 2],
        content: &Ty,
        other: &Ty,
    ) -> Call {
        let optional = Expr::operand(0).method(optional, []);
        let code = match self.solver.has(other, "fmt::Debug") {
            Answer::No => optional.clone().method("unwrap", []),
            _ => Expr::operand(0).method(direct, []),
        };
        self.unwrap(variant, code, content)
            .guarded_by(optional.tried())
    }

    fn field(&self, name: &str, ty: &Ty, is_assignable: bool) -> Vec<Call> {
        let ty = &self.solver.normalise(ty);
        let (stem, place) = (name.trim_start_matches("r#"), Expr::receiver().field(name));
        let is_copy = self.solver.is_copy(ty);
        let read = match is_copy {
            true => self.read(stem, place.clone(), ty.clone()),
            false => self.read(stem, place.clone().unary("&"), ty.shared()),
        };
        let mut calls = vec![read.of_kind(Kind::Field).observing(Observer::Field)];
        if is_assignable {
            calls.push(assignment(stem, place, self.ty.reference(true), ty));
        } else if !is_copy {
            calls.push(
                self.take(stem, Expr::operand(0).field(name), ty.clone())
                    .of_kind(Kind::Field),
            );
        }
        calls
    }

    /// A call that borrows the value.
    fn read(&self, stem: &str, code: Expr, output: Ty) -> Call {
        Call::helper(stem, code, &[self.ty.shared()], output)
    }

    /// A call that uses it up.
    fn take(&self, stem: &str, code: Expr, output: Ty) -> Call {
        Call::helper(stem, code, std::slice::from_ref(self.ty), output)
    }
}

fn assignment(stem: &str, place: Expr, owner: Ty, value: &Ty) -> Call {
    let code = place.binary("=", Expr::argument(1));
    Call::helper(stem, code, &[owner, value.clone()], Ty::unit()).of_kind(Kind::Assignment)
}
