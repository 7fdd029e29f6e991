//! What the window shows, from frame to frame.

mod arranging;
mod command_line;
mod commands;
mod comparing;
mod history;
mod input;
mod scenes;
mod undoing;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Instant;

use glam::Vec2;
use winit::event::MouseButton;
use winit::keyboard::{KeyCode, ModifiersState};

use super::console::Command;
use super::gizmo::{Gizmo, Tool};
use super::output::Guard;
use super::picking::Hand;
use super::{Job, SceneRequest};
use crate::error::Result;
use crate::render::{Capture, Standings, WipeRequest};
use crate::scene::{LAST_SECOND, Scene, Work};
use crate::settings::Assignment;
use crate::watch::Watch;
pub use arranging::LIGHT_KINDS;
pub use comparing::TRUTH;
use history::History;

/// A slow frame slows the scene down instead of making the next frame slower still.
const LONGEST_STEP: f64 = 0.1;

/// What the time does at the end of the timeline, which is at so many seconds.
#[derive(Clone, Copy)]
pub enum Ending {
    RunsOn,
    Loops(f64),
    Stops(f64),
}

/// A handle that is being dragged.
pub struct Grip {
    gizmo: Gizmo,
    pub handle: usize,
    from: Vec2,
}

pub struct Viewer {
    pub scene: Scene,
    pub time: f64,
    /// That of the last frame, while a jump from it has not drawn one.
    fallback_time: Option<f64>,
    pub frame_seconds: f64,
    pub ending: Ending,
    pub size: Vec2,
    /// The share of the width and height that the overlay leaves free, at the top left.
    pub room: Vec2,
    pub history: History,
    /// It would lose unsaved edits, and waits for an answer.
    pub pending: Option<Command>,
    /// The next command has had that answer.
    is_discarding: bool,
    pub wipe: Option<WipeRequest>,
    last_wipe: Option<WipeRequest>,
    /// What was there before a new one, until that has drawn a frame.
    fallback_wipe: Option<Option<WipeRequest>>,
    pub standings: Standings,
    /// The inspector's page is showing, so clicks select and the selection has handles.
    pub is_inspecting: bool,
    /// One of the overlay's controls is held.
    pub is_adjusting: bool,
    pub tool: Tool,
    pub grip: Option<Grip>,
    modifiers: ModifiersState,
    pub wants_to_close: bool,
    /// From the console and the overlay. One runs after each frame, so each sees what the one before it did.
    pub commands: VecDeque<Command>,
    pub request: SceneRequest,
    /// Those that the scene was loaded from.
    files: Watch,
    guard: Guard,
    /// What was showing before, until the new scene has drawn a frame.
    fallback: Option<(Scene, SceneRequest, f64, History)>,
    /// As of the last frame.
    drawn_work: Work,
    /// The request's settings from before a change, until that has drawn a frame.
    fallback_settings: Option<Vec<Assignment>>,
    /// For the next frame.
    capture: Option<(Capture, PathBuf)>,
    /// The last error or saved file, for the title and the overlay.
    pub notice: String,
    /// For each pixel of the last frame.
    pub path_samples: u32,
    pub paused: bool,
    flying: bool,
    held: Vec<KeyCode>,
    pub pointer: Vec2,
    /// The button that is down, and how far it has dragged.
    drag: Option<(MouseButton, f32)>,
    hand: Hand,
    last_tick: Instant,
}

impl Viewer {
    pub fn new(scene: Scene, files: Watch, job: &Job) -> Self {
        Self {
            time: job.time.unwrap_or(scene.best_time()),
            fallback_time: None,
            frame_seconds: job.fps.recip(),
            ending: Ending::RunsOn,
            history: History::starting_with(&scene, &job.scene.settings),
            pending: None,
            is_discarding: false,
            drawn_work: Work::default(),
            wipe: None,
            last_wipe: None,
            fallback_wipe: None,
            standings: Standings::default(),
            is_inspecting: false,
            is_adjusting: false,
            tool: Tool::default(),
            grip: None,
            modifiers: ModifiersState::empty(),
            scene,
            size: Vec2::ONE,
            room: Vec2::ONE,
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
            (self.scene.isolated().is_some(), "isolated"),
        ];
        let selection = self.scene.selection_name().map(|name| format!("selected {name}"));
        let paths = (self.path_samples > 0).then(|| format!("{} paths a pixel", self.path_samples));
        states.into_iter().filter(|(is_on, _)| *is_on).map(|(_, text)| text.into()).chain(selection).chain(paths)
    }

    pub fn title(&self) -> String {
        let notice = Some(self.notice.clone()).filter(|notice| !notice.is_empty());
        let question = self.pending.as_ref().map(|_| "save the edits?".into());
        let states: String = self.states().chain(notice).chain(question).map(|text| format!(" | {text}")).collect();
        let mark = if self.has_unsaved_edits() { "*" } else { "" };
        format!("Ashlight: {}{mark}{states}", self.scene.name()).replace(char::is_control, " ")
    }

    /// After a frame has been drawn. Time advances by `fixed_step`, or by the clock.
    pub fn tick(&mut self, fixed_step: Option<f64>) {
        (self.fallback, self.fallback_settings, self.fallback_wipe, self.fallback_time) = (None, None, None, None);
        if self.drawn_work.id != self.scene.work_id() {
            self.drawn_work = self.scene.work();
        }
        self.follow_grip();
        if self.drag.is_none() && !self.is_adjusting {
            self.end_step();
        }
        let carried = self.hand.carry(&mut self.scene);
        self.report(carried);
        let elapsed = std::mem::replace(&mut self.last_tick, Instant::now()).elapsed().as_secs_f64().min(LONGEST_STEP);
        if !self.paused {
            self.time = (self.time + fixed_step.unwrap_or(elapsed)) % f64::from(LAST_SECOND);
            match self.ending {
                Ending::Loops(end) => self.time %= end,
                // At its very end a clip starts again.
                Ending::Stops(end) if self.time >= end => (self.time, self.paused) = (end * (1.0 - 1e-6), true),
                _ => {}
            }
        }
        self.move_by_keys(elapsed as f32);
    }

    /// And pauses there.
    fn jump_to(&mut self, time: f64) {
        self.fallback_time.get_or_insert(self.time);
        (self.time, self.paused) = (time.max(0.0), true);
    }

    /// Once a frame, since a pointer moves many times in one.
    fn follow_grip(&mut self) {
        let dragged = self.grip.as_ref().and_then(|Grip { gizmo, handle, from }| {
            gizmo.dragged(*handle, [*from, self.pointer]).filter(|_| *from != self.pointer)
        });
        if let Some((address, transform)) = self.scene.selected().zip(dragged) {
            self.scene.place(address, transform);
        }
    }

    pub fn aspect(&self) -> f32 {
        self.size.x / self.size.y
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            tracing::error!("{error}");
            self.notice = error.to_string();
        }
    }
}
