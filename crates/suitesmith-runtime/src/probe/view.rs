//! Recognising the type of an operand after monomorphisation.

use std::any::TypeId;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Range, RangeInclusive};
use std::sync::{Once, OnceLock};
use std::time::Duration;
use std::{mem, ptr};

use crate::record::Operand;

/// A reference to anything. Only this crate's implementation is sound.
pub trait Value: sealed::Sealed {
    /// The type of the reference.
    fn identify(&self) -> TypeId
    where
        Self: 'static;
}

mod sealed {
    pub trait Sealed {}

    impl<T: ?Sized> Sealed for &T {}
}

impl<T: ?Sized> Value for &T {
    fn identify(&self) -> TypeId
    where
        Self: 'static,
    {
        TypeId::of::<Self>()
    }
}

/// What a probe can see of a value.
#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    Integer(i128),
    /// A `u128`.
    Wide(u128),
    Float(f64),
    Char(char),
    Text(&'a str),
    Bytes(&'a [u8]),
    List(&'a dyn List),
    /// The least and greatest member of a range of integers or characters.
    Range(i128, i128),
    /// The `None` of a type whose `Some` can be seen.
    Absent,
    Opaque,
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn of(value: &'a dyn Value) -> Self {
        // SAFETY: `identify` reads nothing, and lifetimes are erased before a `TypeId` is made.
        let id = unsafe { mem::transmute::<&dyn Value, &(dyn Value + 'static)>(value) }.identify();
        let readers = readers();
        let mut index = bucket(id);
        while let Some((known, read)) = readers[index].get() {
            if *known == id {
                // SAFETY: but for lifetimes, the value has the reader's type. The view borrows
                // from it for `'a` only, which all of those lifetimes outlive.
                return unsafe { read(ptr::from_ref(value).cast()) };
            }
            index = (index + 1) % BUCKETS;
        }
        Self::Opaque
    }

    /// An integer, or a character's code.
    #[inline]
    pub(super) fn integer(self) -> Option<i128> {
        match self {
            Self::Integer(value) => Some(value),
            Self::Wide(value) => value.try_into().ok(),
            Self::Char(value) => Some(u32::from(value).into()),
            _ => None,
        }
    }

    /// The number of elements, which for text are bytes.
    pub(super) fn length(self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.len()),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::List(list) => Some(list.length()),
            _ => None,
        }
    }

    /// The elements, which for text are characters.
    pub(super) fn elements(self) -> impl Iterator<Item = View<'a>> + Clone {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (element, size) = match self {
                Self::Text(text) => text[next..]
                    .chars()
                    .next()
                    .map(|c| (Self::Char(c), c.len_utf8()))?,
                Self::Bytes(bytes) => (Self::Integer((*bytes.get(next)?).into()), 1),
                Self::List(list) => (list.element(next)?, 1),
                _ => return None,
            };
            next += size;
            Some(element)
        })
    }

    #[inline]
    pub(super) fn operand(self) -> Option<Operand<'a>> {
        Some(match self {
            Self::Integer(value) => Operand::Integer(value),
            Self::Wide(value) => Operand::Integer(value.cast_signed()),
            Self::Float(value) => Operand::Float(value),
            Self::Char(value) => Operand::Char(value),
            Self::Text(text) => Operand::Text(text),
            Self::Bytes(bytes) => Operand::Bytes(bytes),
            _ => return None,
        })
    }
}

/// A slice of anything visible but bytes.
pub(super) trait List {
    fn length(&self) -> usize;
    fn element(&self, index: usize) -> Option<View<'_>>;
}

trait Visible {
    fn view(&self) -> View<'_>;
}

macro_rules! visible {
    ($($($type:ty),+ => |$value:ident| $view:expr;)*) => {$($(
        impl Visible for $type {
            fn view(&self) -> View<'_> {
                let $value = self;
                $view
            }
        }
    )+)*};
}

visible! {
    u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, Ordering => |value| View::Integer(*value as i128);
    i128 => |value| View::Integer(*value);
    u128 => |value| View::Wide(*value);
    f32 => |value| View::Float((*value).into());
    f64 => |value| View::Float(*value);
    char => |value| View::Char(*value);
    Duration => |value| View::Wide(value.as_nanos());
    &str, String, Box<str>, Cow<'_, str> => |text| View::Text(text);
    &[u8], &mut [u8], Vec<u8> => |bytes| View::Bytes(bytes);
}

