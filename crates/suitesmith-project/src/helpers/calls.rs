/// The calls that a stub has had.
type Calls = ::std::sync::Arc<::std::sync::Mutex<Vec<String>>>;
