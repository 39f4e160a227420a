use crate::subject::Subject;
use crate::syntax::{Head, Ty};

/// The first variable of a test, if a function could return it.
#[derive(Debug, Clone)]
pub(super) struct First {
    pub name: String,
    pub ty: Ty,
    /// The last line that needs it to be mutable.
    pub last_change: Option<usize>,
}

impl First {
    pub fn new(subject: &Subject, name: &str, ty: &Ty) -> Option<Self> {
        let is_odd = |head: &Head| {
            !matches!(
                head,
                Head::Named(_) | Head::Primitive(_) | Head::Const(_) | Head::Tuple
            )
        };
        let (name, ty) = (name.to_owned(), ty.clone());
        (subject.model.library.is_own(&ty) && !ty.any(&is_odd)).then_some(Self {
            name,
            ty,
            last_change: None,
        })
    }
}
