//! The two ends of a channel. A test sends and receives through the pair, and passes an end on.

use super::Constructor;
use crate::model::{Call, Model, Role};
use crate::syntax::{Expr, Head, Ty};

pub struct Channels;

impl Constructor for Channels {
    fn calls(&self, ty: &Ty, model: &Model) -> Option<Vec<Call>> {
        let item = ty.first_arg().filter(|_| ty.is_channel_end())?;
        let mut calls = Vec::from_iter(ty.std_name().map(|_| std_channel(ty, item)));
        let makers = calls
            .iter()
            .chain(&model.makers)
            .map(|it| it.output.erased());
        let pair = makers
            .into_iter()
            .find(|it| it.head == Head::Tuple && it.args.contains(&ty.erased()))?;
        let sender = pair.args[0].path()?;
        // Any other way to send would wait, or use the sender up.
        if !sender.contains("oneshot") {
            let may_wait = sender.ends_with("SyncSender")
                || sender.ends_with("mpsc::Sender") && ty.std_name().is_none();
            let method = if may_wait { "try_send" } else { "send" };
            let code = Expr::receiver()
                .field("0")
                .method(method, [Expr::argument(1)]);
            let inputs = [pair.shared(), item.clone()];
            calls.push(
                Call::helper(method, code.method("unwrap", []), &inputs, Ty::unit())
                    .in_role(Role::SetUp),
            );
        }
        if !sender.contains("watch") {
            let code = Expr::receiver()
                .field("1")
                .method("try_recv", [])
                .method("ok", []);
            calls.push(Call::helper(
                "received",
                code,
                &[pair.reference(true)],
                item.option(),
            ));
        }
        Some(calls)
    }
}

fn std_channel(end: &Ty, item: &Ty) -> Call {
    let (function, sender, capacity) = match end.name() {
        "SyncSender" => ("sync_channel", "SyncSender", vec![Expr::token(4)]),
        _ => ("channel", "Sender", Vec::new()),
    };
    let ends = [sender, "Receiver"].map(|it| Ty::std(&format!("sync::mpsc::{it}"), [item.clone()]));
    let function =
        Expr::item(&format!("std::sync::mpsc::{function}")).with_types(vec![item.clone()]);
    Call::constructor(function.call(capacity), &[], &Ty::new(Head::Tuple, ends))
        .in_role(Role::SetUp)
}
