//! `include_dir` cannot see changes to the folders that it bundles; this tells cargo about them.

use std::fs;

fn main() {
    for folder in ["archetypes", "rulebooks", "settings", "themes"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    // Results land beside the plans, so the plans are listed one by one rather than bundled as a folder.
    let mut plans: Vec<_> = fs::read_dir("runs").into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    plans.retain(|path| path.is_file() && path.extension().is_some_and(|extension| extension == "json"));
    plans.sort();
    let entries: String = plans
        .iter()
        .map(|path| {
            println!("cargo::rerun-if-changed={}", path.display());
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/runs/\", {name:?}))),")
        })
        .collect();
    let out = std::env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(format!("{out}/plans.rs"), format!("&[{entries}]")).expect("OUT_DIR is writable");
}
