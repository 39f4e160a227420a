//! A stub's struct and its impls.

use super::Printer;
use crate::library::{Asynchrony, Stub, StubMethod};
use crate::syntax::{Expr, Head, Ty};

/// How the panic starts by which a stub says that it has nothing to return.
pub const UNSCRIPTED: &str = "no value is scripted for";

const CALLS: &str = "    fn calls(&self) -> Vec<String> {
        self.calls.lock().unwrap().clone()
    }
";

impl Printer<'_> {
    /// Its items. `is_used` says whether any test calls a method of the stub's own. What serves no such
    /// method is left out.
    pub fn stub(self, stub: &Stub, is_used: &dyn Fn(&str) -> bool) -> Vec<String> {
        let (name, records) = (&stub.name, is_used("calls"));
        let is_scripted = |it: &StubMethod| it.is_scripted && is_used(&it.scripter());
        let (mut fields, mut own) = (String::new(), Vec::new());
        for method in stub.methods().filter(|it| is_scripted(it)) {
            let (field, ty) = (&method.name, self.lasting(&method.output));
            fields += &format!("    {field}: Script<{ty}>,\n");
            own.push(format!(
                "    fn {}(&self, value: {ty}) {{\n        \
                 self.{field}.lock().unwrap().push_back(value);\n    }}\n",
                method.scripter()
            ));
        }
        if records {
            fields += "    calls: Calls,\n";
            own.push(CALLS.to_owned());
        }
        let mut items = vec![format!(
            "#[derive(Clone, Default)]\nstruct {name} {{\n{fields}}}\n"
        )];
        items.extend((!own.is_empty()).then(|| format!("impl {name} {{\n{}}}\n", own.join("\n"))));
        for (of, methods) in &stub.impls {
            let method = |it: &StubMethod| self.method(it, is_scripted(it), records);
            let members =
                Vec::from_iter(self.associated_types(of).chain(methods.iter().map(method)));
            let of = self.lasting(&Ty::new(of.head.clone(), of.type_args().cloned()));
            items.push(format!(
                "{}impl {of} for {name} {{\n{}}}\n",
                self.attribute(methods),
                members.join("\n")
            ));
        }
        if stub.has_debug {
            let fmt = (self.name)("std::fmt");
            items.push(format!(
                "impl {fmt}::Debug for {name} {{\n    \
                 fn fmt(&self, f: &mut {fmt}::Formatter<'_>) -> {fmt}::Result {{\n        \
                 f.write_str({name:?})\n    }}\n}}\n"
            ));
        }
        items
    }

    fn lasting(self, ty: &Ty) -> String {
        let lifetimes = true;
        Self { lifetimes, ..self }.ty(ty)
    }

    fn associated_types(self, of: &Ty) -> impl Iterator<Item = String> {
        let bindings = of
            .args
            .iter()
            .filter(|it| matches!(it.head, Head::Binding(_)));
        bindings.map(move |it| format!("    type {};\n", self.lasting(it)))
    }

    fn attribute(self, methods: &[StubMethod]) -> String {
        let path = self.library.surroundings.path("async_trait", "async_trait");
        let is_needed = methods.iter().any(|it| it.asynchrony == Asynchrony::Macro);
        let attribute = path
            .filter(|_| is_needed)
            .map(|it| format!("#[{}]\n", (self.name)(&it)));
        attribute.unwrap_or_default()
    }

    fn method(self, method: &StubMethod, is_scripted: bool, records: bool) -> String {
        let records = records
            && method
                .inputs
                .first()
                .is_some_and(|(name, _)| name == "self");
        let mut body = Vec::from_iter(records.then(|| self.recording(method)));
        let message = Expr::text(&format!("{UNSCRIPTED} `{}`", method.name));
        let next = Expr::token("self").field(&method.name).method("lock", []);
        let next = next.method("unwrap", []).method("pop_front", []);
        let value = match method.fallback.clone() {
            Some(fallback) if !is_scripted => fallback,
            None if !is_scripted => Expr::macro_call("panic", [message]),
            Some(fallback) if method.output.std_name() == Some("Result") => {
                next.method("unwrap_or", [fallback])
            }
            Some(_) => next.method("unwrap_or_default", []),
            None => next.method("expect", [message]),
        };
        match method.asynchrony {
            Asynchrony::Boxed => {
                let ready = Expr::item("std::future::ready").call([value]);
                body.push(self.expr(&Expr::token("Box::pin").call([ready])));
            }
            _ if method.output.is_unit() => {}
            _ => body.push(self.expr(&value)),
        }
        let body = String::from_iter(body.iter().map(|it| format!("        {it}\n")));
        format!("    {} {{\n{body}    }}\n", self.header(method, records))
    }

    fn recording(self, method: &StubMethod) -> String {
        let names = Vec::from_iter(method.inputs.iter().filter_map(recorded_name));
        let call = match names.len() {
            0 => Expr::text(&method.name).method("to_owned", []),
            count => {
                let template = format!("{}({})", method.name, vec!["{:?}"; count].join(", "));
                let arguments = names.into_iter().map(Expr::token);
                Expr::macro_call(
                    "format",
                    [Expr::text(&template)].into_iter().chain(arguments),
                )
            }
        };
        format!("self.calls.lock().unwrap().push({});", self.expr(&call))
    }

    fn header(self, method: &StubMethod, records: bool) -> String {
        let input = |input @ (name, ty): &(String, Ty)| match (&**name, ty.referent()) {
            ("self", Some((_, true))) => "&mut self".to_owned(),
            ("self", Some(_)) => "&self".to_owned(),
            ("self", None) if ty.head == Head::Stub => "self".to_owned(),
            ("self", None) => format!("self: {}", self.ty(ty)),
            _ => {
                let name = recorded_name(input).filter(|_| records).unwrap_or("_");
                format!("{name}: {}", self.ty(&as_written(method, ty)))
            }
        };
        let named = method.generics.parameters.iter().filter(|it| !it.anonymous);
        let parameters = Vec::from_iter(named.map(|it| {
            let bounds = bounds(method, &Ty::leaf(Head::Parameter(it.name.clone())));
            format!("{}: {}", it.name, self.list(&bounds, " + "))
        }));
        let is_async = matches!(method.asynchrony, Asynchrony::Native | Asynchrony::Macro);
        let mut header = String::new();
        header += if is_async { "async " } else { "" };
        header += if method.is_unsafe { "unsafe " } else { "" };
        header += &format!("fn {}", method.name);
        if !parameters.is_empty() {
            header += &format!("<{}>", parameters.join(", "));
        }
        header += &format!(
            "({})",
            Vec::from_iter(method.inputs.iter().map(input)).join(", ")
        );
        if !method.declared.is_unit() {
            header += &format!(" -> {}", self.lasting(&method.declared));
        }
        header
    }
}

/// The name of an input that is plain enough to be recorded.
fn recorded_name((name, ty): &(String, Ty)) -> Option<&str> {
    let ty = ty.peeled();
    let is_plain = matches!(ty.head, Head::Primitive(_)) || *ty == Ty::string();
    (is_plain && name.starts_with(char::is_alphabetic)).then_some(name)
}

fn bounds(method: &StubMethod, ty: &Ty) -> Vec<Ty> {
    let own = method.generics.predicates.iter().filter(|it| it.0 == *ty);
    own.map(|(_, bound)| bound.clone()).collect()
}

/// With `dyn` or `impl` again for each parameter that has no name.
fn as_written(method: &StubMethod, input: &Ty) -> Ty {
    input.map(&mut |ty| {
        let is_anonymous = matches!(&ty.head, Head::Parameter(it) if it.starts_with("impl "));
        let head = if ty == input { Head::Impl } else { Head::Dyn };
        is_anonymous.then(|| Ty::new(head, bounds(method, ty)))
    })
}
