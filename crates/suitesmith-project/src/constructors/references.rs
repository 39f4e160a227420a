//! References, slices and `&str`.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Call, List, Model, Role, Shape};
use crate::syntax::{Expr, Head, Ty};

pub struct References;

impl Constructor for References {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let (referent, mutable) = ty.referent()?;
        let is_static = self.has_literals(ty);
        Some(match referent.first_arg() {
            Some(item) if referent.head == Head::Slice && is_static => {
                Shape::Sequence(item.clone(), List::StaticSlice)
            }
            Some(item) if referent.head == Head::Slice => {
                Shape::Sequence(item.clone(), List::BorrowedSlice)
            }
            _ if referent.is_primitive("str") => Shape::Text(is_static.then(|| Expr::argument(0))),
            _ if referent.std_name() == Some("Path") && !mutable => {
                let build = Expr::associated(referent, "new").call(Expr::arguments(1));
                Alternative::new(build, &[Ty::str_ref()]).into()
            }
            _ if referent.is_unsized() => Shape::Opaque,
            _ => {
                let build = Expr::argument(0).unary(if mutable { "&mut " } else { "&" });
                let mut only = Alternative::new(build, std::slice::from_ref(referent));
                only.stored = Some(Expr::token("leak").call(Expr::arguments(1)));
                only.read_by([Expr::receiver().unary("*").unary("*").unary("&")])
                    .into()
            }
        })
    }

    fn has_literals(&self, ty: &Ty) -> bool {
        matches!(ty.referent(), Some((it, false)) if is_promotable(it) || it.std_name() == Some("Path"))
    }

    fn calls(&self, ty: &Ty, _: &Model) -> Option<Vec<Call>> {
        let (referent, mutable) = ty.referent()?;
        let (owner, noun) = match referent.first_arg() {
            Some(item) if referent.head == Head::Slice => (item.vec(), "slice"),
            _ if referent.is_primitive("str") => (Ty::string(), "str"),
            _ if referent.std_name() == Some("Path") && !mutable => {
                (Ty::std("path::PathBuf", []), "path")
            }
            _ => return None,
        };
        let method = format!("as_{}{noun}", if mutable { "mut_" } else { "" });
        let owner = Ty::new(ty.head.clone(), [ty.args[0].clone(), owner]);
        let call = Call::helper(
            &method,
            Expr::receiver().method(&method, []),
            &[owner],
            ty.clone(),
        );
        Some(vec![call.in_role(Role::Lend).pinned(false)])
    }
}

/// Whether a borrowed literal of this type is `'static`.
fn is_promotable(ty: &Ty) -> bool {
    let parts = || ty.type_args().all(is_promotable);
    match &ty.head {
        Head::Primitive(_) | Head::Const(_) => true,
        Head::Tuple | Head::Array | Head::Slice | Head::Reference { mutable: false } => parts(),
        _ => ty.std_name() == Some("Option") && parts(),
    }
}
