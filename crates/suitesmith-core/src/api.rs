//! What a test may do with the code under test: its types, and the operations on them.
//!
//! The model has no generics and no syntax. Each instantiation of a generic function is an
//! operation of its own, and whoever builds the model knows how to spell it.

use serde::{Deserialize, Serialize};

use crate::value::Value;

/// An index into [`Api::types`].
pub type TypeId = u32;
/// An index into [`Api::operations`].
pub type OperationId = u32;

/// The types and operations from which tests are made.
#[derive(Debug, Clone, PartialEq)]
pub struct Api {
    types: Vec<Type>,
    operations: Vec<Operation>,
}

/// A model that contradicts itself.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ApiError {
    /// The named type or operation mentions a type that the model lacks.
    #[error("`{0}` mentions a type that is not in the model")]
    UnknownType(String),
    /// The named operation lends to a parameter that it lacks.
    #[error("`{0}` lends to a parameter that it does not have")]
    UnknownParameter(String),
    /// The named type allows no value.
    #[error("`{0}` has an empty range")]
    EmptyRange(String),
}

impl Api {
    /// Checks that the parts fit together.
    pub fn new(types: Vec<Type>, operations: Vec<Operation>) -> Result<Self, ApiError> {
        let known = |id: TypeId| (id as usize) < types.len();
        for ty in &types {
            let referent = ty.referent.map(|referent| referent.ty);
            if !ty.form.parts().into_iter().chain(referent).all(known) {
                return Err(ApiError::UnknownType(ty.name.clone()));
            }
            if matches!(ty.form, Form::Integer { min, max } if min > max) {
                return Err(ApiError::EmptyRange(ty.name.clone()));
            }
        }
        for operation in &operations {
            let parameters = &operation.parameters;
            let inputs = parameters.iter().map(|parameter| parameter.ty);
            if !inputs.chain(operation.result).all(known) {
                return Err(ApiError::UnknownType(operation.name.clone()));
            }
            let mut loans = operation.loans.iter();
            if loans.any(|loan| loan.from.max(loan.to) >= parameters.len()) {
                return Err(ApiError::UnknownParameter(operation.name.clone()));
            }
        }
        Ok(Self { types, operations })
    }

    /// Every type.
    pub fn types(&self) -> &[Type] {
        &self.types
    }

    /// Every operation.
    pub fn operations(&self) -> &[Operation] {
        &self.operations
    }

    pub(crate) fn ty(&self, id: TypeId) -> &Type {
        &self.types[id as usize]
    }

    pub(crate) fn operation(&self, id: OperationId) -> &Operation {
        &self.operations[id as usize]
    }
}

/// A concrete type, with its lifetimes erased.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Type {
    /// For messages.
    pub name: String,
    /// What can be seen of a value.
    pub form: Form,
    /// Whether a test may write a value down, as far as the form shows it.
    pub literal: bool,
    /// Whether operations make values that no literal can, as for the path of a file that exists.
    pub partial: bool,
    /// Whether using a value leaves it in place.
    pub copy: bool,
    /// Whether dropping a value runs code, which then needs what the value borrows.
    pub needs_drop: bool,
    /// Whether a value can hold a borrow.
    pub borrows: bool,
    /// For a reference, what it points at.
    pub referent: Option<Referent>,
    /// Literals that are known to be valid, the plainest first. Most draws start from one.
    pub samples: Vec<Value>,
}

impl Type {
    /// An owned type that moves, and has literals unless it is opaque.
    pub fn new(name: impl Into<String>, form: Form) -> Self {
        Self {
            name: name.into(),
            literal: form != Form::Opaque,
            form,
            needs_drop: true,
            ..Self::default()
        }
    }

    /// A shared or mutable reference.
    pub fn reference(name: impl Into<String>, ty: TypeId, mutable: bool) -> Self {
        Self {
            name: name.into(),
            copy: !mutable,
            borrows: true,
            referent: Some(Referent { ty, mutable }),
            ..Self::default()
        }
    }
}

/// The target of a reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Referent {
    /// The type pointed at.
    pub ty: TypeId,
    /// `&mut` rather than `&`.
    pub mutable: bool,
}

/// The visible structure of a type's values.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum Form {
    /// None: values come from operations alone.
    #[default]
    Opaque,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer {
        /// The least.
        min: i128,
        /// The greatest.
        max: i128,
    },
    /// A floating-point number.
    Float {
        /// `f32` rather than `f64`.
        single: bool,
    },
    /// A character.
    Char,
    /// A string.
    Text,
    /// A slice, array or collection.
    Sequence {
        /// The type of the items.
        element: TypeId,
        /// An array's length.
        length: Option<usize>,
    },
    /// An enum, by the field types of each variant. A tuple or struct has one variant.
    Variants(Vec<Vec<TypeId>>),
}

impl Form {
    /// The types directly inside this one.
    pub fn parts(&self) -> Vec<TypeId> {
        match self {
            Self::Sequence { element, .. } => vec![*element],
            Self::Variants(variants) => variants.concat(),
            _ => Vec::new(),
        }
    }
}

/// The five kinds of statement.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A value written down.
    Primitive,
    /// Makes a value without a receiver.
    Constructor,
    /// Calls a function or method.
    #[default]
    Call,
    /// Reads a field.
    Field,
    /// Assigns to a field or an element.
    Assignment,
}

/// One thing that a statement can do.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Operation {
    /// For messages, such as `Version::parse`.
    pub name: String,
    /// The kind of statement that it makes.
    pub kind: Kind,
    /// What it takes, a receiver first.
    pub parameters: Vec<Parameter>,
    /// What it gives.
    pub result: Option<TypeId>,
    /// Borrows that it stores in its own arguments.
    pub loans: Vec<Loan>,
    /// Whether it is to be tested, or only serves to set tests up.
    pub target: bool,
    /// Whether it only judges what a test has made, as a law does. Variation never adds such a call.
    pub check: bool,
}

impl Operation {
    /// An operation under test whose result borrows nothing.
    pub fn new(
        name: impl Into<String>,
        kind: Kind,
        parameters: impl IntoIterator<Item = TypeId>,
        result: Option<TypeId>,
    ) -> Self {
        Self {
            name: name.into(),
            kind,
            parameters: parameters.into_iter().map(Parameter::new).collect(),
            result,
            loans: Vec::new(),
            target: true,
            check: false,
        }
    }
}

/// An input of an operation. For a reference, a variable of the type pointed at will do too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its type.
    pub ty: TypeId,
    /// What of the argument lives on in the result.
    pub flow: Flow,
    /// What of the argument must be `'static`, and so may borrow no variable.
    pub forever: Flow,
}

impl Parameter {
    /// A parameter of which nothing outlives the call.
    pub fn new(ty: TypeId) -> Self {
        Self {
            ty,
            flow: Flow::None,
            forever: Flow::None,
        }
    }
}

/// How much of an argument's borrows goes somewhere.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    /// Nothing.
    #[default]
    None,
    /// What the argument borrows already, as in `Iterator::next`.
    Contents,
    /// That, and the borrow made to pass it, as in `slice::iter`.
    Reference,
}

/// Says that one argument's borrows may be stored in another, as in `Vec<&T>::push`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Loan {
    /// The position of the parameter lent.
    pub from: usize,
    /// How much of it is lent.
    pub flow: Flow,
    /// The position of the container.
    pub to: usize,
}
