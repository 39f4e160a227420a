impl Scratch {
    /// Writes a file, and gives its path.
    fn file(&mut self, name: &str, text: &str) -> ::std::path::PathBuf {
        let path = self.0.join(name);
        ::std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        ::std::fs::write(&path, text).unwrap();
        path
    }
}
