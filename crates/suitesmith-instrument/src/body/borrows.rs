//! Borrowing an operand in a build that cannot be retried, where a plain `&` may not compile.

use syn::Expr;

use super::Body;
use crate::patch::{Bytes, Form};
use crate::syntax::shape::{is_variable, root, unparenthesised};

/// How a probe gets a reference to a value.
pub(super) struct Borrow {
    /// What goes before the value, and after it.
    pub open: String,
    pub close: &'static str,
    /// A temporary that the value is a field of. It has no address until it is borrowed.
    temporary: Option<Bytes>,
}

impl Borrow {
    /// Whether it needs no edit inside the value.
    pub(super) fn is_whole(&self) -> bool {
        self.temporary.is_none()
    }

    /// Adds the edits that lie inside the value. They must be the last of the form.
    pub(super) fn complete(&self, form: Form) -> Form {
        match &self.temporary {
            Some(bytes) => form.wrap(bytes, "(*&(", "))"),
            None => form,
        }
    }
}

impl Body<'_> {
    pub(super) fn can_retreat(&self) -> bool {
        self.context.options.embedding.is_none()
    }

    /// Whether only a failed build would tell that `value` is a field of a packed struct.
    pub(super) fn is_blind_field(&self, value: &Expr) -> bool {
        !self.can_retreat() && matches!(unparenthesised(value), Expr::Field(_))
    }

    /// The same for a `static mut`, which no reference may point at.
    pub(super) fn is_blind_static(&self, value: &Expr) -> bool {
        !self.can_retreat()
            && self.scope.is_unsafe
            && matches!(root(value), Expr::Path(path) if !names_variable(path))
    }

    pub(super) fn borrow(&self, value: &Expr) -> Borrow {
        if !self.is_blind_field(value) {
            return Borrow {
                open: "&(".into(),
                close: ")",
                temporary: None,
            };
        }
        let has_address = match root(value) {
            Expr::Path(path) => names_variable(path),
            Expr::Unary(unary) => matches!(unary.op, syn::UnOp::Deref(_)),
            _ => false,
        };
        Borrow {
            open: format!("&*{}::Place::new(&raw const (", self.context.probe),
            close: ")).get()",
            temporary: (!has_address).then(|| self.source.expr(root(value))),
        }
    }
}

fn names_variable(path: &syn::ExprPath) -> bool {
    path.path.get_ident().is_some_and(is_variable)
}
