//! Constants and statics, which tests use as values.

use suitesmith_core::api::Kind;

use crate::library::{Constant, Library, Origin, Solver};
use crate::model::Call;
use crate::syntax::{Expr, STATIC, Ty, last_segment};

pub fn constants(library: &Library) -> Vec<(Origin, Call)> {
    let call = |constant: &Constant, path: Expr, ty: Ty| {
        let (code, ty) = match constant.is_static && !Solver::new(library).is_copy(&ty) {
            true => (path.unary("&"), ty.shared()),
            false => (path, ty),
        };
        let stem = last_segment(&constant.name).to_lowercase();
        Call {
            visibility: constant.visibility.clone(),
            ..Call::helper(&stem, code, &[], ty.with_lifetime(STATIC)).of_kind(Kind::Constructor)
        }
    };
    let free = library
        .constants
        .iter()
        .map(|it| call(it, Expr::item(&it.name), it.ty.clone()));
    let mut calls = Vec::from_iter(free.map(|it| (Origin::Own, it)));
    for within in library
        .impls
        .iter()
        .filter(|it| it.of.is_none() && !it.subject.is_generic())
    {
        for it in &within.constants {
            let ty = it
                .ty
                .substitute(&[("Self".into(), within.subject.clone())].into());
            calls.push((
                within.origin,
                call(it, Expr::associated(&within.subject, &it.name), ty),
            ));
        }
    }
    calls
}
