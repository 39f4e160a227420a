//! Type inference within one function, by unification.

use suitesmith_symbolic::ir::Int;

use super::types::{Head, MAX_DEPTH, Ty};

#[derive(Debug, Clone)]
enum Variable {
    Any,
    /// That of an integer literal, which is `i32` unless something says otherwise.
    Integer,
    Bound(Ty),
}

#[derive(Debug, Default)]
pub struct Inference {
    variables: Vec<Variable>,
}

impl Inference {
    pub fn any(&mut self) -> Ty {
        self.variables.push(Variable::Any);
        Ty::Variable(self.variables.len() - 1)
    }

    pub fn integer(&mut self) -> Ty {
        self.variables.push(Variable::Integer);
        Ty::Variable(self.variables.len() - 1)
    }

    /// The type, with what is known of its outermost part.
    pub fn shallow(&self, ty: &Ty) -> Ty {
        let mut ty = ty;
        while let Ty::Variable(variable) = ty
            && let Variable::Bound(bound) = &self.variables[*variable]
        {
            ty = bound;
        }
        ty.clone()
    }

    /// The type behind any references, and their number.
    pub fn peel(&self, ty: &Ty) -> (Ty, u32) {
        let (mut ty, mut references) = (self.shallow(ty), 0);
        while ty.head() == Some(Head::Reference) && references < MAX_DEPTH {
            ty = self.shallow(&ty.argument(0));
            references += 1;
        }
        (ty, references)
    }

    pub fn is_integer(&self, ty: &Ty) -> bool {
        match self.shallow(ty) {
            Ty::Variable(variable) => matches!(self.variables[variable], Variable::Integer),
            known => matches!(known.head(), Some(Head::Int(_))),
        }
    }

    /// Makes two types the same, as far as it can. False if they differ.
    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        self.unify_within(a, b, MAX_DEPTH)
    }

    fn unify_within(&mut self, a: &Ty, b: &Ty, depth: u32) -> bool {
        match (self.shallow(a), self.shallow(b)) {
            (a, b) if a == b || depth == 0 => true,
            (Ty::Variable(variable), other) | (other, Ty::Variable(variable))
                if matches!(self.variables[variable], Variable::Any) && other != Ty::Opaque =>
            {
                self.variables[variable] = Variable::Bound(other);
                true
            }
            (Ty::Opaque, _) | (_, Ty::Opaque) => true,
            (Ty::Variable(variable), other) | (other, Ty::Variable(variable)) => {
                let agrees = self.is_integer(&other);
                if agrees {
                    self.variables[variable] = Variable::Bound(other);
                }
                agrees
            }
            (Ty::Known(head, ours), Ty::Known(other, theirs)) => {
                let mut pairs = ours.iter().zip(theirs.iter());
                head.agrees(other)
                    && ours.len() == theirs.len()
                    && pairs.all(|(a, b)| self.unify_within(a, b, depth - 1))
            }
        }
    }

    /// The type with no variable left in it.
    pub fn finish(&self, ty: &Ty) -> Ty {
        self.finish_within(ty, MAX_DEPTH)
    }

    fn finish_within(&self, ty: &Ty, depth: u32) -> Ty {
        match self.shallow(ty) {
            Ty::Known(head, arguments) if depth > 0 => {
                head.of(arguments.iter().map(|it| self.finish_within(it, depth - 1)))
            }
            Ty::Variable(_) if self.is_integer(ty) => Ty::int(Int::I32),
            _ => Ty::Opaque,
        }
    }
}
