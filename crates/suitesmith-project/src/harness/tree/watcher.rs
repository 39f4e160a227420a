//! Learning from Linux which folders have changed, at no cost for those that have not.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

#[derive(Debug)]
pub(super) struct Watcher {
    queue: OwnedFd,
    folders: BTreeMap<i32, PathBuf>,
}

impl Watcher {
    /// Gives `None` if the system cannot watch that many.
    pub fn new<'a>(folders: impl Iterator<Item = &'a PathBuf>) -> Option<Self> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        let reads = WatchFlags::ACCESS | WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE;
        let changes = WatchFlags::ALL_EVENTS - reads;
        let watch = |path: &PathBuf| {
            Some((
                inotify::add_watch(&queue, path, changes).ok()?,
                path.clone(),
            ))
        };
        let folders = folders.map(watch).collect::<Option<_>>()?;
        Some(Self { queue, folders })
    }

    /// The folders that have changed since the last call. Gives `None` if it has lost track, because
    /// there were too many changes or a folder has gone.
    pub fn changed(&mut self) -> Option<BTreeSet<PathBuf>> {
        let lost = ReadFlags::QUEUE_OVERFLOW | ReadFlags::DELETE_SELF | ReadFlags::MOVE_SELF;
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let mut changed = BTreeSet::new();
        while let Ok(event) = events.next() {
            if event.events().intersects(lost) {
                return None;
            }
            changed.extend(self.folders.get(&event.wd()).cloned());
        }
        Some(changed)
    }
}
