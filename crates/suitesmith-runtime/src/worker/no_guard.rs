//! Systems on which a worker cannot see the paths of its own system calls.

pub(super) fn install() -> std::io::Result<()> {
    Ok(())
}

pub(super) fn breach() -> Option<u8> {
    None
}

pub(super) fn writes() -> u32 {
    0
}

pub(super) fn begin_test() {}

pub(super) fn end_test() {}

pub(super) fn allow_reading() {}
