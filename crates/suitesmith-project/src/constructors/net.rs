//! Network addresses.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Ty};

pub struct Addresses;

impl Constructor for Addresses {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        if ty.path()? != "std::net::Ipv4Addr" {
            return None;
        }
        // `Ipv4Addr::new($0, $1, $2, $3)`, whose fields are read back as `&$0.octets()[n]`.
        let build = Expr::associated(ty, "new").call(Expr::arguments(4));
        let octet = |n: usize| {
            Expr::receiver()
                .method("octets", [])
                .index(Expr::token(n))
                .unary("&")
        };
        let only = Alternative::new(build, &vec![Ty::primitive("u8"); 4]);
        Some(only.read_by((0..4).map(octet)).into())
    }
}
