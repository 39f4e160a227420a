//! Expressions and statements, with parentheses only where Rust needs them.

use super::Printer;
use crate::syntax::{Expr, Node, Precedence, Stmt};

impl Printer<'_> {
    pub fn stmt(self, stmt: &Stmt) -> String {
        match stmt {
            Stmt::Let(pattern, value) => format!("let {pattern} = {};", self.expr(value)),
            Stmt::Expr(expr) => format!("{};", self.expr(expr)),
            Stmt::If(condition, body) => {
                format!("if {} {{ {}; }}", self.expr(condition), self.expr(body))
            }
        }
    }

    pub fn expr(self, expr: &Expr) -> String {
        let args = &expr.args[..];
        let arg = |position: usize, least: Precedence| match &args[position] {
            arg if arg.precedence() < least => format!("({})", self.expr(arg)),
            arg => self.expr(arg),
        };
        let any = |position: usize| arg(position, Precedence::Loosest);
        let owner = || arg(0, Precedence::Postfix);
        let list = |from: usize| Vec::from_iter((from..args.len()).map(any)).join(", ");
        let types = || match &expr.types[..] {
            [] => String::new(),
            types => format!("::<{}>", self.list(types, ", ")),
        };
        match &expr.node {
            Node::Hole(position, _) => format!("${position}"),
            Node::Token(token) => token.clone() + &types(),
            Node::Item(path) => (self.name)(path) + &types(),
            Node::Type(ty) => self.qualifier(ty),
            Node::Associated(ty, None, name) => {
                format!("{}::{name}{}", self.qualifier(ty), types())
            }
            Node::Associated(ty, Some(of), name) => {
                format!("<{} as {}>::{name}{}", self.ty(ty), self.ty(of), types())
            }
            Node::Call => format!("{}({})", owner(), list(1)),
            Node::Method(name) => format!("{}.{name}{}({})", owner(), types(), list(1)),
            Node::Macro(name) => format!("{name}!({})", list(0)),
            Node::Field(name) => format!("{}.{name}", owner()),
            Node::Index => format!("{}[{}]", owner(), any(1)),
            Node::Try => format!("{}?", owner()),
            Node::Await => format!("{}.await", owner()),
            Node::Json { path, .. } => format!("{}!({})", (self.name)(path), self.json(expr)),
            Node::Unary(operator) => format!("{operator}{}", arg(0, Precedence::Unary)),
            Node::Binary(range @ (".." | "..=")) => {
                format!(
                    "{}{range}{}",
                    arg(0, Precedence::Cast),
                    arg(1, Precedence::Cast)
                )
            }
            Node::Binary(operator) => {
                let least = match expr.precedence() {
                    Precedence::Comparison => Precedence::Arithmetic,
                    Precedence::Arithmetic => Precedence::Unary,
                    loosest => loosest,
                };
                format!("{} {operator} {}", arg(0, least), arg(1, least))
            }
            Node::Cast(ty) => format!("{} as {}", arg(0, Precedence::Unary), self.ty(ty)),
            Node::Tuple if args.len() == 1 => format!("({},)", any(0)),
            Node::Tuple => format!("({})", list(0)),
            Node::Array => format!("[{}]", list(0)),
            Node::Repeat => format!("[{}; {}]", any(0), any(1)),
            Node::Vec => format!("vec!{}", any(0)),
            Node::Struct(names) => {
                let field = |position: usize| match names.get(position - 1) {
                    Some(name) => format!("{name}: {}", any(position)),
                    None => any(position),
                };
                let fields = Vec::from_iter((1..args.len()).map(field));
                format!("{} {{ {} }}", any(0), fields.join(", "))
            }
            Node::Closure(names) => format!("|{}| {}", names.join(", "), any(0)),
            Node::MoveClosure(names) => {
                let typed = names.iter().zip(&expr.types);
                let typed =
                    Vec::from_iter(typed.map(|(name, ty)| format!("{name}: {}", self.ty(ty))));
                format!("move |{}| {}", typed.join(", "), any(0))
            }
            Node::Match => {
                let arm = |pattern: usize| format!("{} => {}", any(pattern), any(pattern + 1));
                let arms = Vec::from_iter((1..args.len()).step_by(2).map(arm));
                format!(
                    "match {} {{ {} }}",
                    arg(0, Precedence::Cast),
                    arms.join(", ")
                )
            }
        }
    }

    /// What stands inside `json!`, where values that nest need no macro of their own.
    fn json(self, expr: &Expr) -> String {
        let list =
            |array: &Expr| Vec::from_iter(array.args.iter().map(|it| self.json(it))).join(", ");
        match (&expr.node, &expr.args[..]) {
            (
                Node::Json {
                    is_object: true, ..
                },
                [pairs],
            ) if pairs.node == Node::Vec => {
                format!("{{{}}}", list(&pairs.args[0]))
            }
            (Node::Json { .. } | Node::Vec, [content]) => self.json(content),
            (Node::Array, _) => format!("[{}]", list(expr)),
            (Node::Tuple, [key, value]) => format!("{}: {}", self.expr(key), self.json(value)),
            _ => self.expr(expr),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::Library;

    #[test]
    fn parentheses_go_only_where_rust_needs_them() {
        let a = || Expr::token("a");
        let sum = || a().binary("+", a());
        for (expr, text) in [
            (a().unary("-").method("abs", []), "(-a).abs()"),
            (a().unary("&").binary("+", a().unary("&")), "&a + &a"),
            (sum().binary("*", sum()), "(a + a) * (a + a)"),
            (sum().binary("==", sum()).unary("!"), "!(a + a == a + a)"),
            (a().call([sum().binary("..", a())]), "a(a + a..a)"),
            (a().binary("<<=", sum()), "a <<= a + a"),
            (Expr::text("\"); \u{202e}\n"), r#""\"); \u{202e}\n""#),
        ] {
            assert_eq!(Printer::short(&Library::default()).expr(&expr), text);
        }
    }
}
