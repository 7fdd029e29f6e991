//! What the console's commands and the overlay's controls do.

use std::path::{Path, PathBuf};

use super::Viewer;
use super::history::History;
use crate::app::console::{self, Arrangement, Command};
use crate::app::output::{self, provenance};
use crate::app::record;
use crate::atomic;
use crate::error::{Error, Result};
use crate::log::{self, Kind};
use crate::render::{Capture, Renderer, WindowRenderer};
use crate::scene::{Object, Scene};
use crate::settings::{Assignment, Settings, USER_PREFIX};

impl Viewer {
    pub fn run_next_command(&mut self, renderer: &mut WindowRenderer) {
        if let Some(command) = self.commands.pop_front() {
            self.notice.clear();
            let outcome = self.run(command, renderer);
            self.report(outcome);
        }
    }

    /// Runs `show`, which returns whether a frame was shown, under RenderDoc's eye if a capture has been asked for.
    pub fn capture_if_asked(&mut self, show: impl FnOnce(&mut Self) -> Result<bool>) -> Result<bool> {
        let Some((mut capture, path)) = self.capture.take() else { return show(self) };
        let mut shown = Ok(false);
        let outcome = record(&mut capture, &path, || shown = show(self)).and_then(|()| self.announce(&path));
        self.report(outcome);
        shown
    }

    /// A scene's key. It takes back the settings that it changes, or it would do nothing.
    pub(super) fn press(&mut self, key: &str) -> Result<()> {
        let changed = self.scene.settings_on_key(key);
        self.request.settings.retain(|assignment| !changed.iter().any(|key| key == assignment.key()));
        self.request.override_settings(&mut self.scene);
        self.scene.press(key)
    }

    pub(super) fn screenshot(&mut self, path: Option<PathBuf>, renderer: &mut Renderer) -> Result<()> {
        let path = self.target(path, &output::PICTURES, output::Kind::Sealed)?;
        output::write_frame(&self.guard, &path, renderer, &[])?;
        self.announce(&path)
    }

    pub(super) fn ask_for_capture(&mut self, path: Option<PathBuf>) -> Result<()> {
        self.capture = Some((Capture::connect()?, self.target(path, &["rdc"], output::Kind::Listed)?));
        Ok(())
    }

    /// Closes the window, unless there is something to ask first.
    pub(super) fn quit(&mut self) {
        self.wants_to_close = !self.must_ask(|| Command::Quit);
    }

    pub(super) fn assign(&mut self, assignment: Assignment) -> Result<()> {
        self.scene.check_assignment(&assignment)?;
        self.change_settings(|settings| {
            settings.retain(|earlier| earlier.key() != assignment.key());
            settings.push(assignment);
        })
    }

    fn run(&mut self, command: Command, renderer: &mut WindowRenderer) -> Result<()> {
        match command {
            Command::Typed(line) => {
                log::keep(Kind::Command, line.clone());
                self.run(Command::parse(&line).map_err(Error::usage)?, renderer)
            }
            Command::Help(topic) => reply(console::help(topic.as_deref()).map_err(Error::usage)?),
            Command::Set(key, value) => {
                let assignment = Assignment::new(&key, &value).map_err(Error::usage)?;
                self.assign(assignment.clone())?;
                if let Some((_, need)) = assignment.unmet_need(self.scene.settings()) {
                    tracing::warn!("`{key}` does nothing without `{need}`");
                }
                Ok(())
            }
            Command::Reset(None) => self.change_settings(Vec::clear),
            Command::Reset(Some(key)) => self.change_settings(|settings| settings.retain(|it| it.key() != key)),
            Command::Get(key) => reply(values(&self.scene, key.as_deref())?),
            Command::List(kind, name) => reply(self.scene.list(kind, name.as_deref())?),
            Command::Edit(edit) => self.scene.edit(edit),
            Command::Scene(name, subject) => self.open(Some(name), subject),
            Command::Load(path) => self.open(None, Some(path)),
            Command::Save(path) => self.save(&path.unwrap_or_else(|| self.save_target())),
            Command::Screenshot(path) => self.screenshot(path, &mut renderer.renderer),
            Command::Discard if self.pending.is_none() => {
                Err(Error::usage("nothing is waiting; `undo` takes edits back"))
            }
            Command::Select(name) => {
                let object = name.map(|name| self.scene.find(&name)).transpose()?;
                self.arrange(Arrangement::Select(object.map(Object::address)))
            }
            Command::Compare(wanted) => self.compare(wanted),
            Command::Probe(place, image) => self.probe(place.into(), image, renderer),
            Command::Arrange(arrangement) => self.arrange(arrangement),
            Command::Capture(path) => self.ask_for_capture(path),
            Command::Press(key) => self.press(&key),
            Command::Discard => {
                self.go_ahead();
                Ok(())
            }
            Command::Undo | Command::Redo => {
                self.walk_history(if command == Command::Undo { History::undo } else { History::redo });
                Ok(())
            }
            Command::Time(time) => {
                self.jump_to(time);
                Ok(())
            }
            Command::Quit => {
                self.quit();
                Ok(())
            }
        }
    }

