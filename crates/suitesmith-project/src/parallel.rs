use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use crate::error::{Doing, Error};

/// Maps `items` on up to `jobs` threads, each with a state of its own, and stops at an error.
///
/// Items are handed out one by one, since a single mutant can take as long as all the others.
pub(crate) fn map<T: Sync, S, R: Send, E: Send>(
    jobs: usize,
    items: &[T],
    state: impl Fn() -> Result<S, E> + Sync,
    job: impl Fn(&mut S, &T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let next = AtomicUsize::new(0);
    let work = || {
        let (mut state, mut done) = (state()?, Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else {
                return Ok(done);
            };
            let result = job(&mut state, item);
            let result = result.inspect_err(|_| next.store(items.len(), Ordering::Relaxed))?;
            done.push((index, result));
        }
    };
    let mut done = Vec::with_capacity(items.len());
    thread::scope(|scope| {
        let threads = (0..jobs.min(items.len())).map(|_| scope.spawn(work));
        for thread in threads.collect::<Vec<_>>() {
            let joined: Result<Vec<_>, E> =
                thread.join().unwrap_or_else(|it| panic::resume_unwind(it));
            done.extend(joined?);
        }
        Ok(())
    })?;
    done.sort_unstable_by_key(|(index, _)| *index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}

/// Runs `job` on a thread whose stack holds types as deep as rustc allows.
pub(crate) fn on_large_stack<T: Send>(
    job: impl FnOnce() -> Result<T, Error> + Send,
) -> Result<T, Error> {
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .stack_size(256 << 20)
            .spawn_scoped(scope, job);
        let joined = thread.doing("start", "a thread")?.join();
        joined.unwrap_or_else(|it| panic::resume_unwind(it))
    })
}
