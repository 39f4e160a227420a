impl Scratch {
    /// Makes a symbolic link, and gives its path.
    fn link(&mut self, name: &str, target: &str) -> ::std::path::PathBuf {
        let path = self.0.join(name);
        ::std::os::unix::fs::symlink(self.0.join(target), &path).unwrap();
        path
    }
}
