impl Scratch {
    /// Each folder as `name/` and each file as `name: text`, in order.
    fn files(&self) -> Vec<String> {
        let mut files = Vec::new();
        let mut folders = vec![(self.0.clone(), String::new())];
        while let Some((folder, prefix)) = folders.pop() {
            for entry in folder.read_dir().unwrap().map(Result::unwrap) {
                let name = format!("{}{}", prefix, entry.file_name().to_string_lossy());
                if entry.file_type().unwrap().is_dir() {
                    folders.push((entry.path(), format!("{}/", name)));
                    files.push(name + "/");
                } else {
                    let bytes = ::std::fs::read(entry.path()).unwrap_or_default();
                    files.push(format!("{}: {}", name, String::from_utf8_lossy(&bytes)));
                }
            }
        }
        files.sort();
        files
    }
}
