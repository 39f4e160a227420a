//! How much memory this process takes for one piece of work.

use std::fs;

/// Measures the peak of resident memory from one moment on. It needs Linux.
///
/// The peak is the whole process's, so only one thing can be measured at a time.
#[derive(Debug, Clone, Copy)]
pub struct PeakMemory {
    start: u64,
}

impl PeakMemory {
    /// Resets the process's high-water mark, or returns `None` where that cannot be done.
    pub fn start() -> Option<Self> {
        // Memory that earlier work has freed would be used again without showing.
        release_free_memory();
        fs::write("/proc/self/clear_refs", "5").ok()?;
        high_water_mark().map(|start| Self { start })
    }

    /// How many bytes the peak since then lies above the start.
    pub fn bytes(self) -> Option<u64> {
        Some(high_water_mark()?.saturating_sub(self.start))
    }
}

/// Gives the allocator's free pages back to the system.
pub(crate) fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: it takes no pointer, and gives back only pages that are free.
    unsafe {
        libc::malloc_trim(0);
    }
}

fn high_water_mark() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024)
}
