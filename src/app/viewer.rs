//! What the window shows, from frame to frame.

mod command_line;
mod commands;
mod input;
mod scenes;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Instant;

use glam::Vec2;
use winit::event::MouseButton;
use winit::keyboard::KeyCode;

use super::console::Command;
use super::output::Guard;
use super::picking::Hand;
use super::{Job, SceneRequest};
use crate::error::Result;
use crate::render::Capture;
use crate::scene::{LAST_SECOND, Scene};
use crate::settings::Assignment;
use crate::watch::Watch;

/// A slow frame slows the scene down instead of making the next frame slower still.
const LONGEST_STEP: f64 = 0.1;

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
    guard: Guard,
    /// What was showing before, until the new scene has drawn a frame.
    fallback: Option<(Scene, SceneRequest, f64)>,
    /// The request's settings from before a change, until that has drawn a frame.
    fallback_settings: Option<Vec<Assignment>>,
    /// For the next frame.
    capture: Option<(Capture, PathBuf)>,
    /// The last error or saved file, for the title and the overlay.
    pub notice: String,
    /// For each pixel of the last frame.
    pub path_samples: u32,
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
    pub fn new(scene: Scene, files: Watch, job: &Job) -> Self {
        Self {
            time: job.time.unwrap_or(scene.best_time()),
            scene,
            size: Vec2::ONE,
            wants_to_close: false,
            commands: VecDeque::new(),
            request: job.scene.clone(),
            guard: job.guard.clone(),
            files,
            fallback: None,
            fallback_settings: None,
            capture: None,
            notice: String::new(),
            path_samples: 0,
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
        let paths = (self.path_samples > 0).then(|| format!("{} paths a pixel", self.path_samples));
        states.into_iter().filter(|(is_on, _)| *is_on).map(|(_, text)| text.into()).chain(selection).chain(paths)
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
        self.move_by_keys(elapsed as f32);
    }

    fn aspect(&self) -> f32 {
        self.size.x / self.size.y
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            tracing::error!("{error}");
            self.notice = error.to_string();
        }
    }
}
