//! What the left button does to objects: a click selects, and a drag that starts on the selection carries it.

use glam::Vec2;

use crate::error::Result;
use crate::scene::Scene;

#[derive(Clone, Copy)]
pub struct Pointer {
    /// From -1 to 1, rightwards and down.
    point: Vec2,
    aspect: f32,
}

impl Pointer {
    /// Both in pixels.
    pub fn new(place: Vec2, window_size: Vec2) -> Self {
        Self { point: 2.0 * place / window_size - 1.0, aspect: window_size.x / window_size.y }
    }
}

#[derive(Default)]
pub struct Hand {
    is_holding: bool,
    /// A pointer moves many times in a frame, and only the last move needs a drop.
    goal: Option<Pointer>,
}

impl Hand {
    pub fn press(&mut self, scene: &Scene, at: Pointer) {
        self.is_holding = scene.is_selected_at(at.point.into(), at.aspect);
    }

    /// Otherwise a drag turns the camera.
    pub fn is_holding(&self) -> bool {
        self.is_holding
    }

    pub fn aim(&mut self, at: Pointer) {
        self.goal = Some(at);
    }

    /// Once a frame.
    pub fn carry(&mut self, scene: &mut Scene) -> Result<()> {
        self.goal.take().map_or(Ok(()), |goal| scene.drag_to(goal.point.into(), goal.aspect))
    }

    pub fn release(&mut self, scene: &mut Scene) -> Result<()> {
        let outcome = self.carry(scene);
        if std::mem::take(&mut self.is_holding) {
            scene.let_go();
        }
        outcome
    }
}

/// A scene that has a use for clicks gets them, unless Shift is down or the inspector is open.
pub fn click(scene: &mut Scene, at: Pointer, with_shift: bool, is_inspecting: bool) -> Result<()> {
    if is_inspecting {
        scene.select_node_at(at.point.into(), at.aspect);
        return Ok(());
    }
    if scene.has_click_actions() && !with_shift {
        return scene.click(at.point, at.aspect);
    }
    scene.select_at(at.point.into(), at.aspect);
    Ok(())
}
