impl Scratch {
    fn root(&mut self) -> ::std::path::PathBuf {
        self.0.clone()
    }
}
