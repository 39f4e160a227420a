//! Expressions, patterns and statements.

use super::ty::{Name, Ty};

/// An expression or a pattern. One with [holes](Node::Hole) is the template of a call.
#[derive(Debug, Clone, PartialEq)]
pub struct Expr {
    pub node: Node,
    pub args: Vec<Expr>,
    /// The type arguments that follow a name, as in `parse::<u8>`.
    pub types: Vec<Ty>,
}

/// The root of an expression. Each comment gives its `args`.
#[derive(Debug, Clone, PartialEq)]
pub enum Node {
    /// The place for the argument at this position.
    Hole(usize, Passing),
    /// A literal, or a name that needs no import.
    Token(String),
    /// A function, constant or static, by its public path.
    Item(Name),
    /// A type, as it stands in an expression.
    Type(Ty),
    /// `Type::name`, or with a trait `<Type as Trait>::name`.
    Associated(Ty, Option<Ty>, String),
    /// Callee, arguments.
    Call,
    /// Receiver, arguments.
    Method(String),
    /// Arguments.
    Macro(&'static str),
    /// Owner.
    Field(String),
    /// Owner, index.
    Index,
    /// Operand.
    Try,
    /// Operand.
    Await,
    /// Content. A call of the macro at this path, in which a `Vec` of pairs is an object if so marked.
    Json {
        path: Name,
        is_object: bool,
    },
    /// Operand.
    Unary(&'static str),
    /// Left, right. Ranges and assignments are among them.
    Binary(&'static str),
    /// Operand.
    Cast(Ty),
    Tuple,
    Array,
    /// Item, length.
    Repeat,
    /// An array, as `vec!` takes it.
    Vec,
    /// Path, the value of each named field, and then `..` if a pattern has it.
    Struct(Vec<String>),
    /// Body. It names its parameters.
    Closure(Vec<&'static str>),
    /// The same, but it owns what it captures, and `types` are those of its parameters.
    MoveClosure(Vec<&'static str>),
    /// Scrutinee, then the pattern and the body of each arm.
    Match,
}

/// How an argument stands in a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// As passed, such as `&v`, where a parameter tells its type.
    Argument,
    /// The same where nothing does: before a dot, or beside an operator.
    Operand,
    /// What a method borrows by itself.
    Receiver,
    /// The place that a reference points at.
    Place,
}

/// How tightly an expression holds together.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Loosest,
    Cast,
    Comparison,
    Arithmetic,
    Unary,
    Postfix,
}

#[derive(Debug, Clone)]
pub enum Stmt {
    /// A pattern such as `mut items` or `_`, and its value.
    Let(String, Expr),
    Expr(Expr),
    /// A condition, and what is done if it holds.
    If(Box<Expr>, Expr),
}

impl Expr {
    pub fn new(node: Node, args: impl IntoIterator<Item = Self>) -> Self {
        let (args, types) = (args.into_iter().collect(), Vec::new());
        Self { node, args, types }
    }

    pub fn hole(position: usize, passing: Passing) -> Self {
        Self::new(Node::Hole(position, passing), [])
    }

    pub fn argument(position: usize) -> Self {
        Self::hole(position, Passing::Argument)
    }

    /// The holes for the first `count` arguments.
    pub fn arguments(count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(Self::argument)
    }

    pub fn operand(position: usize) -> Self {
        Self::hole(position, Passing::Operand)
    }

    pub fn place(position: usize) -> Self {
        Self::hole(position, Passing::Place)
    }

    pub fn receiver() -> Self {
        Self::hole(0, Passing::Receiver)
    }

    pub fn token(token: impl ToString) -> Self {
        Self::new(Node::Token(token.to_string()), [])
    }

    /// A string literal. Whatever the text holds, it stays text.
    pub fn text(text: &str) -> Self {
        let is_plain = |it: char| it == ' ' || it.is_ascii_graphic();
        match text.matches('"').count() > 1 && text.chars().all(is_plain) && !text.contains("\"#") {
            true => Self::token(format!("r#\"{text}\"#")),
            false => Self::token(format!("{text:?}")),
        }
    }

    pub fn full_range() -> Self {
        Self::token("").binary("..", Self::token(""))
    }

    pub fn item(path: &str) -> Self {
        Self::new(Node::Item(path.into()), [])
    }

    pub fn of_type(ty: &Ty) -> Self {
        Self::new(Node::Type(ty.clone()), [])
    }

    pub fn associated(ty: &Ty, name: &str) -> Self {
        Self::new(Node::Associated(ty.clone(), None, name.to_owned()), [])
    }

    pub fn macro_call(name: &'static str, args: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Node::Macro(name), args)
    }

    pub fn with_types(self, types: Vec<Ty>) -> Self {
        Self { types, ..self }
    }

    /// A node whose first argument is this.
    pub fn under(self, node: Node, rest: impl IntoIterator<Item = Self>) -> Self {
        Self::new(node, [self].into_iter().chain(rest))
    }

    pub fn call(self, args: impl IntoIterator<Item = Self>) -> Self {
        self.under(Node::Call, args)
    }

    pub fn method(self, name: &str, args: impl IntoIterator<Item = Self>) -> Self {
        self.under(Node::Method(name.to_owned()), args)
    }

    pub fn field(self, name: &str) -> Self {
        self.under(Node::Field(name.to_owned()), [])
    }

    pub fn index(self, index: Self) -> Self {
        self.under(Node::Index, [index])
    }

    pub fn tried(self) -> Self {
        self.under(Node::Try, [])
    }

    pub fn awaited(self) -> Self {
        self.under(Node::Await, [])
    }

    pub fn unary(self, operator: &'static str) -> Self {
        self.under(Node::Unary(operator), [])
    }

    pub fn binary(self, operator: &'static str, right: Self) -> Self {
        self.under(Node::Binary(operator), [right])
    }

    /// `|name| self`.
    pub fn closure(self, name: &'static str) -> Self {
        self.under(Node::Closure(vec![name]), [])
    }

    /// What it borrows, if it is `&place` or `&mut place`.
    pub fn borrowed(&self) -> Option<Self> {
        matches!(self.node, Node::Unary("&" | "&mut ")).then(|| self.args[0].clone())
    }

    /// The place that this reference points at.
    pub fn dereferenced(self) -> Self {
        self.borrowed().unwrap_or_else(|| self.unary("*"))
    }

    /// The template with each hole filled.
    pub fn filled(&self, argument: &dyn Fn(usize, Passing) -> Self) -> Self {
        match self.node {
            Node::Hole(position, passing) => argument(position, passing),
            _ => {
                let args = self.args.iter().map(|it| it.filled(argument));
                Self::new(self.node.clone(), args).with_types(self.types.clone())
            }
        }
    }

    pub fn contains(&self, node: &Node) -> bool {
        self.node == *node || self.args.iter().any(|it| it.contains(node))
    }

    pub fn precedence(&self) -> Precedence {
        match self.node {
            Node::Binary("==" | "!=" | "<" | "<=" | ">" | ">=") => Precedence::Comparison,
            Node::Binary(it) if matches!(it, ".." | "&&") || it.ends_with('=') => {
                Precedence::Loosest
            }
            Node::Binary(_) => Precedence::Arithmetic,
            Node::Struct(_) | Node::Closure(_) | Node::MoveClosure(_) | Node::Match => {
                Precedence::Loosest
            }
            Node::Cast(_) => Precedence::Cast,
            Node::Unary(_) => Precedence::Unary,
            _ => Precedence::Postfix,
        }
    }
}