    /// Where it was last saved, or else its own file, or else a new one in the working folder.
    pub fn save_target(&self) -> PathBuf {
        let known = self.history.saved_to.as_deref().or(self.scene.own_file());
        known.map_or_else(|| output::unused_path(self.scene.name(), "ron"), Into::into)
    }

    /// The scene's own file is replaced freely, as long as it holds the text that the scene came from. So is an earlier
    /// save of this scene under this name. One of another scene holds the user's work.
    fn save(&mut self, path: &Path) -> Result<()> {
        output::check_target(path, &["ron"])?;
        let place = output::resolved(path).into_os_string();
        let record = |bytes: &[u8]| [self.scene.name().as_bytes(), place.as_encoded_bytes(), bytes].concat();
        let is_earlier_save = std::fs::read(path).is_ok_and(|bytes| provenance::is_listed(&record(&bytes)));
        let guard = output::Guard { force: self.guard.force || is_earlier_save, ..self.guard.clone() };
        let is_own_and_unchanged = self.scene.is_unchanged_in(path);
        match is_own_and_unchanged {
            Some(true) => {}
            Some(false) => guard.check_owner(path, output::Kind::Exported)?,
            None => guard.check(path, output::Kind::Exported)?,
        }
        let bytes = self.scene.to_file(path)?;
        atomic::write(path, &bytes)?;
        provenance::list(&record(&bytes));
        if is_own_and_unchanged.is_some() {
            self.scene.note_saved_over_own_file();
        }
        (self.history.saved_to, self.history.saved_work) = (Some(path.into()), self.scene.work_id());
        self.go_ahead();
        self.announce(path)
    }

    /// If the scene cannot be drawn with them, `recover` undoes the change.
    fn change_settings(&mut self, change: impl FnOnce(&mut Vec<Assignment>)) -> Result<()> {
        self.fallback_settings.get_or_insert_with(|| self.request.settings.clone());
        change(&mut self.request.settings);
        self.request.override_settings(&mut self.scene);
        // The overlay reads its controls' values before the next frame would bring them up to date.
        self.scene.seek(self.time).or_else(|failure| self.recover(failure))
    }

    /// Without `path`, a new file of the first kind in the working folder.
    fn target(&self, path: Option<PathBuf>, extensions: &[&str], kind: output::Kind) -> Result<PathBuf> {
        let path = path.unwrap_or_else(|| output::unused_path(self.scene.name(), extensions[0]));
        output::check_target(&path, extensions)?;
        self.guard.check(&path, kind).map(|()| path)
    }

    fn announce(&mut self, saved: &Path) -> Result<()> {
        self.notice = format!("saved {}", saved.display());
        tracing::info!("{}", self.notice);
        output::print(&format!("{}\n", saved.display()))
    }
}

/// To the console, and to standard output, from where it can be copied.
pub(super) fn reply(text: String) -> Result<()> {
    output::print(&format!("{text}\n"))?;
    log::keep(Kind::Reply, text);
    Ok(())
}

/// Of the setting `name` and those under it, or of all.
fn values(scene: &Scene, name: Option<&str>) -> Result<String> {
    let is_meant = |key: &String| {
        name.is_none_or(|name| key.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    };
    let own = scene.uniforms().into_iter().map(|uniform| format!("{USER_PREFIX}{}", uniform.name));
    let mut keys = Vec::from_iter(Settings::describe().iter().map(|it| it.key.into()).chain(own).filter(is_meant));
    if keys.is_empty() {
        keys.extend(name.map(String::from));
    }
    let lines = keys.iter().map(|key| scene.setting(key).map(|value| format!("{key}={value}")));
    Ok(lines.collect::<Result<Vec<_>>>()?.join("\n"))
}
