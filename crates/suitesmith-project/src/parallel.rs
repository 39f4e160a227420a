use std::collections::VecDeque;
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

/// Items that threads work on. Their results come in the order of the items.
pub(crate) struct Pipeline<T, R> {
    items: flume::Sender<(T, flume::Sender<R>)>,
    results: VecDeque<flume::Receiver<R>>,
}

impl<T, R> Pipeline<T, R> {
    pub fn len(&self) -> usize {
        self.results.len()
    }

    pub fn push(&mut self, item: T) {
        let (sender, receiver) = flume::bounded(1);
        // It fails only if every thread has panicked, which their scope passes on.
        let _ = self.items.send((item, sender));
        self.results.push_back(receiver);
    }

    /// Waits for the result of the oldest item.
    pub fn pop(&mut self) -> Option<R> {
        self.results.pop_front()?.recv().ok()
    }
}

/// Has `drive` feed a pipeline of `jobs` threads, each with a state of its own. The items that are
/// left when it returns are not worked on.
pub(crate) fn pipeline<T: Send, S, R: Send, O>(
    jobs: usize,
    state: impl Fn() -> S + Sync,
    job: impl Fn(&mut S, T) -> R + Sync,
    drive: impl FnOnce(&mut Pipeline<T, R>) -> O,
) -> O {
    let (items, waiting) = flume::unbounded::<(T, flume::Sender<R>)>();
    let (state, job) = (&state, &job);
    thread::scope(|scope| {
        for waiting in vec![waiting; jobs.max(1)] {
            scope.spawn(move || {
                let mut state = state();
                for (item, result) in waiting.iter().filter(|(_, it)| !it.is_disconnected()) {
                    let _ = result.send(job(&mut state, item));
                }
            });
        }
        drive(&mut Pipeline {
            items,
            results: VecDeque::new(),
        })
    })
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

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn a_pipeline_keeps_the_order_though_a_later_item_ends_first() {
        let barrier = Barrier::new(2);
        // The thread that is free for 2 has finished 1, and 0 waits for it.
        let job = |(): &mut (), item: u8| {
            if item != 1 {
                barrier.wait();
            }
            item
        };
        let results = pipeline(
            2,
            || (),
            job,
            |pipeline| {
                (0..3).for_each(|it| pipeline.push(it));
                Vec::from_iter(std::iter::from_fn(|| pipeline.pop()))
            },
        );
        assert_eq!(results, [0, 1, 2]);
    }
}
