//! Looking at a field that may be packed, and so cannot be borrowed.
//!
//! `&*Place::new(&raw const owner.field).get()` borrows a copy if the field is `Copy`, and else the
//! field itself. Method lookup makes that choice, so the probe needs no knowledge of types. Valid
//! code compares or matches a packed field only if it is `Copy`.

use std::ops::Deref;

/// A field that outlives the statement which makes this.
pub struct Place<T: ?Sized>(Aligned<T>);

/// A field that is not `Copy`.
pub struct Aligned<T: ?Sized>(*const T);

/// The value of a field.
pub struct Copied<T>(T);

// SAFETY: it stands for a `&T`, which may be held across an `await`.
unsafe impl<T: ?Sized + Sync> Send for Aligned<T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized + Sync> Sync for Aligned<T> {}

impl<T: ?Sized> Place<T> {
    /// Only a probe may call this, with the address of a field that the code is about to read.
    #[inline(always)]
    pub fn new(field: *const T) -> Self {
        Self(Aligned(field))
    }
}

impl<T: Copy> Place<T> {
    /// Reads the field.
    #[inline(always)]
    pub fn get(self) -> Copied<T> {
        // SAFETY: the code under test reads this field here too.
        Copied(unsafe { self.0.0.read_unaligned() })
    }
}

impl<T: ?Sized> Aligned<T> {
    /// Borrows the field.
    #[inline(always)]
    pub fn get(&self) -> &T {
        // SAFETY: the code under test borrows this field here too.
        unsafe { &*self.0 }
    }
}

impl<T: ?Sized> Deref for Place<T> {
    type Target = Aligned<T>;

    #[inline(always)]
    fn deref(&self) -> &Aligned<T> {
        &self.0
    }
}

impl<T> Deref for Copied<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}
