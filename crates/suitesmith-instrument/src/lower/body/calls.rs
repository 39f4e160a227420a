//! Calls to functions, methods and closures.

use suitesmith_symbolic::ir::{Closure, Expr, Int, Kind, Method, Operator, Pattern};
use syn::{FnArg, ReceiverKind, ReturnType};

use super::super::declarations::{Code, Crate, Declaration};
use super::super::names::{Definition, Meaning, Namespace, name, segments};
use super::super::types::{Head, Reader, Ty};
use super::{Body, Lowered};

impl<'a> Crate<'a> {
    /// The types of the parameters and of the result.
    pub fn signature(&self, declaration: &Declaration<'a>) -> (Vec<Ty>, Ty) {
        let mut opaque = || Ty::Opaque;
        let mut reader = Reader::new(self, declaration.scope, &mut opaque);
        let signature = match declaration.code {
            Code::Constant(ty, _) => return (Vec::new(), reader.ty(ty)),
            Code::Function(signature, _) => signature,
        };
        let parameters = signature.inputs.iter().map(|input| match input {
            FnArg::Typed(typed) => reader.ty(&typed.ty),
            FnArg::Receiver(receiver) => match &receiver.kind {
                ReceiverKind::Value => reader.own(),
                ReceiverKind::Typed(_, ty) => reader.ty(ty),
                _ => reader.own().borrowed(),
            },
        });
        let parameters = parameters.collect();
        match &signature.output {
            ReturnType::Type(_, ty) => (parameters, reader.ty(ty)),
            ReturnType::Default => (parameters, Head::Tuple.ty()),
        }
    }
}

/// A call to a method of the standard library, whose arguments are not lowered yet, as the type of
/// a closure's parameters comes from the method.
pub struct Call<'c> {
    pub receiver: Expr,
    /// The type of the receiver behind any references.
    pub ty: Ty,
    pub name: &'c str,
    pub arguments: &'c [&'c syn::Expr],
    /// The first type in a turbofish.
    pub given: Option<Ty>,
}

impl Call<'_> {
    pub fn unknown<T>(&self) -> Lowered<T> {
        Err(format!("the method `{}`", self.name))
    }
}

impl<'r, 'a> Body<'r, 'a> {
    /// The one item of this name in an `impl` for `owner` that could take these arguments. An
    /// inherent one hides those of traits.
    pub(super) fn member(
        &self,
        owner: &Ty,
        name: &str,
        arguments: &[Expr],
    ) -> Option<&'r Declaration<'a>> {
        let (declared, head) = (self.declared, owner.head()?);
        let could_take = |ty: &Ty, argument: &Expr| {
            let heads = self
                .inference
                .peel(ty)
                .0
                .head()
                .zip(self.target(argument).head());
            heads.is_none_or(|(wanted, given)| wanted.agrees(given))
        };
        let all = declared
            .members
            .get(name)?
            .iter()
            .map(|index| &declared.declarations[*index]);
        let fitting = all.filter(|it| {
            let own = it
                .scope
                .owner
                .map_or(Ty::Opaque, |block| declared.ty(it.scope, &block.self_ty));
            self.inference
                .peel(&own)
                .0
                .head()
                .is_some_and(|own| own.agrees(head))
                && declared
                    .signature(it)
                    .0
                    .iter()
                    .zip(arguments)
                    .all(|(ty, argument)| could_take(ty, argument))
        });
        let is_inherent =
            |it: &&Declaration| it.scope.owner.is_some_and(|block| block.trait_.is_none());
        match fitting.partition::<Vec<_>, _>(is_inherent) {
            (inherent, _) if inherent.len() == 1 => Some(inherent[0]),
            (inherent, traits) if inherent.is_empty() && traits.len() == 1 => Some(traits[0]),
            _ => None,
        }
    }

    pub(super) fn call_declared(
        &mut self,
        callee: &Declaration<'a>,
        arguments: Vec<Expr>,
    ) -> Lowered {
        let (types, result) = self.declared.signature(callee);
        if types.len() != arguments.len() || matches!(callee.code, Code::Constant(..)) {
            return Err("a call through a function pointer".to_owned());
        }
        let arguments = arguments
            .into_iter()
            .zip(&types)
            .map(|(it, ty)| self.coerce(it, ty))
            .collect();
        self.callees.insert(callee.id);
        Ok(self.node(Kind::Call(callee.id, arguments), result))
    }

    pub(super) fn call(&mut self, call: &syn::ExprCall) -> Lowered {
        let syn::Expr::Path(syn::ExprPath {
            qself: None, path, ..
        }) = &*call.func
        else {
            return Err("a call through a qualified path or an expression".to_owned());
        };
        let arguments = call
            .args
            .iter()
            .map(|argument| self.expr(argument))
            .collect();
        self.call_path(path, arguments)
    }