impl<const N: usize> Visible for [u8; N] {
    fn view(&self) -> View<'_> {
        View::Bytes(self)
    }
}

impl<T: Visible> Visible for &T {
    fn view(&self) -> View<'_> {
        T::view(self)
    }
}

impl<T: Visible> Visible for &mut T {
    fn view(&self) -> View<'_> {
        T::view(self)
    }
}

impl<T: Visible> Visible for Option<T> {
    fn view(&self) -> View<'_> {
        self.as_ref().map_or(View::Absent, T::view)
    }
}

impl<T: Visible> Visible for Range<T> {
    fn view(&self) -> View<'_> {
        let ends = self.start.view().integer().zip(self.end.view().integer());
        ends.map_or(View::Opaque, |(start, end)| {
            View::Range(start, end.saturating_sub(1))
        })
    }
}

impl<T: Visible> Visible for RangeInclusive<T> {
    fn view(&self) -> View<'_> {
        let ends = self
            .start()
            .view()
            .integer()
            .zip(self.end().view().integer());
        ends.map_or(View::Opaque, |(start, end)| View::Range(start, end))
    }
}

macro_rules! lists {
    ($($type:ty),*) => {$(
        visible! { $type => |list| View::List(list); }

        impl List for $type {
            fn length(&self) -> usize {
                self.len()
            }

            fn element(&self, index: usize) -> Option<View<'_>> {
                self.get(index).map(Visible::view)
            }
        }
    )*};
}

type Reader = unsafe fn(*const ()) -> View<'static>;

/// Over twice the number of known types.
const BUCKETS: usize = 1024;

type Readers = [OnceLock<&'static (TypeId, Reader)>; BUCKETS];

/// An open-addressed table, filled in place. It cannot be on the heap, since a global allocator may
/// be probed, nor pass through the stack, which a test may have made small.
#[inline]
fn readers() -> &'static Readers {
    static READERS: Readers = [const { OnceLock::new() }; BUCKETS];
    static FILLED: Once = Once::new();
    FILLED.call_once(|| {
        for entry in KNOWN.iter().copied().flatten() {
            let mut index = bucket(entry.0);
            while READERS[index].set(entry).is_err() {
                index = (index + 1) % BUCKETS;
            }
        }
    });
    &READERS
}

const fn known<T: Visible + 'static>() -> (TypeId, Reader) {
    (TypeId::of::<T>(), |value| {
        // SAFETY: `View::of` passes a pointer to a `T`.
        unsafe { &*value.cast::<T>() }.view()
    })
}

macro_rules! known {
    (numbers: $($number:ty),*; elements: $($element:ty),*; others: $($other:ty),*;) => {
        $(lists!(&[$element], Vec<$element>);)*

        const KNOWN: &[&[(TypeId, Reader)]] = &[
            $(&[
                known::<&$number>(), known::<&&$number>(), known::<&&&$number>(), known::<&&mut $number>(),
                known::<&Option<$number>>(), known::<&Option<&$number>>(),
                known::<&Range<$number>>(), known::<&RangeInclusive<$number>>(),
            ],)*
            $(&[
                known::<&[$element]>(), known::<&&[$element]>(),
                known::<&Vec<$element>>(), known::<&&Vec<$element>>(),
            ],)*
            $(&[known::<&$other>(), known::<&&$other>()],)*
            &[known::<&str>(), known::<&[u8]>()],
        ];
    };
}

known! {
    numbers: u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64, char;
    elements: u16, u32, u64, usize, i8, i16, i32, i64, f64, char, &'static str, String;
    others: &str, String, &mut String, Box<str>, Cow<str>, Option<&str>, &[u8], &mut [u8], Vec<u8>,
        [u8; 1], [u8; 2], [u8; 3], [u8; 4], [u8; 5], [u8; 6], [u8; 7], [u8; 8], [u8; 16], [u8; 32],
        Ordering, Duration;
}

#[inline]
fn bucket(id: TypeId) -> usize {
    /// A `TypeId` is a hash already.
    struct Fold(u64);

    impl Hasher for Fold {
        fn finish(&self) -> u64 {
            self.0
        }

        fn write(&mut self, bytes: &[u8]) {
            self.0 = bytes
                .iter()
                .fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
        }

        #[inline]
        fn write_u64(&mut self, word: u64) {
            self.0 ^= word;
        }
    }

    let mut fold = Fold(0);
    id.hash(&mut fold);
    fold.finish() as usize % BUCKETS
}
