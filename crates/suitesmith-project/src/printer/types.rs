//! Types as Rust source.

use super::Printer;
use crate::library::Stub;
use crate::syntax::{Bindings, Head, Ty};

impl Printer<'_> {
    pub fn ty(self, ty: &Ty) -> String {
        let arg = |position: usize| {
            ty.args
                .get(position)
                .map_or_else(String::new, |it| self.ty(it))
        };
        match &ty.head {
            Head::Named(path) => self.named(path, ty, ""),
            Head::Primitive(name)
            | Head::Private(name)
            | Head::Parameter(name)
            | Head::Const(name) => name.to_string(),
            Head::Bounded(name, ..) => name.to_string(),
            Head::Unsupported(name) | Head::Helper(name) => (*name).to_owned(),
            Head::Sampled(_) | Head::OneOf(_) => self.ty(&Ty::str_ref()),
            Head::Stub => Stub::name(ty),
            Head::Lifetime(_) => "'static".to_owned(),
            Head::Reference { mutable } => {
                let lifetime = if self.lifetimes { "'static " } else { "" };
                let mutable = if *mutable { "mut " } else { "" };
                match ty.args[1].head {
                    Head::Dyn if ty.args[1].args.len() > 1 || self.lifetimes => {
                        format!("&{lifetime}{mutable}({})", arg(1))
                    }
                    _ => format!("&{lifetime}{mutable}{}", arg(1)),
                }
            }
            Head::Slice => format!("[{}]", arg(0)),
            Head::Array => format!("[{}; {}]", arg(0), arg(1)),
            Head::Tuple if ty.args.len() == 1 => format!("({},)", arg(0)),
            Head::Tuple => format!("({})", self.list(&ty.args, ", ")),
            Head::Binding(name) => format!("{name} = {}", arg(0)),
            Head::Projection(name) => format!("<{} as {}>::{name}", arg(0), arg(1)),
            Head::Dyn => format!("dyn {}", self.list(&ty.args, " + ")),
            Head::Impl if self.boxes => format!("Box<dyn {}>", self.main_bound(ty)),
            Head::Impl => format!("impl {}", self.list(ty.type_args(), " + ")),
            Head::Closure { pointer: true } => self.signature("fn", &ty.args[0], &ty.args[1]),
            Head::Closure { .. } if self.boxes => {
                let signature = self.signature("Fn", &ty.args[0], &ty.args[1]);
                format!("&'static (dyn {signature} + Send + Sync)")
            }
            Head::Closure { .. } => "_".to_owned(),
        }
    }

    /// As it stands before `::function`.
    pub(super) fn qualifier(self, ty: &Ty) -> String {
        match &ty.head {
            Head::Named(path) => self.named(path, ty, "::"),
            Head::Helper(_) | Head::Stub => self.ty(ty),
            _ if ty.is_scalar() => self.ty(ty),
            _ => format!("<{}>", self.ty(ty)),
        }
    }

    pub(super) fn list<'t>(
        self,
        types: impl IntoIterator<Item = &'t Ty>,
        separator: &str,
    ) -> String {
        Vec::from_iter(types.into_iter().map(|ty| self.ty(ty))).join(separator)
    }

    /// `joint` stands between the path and the arguments.
    fn named(self, path: &str, ty: &Ty, joint: &str) -> String {
        let is_foreign = !self.library.is_own(ty) && ty.std_name().is_none();
        let mut aliases = self.library.aliases.iter();
        if let Some((alias, _)) = aliases.find(|(_, target)| is_foreign && target == ty) {
            return (self.name)(alias);
        }
        if let (Some("NonZero"), Some(integer)) = (ty.std_name(), ty.first_arg()) {
            let (sign, bits) = integer.name().split_at(integer.name().len().min(1));
            return (self.name)(&format!("{path}{}{bits}", sign.to_uppercase()));
        }
        if let (Some("Fn" | "FnMut" | "FnOnce"), Some(output)) =
            (ty.std_name(), ty.binding("Output"))
        {
            return self.signature(ty.name(), &ty.args[0], output);
        }
        let is_shown = |arg: &&Ty| self.lifetimes || !matches!(arg.head, Head::Lifetime(_));
        // In an expression a default holds only if some argument is given.
        let least = usize::from(!joint.is_empty());
        let given = ty.args[..self.without_defaults(ty)]
            .iter()
            .filter(is_shown)
            .count();
        match self.list(ty.args.iter().filter(is_shown).take(given.max(least)), ", ") {
            list if list.is_empty() => (self.name)(path),
            list => format!("{}{joint}<{list}>", (self.name)(path)),
        }
    }

    /// How many arguments are left when those that repeat a default are dropped from the end.
    fn without_defaults(self, ty: &Ty) -> usize {
        let Some(definition) = self.library.definition(ty) else {
            return ty.args.len();
        };
        let pairs = || definition.parameters.iter().zip(&ty.args);
        let bindings =
            Bindings::from_iter(pairs().map(|((name, _), arg)| (name.clone(), arg.clone())));
        let repeated = pairs().rev().take_while(|((_, default), arg)| {
            default
                .as_ref()
                .is_some_and(|it| it.substitute(&bindings) == **arg)
        });
        ty.args.len() - repeated.count()
    }

    /// The lifetimes of the inputs are the function's own, and the output may share them.
    fn signature(self, name: &str, inputs: &Ty, output: &Ty) -> String {
        let lifetimes = false;
        let free = Self { lifetimes, ..self };
        let borrows = inputs.any(&|head| matches!(head, Head::Reference { .. }));
        let output = if borrows { free } else { self }.ty(output);
        format!("{name}({}) -> {output}", free.list(&inputs.args, ", "))
    }

    /// The one trait through which the worker sees an `impl Trait`.
    fn main_bound(self, ty: &Ty) -> String {
        let is_object_safe = |bound: &&Ty| {
            self.library.is_local_trait(bound)
                || bound.binding("Item").is_some() && bound.name() != "IntoIterator"
                || matches!(bound.std_name(), Some("Display" | "Debug" | "Error"))
        };
        let worth = |bound: &&Ty| (bound.binding("Item").is_some(), bound.name() == "Display");
        let main = ty.args.iter().filter(is_object_safe).max_by_key(worth);
        self.ty(main.unwrap_or(&Ty::std("any::Any", [])))
    }
}
