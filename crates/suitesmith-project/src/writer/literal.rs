//! Values as people write them.

use std::cell::Cell;

use suitesmith_core::api::TypeId;
use suitesmith_core::sequence::Value;

use super::numbers;
use crate::model::{List, Model, Shape, Type};
use crate::printer::Printer;
use crate::syntax::{Expr, Head, Node, Ty};

/// How much the compiler knows of the type at the place where a value is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Known {
    /// All, and it coerces `&[T; N]` to `&[T]`.
    Coerced,
    Exactly,
    /// Nothing, but it falls back on `i32` and `f64`.
    Little,
    Nothing,
}

pub(super) struct Literals<'a> {
    pub model: &'a Model,
    /// Whether a value has been written that a 32-bit `usize` cannot hold.
    pub is_wide: Cell<bool>,
}

/// A value for a report. What cannot be seen of it is `_`.
pub(crate) fn value(model: &Model, mut ty: TypeId, mut value: &Value) -> String {
    while let (Some(referent), Value::Variant(_, parts)) = (model.ty(ty).core.referent, value) {
        ty = referent.ty;
        value = parts.first().unwrap_or(&Value::Opaque);
    }
    let literals = Literals {
        model,
        is_wide: Cell::new(false),
    };
    match (&model.ty(ty).shape, value) {
        (_, Value::Text(text)) => format!("{text:?}"),
        (Shape::Text(_) | Shape::Sequence(..), Value::Integer(length)) => {
            format!("a length of {length}")
        }
        _ => Printer::short(&model.library).expr(&literals.write(ty, value, Known::Exactly)),
    }
}

impl Literals<'_> {
    pub fn write(&self, id: TypeId, value: &Value, known: Known) -> Expr {
        let ty = self.model.ty(id);
        let name = ty.ty.name();
        let has_suffix =
            known == Known::Nothing || known == Known::Little && !matches!(name, "i32" | "f64");
        match (&ty.shape, value) {
            (_, Value::Bool(truth)) => Expr::token(truth),
            (_, Value::Char(character)) => Expr::token(format!("{character:?}")),
            (_, Value::Float(bits)) => numbers::float(f64::from_bits(*bits), name, has_suffix),
            (_, Value::Integer(number)) => {
                self.note_width(*number, name);
                numbers::integer(*number, name, has_suffix)
            }
            (Shape::Text(Some(build)), Value::Text(text)) => build.filled(&|_, _| Expr::text(text)),
            (Shape::Sequence(_, list), Value::Sequence(_)) => self.sequence(ty, list, value, known),
            (Shape::Variants(all), Value::Variant(position, _)) => {
                let (alternative, parts) = (&all[*position as usize], self.model.parts(id, value));
                let typed = alternative
                    .typed
                    .as_ref()
                    .filter(|_| known >= Known::Little);
                let known = match typed.is_some() || ty.ty.args.is_empty() {
                    true => Known::Exactly,
                    false => known.max(Known::Exactly),
                };
                typed
                    .unwrap_or(&alternative.build)
                    .filled(&|n, _| self.write(parts[n].0, parts[n].1, known))
            }
            _ => Expr::token("_"),
        }
    }

    /// A value without parts, as a pattern.
    pub fn pattern(&self, id: TypeId, value: &Value) -> Expr {
        let (&Value::Integer(number), name) = (value, self.model.ty(id).ty.name()) else {
            return self.write(id, value, Known::Exactly);
        };
        self.note_width(number, name);
        numbers::digits(number, name, false)
    }

    pub fn element(&self, sequence: &Type) -> &Type {
        self.model.ty(sequence.core.form.parts()[0])
    }

    /// `[a, b]`, in which the first item tells the type of the others.
    pub fn array(&self, ty: &Type, value: &Value, known: Known) -> Expr {
        let knowledge = [known.max(Known::Exactly)]
            .into_iter()
            .chain(std::iter::repeat(Known::Exactly));
        let items = value.parts().iter().zip(knowledge);
        let items = items.map(|(item, known)| self.write(ty.core.form.parts()[0], item, known));
        match value.parts() {
            all @ [first, _, _, _, ..]
                if self.element(ty).core.copy && all.iter().all(|it| it == first) =>
            {
                Expr::new(Node::Repeat, items.take(1).chain([Expr::token(all.len())]))
            }
            _ => Expr::new(Node::Array, items),
        }
    }

    /// `b"text"`, if the value is bytes that read as text.
    pub fn byte_string(&self, ty: &Type, value: &Value) -> Option<Expr> {
        let byte = |item: &Value| match item {
            Value::Integer(number) if self.element(ty).ty.is_primitive("u8") => {
                u8::try_from(*number).ok()
            }
            _ => None,
        };
        let bytes: Vec<u8> = value.parts().iter().map(byte).collect::<Option<_>>()?;
        let readable = bytes
            .iter()
            .filter(|it| it.is_ascii_graphic() || it.is_ascii_whitespace());
        let escaped = |&byte: &u8| match byte {
            b'\'' => "'".to_owned(),
            _ => byte.escape_ascii().to_string(),
        };
        let text = String::from_iter(bytes.iter().map(escaped));
        (readable.count() * 4 > bytes.len() * 3).then(|| Expr::token(format!("b\"{text}\"")))
    }

    fn sequence(&self, ty: &Type, list: &List, value: &Value, known: Known) -> Expr {
        let element = &self.element(ty).ty;
        let is_untold = value.parts().is_empty() && known >= Known::Little;
        let array = || self.array(ty, value, known);
        let sliced = |it: Expr| it.index(Expr::full_range()).unary("&");
        match (list, self.byte_string(ty, value)) {
            (List::Collection { build, .. }, _) => {
                build.filled(&|_, _| self.array(ty, value, Known::Exactly))
            }
            (List::Vec, Some(bytes)) => bytes.method("to_vec", []),
            (List::Vec, None) if is_untold => Expr::associated(&element.vec(), "new").call([]),
            (List::Vec, None) => array().under(Node::Vec, []),
            (List::Array(_), Some(bytes)) => bytes.unary("*"),
            (List::Array(_), None) if is_untold => {
                let empty = Ty::new(
                    Head::Array,
                    [element.clone(), Ty::leaf(Head::Const("0".into()))],
                );
                array().under(Node::Cast(empty), [])
            }
            (List::Array(_), None) => array(),
            (_, Some(bytes)) if known == Known::Coerced => bytes,
            (_, Some(bytes)) => sliced(bytes),
            _ if is_untold => array()
                .unary("&")
                .under(Node::Cast(element.slice().shared()), []),
            _ if known == Known::Coerced => array().unary("&"),
            _ => sliced(array()),
        }
    }

    fn note_width(&self, number: i128, name: &str) {
        if name == "usize" && u32::try_from(number).is_err()
            || name == "isize" && i32::try_from(number).is_err()
        {
            self.is_wide.set(true);
        }
    }
}
