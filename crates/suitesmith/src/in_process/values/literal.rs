//! How a Rust type describes itself to a search.

use std::any::{self, type_name};
use std::collections::BTreeMap;

use suitesmith_core::api::{Form, Type, TypeId};
use suitesmith_core::sequence::Value;

/// A type whose values a search can make.
///
/// These are `bool`, the numbers, `char` and `String`; `Option`, `Result`, `Box`, `Rc` and `Arc`;
/// arrays, tuples of up to 12, `Vec`, `VecDeque`, and the standard maps and sets. Your own structs
/// and enums [derive](macro@crate::in_process::Input) it.
#[diagnostic::on_unimplemented(note = "derive `suitesmith::in_process::Input` for `{Self}`")]
pub trait Input: Literal {}

impl<T: Literal> Input for T {}

/// Only this crate and its derive implement it, which leaves it free to change.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "a search cannot make values of `{Self}`",
    note = "derive `suitesmith::in_process::Input` for it"
)]
pub trait Literal: Sized + 'static {
    /// Adds the types that this one holds to `types`.
    fn form(types: &mut Types) -> Form;

    /// Gives `None` if `value` is not of this form, or a filter refuses it.
    fn read(value: &Value) -> Option<Self>;
}

/// The types that an input is made of.
#[doc(hidden)]
#[derive(Default)]
pub struct Types {
    pub(super) all: Vec<Type>,
    known: BTreeMap<any::TypeId, TypeId>,
}

impl Types {
    /// Adds `T`, once, so that a recursive type comes to an end.
    pub fn declare<T: Literal>(&mut self) -> TypeId {
        if let Some(id) = self.known.get(&any::TypeId::of::<T>()) {
            return *id;
        }
        let id = self.add(Type::default());
        self.known.insert(any::TypeId::of::<T>(), id);
        self.all[id as usize] = Type::new(type_name::<T>(), T::form(self));
        id
    }

    pub(super) fn add(&mut self, ty: Type) -> TypeId {
        self.all.push(ty);
        self.all.len() as TypeId - 1
    }
}
