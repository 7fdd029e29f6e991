//! The one mechanism that keeps things from a frame for the next, and knows when they are spoilt.

use std::f32::consts::FRAC_PI_4;
use std::mem::discriminant;

use glam::UVec2;

use super::gpu_scene::{Changes, GpuScene};
use super::shaders::Light;
use crate::graph::{Graph, Image, ImageDesc, Result};
use crate::scene::Camera;
use crate::settings::Settings;

/// A longer step is a seek, unless it is one frame.
const LONGEST_STEP_SECONDS: f64 = 0.25;

/// A camera that turns further in a frame has been cut to another.
const WIDEST_TURN: f32 = FRAC_PI_4;

/// Frames in which bounced light follows a change, and until a picture can come to rest.
const LAG_OF_BOUNCES: u32 = 40;

/// How much of the last frame still holds.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Continuity {
    /// It was of another scene, or of this one before it started again.
    #[default]
    None,
    /// Time has gone on, but after a cut, a seek, a resize, an edit or a change of setting its images are of no use.
    Time,
    /// They are, where motion vectors lead.
    Motion,
    /// Only what rays do not see has changed, such as particles.
    Surfaces,
    Everything,
}

#[derive(Default)]
pub struct History {
    pub continuity: Continuity,
    /// Otherwise the frame is settled, and must not depend on the last by a single bit.
    pub is_live: bool,
    /// Of scene time, since the last frame.
    pub elapsed: f64,
    /// Frames since images were last spoilt, and since anything changed.
    pub age: u32,
    pub still_age: u32,
    /// Frames for which bounced light is still following a light or a surface that has changed.
    pub bounce_lag: u32,
    frame: u64,
    seen: Option<Seen>,
}

/// All that a frame's light depends on.
struct Seen {
    world: u64,
    time: f64,
    changes: Changes,
    camera: Camera,
    shake_degrees: f32,
    frozen_view: Option<(Camera, f32)>,
    lights: Vec<Light>,
    size: UVec2,
    settings: Settings,
}

impl History {
    /// Once a frame, when the scene's tables are up to date.
    pub fn advance(&mut self, scene: &GpuScene, settings: &Settings, size: UVec2, frame_seconds: f64) {
        let now = Seen {
            world: scene.now.revisions.start,
            time: scene.now.time,
            changes: scene.changes,
            camera: scene.now.camera,
            shake_degrees: scene.now.shake_degrees,
            frozen_view: scene.now.frozen_view,
            lights: scene.lights.rows.clone(),
            size,
            settings: settings.clone(),
        };
        let then = self.seen.take().filter(|then| then.world == now.world);
        self.elapsed = then.as_ref().map_or(0.0, |then| now.time - then.time);
        self.continuity = then.as_ref().map_or(Continuity::None, |then| now.since(then, scene, frame_seconds));
        self.bounce_lag = match then {
            _ if self.continuity < Continuity::Motion || !(settings.has_probes() || settings.gathers_rays()) => 0,
            Some(then) if now.is_lit_unlike(&then, scene) => LAG_OF_BOUNCES,
            _ => self.bounce_lag.saturating_sub(1),
        };
        if self.bounce_lag > 0 {
            self.continuity = Continuity::Motion;
        }
        let count = |frames: u32, least| if self.continuity >= least { frames.wrapping_add(1) } else { 0 };
        (self.age, self.still_age) =
            (count(self.age, Continuity::Motion), count(self.still_age, Continuity::Everything));
        (self.frame, self.seen) = (self.frame + 1, Some(now));
    }
}

impl Seen {
    fn is_lit_unlike(&self, then: &Self, scene: &GpuScene) -> bool {
        (self.changes.moves, self.changes.edits, &self.lights) != (then.changes.moves, then.changes.edits, &then.lights)
            || (self.time != then.time && scene.surfaces_follow_time(&self.settings))
    }

    fn since(&self, then: &Self, scene: &GpuScene, frame_seconds: f64) -> Continuity {
        let is_seek = self.time - then.time > LONGEST_STEP_SECONDS.max(1.5 * frame_seconds);
        let is_edited = self.changes.edits != then.changes.edits && !scene.now.animates_materials;
        let is_reset = is_edited || (self.size, &self.settings) != (then.size, &then.settings);
        let placement = |it: &Self| (it.camera, it.shake_degrees, it.frozen_view);
        if is_seek || is_reset || is_cut(&then.camera, &self.camera, scene) {
            Continuity::Time
        } else if placement(self) != placement(then) || self.is_lit_unlike(then, scene) {
            Continuity::Motion
        } else if self.time != then.time && scene.effects_follow_time(&self.settings) {
            Continuity::Surfaces
        } else {
            Continuity::Everything
        }
    }
}

fn is_cut(from: &Camera, to: &Camera, scene: &GpuScene) -> bool {
    // A walker's subject is right in front of it, so the size of the scene counts too.
    let extent = Some(scene.now.extents.all).filter(|it| !it.is_empty()).map_or(0.0, |it| it.half_size().length());
    discriminant(&from.lens) != discriminant(&to.lens)
        || from.rotation.angle_between(to.rotation) > WIDEST_TURN
        || from.eye.distance(to.eye) > to.distance.max(0.2 * extent)
}

/// What a pass leaves for the next frame.
pub struct Kept<T>(Option<(T, u64)>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Kept<T> {
    /// How much of it holds. Nothing does if a frame has gone by without it.
    pub fn continuity(&self, history: &History) -> Continuity {
        let is_fresh = self.0.as_ref().is_some_and(|(_, frame)| frame + 1 == history.frame);
        if is_fresh { history.continuity } else { Continuity::None }
    }

    /// Spoilt or not, for the sake of its memory.
    pub fn take(&mut self) -> Option<T> {
        self.0.take().map(|(value, _)| value)
    }

    pub fn get(&self) -> Option<&T> {
        self.0.as_ref().map(|(value, _)| value)
    }

    pub fn keep(&mut self, history: &History, value: T) -> &mut T {
        &mut self.0.insert((value, history.frame)).0
    }
}

/// An image that each frame makes from the last frame's.
#[derive(Default)]
pub struct KeptImage(Kept<([Image; 2], f32)>);

pub struct Turn {
    /// Undefined if there is no `gain`.
    pub last: Image,
    /// What takes the light in `last` to this frame's scale. `None` if it is spoilt.
    pub gain: Option<f32>,
    pub next: Image,
}

impl KeptImage {
    /// For a frame that leaves it as it is.
    pub fn hold(&mut self, history: &History) {
        if let Some(images) = self.0.take() {
            self.0.keep(history, images);
        }
    }

    pub fn turn(&mut self, graph: &Graph, history: &History, name: &str, desc: ImageDesc, scale: f32) -> Result<Turn> {
        let holds = self.0.continuity(history) >= Continuity::Motion;
        let new = |parity| graph.persistent_image(&format!("{name}.{parity}"), desc);
        let ([last, next], gain) = match self.0.take().filter(|([last, _], _)| last.desc() == desc) {
            Some((images, last_scale)) => (images, holds.then_some(scale / last_scale)),
            None => ([new("even")?, new("odd")?], None),
        };
        self.0.keep(history, ([next.clone(), last.clone()], scale));
        Ok(Turn { last, gain, next })
    }
}
