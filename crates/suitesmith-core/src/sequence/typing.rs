//! How a value relates to the types of an API.

use super::Value;
use crate::api::{Api, Form, TypeId};

impl Value {
    /// Whether this is a literal of the type.
    pub fn fits(&self, api: &Api, ty: TypeId) -> bool {
        let Some(ty) = api.types().get(ty as usize).filter(|ty| ty.literal) else {
            return false;
        };
        match (&ty.form, self) {
            (Form::Bool, Self::Bool(_))
            | (Form::Float { .. }, Self::Float(_))
            | (Form::Char, Self::Char(_))
            | (Form::Text, Self::Text(_)) => true,
            (Form::Integer { min, max }, Self::Integer(number)) => (min..=max).contains(&number),
            (Form::Sequence { element, length }, Self::Sequence(items)) => {
                length.is_none_or(|length| length == items.len())
                    && items.iter().all(|item| item.fits(api, *element))
            }
            (Form::Variants(variants), Self::Variant(index, fields)) => {
                variants.get(*index as usize).is_some_and(|types| {
                    types.len() == fields.len()
                        && fields
                            .iter()
                            .zip(types)
                            .all(|(field, ty)| field.fits(api, *ty))
                })
            }
            _ => false,
        }
    }

    /// The type of the part at `position`, given that this value [fits](Self::fits) `form`.
    pub(super) fn part_type(&self, form: &Form, position: usize) -> Option<TypeId> {
        match (form, self) {
            (Form::Sequence { element, .. }, _) => Some(*element),
            (Form::Variants(variants), Self::Variant(index, _)) => {
                variants.get(*index as usize)?.get(position).copied()
            }
            _ => None,
        }
    }
}
