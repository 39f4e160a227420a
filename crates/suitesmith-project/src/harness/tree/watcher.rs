//! Learning from Linux which folders have changed, at no cost for those that have not.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use super::news::News;

#[derive(Debug)]
pub(super) struct Watcher {
    queue: OwnedFd,
    folders: BTreeMap<i32, PathBuf>,
}

impl Watcher {
    /// Gives `None` if the system cannot watch that many.
    pub fn new<'a>(folders: impl Iterator<Item = &'a PathBuf>, sees_opening: bool) -> Option<Self> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        let reads = WatchFlags::ACCESS | WatchFlags::OPEN | WatchFlags::CLOSE_NOWRITE;
        let mut changes = WatchFlags::ALL_EVENTS - reads;
        changes.set(WatchFlags::OPEN, sees_opening);
        let watch = |path: &PathBuf| {
            Some((
                inotify::add_watch(&queue, path, changes).ok()?,
                path.clone(),
            ))
        };
        let folders = folders.map(watch).collect::<Option<_>>()?;
        Some(Self { queue, folders })
    }

    /// What has happened since the last call. Gives `None` if it has lost track, because
    /// there were too many changes or a folder has gone.
    pub fn news(&mut self) -> Option<News> {
        let lost = ReadFlags::QUEUE_OVERFLOW | ReadFlags::DELETE_SELF | ReadFlags::MOVE_SELF;
        let mut buffer = [MaybeUninit::uninit(); 4096];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        let mut news = News::default();
        while let Ok(event) = events.next() {
            if event.events().intersects(lost) {
                return None;
            }
            let Some(mut path) = self.folders.get(&event.wd()).cloned() else {
                continue;
            };
            if event.events().contains(ReadFlags::OPEN) {
                path.extend(event.file_name().map(|it| OsStr::from_bytes(it.to_bytes())));
                news.opened.insert(path);
            } else {
                news.changed.insert(path);
            }
        }
        Some(news)
    }
}
