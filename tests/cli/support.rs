//! A scratch folder in which to run the binary.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The files directly in `folder` that a person would see, by name.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten().map(|entry| entry.unwrap());
        let named = entries.map(|entry| (entry.file_name().into_string().unwrap(), entry.path()));
        let seen = named.filter(|(name, path)| !name.starts_with('.') && path.is_file());
        seen.map(|(name, path)| (name, fs::read(path).unwrap())).collect()
    }

    /// Copies a file, or a folder with all that it holds.
    pub fn copy(&self, from: &Path, name: &str) {
        let Ok(entries) = fs::read_dir(from) else { return self.write(name, fs::read(from).unwrap()) };
        for entry in entries.map(|entry| entry.unwrap()) {
            self.copy(&entry.path(), &format!("{name}/{}", entry.file_name().display()));
        }
    }

    /// Runs `bygones ARGUMENTS` after `ulimit LIMIT`. A file that reaches its limit fails to grow, as on a full disk.
    #[cfg(unix)]
    pub fn under_limit(&self, limit: &str, arguments: &str) -> Output {
        let script = format!("trap '' XFSZ; ulimit {limit} && exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_bygones")]).output().unwrap()
    }

    /// `bygones ARGUMENTS`, split as a shell would, ready to run in this folder.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bygones"));
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    /// Runs a command that must exit with `code`.
    pub fn exits(&self, code: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// The standard output of a command that must succeed.
    pub fn run(&self, arguments: &str) -> String {
        String::from_utf8(self.exits(0, arguments).stdout).unwrap()
    }

    /// Runs the commands of a page of the docs, none of which may warn.
    pub fn follow(&self, page: &str) {
        let mut folder = ".".to_owned();
        let mut blocks = page.split("```").skip(1).step_by(2).peekable();
        assert!(blocks.peek().is_some());
        for block in blocks {
            let (language, body) = block.split_once('\n').unwrap();
            // A block of JSON that starts with a file's name is saved as that file.
            if let Some(name) =
                body.lines().next().and_then(|line| line.strip_prefix("// ")).filter(|_| language == "jsonc")
            {
                self.write(&format!("{folder}/{name}"), body);
            }
            for line in body.lines().filter(|_| language == "sh") {
                if let Some(name) = line.strip_prefix("cd ") {
                    folder = name.to_owned();
                } else if let Some(arguments) = line.strip_prefix("bygones ") {
                    let output = self.command(arguments).current_dir(self.path(&folder)).output().unwrap();
                    let complaint = String::from_utf8_lossy(&output.stderr);
                    assert!(output.status.success() && !complaint.contains("warning"), "{line}: {complaint}");
                }
            }
        }
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// The message of a command that must be refused as bad input.
    pub fn refuses(&self, arguments: &str) -> String {
        String::from_utf8(self.exits(2, arguments).stderr).unwrap()
    }
}
