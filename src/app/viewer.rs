//! What the window shows, and what input does to it.

mod command_line;
mod commands;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Instant;

use glam::{Vec2, Vec3};
use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

use super::console::Command;
use super::picking::{self, Hand, Pointer};
use super::reload::ShaderFolder;
use super::{SceneRequest, controls};
use crate::error::Result;
use crate::render::{Capture, Renderer};
use crate::scene::{Builtin, Camera, LAST_SECOND, Scene, Stride, holds_maps, is_scene_file};
use crate::settings::Assignment;
use crate::watch::Watch;

/// A slow frame slows the scene down instead of making the next frame slower still.
const LONGEST_STEP: f64 = 0.1;

/// In window heights. A press that moves less is a click.
const CLICK_SLACK: f32 = 0.005;

const PIXELS_PER_LINE: f64 = 40.0;
const HURRY_FACTOR: f32 = 4.0;
const RUNNING_FACTOR: f32 = 2.0;

/// It is the one that rises when flying.
const JUMP: KeyCode = KeyCode::KeyE;

/// By place on the keyboard, whatever its layout.
const MOVES: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

pub struct Viewer {
    pub scene: Scene,
    pub time: f64,
    pub size: Vec2,
    pub wants_to_close: bool,
    /// From the console and the overlay. One runs after each frame, so each sees what the one before it did.
    pub commands: VecDeque<Command>,
    pub request: SceneRequest,
    /// Those that the scene was loaded from.
    files: Watch,
    /// What was showing before, until the new scene has drawn a frame.
    fallback: Option<(Scene, SceneRequest, f64)>,
    /// The request's settings from before a change, until that has drawn a frame.
    fallback_settings: Option<Vec<Assignment>>,
    /// For the next frame.
    capture: Option<(Capture, PathBuf)>,
    /// The last error or saved file, for the title and the overlay.
    pub notice: String,
    paused: bool,
    flying: bool,
    held: Vec<KeyCode>,
    pointer: Vec2,
    /// The button that is down, and how far it has dragged.
    drag: Option<(MouseButton, f32)>,
    hand: Hand,
    last_tick: Instant,
}

impl Viewer {
    pub fn new(scene: Scene, files: Watch, request: SceneRequest, time: Option<f64>) -> Self {
        Self {
            time: time.unwrap_or(scene.best_time()),
            scene,
            size: Vec2::ONE,
            wants_to_close: false,
            commands: VecDeque::new(),
            request,
            files,
            fallback: None,
            fallback_settings: None,
            capture: None,
            notice: String::new(),
            paused: false,
            flying: false,
            held: Vec::new(),
            pointer: Vec2::ZERO,
            drag: None,
            hand: Hand::default(),
            last_tick: Instant::now(),
        }
    }

    pub fn states(&self) -> impl Iterator<Item = String> {
        let states = [
            (self.paused, "paused"),
            (self.flying, "flying"),
            (self.scene.is_walking(), "walking"),
            (self.scene.frozen_view().is_some(), "culling frozen"),
        ];
        let selection = self.scene.selection_name().map(|name| format!("selected {name}"));
        states.into_iter().filter(|(is_on, _)| *is_on).map(|(_, text)| text.into()).chain(selection)
    }

    pub fn title(&self) -> String {
        let notice = Some(self.notice.clone()).filter(|notice| !notice.is_empty());
        let states: String = self.states().chain(notice).map(|text| format!(" | {text}")).collect();
        format!("Ashlight: {}{states}", self.scene.name()).replace(char::is_control, " ")
    }

