//! Mutants that change what a function returns.

use suitesmith_core::sites::Operator;
use syn::{Block, Expr, GenericArgument, PathArguments, ReturnType, Signature, Stmt, Type};

use crate::body::Body;
use crate::patch::{Code, Form, Risk};
use crate::syntax::Source;

const DEFAULT: &str = "Default::default()";
/// Tuples would otherwise multiply without end.
const MAX_VALUES: usize = 6;

impl Body<'_> {
    /// Replaces the whole body.
    pub(in crate::body) fn mutate_returns(&mut self, signature: &Signature, block: &Block) {
        if !self.mutates(&self.source.block(block)) || block.stmts.is_empty() {
            return;
        }
        let mut values = match &signature.output {
            ReturnType::Default => vec!["()".to_owned()],
            ReturnType::Type(_, output) => values(self.source, output),
        };
        self.scope.zero = ["0", "0.0"]
            .into_iter()
            .find(|zero| values.first().is_some_and(|first| first == zero));

        let lone = match &block.stmts[..] {
            [Stmt::Expr(expr, None)] => Some(expr),
            _ => None,
        };
        values.retain(|value| {
            let is_same = lone.is_some_and(|expr| {
                self.source.name(expr) == *value
                    || is_result(expr) && self.scope.zero == Some(value)
            });
            let would_recurse =
                value == DEFAULT && (signature.ident == "new" || signature.ident == "default");
            let calls = value.contains("::") || value.contains('!') || value.contains(".into");
            !(is_same || would_recurse || calls && signature.constness.is_some())
        });
        let (mut patch, braces) = (self.patch(&[]), self.source.block(block));
        let mut returns = Code::default();
        for value in &values {
            let id = self.mutant(
                &mut patch,
                Operator::DefaultReturns,
                &braces,
                format!("{{ {value} }}"),
            );
            returns = returns
                + Code::mutant(
                    id,
                    format!("if {} {{ return {value}; }} ", self.is_active(id)),
                    "",
                );
        }
        if !values.is_empty() {
            // No risk to the rest: errors in it point at the mutant.
            self.add(patch, [Form::new(Risk::None).lead(&braces, returns)]);
        }
    }

    /// Replaces a returned number, which is all of the current statement or what it `return`s.
    pub(in crate::body) fn mutate_result(&mut self, value: &Expr) {
        let Some(zero) = self
            .scope
            .zero
            .filter(|_| is_result(value) && self.mutates(&self.source.expr(value)))
        else {
            return;
        };
        let bytes = self.source.expr(value);
        if self.source.slice(&bytes).parse() != Ok(0.0) {
            let (patch, active) = self.lone_mutant(Operator::PrimitiveReturns, &bytes, zero);
            self.add(
                patch,
                [Form::new(Risk::None).before(
                    &self.scope.statement.1,
                    format!("if {active} {{ return {zero}; }} "),
                )],
            );
        }
    }
}

/// Whether it is a value in itself, and holds no statements that give the value.
fn is_result(expr: &Expr) -> bool {
    use Expr::{Block, Break, Continue, ForLoop, If, Loop, Macro, Match, Return, Unsafe, While};
    !matches!(
        expr,
        Block(_)
            | Break(_)
            | Continue(_)
            | ForLoop(_)
            | If(_)
            | Loop(_)
            | Macro(_)
            | Match(_)
            | Return(_)
            | Unsafe(_)
            | While(_)
    )
}

/// Plain values of a type, judged by its name.
fn values(source: &Source, of: &Type) -> Vec<String> {
    let each = |of: &Type, form: &str| -> Vec<String> {
        values(source, of)
            .iter()
            .map(|value| form.replace('…', value))
            .collect()
    };
    let mut all = match of {
        Type::Paren(inner) => values(source, &inner.elem),
        Type::Never(_)
        | Type::ImplTrait(_)
        | Type::Infer(_)
        | Type::TraitObject(_)
        | Type::FnPtr(_) => Vec::new(),
        Type::Path(path) => path
            .path
            .segments
            .last()
            .map(|last| named_values(source, last))
            .unwrap_or_default(),
        Type::Array(array) => {
            let length = source.one_line(&source.expr(&array.len));
            length
                .map(|length| each(&array.elem, &format!("[…; {length}]")))
                .unwrap_or_default()
        }
        Type::Reference(reference) => match &*reference.elem {
            Type::Path(path) if path.path.is_ident("str") => owned(&["\"\"", "\"xyzzy\""]),
            Type::Slice(slice) => [
                owned(&["Default::default()"]),
                each(&slice.elem, "Vec::leak(vec![…])"),
            ]
            .concat(),
            other => each(other, "Box::leak(Box::new(…))"),
        },
        Type::Tuple(tuple) => {
            let lists = tuple.elems.iter().fold(vec![Vec::new()], |lists, element| {
                let values = values(source, element);
                let longer = lists.iter().flat_map(|list| {
                    values
                        .iter()
                        .map(|value| [&list[..], std::slice::from_ref(value)].concat())
                });
                longer.take(MAX_VALUES).collect()
            });
            let comma = if tuple.elems.len() == 1 { "," } else { "" };
            lists
                .iter()
                .map(|list| format!("({}{comma})", list.join(", ")))
                .collect()
        }
        _ => owned(&[DEFAULT]),
    };
    all.truncate(MAX_VALUES);
    all
}

fn named_values(source: &Source, segment: &syn::PathSegment) -> Vec<String> {
    let arguments: Vec<_> = match &segment.arguments {
        PathArguments::AngleBracketed(list) => list.args.iter().collect(),
        _ => Vec::new(),
    };
    let types = arguments.iter().filter_map(|argument| match argument {
        GenericArgument::Type(inner) => Some(inner),
        _ => None,
    });
    let types: Vec<_> = types.collect();
    let inner = |form: &str| -> Vec<String> {
        let values = types
            .first()
            .map_or_else(|| owned(&[DEFAULT]), |inner| values(source, inner));
        values
            .iter()
            .map(|value| form.replace('…', value))
            .collect()
    };
    let name = segment.ident.to_string();
    match name.as_str() {
        "bool" => owned(&["true", "false"]),
        "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => owned(&["0", "1"]),
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => owned(&["0", "1", "-1"]),
        "f32" | "f64" => owned(&["0.0", "1.0", "-1.0"]),
        "String" | "str" => owned(&["\"\".into()", "\"xyzzy\".into()"]),
        "Result" => inner("Ok(…)"),
        "Option" => [owned(&["None"]), inner("Some(…)")].concat(),
        "Vec" => [owned(&["Vec::new()"]), inner("vec![…]")].concat(),
        "VecDeque" | "LinkedList" | "BinaryHeap" | "BTreeSet" | "HashSet" => {
            [owned(&[DEFAULT]), inner("[…].into()")].concat()
        }
        "BTreeMap" | "HashMap" => {
            [owned(&[DEFAULT]), inner("[(…, Default::default())].into()")].concat()
        }
        "Cow" => inner("Cow::Owned(…)"),
        "Box" | "Rc" | "Arc" | "Cell" | "RefCell" | "Mutex" => inner(&format!("{name}::new(…)")),
        _ => owned(&[DEFAULT]),
    }
}

fn owned(values: &[&str]) -> Vec<String> {
    values.iter().map(|value| (*value).to_owned()).collect()
}