    fn call_path(&mut self, path: &syn::Path, arguments: Vec<Expr>) -> Lowered {
        if let Some(closure) = self.variable(path) {
            return self.invoke(closure, arguments);
        }
        let (meaning, (owner, name)) =
            (self.meaning(path, Namespace::Values), self.associated(path));
        if let Meaning::Own(Definition::Declaration(index)) = meaning {
            return self.call_declared(&self.declared.declarations[index], arguments);
        } else if let Ok((ty, variant)) = self.constructor(path) {
            let fields = arguments
                .into_iter()
                .zip(self.declared.fields(&ty, variant));
            let fields = fields.map(|(field, ty)| self.coerce(field, &ty)).collect();
            return Ok(self.variant(variant, fields, ty));
        }
        let is_standard =
            matches!(&*name, "from" | "try_from") && !matches!(owner.head(), Some(Head::Adt(_)));
        let converts_own = arguments
            .iter()
            .any(|it| matches!(self.target(it).head(), Some(Head::Adt(_))));
        if let Some(member) = self
            .member(&owner, &name, &arguments)
            .filter(|_| !is_standard || converts_own)
        {
            return self.call_declared(member, arguments);
        }
        let lowered = match meaning {
            _ if owner.head().is_some() => self.associated_function(owner, &name, arguments),
            Meaning::Std(module, name) => self.standard_function(&module, &name, path, arguments),
            _ => None,
        };
        lowered.unwrap_or_else(|| Err(format!("a call to `{}`", segments(path).join("::"))))
    }

    fn associated_function(
        &mut self,
        owner: Ty,
        name: &str,
        mut arguments: Vec<Expr>,
    ) -> Option<Lowered> {
        let (head, only) = (owner.head()?, arguments.pop());
        Some(match (head, name, only.filter(|_| arguments.is_empty())) {
            (_, "default", None) | (Head::Text | Head::Sequence(_), "new", None) => {
                self.default(&owner, 0)
            }
            (Head::Text | Head::Sequence(_), "with_capacity", Some(size)) => {
                let size = self.coerce(size, &Ty::int(Int::USIZE));
                self.with_temporary(size, |body, _| body.default(&owner, 0))
            }
            (Head::Int(_), "min_value" | "max_value", None) => Ok(self.limit(&owner, name)?),
            (Head::Int(_) | Head::Char, "from", Some(value)) => self.convert(value, owner),
            (Head::Int(_) | Head::Sequence(_), "try_from", Some(value)) => {
                self.try_convert(value, owner)
            }
            (Head::Int(int), "from_le_bytes" | "from_be_bytes", Some(bytes)) => {
                let bytes = self.coerce(bytes, &bytes_of(int));
                Ok(self.method(Method::named(name)?, [bytes], owner))
            }
            (Head::Char, "from_u32", Some(code)) => {
                let code = self.coerce(code, &Ty::int(Int::U32));
                Ok(self.method(Method::FromU32, [code], owner.optional()))
            }
            (_, _, Some(receiver)) if self.inference.unify(&self.target(&receiver), &owner) => self
                .standard_method(Call {
                    receiver,
                    ty: owner,
                    name,
                    arguments: &[],
                    given: None,
                }),
            _ => return None,
        })
    }

    fn standard_function(
        &mut self,
        module: &str,
        name: &str,
        path: &syn::Path,
        arguments: Vec<Expr>,
    ) -> Option<Lowered> {
        let mut arguments = arguments.into_iter();
        Some(match (module, name, arguments.next(), arguments.next()) {
            ("" | "mem", "drop", Some(value), None) => {
                self.with_temporary(value, |body, _| Ok(body.unit()))
            }
            ("cmp", "min" | "max", Some(a), Some(b)) => self.scalar_type(&a).and_then(|ty| {
                let b = self.coerce(b, &self.ty(&a));
                Ok(self.method(Method::named(name).ok_or(name)?, [a, b], ty))
            }),
            ("mem", "replace", Some(place), Some(value)) => Ok(self.replace(place, value)),
            ("mem", "take", Some(place), None) => self
                .default(&self.ty(&place).argument(0), 0)
                .map(|it| self.replace(place, it)),
            ("mem", "swap", Some(a), Some(b)) => self.with_temporary(b, |body, b| {
                let (b, ty) = (body.local(b), body.ty(&a).argument(0));
                let b = body.node(Kind::Deref(b.into()), ty);
                let old = body.replace(a, b.clone());
                Ok(body.node(Kind::Assign([b, old].into(), None), Head::Tuple.ty()))
            }),
            ("mem", "size_of", None, _) => {
                let syn::PathArguments::AngleBracketed(given) = &path.segments.last()?.arguments
                else {
                    return None;
                };
                let Head::Int(int) = self.given(given)?.head()? else {
                    return None;
                };
                Ok(self.node(Kind::Scalar((int.bits() / 8).into()), Ty::int(Int::USIZE)))
            }
            _ => return None,
        })
    }

    pub(super) fn replace(&mut self, reference: Expr, value: Expr) -> Expr {
        let ty = self.ty(&reference).argument(0);
        let value = self.coerce(value, &ty);
        self.method(Method::Replace, [reference, value], ty)
    }

    fn given(&mut self, turbofish: &syn::AngleBracketedGenericArguments) -> Option<Ty> {
        match turbofish.args.first()? {
            syn::GenericArgument::Type(ty) => Some(self.read(|reader| reader.ty(ty))),
            _ => None,
        }
    }

