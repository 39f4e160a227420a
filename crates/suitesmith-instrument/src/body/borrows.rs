//! Borrowing an operand in a build that cannot be retried, where a plain `&` may not compile.

use syn::Expr;

use super::Body;
use crate::patch::{Bytes, Form};
use crate::syntax::shape::{is_plain, is_promotable, is_variable, root, unparenthesised};

/// How a probe gets a reference to a value.
pub(super) struct Borrow {
    /// What goes before the value, and after it.
    pub open: String,
    pub close: &'static str,
    /// A temporary that the value is a field of. It has no address until it is borrowed.
    temporary: Option<Bytes>,
}

impl Borrow {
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
        match self.is_blind_field(value) {
            true => self.read(value),
            false => Borrow {
                open: "&(".into(),
                close: ")",
                temporary: None,
            },
        }
    }

    /// The same for the left side of a comparison. A number there is read before the right side
    /// runs, which ends any loan that it is behind.
    pub(super) fn borrow_before(&self, value: &Expr, later: &Expr) -> Borrow {
        let is_behind_a_loan = match unparenthesised(value) {
            Expr::Index(_) => true,
            other => is_dereference(other),
        };
        match is_behind_a_loan && !self.can_retreat() && !is_promotable(later) {
            true => self.read(value),
            false => self.borrow(value),
        }
    }

    /// A reference to a variable or its field, which can be named twice to no effect.
    pub(super) fn second_look(&self, place: &Expr) -> Option<String> {
        let borrow = self.borrow(place);
        let text = self.source.one_line(&self.source.expr(place))?;
        let is_variable = matches!(root(place), Expr::Path(path) if names_variable(path));
        (is_plain(place, true) && is_variable).then(|| borrow.open + &text + borrow.close)
    }

    /// Borrows a copy of a place, if it has one.
    fn read(&self, value: &Expr) -> Borrow {
        let has_address = match root(value) {
            Expr::Path(path) => names_variable(path),
            other => is_dereference(other),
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

fn is_dereference(expr: &Expr) -> bool {
    matches!(expr, Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Deref(_)))
}
