//! Where the camera starts in a Quake 3 level.

use glam::{Vec2, Vec3};

use super::World;
use crate::asset::quake3::{SCENE_FROM_MAP, Viewpoint};
use crate::scene::parts::{Assets, Camera, MapId, WorldTransform};
use crate::settings::MapEye;

/// In map units. It sets the speed of flying, and the point that the camera turns about.
const SUBJECT_DISTANCE: f32 = 320.0;

/// In the scene's first map, and 90° wide.
pub fn camera_in_map(world: &World, assets: &Assets, eye: MapEye, aspect: f32) -> Option<Camera> {
    let mut maps = world.ecs.query::<(&MapId, &WorldTransform)>();
    let (id, transform) = maps.iter().min_by_key(|(id, _)| id.0)?;
    let starts = &assets.maps[id.0].starts;
    let Viewpoint { eye, yaw } = match eye {
        MapEye::Scene => starts[0],
        MapEye::Spawn(index) => starts[index as usize % starts.len()],
        MapEye::At([x, y, z, yaw]) => Viewpoint { eye: Vec3::new(x, y, z), yaw },
    };
    let target = eye + (Vec2::from_angle(yaw.to_radians()) * SUBJECT_DISTANCE).extend(0.0);
    let [eye, target] = [eye, target].map(|point| (transform.0 * SCENE_FROM_MAP).transform_point3(point));
    Some(Camera::look_at(eye, target, 2.0 * aspect.recip().atan()))
}
