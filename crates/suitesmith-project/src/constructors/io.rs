//! Readers, writers and errors that live in memory.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Call, Model, Shape};
use crate::syntax::{Expr, Node, STATIC, Ty};

pub struct Io;

impl Constructor for Io {
    fn shape(&self, ty: &Ty, library: &Library) -> Option<Shape> {
        let tokio = |item: &str| library.surroundings.path("tokio", item);
        if ty.name() == "Join" && ty.path() == tokio("io::Join").as_deref() {
            let build = Expr::item(&tokio("io::join")?).call(Expr::arguments(2));
            return Some(Alternative::new(build, &ty.args).into());
        }
        let new = |inner: Expr, field: Ty| {
            Alternative::new(Expr::associated(&ty.bare(), "new").call([inner]), &[field]).into()
        };
        match (ty.std_name()?, ty.first_arg()?) {
            // A buffer of fixed size, which fills up.
            ("Cursor", inner) if inner.std_name() == Some("Box") => {
                let zeroes = Expr::token("0_u8").under(Node::Repeat, [Expr::argument(0)]);
                let buffer = zeroes.under(Node::Vec, []).method("into_boxed_slice", []);
                Some(new(buffer, Ty::bounded("usize", 0, 128)))
            }
            ("Cursor" | "BufReader" | "BufWriter" | "LineWriter", inner) if ty.args.len() == 1 => {
                Some(new(Expr::argument(0), inner.clone()))
            }
            _ => None,
        }
    }

    fn calls(&self, ty: &Ty, _: &Model) -> Option<Vec<Call>> {
        let code = Expr::associated(ty, "other").call(Expr::arguments(1));
        let message = Ty::str_ref().with_lifetime(STATIC);
        (ty.path()? == "std::io::Error").then(|| vec![Call::constructor(code, &[message], ty)])
    }
}
