//! The worker's source: one line for each thing that may not compile, so that an error names it.

use std::collections::BTreeSet;

use suitesmith_core::api::TypeId;
use suitesmith_runtime::record::Layout;

use super::values::{self, Body, Part, local};
use crate::helpers::HELPERS;
use crate::library::{Library, Stub};
use crate::model::{Callee, Model, Type};
use crate::printer::Printer;
use crate::syntax::{Head, Passing};

const ALLOCATOR: &str = "#[global_allocator] static ALLOCATOR: Allocator = Allocator;";
const CLOCK: &str = "#[cfg(all(target_os = \"linux\", target_pointer_width = \"64\"))] #[no_mangle] \
    unsafe extern \"C\" fn clock_gettime(clock: i32, time: *mut i64) -> i32 { read_clock(clock, time) }";

type Lines = Vec<(Option<Part>, String)>;

/// `head` holds the items of the crate's root.
pub(super) fn write(model: &Model, layout: Layout, head: &str, refused: &BTreeSet<Part>) -> Lines {
    let printer = Printer::absolute(&model.library);
    let mut source = Source {
        lines: Vec::new(),
        refused,
        printer,
    };
    source.add_fixed(&format!("#![recursion_limit = \"256\"] {head}"));
    source.add_fixed(
        "fn main() -> std::io::Result<()> { __suitesmith::worker::serve(&__worker::TABLES) }",
    );
    source.add_fixed("mod __worker { use __suitesmith::worker::*;");
    HELPERS.iter().for_each(|(_, text)| source.add_fixed(text));
    source.add_fixed(&runtime(&model.library));
    source.add(Part::Allocator, ALLOCATOR);
    source.add(Part::Clock, CLOCK);
    let parts = model.types.iter().flat_map(|it| it.ty.walk());
    let stubs = BTreeSet::from_iter(parts.filter(|it| it.head == Head::Stub));
    for (position, stub) in stubs.into_iter().enumerate() {
        let items = printer.stub(&Stub::new(&model.library, stub), &|_| true);
        source.add(Part::Stub(position), &items.concat());
    }
    let types = String::from_iter(
        (0..)
            .zip(&model.types)
            .map(|(id, ty)| source.add_type(id, ty)),
    );
    let mut operations = String::new();
    for (id, operation) in (0..).zip(&model.operations) {
        let body = call(model, operation);
        source.add(
            Part::Operation(id),
            &format!("fn o{id}(frame: &mut Frame) -> Option<()> {{ {body} Some(()) }}"),
        );
        operations += &format!("o{id}, ");
    }
    let Layout { sites, mutants } = layout;
    let layout = format!("__suitesmith::record::Layout {{ sites: {sites}, mutants: {mutants} }}");
    let tables = format!(
        "Tables {{ layout: {layout}, types: &[{types}], operations: &[{operations}], around }}"
    );
    source.add_fixed(&format!("pub static TABLES: Tables = {tables}; }}"));
    source.lines
}

struct Source<'a> {
    lines: Lines,
    refused: &'a BTreeSet<Part>,
    printer: Printer<'a>,
}

