impl Scratch {
    fn new() -> Self {
        let mut names = (0..1000).map(|n| format!("suitesmith-{}-{}", ::std::process::id(), n));
        let folder = names.find_map(|name| {
            let folder = ::std::env::temp_dir().join(name);
            ::std::fs::create_dir(&folder).ok().map(|()| folder)
        });
        Scratch(folder.expect("the temporary folder can be written"))
    }
}
