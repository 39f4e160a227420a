use super::ty::{Head, Ty};

/// What a type is, if its values are strings or bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Data {
    Text,
    Bytes,
}

impl Data {
    pub fn of(ty: &Ty) -> Option<Self> {
        let ty = ty.peeled();
        let is_byte = || ty.first_arg().is_some_and(|it| it.is_primitive("u8"));
        match (&ty.head, ty.std_name()) {
            (_, Some("Cow" | "Box")) => Self::of(ty.first_arg().filter(|it| it.is_unsized())?),
            (_, Some("String")) => Some(Self::Text),
            (Head::Slice | Head::Array, _) | (_, Some("Vec")) if is_byte() => Some(Self::Bytes),
            _ => ty.is_primitive("str").then_some(Self::Text),
        }
    }
}
