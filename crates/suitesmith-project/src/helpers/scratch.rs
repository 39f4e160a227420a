/// A folder of one test's own, which goes when the test ends.
struct Scratch(::std::path::PathBuf);
