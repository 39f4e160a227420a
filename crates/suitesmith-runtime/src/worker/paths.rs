//! Which paths a test may use. Nothing here allocates, as a signal handler calls it.

use crate::wire::step;

/// What the C library reads for itself. None of it tells a test anything.
const NEUTRAL: &[&str] = &[
    "/dev/null",
    "/dev/random",
    "/dev/urandom",
    "/proc/self/maps",
    "/proc/sys/vm/",
    "/sys/kernel/mm/",
];

/// Where code looks for the number of cores. If they are not there, it asks the kernel.
const ABOUT_CORES: &[&str] = &[
    "/proc/cpuinfo",
    "/proc/self/cgroup",
    "/proc/self/mountinfo",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
];

/// Whether a test may look for the file, though it will not find it.
pub(super) fn may_be_absent(path: &[u8]) -> bool {
    ABOUT_CORES.iter().any(|it| path.starts_with(it.as_bytes()))
}

pub(super) struct Bounds {
    /// How the path of every scratch folder starts.
    pub scratch: Vec<u8>,
    pub workspace: Vec<u8>,
}

impl Bounds {
    /// The [`step`] that ends a test which uses `path`, if that is out of bounds. A relative path
    /// starts at `base`, or else at the worker's own folder, which is empty.
    pub fn breach(&self, base: Option<&[u8]>, path: &[u8], writes: bool) -> Option<u8> {
        let names = || path.split(|it| *it == b'/');
        let start = if path.starts_with(b"/") {
            Some(path)
        } else {
            base
        };
        let is_allowed = match start {
            _ if names().any(|it| it == b"..") => false,
            Some(start) if start.starts_with(&self.scratch) => true,
            _ if writes => false,
            Some(start) => self.is_readable(start),
            None => path.is_empty() || names().any(|it| !it.is_empty() && it != b"."),
        };
        let breach = if writes {
            step::WROTE_OUTSIDE
        } else {
            step::READ_OUTSIDE
        };
        (!is_allowed).then_some(breach)
    }

    /// Whether the workspace or the scratch folders lie in this folder.
    pub fn is_ancestor(&self, path: &[u8]) -> bool {
        let mut rests = [&self.scratch, &self.workspace]
            .into_iter()
            .filter_map(|it| it.strip_prefix(path));
        rests.any(|it| it.is_empty() || it.starts_with(b"/"))
    }

    fn is_readable(&self, path: &[u8]) -> bool {
        let rest = path.strip_prefix(&self.workspace[..]);
        rest.is_some_and(|it| it.starts_with(b"/"))
            || NEUTRAL.iter().any(|it| path.starts_with(it.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_scratch_folder_is_written_and_only_the_workspace_is_read_too() {
        let bounds = Bounds {
            scratch: b"/t/suitesmith-".to_vec(),
            workspace: b"/w".to_vec(),
        };
        for (base, path, may_read, may_write) in [
            (None, "/t/suitesmith-1/a", true, true),
            (None, "/t/suitesmith-1/../a", false, false),
            (None, "/t", false, false),
            (None, "/w/a", true, false),
            (None, "/work/a", false, false),
            (None, "a", true, false),
            (None, "./", false, false),
            (Some("/t/suitesmith-1"), "a", true, true),
            (Some("/t/suitesmith-1"), "/etc/a", false, false),
            (Some("/w/src"), "", true, false),
        ] {
            let allows = |writes| {
                let breach = bounds.breach(base.map(str::as_bytes), path.as_bytes(), writes);
                breach.is_none()
            };
            assert_eq!(
                [allows(false), allows(true)],
                [may_read, may_write],
                "{path}"
            );
        }
    }
}
