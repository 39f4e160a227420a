//! Processes that run the code under test, and that never outlive us.

mod addresses;
#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "unconfined.rs"
)]
mod confinement;
mod group;
mod keeper;
mod memory;
#[cfg_attr(not(unix), path = "no_socket.rs")]
pub(crate) mod socket;

pub(crate) use addresses::fix_addresses;
pub(crate) use confinement::Confinement;
pub(crate) use group::{Group, tie};
pub(crate) use keeper::Keeper;
pub use memory::PeakMemory;