    pub(super) fn method_call(&mut self, call: &syn::ExprMethodCall) -> Lowered {
        let (receiver, name) = (self.expr(&call.receiver), name(&call.method));
        let ty = self.target(&receiver);
        if let Some(callee) = self.member(&ty, &name, &[]) {
            let references = self
                .declared
                .signature(callee)
                .0
                .first()
                .map_or(0, |own| self.inference.peel(own).1);
            let mut arguments = vec![self.with_references(receiver, references)];
            arguments.extend(call.args.iter().map(|argument| self.expr(argument)));
            return self.call_declared(callee, arguments);
        }
        let given = call
            .turbofish
            .as_ref()
            .and_then(|turbofish| self.given(turbofish));
        self.standard_method(Call {
            receiver,
            ty,
            name: &name,
            arguments: &Vec::from_iter(&call.args),
            given,
        })
    }

    fn standard_method(&mut self, call: Call) -> Lowered {
        match (call.name, call.arguments, call.ty.head()) {
            (name, _, None) if !self.inference.is_integer(&call.ty) => Err(self.blame(
                &call.receiver,
                &format!("the method `{name}` of a generic or foreign type"),
            )),
            ("clone" | "to_owned", [], _)
            | ("to_vec", [], Some(Head::Sequence(_)))
            | ("to_string", [], Some(Head::Text)) => {
                let receiver = self.with_references(call.receiver, 1);
                Ok(self.method(Method::Clone, [receiver], call.ty))
            }
            ("cmp", [other], _) => {
                let operands = [call.receiver, self.expr(other)];
                self.comparable(&operands, true)?;
                Ok(self.method(Method::Cmp, operands, Head::Ordering.ty()))
            }
            ("into" | "try_into", [], _) => match (call.name, self.inference.any()) {
                ("into", ty) => self.convert(call.receiver, ty),
                (_, ty) => self.try_convert(call.receiver, ty),
            },
            (.., None | Some(Head::Int(_) | Head::Char)) => self.integer_method(call),
            (.., Some(Head::Text | Head::Sequence(_))) => self.sequence_method(call),
            (.., Some(Head::Iterator)) => self.iterator_method(call),
            (.., Some(Head::Option | Head::Result)) => self.option_method(call),
            (.., Some(Head::Bool)) => self.bool_method(call),
            (.., Some(Head::Float)) => Err("floating point".to_owned()),
            _ => call.unknown(),
        }
    }

    /// A closure, or a function named in place of one. `types` are its parameters', if known.
    pub(super) fn closure(&mut self, expr: &syn::Expr, types: Option<Vec<Ty>>) -> Lowered {
        let (mut parameters, result) = (Vec::new(), self.inference.any());
        let (types, value) = match (expr, types) {
            (syn::Expr::Closure(closure), types) if closure.asyncness.is_none() => {
                self.scoped(|body| {
                    let types = types.unwrap_or_else(|| {
                        closure
                            .inputs
                            .iter()
                            .map(|_| body.inference.any())
                            .collect()
                    });
                    for (pattern, ty) in closure.inputs.iter().zip(&types) {
                        parameters.push(body.pattern(pattern, ty)?);
                    }
                    if let ReturnType::Type(_, ty) = &closure.output {
                        let ty = body.read(|reader| reader.ty(ty));
                        body.inference.unify(&ty, &result);
                    }
                    let outer = std::mem::replace(&mut body.result, result.clone());
                    let value = body.expr(&closure.body);
                    body.result = outer;
                    Lowered::Ok((types, value))
                })?
            }
            (syn::Expr::Path(function), Some(types)) if function.qself.is_none() => {
                let locals: Vec<_> = types
                    .iter()
                    .map(|ty| self.declare(String::new(), ty.clone()))
                    .collect();
                parameters.extend(locals.iter().copied().map(Pattern::Bind));
                let arguments = locals.into_iter().map(|local| self.local(local)).collect();
                (types, self.call_path(&function.path, arguments)?)
            }
            _ => return Err("this kind of closure".to_owned()),
        };
        let closure = Closure {
            parameters,
            body: self.coerce(value, &result),
        };
        Ok(self.node(
            Kind::Closure(closure.into()),
            Head::Closure.of(types.into_iter().chain([result])),
        ))
    }

    pub(super) fn invoke(&mut self, closure: Expr, arguments: Vec<Expr>) -> Lowered {
        let ty = self.target(&closure);
        if ty.head() != Some(Head::Closure) {
            return Err(self.blame(
                &closure,
                "a call to a generic closure or a function pointer",
            ));
        }
        let result = ty.argument(arguments.len());
        let arguments = arguments
            .into_iter()
            .enumerate()
            .map(|(at, it)| self.coerce(it, &ty.argument(at)));
        let operands: Vec<_> = [closure].into_iter().chain(arguments).collect();
        Ok(self.apply(Operator::Invoke, operands, result))
    }
}

pub fn bytes_of(int: Int) -> Ty {
    Head::Sequence(Some(int.bits() as usize / 8)).of([Ty::int(Int::U8)])
}
