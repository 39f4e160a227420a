//! What a worker's generated code calls, and a written test does not.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::task::{Context, Poll};

/// Inherent constants win over a trait's where their bounds hold, so these answer for any `T`.
pub struct Facts<T>(PhantomData<T>);

impl<T: Copy> Facts<T> {
    pub const COPY: u8 = crate::wire::fact::COPY;
}

impl<T: PartialEq + Debug> Facts<T> {
    pub const COMPARABLE: u8 = crate::wire::fact::COMPARABLE;
}

impl<T> Facts<T> {
    pub const NEEDS_DROP: u8 = std::mem::needs_drop::<T>() as u8 * crate::wire::fact::NEEDS_DROP;
}

pub trait Lacking {
    const COPY: u8 = 0;
    const COMPARABLE: u8 = 0;
}

impl<T> Lacking for Facts<T> {}

pub fn leak<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

pub fn lasting(text: impl ToString) -> &'static str {
    text.to_string().leak()
}

/// The entries of a map, as a literal of it holds them.
pub fn entries<'a, V: Clone + 'a>(
    map: impl IntoIterator<Item = (&'a String, &'a V)>,
) -> Vec<(&'static str, V)> {
    let entry = |(key, value): (&String, &V)| (lasting(key), value.clone());
    map.into_iter().map(entry).collect()
}

/// Waits for a future on a runtime whose clock cannot be paused, and moves the clock on in place of
/// sleeping. Gives `None` for a wait that would make a written test slow.
pub async fn hastened<F: Future>(future: F) -> Option<F::Output> {
    /// Polls that take no time, so that other tasks get their turns first.
    const TURNS: u32 = 24;
    const MAX_MILLISECONDS: u32 = 64;
    let (mut future, mut polls) = (std::pin::pin!(future), 0);
    let poll = |context: &mut Context<'_>| {
        polls += 1;
        match future.as_mut().poll(context) {
            Poll::Pending if polls > TURNS + MAX_MILLISECONDS => return Poll::Ready(None),
            Poll::Pending if polls > TURNS => super::process::pass_a_millisecond(),
            Poll::Pending => {}
            Poll::Ready(output) => return Poll::Ready(Some(output)),
        }
        context.waker().wake_by_ref();
        Poll::Pending
    };
    std::future::poll_fn(poll).await
}
