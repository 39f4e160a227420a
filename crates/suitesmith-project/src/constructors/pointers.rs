//! Smart pointers, cells and locks.

use super::Constructor;
use crate::library::{Library, Stub};
use crate::model::{Alternative, Call, Model, Shape};
use crate::syntax::{Expr, Head, Node, Ty};

pub struct Pointers;

impl Constructor for Pointers {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let only = Alternative::new(new(ty), &ty.args);
        let content = Expr::receiver().unary("*").unary("*").unary("&");
        match (ty.std_name()?, &ty.args[..]) {
            ("Box" | "Rc" | "Arc", [inner]) if !inner.is_unsized() => {
                Some(only.read_by([content]).into())
            }
            ("Cell" | "RefCell" | "Mutex" | "RwLock", [_]) => Some(only.into()),
            _ => None,
        }
    }

    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        if let (Some("Box" | "Rc" | "Arc"), [object]) = (ty.std_name(), &ty.args[..])
            && object.head == Head::Dyn
        {
            let code = new(ty).under(Node::Cast(ty.clone()), []);
            let contents = implementors(&model.library, &object.args).into_iter();
            return Some(
                contents
                    .map(|it| Call::constructor(code.clone(), &[it], ty))
                    .collect(),
            );
        }
        let is_pointer = matches!(
            ty.std_name()?,
            "Box" | "Rc" | "Arc" | "RefCell" | "Mutex" | "RwLock"
        );
        is_pointer.then(|| vec![Call::constructor(new(ty), &ty.args, ty)])
    }
}

fn new(ty: &Ty) -> Expr {
    Expr::associated(&ty.bare(), "new").call(Expr::arguments(1))
}

/// The types that can become a trait object with these bounds.
fn implementors(library: &Library, bounds: &[Ty]) -> Vec<Ty> {
    let Some(main) = bounds.first() else {
        return Vec::new();
    };
    if main.std_name() == Some("Error") {
        return vec![Ty::std("fmt::Error", [])];
    }
    let fitting = library
        .impls_of(main)
        .filter(|it| library.is_fit_for_tests(it));
    let mut types = Vec::from_iter(
        fitting
            .map(|it| it.subject.clone())
            .filter(|it| !it.is_generic()),
    );
    if types.is_empty() {
        types.extend(Stub::meeting(library, bounds));
    }
    types
}