    /// After a frame has been drawn. Time advances by `fixed_step`, or by the clock.
    pub fn tick(&mut self, fixed_step: Option<f64>) {
        (self.fallback, self.fallback_settings) = (None, None);
        let carried = self.hand.carry(&mut self.scene);
        self.report(carried);
        let elapsed = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed().as_secs_f64().min(LONGEST_STEP);
        if !self.paused {
            self.time = (self.time + fixed_step.unwrap_or(elapsed)) % f64::from(LAST_SECOND);
        }
        let direction: Vec3 =
            MOVES.iter().filter(|(key, _)| self.held.contains(key)).map(|(_, direction)| direction).sum();
        let hurry = |factor| if self.held.contains(&KeyCode::ShiftLeft) { factor } else { 1.0 };
        if self.scene.is_walking() || (self.keys_walk() && direction != Vec3::ZERO) {
            let heading = controls::heading(self.scene.camera(self.aspect()), direction) * hurry(RUNNING_FACTOR);
            self.scene.walk(Stride { heading, jump: self.held.contains(&JUMP) }, self.aspect());
        } else if direction != Vec3::ZERO {
            let direction = direction * hurry(HURRY_FACTOR);
            self.steer(|camera| controls::fly(camera, direction, elapsed as f32));
        }
    }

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
        scene.take_over_from(&self.scene, self.aspect());
        let time = if scene.simulates() { scene.best_time() } else { self.time };
        let time = std::mem::replace(&mut self.time, time);
        self.fallback.get_or_insert((std::mem::replace(&mut self.scene, scene), self.request.clone(), time));
    }

    /// After a frame has failed. Goes back to the scene or the settings before, if these have never drawn.
    pub fn recover(&mut self, failure: crate::Error) -> Result<()> {
        if let Some(previous) = self.fallback.take() {
            (self.scene, self.request, self.time) = previous;
        } else if let Some(settings) = self.fallback_settings.take() {
            self.request.settings = settings;
            self.request.override_settings(&mut self.scene);
        } else {
            return Err(failure);
        }
        self.report(Err(failure));
        Ok(())
    }

    pub fn handle(&mut self, event: WindowEvent, renderer: &mut Renderer) {
        let outcome = match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event, renderer),
            WindowEvent::DroppedFile(path) => self.open(None, Some(path)),
            WindowEvent::MouseInput { state, button, .. } => self.button(state, button),
            other => return self.watch(other),
        };
        self.report(outcome);
    }

    fn watch(&mut self, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.wants_to_close = true,
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::CursorMoved { position, .. } => {
                self.move_pointer(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::MouseWheel { delta, .. } if !self.keys_walk() => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => (pixels.y / PIXELS_PER_LINE) as f32,
                };
                self.steer(|camera| controls::zoom(camera, lines));
            }
            _ => {}
        }
    }

    fn key(&mut self, event: KeyEvent, renderer: &mut Renderer) -> Result<()> {
        if let PhysicalKey::Code(code) = event.physical_key {
            self.held.retain(|held| *held != code);
            self.held.extend(event.state.is_pressed().then_some(code));
        }
        if !event.state.is_pressed() || event.repeat {
            return Ok(());
        }
        // A tap can come and go between two frames.
        if event.physical_key == JUMP && self.keys_walk() {
            self.scene.walk(Stride { jump: true, ..Stride::default() }, self.aspect());
        }
        match event.logical_key.as_ref() {
            Key::Named(NamedKey::Escape) => self.wants_to_close = true,
            Key::Named(NamedKey::ArrowRight | NamedKey::PageDown) => self.switch(1)?,
            Key::Named(NamedKey::ArrowLeft | NamedKey::PageUp) => self.switch(-1)?,
            Key::Named(NamedKey::F2) => self.screenshot(None, renderer)?,
            Key::Named(NamedKey::F3) => {
                let aspect = self.aspect();
                self.scene.toggle_frozen_culling(aspect);
            }
            Key::Named(NamedKey::F4) => self.print_command_line()?,
            Key::Named(NamedKey::F9) => self.ask_for_capture(None)?,
            Key::Character("p" | "P") => self.paused = !self.paused,
            Key::Character("f" | "F") => self.toggle_flying(),
            Key::Character("r" | "R") => {
                self.scene.release_walker();
                self.scene.steer(self.request.camera);
            }
            Key::Character(text) => self.press(text)?,
            Key::Named(name) => self.press(&format!("{name:?}"))?,
            _ => {}
        }
        Ok(())
    }

    fn keys_walk(&self) -> bool {
        self.scene.can_walk() && !self.flying
    }

    fn toggle_flying(&mut self) {
        self.flying = !self.flying;
        if self.flying {
            self.scene.stop_walking(self.aspect());
        } else {
            self.scene.walk(Stride::default(), self.aspect());
        }
    }

    fn aspect(&self) -> f32 {
        self.size.x / self.size.y
    }

    fn button(&mut self, state: ElementState, button: MouseButton) -> Result<()> {
        let pointer = Pointer::new(self.pointer, self.size);
        let released = self.hand.release(&mut self.scene);
        if state.is_pressed() && button == MouseButton::Left {
            self.hand.press(&self.scene, pointer);
        }
        match std::mem::replace(&mut self.drag, state.is_pressed().then_some((button, 0.0))) {
            Some((MouseButton::Left, travel)) if !state.is_pressed() && travel < CLICK_SLACK => {
                let with_shift = self.held.iter().any(|key| matches!(key, KeyCode::ShiftLeft | KeyCode::ShiftRight));
                picking::click(&mut self.scene, pointer, with_shift)
            }
            _ => released,
        }
    }

    fn move_pointer(&mut self, pointer: Vec2) {
        let step = (pointer - std::mem::replace(&mut self.pointer, pointer)) / self.size.y;
        let on_the_spot = self.flying || self.scene.can_walk();
        let Some((button, travel)) = &mut self.drag else { return };
        *travel += step.length();
        match *button {
            _ if *travel < CLICK_SLACK => {}
            MouseButton::Left if self.hand.is_holding() => self.hand.aim(Pointer::new(pointer, self.size)),
            MouseButton::Left => self.steer(|camera| controls::turn(camera, step, on_the_spot)),
            _ => self.steer(|camera| controls::pan(camera, step)),
        }
    }

    fn steer(&mut self, change: impl FnOnce(Camera) -> Camera) {
        if self.keys_walk() && !self.scene.is_walking() {
            self.scene.walk(Stride::default(), self.aspect());
        }
        self.scene.steer(Some(change(self.scene.camera(self.aspect()))));
    }

    /// To a neighbouring built-in scene. A model that is showing comes along as its subject.
    fn switch(&mut self, step: isize) -> Result<()> {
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

    fn open(&mut self, builtin: Option<String>, file: Option<PathBuf>) -> Result<()> {
        let mut request = SceneRequest { builtin, file, map: None, camera: None, ..self.request.clone() };
        // A clip's name and a camera belong to the scene that they were given for.
        request.settings.retain(|assignment| !["animation", "quake3.eye"].contains(&assignment.key()));
        let scene;
        (scene, self.files) = request.load_watched()?;
        let time = std::mem::replace(&mut self.time, scene.best_time());
        let previous = (std::mem::replace(&mut self.scene, scene), std::mem::replace(&mut self.request, request), time);
        self.fallback.get_or_insert(previous);
        self.notice.clear();
        Ok(())
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            tracing::error!("{error}");
            self.notice = error.to_string();
        }
    }
}
