//! What instrumented code calls. It changes together with the instrumenter, and is no public API.
//!
//! Probes take operands as `&dyn Value`, so they put no bounds on the code under test and add
//! little to its build. None of them runs any of that code.

/// Defines probes. While the [flags](crate::record::flags) are on, one does only what stands
/// after `flagging`.
///
/// Given the unstable `const_eval_select` they are also `const`: at compile time they give the
/// value after `or` and record nothing.
macro_rules! probes {
    ($(
        $(#[$attribute:meta])*
        fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $output:ty, or $idle:expr =>)?
        $(flagging $quick:block else)? $body:block
    )*) => {$(
        mod $name {
            #[allow(unused_imports)]
            use super::*;

            #[cfg_attr(suitesmith_inline, inline(never))]
            #[cfg_attr(not(suitesmith_inline), inline(always))]
            fn record($($argument: $type),*) $(-> $output)? $body

            #[inline(always)]
            pub(super) fn at_run_time($($argument: $type),*) $(-> $output)? {
                if !crate::record::flags::are_on() {
                    return record($($argument),*);
                }
                $(return $quick;)?
                #[allow(unreachable_code)]
                { $($idle)? }
            }
        }

        $(#[$attribute])*
        #[cfg(not(suitesmith_const))]
        #[cfg_attr(suitesmith_inline, inline(always))]
        #[cfg_attr(not(suitesmith_inline), inline(never))]
        pub fn $name($($argument: $type),*) $(-> $output)? {
            $name::at_run_time($($argument),*)
        }

        $(#[$attribute])*
        #[cfg(suitesmith_const)]
        #[cfg_attr(suitesmith_inline, inline(always))]
        #[cfg_attr(not(suitesmith_inline), inline(never))]
        pub const fn $name($($argument: $type),*) $(-> $output)? {
            #[allow(unused_variables)]
            const fn at_compile_time($($argument: $type),*) $(-> $output)? { $($idle)? }
            core::intrinsics::const_eval_select(($($argument,)*), at_compile_time, $name::at_run_time)
        }
    )*};
}

mod control;
mod distance;
mod measure;
mod mutation;
mod place;
mod view;

pub use control::*;
pub use measure::*;
pub use mutation::*;
pub use place::Place;
pub use view::Value;

/// Passes on an operand that cannot be borrowed, and refuses one that this would move.
#[inline(always)]
pub const fn copy<T: Copy>(value: T) -> T {
    value
}
