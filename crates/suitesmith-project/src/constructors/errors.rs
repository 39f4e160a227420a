//! The standard library's errors, which only a call that fails can make.

use super::Constructor;
use crate::model::{Call, Model, Role};
use crate::syntax::{Expr, Node, Ty};

pub struct Errors;

impl Constructor for Errors {
    fn calls(&self, ty: &Ty, _: &Model) -> Option<Vec<Call>> {
        let parse = |target: Ty| Expr::text("x").method("parse", []).with_types(vec![target]);
        let from_utf8 = || {
            let bytes = Expr::new(Node::Array, [Expr::token("0xFF")]).under(Node::Vec, []);
            Expr::associated(&Ty::string(), "from_utf8").call([bytes])
        };
        let error = |result: Expr| result.method("unwrap_err", []);
        let mut traits = Vec::new();
        let code = match ty.std_name()? {
            "ParseIntError" => error(parse(Ty::primitive("i32"))),
            "ParseFloatError" => error(parse(Ty::primitive("f64"))),
            "ParseBoolError" => error(parse(Ty::primitive("bool"))),
            "AddrParseError" => error(parse(Ty::std("net::IpAddr", []))),
            "FromUtf8Error" => error(from_utf8()),
            "Utf8Error" => error(from_utf8()).method("utf8_error", []),
            "VarError" => Expr::associated(ty, "NotPresent"),
            "TryFromIntError" => {
                traits.push("std::convert::TryFrom".into());
                error(Expr::associated(&Ty::primitive("u8"), "try_from").call([Expr::token(-1)]))
            }
            _ => return None,
        };
        let call = Call::constructor(code, &[], ty).in_role(Role::SetUp);
        Some(vec![Call { traits, ..call }])
    }
}
