//! The crate's own types, read from JSON where no literal can make them.

use super::Constructor;
use crate::model::{Call, Model};
use crate::syntax::{Expr, Ty};

pub struct Deserialised;

impl Constructor for Deserialised {
    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        let (library, surroundings) = (&model.library, &model.library.surroundings);
        library
            .impls_for(ty, "Deserialize")
            .find(|it| it.derived && library.is_own(ty))?;
        let from_str = Expr::item(&surroundings.path("serde_json", "from_str")?);
        let parsed = from_str
            .with_types(vec![ty.clone()])
            .call(Expr::arguments(1));
        let document = Ty::sampled(surroundings.documents_of(ty).map(ToString::to_string));
        Some(vec![Call::unwrapping(parsed, &[document], ty)])
    }
}
