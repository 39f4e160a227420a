//! The two macros that stand in for proptest's. They only take its syntax apart.

/// As proptest's macro of this name, in all of its forms, with up to 12 arguments for a test.
///
/// With `--nocapture`, each test prints what its pass rests on, or why it was not guided. A guided
/// failure is saved in `proptest-regressions/guided/`, and tried first from then on.
#[doc(hidden)]
#[macro_export]
macro_rules! __guided_proptest {
    (#![proptest_config($config:expr)]
     $($(#[$meta:meta])* fn $name:ident($($arguments:tt)+) $body:block)*) => {$(
        $(#[$meta])*
        fn $name() {
            $crate::__guided_case!(
                { $config, ::core::stringify!($name), false, [], $body } [] $($arguments)+
            );
        }
    )*};
    ($($(#[$meta:meta])* fn $name:ident($($arguments:tt)+) $body:block)*) => {
        $crate::__guided_proptest! {
            #![proptest_config($crate::guided::__support::Config::default())]
            $($(#[$meta])* fn $name($($arguments)+) $body)*
        }
    };
    (|($($arguments:tt)+)| $body:expr) => {
        $crate::__guided_proptest!($crate::guided::__support::Config::default(), |($($arguments)+)| $body)
    };
    (move |($($arguments:tt)+)| $body:expr) => {
        $crate::__guided_proptest!($crate::guided::__support::Config::default(), move |($($arguments)+)| $body)
    };
    ($config:expr, |($($arguments:tt)+)| $body:expr) => {
        $crate::__guided_case!({ $config, ::core::line!(), true, [], $body } [] $($arguments)+)
    };
    ($config:expr, move |($($arguments:tt)+)| $body:expr) => {
        $crate::__guided_case!({ $config, ::core::line!(), true, [move], $body } [] $($arguments)+)
    };
}

/// Gathers a pattern and a strategy for each argument, and then runs the test.
#[doc(hidden)]
#[macro_export]
#[allow(clippy::crate_in_macro_def)]
macro_rules! __guided_case {
    ({ $config:expr, $name:expr, $is_closure:expr, [$($capture:tt)?], $body:expr }
     [$(($pattern:pat, $strategy:expr))+]) => {{
        let property = $crate::guided::__support::Property {
            config: $config.clone(),
            probes: {
                #[allow(unused_imports)]
                use $crate::guided::__support::unprobed::*;
                {
                    #[allow(unused_imports)]
                    use crate::*;
                    __SUITESMITH_PROBES
                }
            },
            name: ::core::concat!(::core::module_path!(), "::", $name),
            is_closure: $is_closure,
            arguments: ::core::stringify!($($pattern),+),
            file: ::core::file!(),
            package: ::core::option_env!("CARGO_MANIFEST_DIR"),
        };
        #[allow(unused_imports)]
        use $crate::guided::__support::Unchanged as _;
        let result = property.run(&($($crate::guided::__support::Argument($strategy).steerable(),)+), $($capture)? |($($pattern,)+)| {
            let (): () = $body;
            ::core::result::Result::Ok(())
        });
        match result {
            ::core::result::Result::Ok(note) => $crate::guided::__support::eprintln!("{}", note),
            ::core::result::Result::Err(message) => ::core::panic!("{}", message),
        }
    }};
    ($test:tt [$($done:tt)*] $pattern:pat in $strategy:expr $(, $($rest:tt)*)?) => {
        $crate::__guided_case!($test [$($done)* ($pattern, $strategy)] $($($rest)*)?)
    };
    ($test:tt [$($done:tt)*] $($word:ident)+ : $type:ty $(, $($rest:tt)*)?) => {
        $crate::__guided_case!(
            $test [$($done)* ($($word)+, $crate::guided::__support::any::<$type>())] $($($rest)*)?
        )
    };
    ($test:tt [$($done:tt)*] ($pattern:pat) : $type:ty $(, $($rest:tt)*)?) => {
        $crate::__guided_case!(
            $test [$($done)* ($pattern, $crate::guided::__support::any::<$type>())] $($($rest)*)?
        )
    };
    ($test:tt [$($done:tt)*] $pattern:tt : $type:ty $(, $($rest:tt)*)?) => {
        $crate::__guided_case!(
            $test [$($done)* ($pattern, $crate::guided::__support::any::<$type>())] $($($rest)*)?
        )
    };
}

/// As proptest's macro of this name, but a search can steer any number of its choices.
///
/// The options are boxed, so they must be `'static`. A guided failure shrinks only within the
/// option that it took.
#[doc(hidden)]
#[macro_export]
macro_rules! __guided_prop_oneof {
    ($($option:expr),+ $(,)?) => {
        $crate::__guided_prop_oneof![$(1 => $option),+]
    };
    ($($weight:expr => $option:expr),+ $(,)?) => {
        $crate::guided::__support::OneOf::new([
            $(($weight, $crate::guided::__support::Strategy::boxed($option))),+
        ])
    };
}
