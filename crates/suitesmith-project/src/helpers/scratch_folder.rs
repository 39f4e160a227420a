impl Scratch {
    /// Makes a folder, and gives its path.
    fn folder(&mut self, name: &str) -> ::std::path::PathBuf {
        let path = self.0.join(name);
        ::std::fs::create_dir_all(&path).unwrap();
        path
    }
}
