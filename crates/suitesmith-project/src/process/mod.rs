//! Processes that run the code under test, and that never outlive us.

mod addresses;
mod bounded;
mod confinement;
mod group;
mod keeper;
mod limits;
mod memory;
mod sandbox;
#[cfg_attr(not(unix), path = "no_socket.rs")]
pub(crate) mod socket;

pub(crate) use addresses::fix_addresses;
pub(crate) use bounded::output_within;
pub(crate) use confinement::Confinement;
pub(crate) use group::{Group, tie};
pub(crate) use keeper::Keeper;
pub use memory::PeakMemory;
pub(crate) use memory::release_free_memory;
pub(crate) use sandbox::Sandbox;

/// Whether seccomp has ended the process.
pub(crate) fn was_denied(status: std::process::ExitStatus) -> bool {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGSYS);
    #[cfg(not(unix))]
    return status.code().is_none();
}
