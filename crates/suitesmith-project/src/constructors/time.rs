//! Durations and points in time.

use super::Constructor;
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Ty};

pub struct Times;

impl Constructor for Times {
    fn shape(&self, ty: &Ty, _: &Library) -> Option<Shape> {
        let (value, epoch) = (Expr::receiver(), Expr::item("std::time::UNIX_EPOCH"));
        match ty.std_name()? {
            "Duration" => Some(Shape::Variants(durations(
                &value,
                &[],
                Ty::primitive("u64"),
            ))),
            "SystemTime" => {
                let is_later = value.clone().unary("*").binary(">=", epoch.clone());
                let since = value
                    .method("duration_since", [epoch.clone()])
                    .method("unwrap", []);
                // Far enough for any calendar, and too near to overflow the clock.
                let mut all = durations(&since, &[is_later], Ty::bounded("u64", 0, 1 << 39));
                for later in &mut all {
                    later.build = epoch.clone().binary("+", later.build.clone());
                }
                let earlier = epoch.binary("-", duration("from_secs", 1));
                all.push(Alternative::new(earlier, &[Ty::bounded("u64", 1, 9999)]));
                Some(Shape::Variants(all))
            }
            _ => None,
        }
    }
}

/// Whole seconds, and seconds with a fraction. They are read from `value`, where `guard` holds.
fn durations(value: &Expr, guard: &[Expr], seconds: Ty) -> Vec<Alternative> {
    let [whole, part] = ["as_secs", "subsec_nanos"].map(|it| value.clone().method(it, []));
    let is_whole = part.clone().binary("==", Expr::token(0));
    let [whole, part] = [whole, part].map(|it| it.unary("&"));
    let fields = [seconds, Ty::bounded("u32", 0, 999_999_999)];
    vec![
        Alternative::new(duration("from_secs", 1), &fields[..1])
            .read_if([guard, &[is_whole]].concat(), [whole.clone()]),
        Alternative::new(duration("new", 2), &fields).read_if(guard.to_vec(), [whole, part]),
    ]
}

fn duration(function: &str, arguments: usize) -> Expr {
    Expr::associated(&Ty::std("time::Duration", []), function).call(Expr::arguments(arguments))
}
