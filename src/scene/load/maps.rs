//! Quake 3 maps in a scene: what they collide as, and how one walks in them.

use std::sync::Arc;

use glam::Vec3;

use crate::asset::quake3::{METRES_PER_UNIT, Map, SCENE_FROM_MAP};
use crate::settings::Assignment;
use crate::sim::{BodyKind, Form, Gait, Geometry, Rigid};

/// The game's, like the gait.
pub const GRAVITY: f32 = 800.0 * METRES_PER_UNIT;

pub const GAIT: Gait = Gait {
    radius: 15.0 * METRES_PER_UNIT,
    height: 54.5 * METRES_PER_UNIT,
    speed: 320.0 * METRES_PER_UNIT,
    step: 18.0 * METRES_PER_UNIT,
    slope: 0.8,
    jump: 45.6 * METRES_PER_UNIT,
};

/// A map's colours are finished as they are. One that is alone is drawn as the game draws it, with no sky's light.
pub fn settings(is_alone: bool) -> Vec<Assignment> {
    let alone = [("environment", "none"), ("quality", "fast")].into_iter().filter(|_| is_alone);
    let settings = [("tonemap", "none")].into_iter().chain(alone);
    settings.filter_map(|(key, value)| Assignment::new(key, value).ok()).collect()
}

/// `None` for a map in which nothing is solid.
pub fn rigid(map: &Map, name: Option<&str>, moves: bool) -> Option<Rigid> {
    let points: Vec<_> = map.collision.iter().flatten().map(|&point| SCENE_FROM_MAP.transform_point3(point)).collect();
    let triangles = (0..map.collision.len() as u32).map(|triangle| [0, 1, 2].map(|it| 3 * triangle + it)).collect();
    (!points.is_empty()).then(|| Rigid {
        name: name.map(Arc::from),
        kind: if moves { BodyKind::Kinematic } else { BodyKind::Fixed },
        form: Arc::new(Form::new(Geometry::Mesh(points, triangles))),
        mass: None,
        friction: 0.6,
        restitution: 0.0,
        velocity: Vec3::ZERO,
        spin: Vec3::ZERO,
        damping: [0.0; 2],
        memory: 0.0,
    })
}

#[cfg(test)]
mod tests;
