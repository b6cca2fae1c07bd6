//! A scratch folder in which to run the binary.

use std::fs;
use std::path::PathBuf;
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

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// The message of a command that must be refused as bad input.
    pub fn refuses(&self, arguments: &str) -> String {
        String::from_utf8(self.exits(2, arguments).stderr).unwrap()
    }
}
