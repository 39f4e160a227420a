//! Trees as Rust source. The worker and the written test print the same tree, so what ran is what
//! is written.

mod expressions;
mod stubs;
mod types;

use std::cell::RefCell;

pub use stubs::UNSCRIPTED;

use crate::library::Library;
use crate::syntax::last_segment;

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    library: &'a Library,
    /// How the file at hand names what has this path.
    name: &'a dyn Fn(&str) -> String,
    /// Whether to box what has no name, as the worker does.
    boxes: bool,
    /// Whether to write each lifetime, as `'static`.
    lifetimes: bool,
}

impl<'a> Printer<'a> {
    pub fn new(library: &'a Library, name: &'a dyn Fn(&str) -> String) -> Self {
        Self {
            library,
            name,
            boxes: false,
            lifetimes: false,
        }
    }

    /// For messages: each path is cut to its last name.
    pub fn short(library: &'a Library) -> Self {
        Self::new(library, &|path| last_segment(path).to_owned())
    }

    /// With whole paths.
    pub fn long(library: &'a Library) -> Self {
        Self::new(library, &|path| path.to_owned())
    }

    /// For code that imports nothing.
    pub fn absolute(library: &'a Library) -> Self {
        Self::new(library, &|path| match path.starts_with("crate::") {
            true => path.to_owned(),
            false => format!("::{path}"),
        })
    }

    /// The same, for the types under which the worker stores values.
    pub fn storing(self) -> Self {
        Self {
            boxes: true,
            lifetimes: true,
            ..self
        }
    }

    pub fn path(self, path: &str) -> String {
        (self.name)(path)
    }

    /// Each path that `print` names.
    pub fn paths(library: &Library, print: impl FnOnce(Printer<'_>) -> String) -> Vec<String> {
        let paths = RefCell::new(Vec::new());
        print(Printer::new(library, &|path| {
            paths.borrow_mut().push(path.to_owned());
            String::new()
        }));
        paths.into_inner()
    }
}
