//! Opens and reloads scenes, and goes back to the last good one when a new one cannot be drawn.

use std::path::PathBuf;

use super::Viewer;
use super::history::History;
use crate::app::console::Command;
use crate::app::reload::ShaderFolder;
use crate::app::{SceneRequest, Strictness};
use crate::error::Result;
use crate::render::Renderer;
use crate::scene::{Builtin, Scene, holds_maps, is_scene_file};

impl Viewer {
    /// Takes up a scene or shaders that have been saved. After an error, the last good ones stay.
    pub fn reload(&mut self, shaders: Option<&mut ShaderFolder>, renderer: &mut Renderer) {
        let scene = self.request.reload(&mut self.files).map(|scene| scene.map(|scene| self.carry_on_with(scene)));
        for outcome in [scene, shaders.and_then(|shaders| shaders.reload(renderer))].into_iter().flatten() {
            self.notice = "reloaded".into();
            self.report(outcome);
        }
    }

    /// The view and the time stay. A simulation starts again, since catching up could take minutes.
    fn carry_on_with(&mut self, mut scene: Scene) {
        let history = self.history.clone();
        if !scene.take_over_from(&self.scene, self.aspect()) {
            self.history.start_again(scene.work());
            self.drawn_work = scene.work();
        }
        let time = if scene.simulates() { scene.best_time() } else { self.time };
        let time = std::mem::replace(&mut self.time, time);
        self.fallback.get_or_insert((std::mem::replace(&mut self.scene, scene), self.request.clone(), time, history));
    }

    /// After a frame has failed. Takes back whatever has changed since the last one that was drawn.
    pub fn recover(&mut self, failure: crate::Error) -> Result<()> {
        if let Some(previous) = self.fallback.take() {
            (self.scene, self.request, self.time, self.history) = previous;
        } else if let Some(settings) = self.fallback_settings.take() {
            self.request.settings = settings;
            self.request.override_settings(&mut self.scene);
        } else if let Some(time) = self.fallback_time.take() {
            self.time = time;
        } else if self.drawn_work.id != self.scene.work_id() {
            // An edit has started the simulation again, which may only be unable to catch up.
            if self.scene.simulates() && self.time > self.scene.best_time() {
                self.time = self.scene.best_time();
                return Ok(());
            }
            self.scene.restore(&self.drawn_work);
            (self.grip, self.fallback_time) = (None, Some(self.scene.best_time()));
        } else if let Some(wipe) = self.wipe.as_mut().filter(|it| it.against_truth && self.fallback_wipe.is_some()) {
            // A device may lack what the path tracer needs.
            wipe.against_truth = false;
        } else if self.wipe.is_some() {
            self.wipe = self.fallback_wipe.take().flatten();
        } else {
            return Err(failure);
        }
        self.report(Err(failure));
        Ok(())
    }

    /// To a neighbouring built-in scene. A model that is showing comes along as its subject.
    pub(super) fn switch(&mut self, step: isize) -> Result<()> {
        let index = self
            .builtin_index()
            .map_or(step.min(0), |index| index as isize + step)
            .rem_euclid(Builtin::ALL.len() as isize);
        self.open(Some(Builtin::ALL[index as usize].name.into()), self.model())
    }

    pub fn builtin_index(&self) -> Option<usize> {
        let is_builtin = self.request.builtin.is_some() || self.request.file.is_none();
        Builtin::ALL.iter().position(|scene| is_builtin && scene.name == self.scene.name())
    }

    /// The one that is showing, alone or as a scene's subject.
    pub fn model(&self) -> Option<PathBuf> {
        self.request.file.clone().filter(|path| !is_scene_file(path) && !holds_maps(path))
    }

    pub(super) fn open(&mut self, builtin: Option<String>, file: Option<PathBuf>) -> Result<()> {
        let command = || match builtin.clone() {
            Some(name) => Command::Scene(name, file.clone()),
            None => Command::Load(file.clone().unwrap_or_default()),
        };

        if self.must_ask(command) {
            return Ok(());
        }
        let mut request = SceneRequest { builtin, file, map: None, camera: None, ..self.request.clone() };
        // A clip's name and a camera belong to the scene that they were given for.
        request.settings.retain(|assignment| {
            !["animation", "quake3.eye"].contains(&assignment.key()) && !assignment.key().starts_with("file.")
        });
        request.settings.retain(|assignment| !(assignment.key() == "sun" && self.history.has_adopted_sun));
        let scene;
        (scene, self.files) = request.load_watched(Strictness::Warning)?;
        let time = std::mem::replace(&mut self.time, scene.best_time());
        let history = std::mem::replace(&mut self.history, History::starting_with(&scene, &request.settings));
        let previous =
            (std::mem::replace(&mut self.scene, scene), std::mem::replace(&mut self.request, request), time, history);
        self.fallback.get_or_insert(previous);
        self.notice.clear();

        Ok(())
    }
}
