/// What a method of a stub returns, call by call.
type Script<T> = ::std::sync::Arc<::std::sync::Mutex<::std::collections::VecDeque<T>>>;
