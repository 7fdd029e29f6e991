//! Runs the `ashlight` program as a user would.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use image::RgbImage;
use serde_json::Value;
use tempfile::TempDir;

pub const ASHLIGHT: &str = env!("CARGO_BIN_EXE_ashlight");

/// Settings that shrink the work which does not shrink with the picture.
pub const LIGHT_WORK: [(&str, &str); 7] = [
    ("gi.samples", "1"),
    ("path.samples", "2"),
    ("settle", "2"),
    ("shadows.size", "128"),
    ("probe.size", "8"),
    ("particles.count", "2000"),
    ("lightmap.samples", "4"),
];

const SCENES: [(&str, &str); 2] =
    [("still.ron", include_str!("still.ron")), ("lively.ron", include_str!("lively.ron"))];

/// A working folder that starts with the two small scenes. Arguments are split at spaces.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in SCENES {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}")).into_rgb8()
    }

    /// In the order of their names, hidden ones included.
    pub fn new_files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.retain(|name| SCENES.iter().all(|(scene, _)| scene != name));
        names.sort();
        names
    }

    /// It cannot reach the display of whoever runs the tests.
    pub fn command(&self, program: &str, args: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).args(args.split_whitespace());
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(variable);
        }
        command
    }

    /// Expects success, and returns standard output.
    pub fn run(&self, args: &str) -> String {
        succeed(&mut self.command(ASHLIGHT, args))
    }

    pub fn json(&self, args: &str) -> Value {
        let text = self.run(args);
        serde_json::from_str(&text).unwrap_or_else(|error| panic!("{args}: {error} in\n{text}"))
    }

    pub fn render(&self, args: &str) -> RgbImage {
        self.run(&format!("{args} --output rendered.png"));
        self.picture("rendered.png")
    }

    /// Expects success, and returns standard error.
    pub fn warnings(&self, args: &str) -> String {
        finish(&mut self.command(ASHLIGHT, args), 0).1
    }

    pub fn refuses(&self, args: &str, status: i32, words: &[&str]) {
        fail(&mut self.command(ASHLIGHT, args), status, words);
    }
}

/// Returns standard output.
pub fn succeed(command: &mut Command) -> String {
    finish(command, 0).0
}

/// Expects a few lines on standard error that hold all of `words`, and nothing on standard output.
pub fn fail(command: &mut Command, status: i32, words: &[&str]) {
    let (stdout, stderr) = finish(command, status);
    assert_eq!(stdout, "", "{command:?}");
    assert!(stderr.lines().count() <= 8, "{command:?} is long-winded:\n{stderr}");
    for word in words {
        assert!(stderr.contains(word), "{command:?} does not mention {word:?}:\n{stderr}");
    }
}

pub fn builtin_scenes() -> Vec<String> {
    let names = column(&Folder::new().json("--list --json"), "name");
    assert!(!names.is_empty());
    names
}

/// One text field of each object in a JSON list.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let text = |entry: &Value| entry[field].as_str().unwrap_or_else(|| panic!("no {field:?} in {entry}")).to_owned();
    list.as_array().expect("a list").iter().map(text).collect()
}

fn finish(command: &mut Command, expected: i32) -> (String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert_eq!(status.code(), Some(expected), "{command:?}\n{stdout}{stderr}");
    (stdout, stderr)
}
