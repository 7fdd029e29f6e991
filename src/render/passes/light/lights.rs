//! The scene's lights, in the order that `lib/lights.glsl` reads them.

use std::f32::consts::FRAC_PI_4;

use glam::{Vec3, Vec4};

use crate::asset::LightKind;
use crate::render::shaders::{Light, LightCounts};
use crate::render::view::View;
use crate::scene::{Lamp, Scene, WorldTransform};

/// As in `lib/shadows.glsl`.
pub const MAX_CASTING_LIGHTS: usize = 4;

/// For so few, looking at all of them is cheaper than clustering.
const FEW_LIGHTS: usize = 2;

pub struct Lights {
    pub all: Vec<Light>,
    pub counts: LightCounts,
    /// Around each clustered light's reach, with X right, Y down and Z ahead.
    pub spheres: Vec<Vec4>,
    /// How many of the first lights cast shadows.
    pub casting: usize,
    pub has_spots: bool,
}

impl Lights {
    pub fn gather(scene: &Scene, view: &View) -> Self {
        let (mut directional, mut unclustered, mut ranged) = (Vec::new(), Vec::new(), Vec::new());
        let (clustered, mut has_spots, mut ranged_in_scene) = (scene.settings().lights_clustered, false, 0);
        for (lamp, transform) in &mut scene.stage().world.query::<(&Lamp, &WorldTransform)>() {
            let light = describe(lamp, transform, view.camera.eye);
            has_spots |= light.spot_scale > 0.0;
            match (lamp.light.kind, lamp.light.range) {
                (LightKind::Directional, _) => directional.push((light, lamp.casts_shadow)),
                (_, None) => unclustered.push(light),
                (kind, Some(range)) => {
                    ranged_in_scene += 1;
                    let (center, radius) = reach(&light, kind, range);
                    if !clustered || view.projection.frustum.touches_sphere(center, radius) {
                        let seen = view.camera.rotation.inverse() * center * Vec3::new(1.0, -1.0, -1.0);
                        ranged.push((light, seen.extend(radius)));
                    }
                }
            }
        }
        directional.sort_by_key(|(_, casts)| !casts);
        let casting = directional.iter().filter(|(_, casts)| *casts).count().min(MAX_CASTING_LIGHTS);
        let (ranged, mut spheres): (Vec<_>, Vec<_>) = ranged.into_iter().unzip();
        if !clustered || ranged_in_scene <= FEW_LIGHTS {
            spheres.clear();
        }
        let directional_end = directional.len() as u32;
        let all: Vec<_> = directional.into_iter().map(|(light, _)| light).chain(unclustered).chain(ranged).collect();
        let counts = LightCounts { directional_end, unclustered_end: (all.len() - spheres.len()) as u32 };
        Self { all, counts, spheres, casting, has_spots }
    }

    /// The first directional light, which the sky takes for its sun.
    pub fn sun(&self) -> Option<&Light> {
        self.all[..self.counts.directional_end as usize].first()
    }
}

fn describe(lamp: &Lamp, transform: &WorldTransform, eye: Vec3) -> Light {
    let (spot_scale, spot_offset) = match lamp.light.kind {
        LightKind::Spot { inner, outer } => {
            let scale = (inner.cos() - outer.cos()).max(0.001).recip();
            (scale, -outer.cos() * scale)
        }
        _ => (0.0, 1.0),
    };
    Light {
        position: Vec3::from(transform.0.translation) - eye,
        inverse_range_squared: lamp.light.range.map_or(0.0, |range| range.powi(-2)),
        intensity: lamp.light.intensity,
        direction: Vec3::from(-transform.0.z_axis).normalize_or(Vec3::NEG_Z),
        spot_scale,
        spot_offset,
    }
}

/// The smallest sphere around a light's ball or cone, and a little more against rounding.
fn reach(light: &Light, kind: LightKind, range: f32) -> (Vec3, f32) {
    let (along, radius) = match kind {
        LightKind::Spot { outer, .. } if outer > FRAC_PI_4 => (outer.cos(), outer.sin()),
        LightKind::Spot { outer, .. } => (0.5 / outer.cos(), 0.5 / outer.cos()),
        _ => (0.0, 1.0),
    };
    (light.position + light.direction * along * range, 1.001 * radius * range)
}