impl Source<'_> {
    fn add_fixed(&mut self, text: &str) {
        self.lines
            .extend(text.lines().map(|it| (None, it.to_owned())));
    }

    fn add(&mut self, part: Part, text: &str) {
        let lines = text.lines().filter(|_| !self.refused.contains(&part));
        self.lines
            .extend(lines.map(|it| (Some(part), it.to_owned())));
    }

    /// Gives the type's entry in the tables.
    fn add_type(&mut self, id: TypeId, ty: &Type) -> String {
        let facts = ["COPY", "NEEDS_DROP", "COMPARABLE"].map(|it| format!("Facts::<T{id}>::{it}"));
        let (stored, facts) = match ty.storable && !ty.ty.is_unsized() {
            true => (self.printer.storing().ty(&ty.ty), facts.join(" | ")),
            false => ("()".to_owned(), "0".to_owned()),
        };
        let declaration = format!("type T{id} = {stored}; const F{id}: u8 = {facts};");
        self.lines.push((Some(Part::Type(id)), declaration));
        let literal = values::literal(self.printer, ty).filter(|_| ty.core.literal);
        let entry = match literal {
            Some(_) => format!("(F{id}, |i| Box::new(l{id}(i))), "),
            None => format!("(F{id}, |i| unreachable!()), "),
        };
        let only = |line: &str| vec![(None, line.to_owned())];
        let header = format!("fn l{id}(i: &mut Input) -> T{id}");
        self.add_function(
            Part::Literal(id),
            id,
            &header,
            literal.unwrap_or(only("unreachable!()")),
        );
        let show =
            values::show(self.printer, ty).filter(|_| !self.refused.contains(&Part::Show(id)));
        let header = format!("fn s{id}(v: &T{id}, o: &mut Observer)");
        self.add_function(
            Part::Show(id),
            id,
            &header,
            show.unwrap_or(only("o.opaque()")),
        );
        entry
    }

    fn add_function(&mut self, part: Part, ty: TypeId, header: &str, body: Body) {
        self.lines.push((Some(part), format!("{header} {{")));
        for (variant, line) in body {
            self.lines
                .push((Some(variant.map_or(part, |it| Part::Variant(ty, it))), line));
        }
        self.lines.push((Some(part), "}".to_owned()));
    }
}

/// `around`, which gives each test a runtime if the package has tokio, and `wait`, which awaits
/// there. That gives `None` for a future that does not finish.
fn runtime(library: &Library) -> String {
    let Some(tokio) = library.surroundings.tokio() else {
        return "fn around(test: &mut dyn FnMut()) { test() }".to_owned();
    };
    let (name, build) = (tokio.name, tokio.runtime());
    let bounded = match tokio.can_pause {
        true => format!(
            "{name}::time::timeout(std::time::Duration::from_secs(3600), future).await.ok()"
        ),
        false => "hastened(future).await".to_owned(),
    };
    format!(
        "thread_local!(static RUNTIME: std::cell::RefCell<std::rc::Weak<{name}::runtime::Runtime>> = Default::default());
        fn around(test: &mut dyn FnMut()) {{
            let runtime = std::rc::Rc::new({build});
            RUNTIME.set(std::rc::Rc::downgrade(&runtime));
            let _context = runtime.enter();
            test()
        }}
        fn wait<F: std::future::Future>(future: F) -> Option<F::Output> {{
            RUNTIME.with_borrow(std::rc::Weak::upgrade)?.block_on(async {{ {bounded} }})
        }}"
    )
}

/// Takes the arguments from `frame`, and gives it the result.
fn call(model: &Model, Callee { call, core }: &Callee) -> String {
    let printer = Printer::absolute(&model.library);
    let mut body = String::from_iter(
        call.traits
            .iter()
            .map(|it| format!("use {} as _; ", printer.path(it))),
    );
    for (n, parameter) in core.parameters.iter().enumerate() {
        let (id, ty) = (parameter.ty, model.ty(parameter.ty));
        let taken = match ty.core.referent {
            Some(referent) if referent.mutable => format!("frame.exclusive({n})"),
            Some(_) => format!("frame.shared({n})"),
            None if ty.ty.head == Head::Stub => format!("frame.shared::<T{id}>({n}).clone()"),
            None => format!("frame.value({n})"),
        };
        body += &format!("let a{n}: T{id} = {taken}; ");
    }
    let argument = |position: usize, passing: Passing| match passing {
        Passing::Receiver | Passing::Place => local(position, passing).unary("*"),
        Passing::Argument | Passing::Operand => local(position, passing),
    };
    let code = printer.expr(
        &call
            .guarded
            .as_ref()
            .unwrap_or(&call.code)
            .filled(&argument),
    );
    body + &match core.result {
        Some(ty) if call.output.head == Head::Impl => {
            format!("frame.give::<T{ty}>(Box::new({code}), s{ty});")
        }
        Some(ty) => format!("let result: T{ty} = {code}; frame.give(result, s{ty});"),
        None => format!("{code}; frame.give((), |_, o| o.opaque());"),
    }
}
