impl Scratch {
    fn path(&mut self, name: &str) -> ::std::path::PathBuf {
        self.0.join(name)
    }
}
