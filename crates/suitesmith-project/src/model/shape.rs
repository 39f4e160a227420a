//! Which types are plain data, and how their values are written down and taken apart.

use crate::syntax::{Expr, Ty};

#[derive(Debug, Clone)]
pub enum Shape {
    Opaque,
    Bool,
    Char,
    Float,
    /// The least and the greatest value.
    Integer(i128, i128),
    /// Written as the template around a string literal, if it can be written.
    Text(Option<Expr>),
    /// Items of this type.
    Sequence(Ty, List),
    Variants(Vec<Alternative>),
}

#[derive(Debug, Clone)]
pub enum List {
    Vec,
    Array(usize),
    /// A slice that lives as long as the program, as `&[1, 2]` does.
    StaticSlice,
    /// A slice that can only be looked at.
    BorrowedSlice,
    /// Written as the template around an array. Only an ordered one can be looked at.
    Collection {
        build: Box<Expr>,
        is_ordered: bool,
    },
}

/// One way to write a value: a variant of an enum, a struct, or a call such as `Box::new($0)`.
#[derive(Debug, Clone)]
pub struct Alternative {
    /// The variant's name, if it has one.
    pub name: String,
    pub fields: Vec<Ty>,
    /// Builds it, with a hole for each field.
    pub build: Expr,
    /// The same where the compiler must learn the type from it, if the fields do not tell.
    pub typed: Option<Expr>,
    /// What the worker builds instead.
    pub stored: Option<Expr>,
    pub reading: Reading,
}

/// How to get the fields back out of a value, so that a test can assert on them.
#[derive(Debug, Clone)]
pub enum Reading {
    None,
    /// `build` also serves as a pattern.
    Pattern,
    /// A reference to each field, where `guard` holds. Their hole is a reference to the value.
    Accessors {
        guard: Vec<Expr>,
        fields: Vec<Expr>,
    },
}

impl Alternative {
    /// One that can be written, and not read back.
    pub fn new(build: Expr, fields: &[Ty]) -> Self {
        Self {
            name: String::new(),
            fields: fields.to_vec(),
            build,
            typed: None,
            stored: None,
            reading: Reading::None,
        }
    }

    /// One that is read back by matching `build`.
    pub fn matched(name: &str, build: Expr, fields: &[Ty]) -> Self {
        Self {
            name: name.to_owned(),
            reading: Reading::Pattern,
            ..Self::new(build, fields)
        }
    }

    /// The same, read back by an expression for each field.
    pub fn read_by(self, fields: impl IntoIterator<Item = Expr>) -> Self {
        self.read_if(Vec::new(), fields)
    }

    /// The same, for the values of which all of `guard` holds.
    pub fn read_if(self, guard: Vec<Expr>, fields: impl IntoIterator<Item = Expr>) -> Self {
        let fields = fields.into_iter().collect();
        let reading = Reading::Accessors { guard, fields };
        Self { reading, ..self }
    }
}

/// The shape of a type that is written in only one way.
impl From<Alternative> for Shape {
    fn from(only: Alternative) -> Self {
        Self::Variants(vec![only])
    }
}
