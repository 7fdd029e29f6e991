//! The scene's lights, in the order that `lib/lights.glsl` reads them.

mod clusters;

use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, Vec3, Vec4};
use hecs::Entity;

use crate::asset::LightKind;
use crate::graph::{Graph, Result};
use crate::render::context::{Frame, Warnings};
use crate::render::shaders::{Light, LightCounts, LightInputs, lights_glsl, shadows_glsl};
use crate::render::view::View;
use crate::scene::{Lamp, Scene, WorldTransform};
use crate::settings::ShadowTechnique;

pub const MAX_CASTING_LIGHTS: usize = shadows_glsl::MAX_CASTING_LIGHTS as usize;

/// For so few, looking at all of them is cheaper than clustering.
const FEW_LIGHTS: usize = 2;

/// A cookie has to fit a plane in front of its light.
const WIDEST_COOKIE_RADIANS: f32 = 1.5;

/// A lamp, where it is in the world.
#[derive(Clone, Copy)]
pub struct Placed {
    pub entity: Entity,
    pub lamp: Lamp,
    pub transform: Affine3A,
}

pub struct Lights {
    /// Those that cast shadows, which are the first in `all`.
    pub casting: Vec<Placed>,
    all: Vec<Light>,
    shadowed: usize,
    /// Around the reach of each clustered light, which are the last in `all`. X is right, Y down and Z ahead.
    spheres: Vec<Vec4>,
    /// In the scene, in view or not.
    total: usize,
    has_spots: bool,
}

impl Lights {
    pub fn gather(scene: &Scene, view: &View, warnings: &Warnings) -> Self {
        let (settings, camera) = (scene.settings(), &view.camera);
        let holder = scene.camera(view.aspect());
        let held = Affine3A::from_rotation_translation(holder.rotation, holder.eye);
        let place = |(entity, &lamp, transform): (Entity, &Lamp, &WorldTransform)| Placed {
            entity,
            lamp: Lamp {
                casts_shadow: lamp.casts_shadow && settings.shadows_technique != ShadowTechnique::Off,
                ..lamp
            },
            transform: if lamp.on_camera { held * transform.0 } else { transform.0 },
        };
        let is_shadowed =
            |placed: &Placed| placed.lamp.casts_shadow || placed.lamp.cookie.is_some() || placed.is_directional();
        let (mut shadowed, mut plain): (Vec<_>, Vec<_>) =
            scene.world().ecs.query::<(Entity, &Lamp, &WorldTransform)>().iter().map(place).partition(is_shadowed);
        shadowed.sort_by_key(|placed| (!placed.lamp.casts_shadow, !placed.is_directional()));
        let casting = shadowed.iter().filter(|placed| placed.lamp.casts_shadow).count();
        if casting > MAX_CASTING_LIGHTS {
            warnings.once(format!(
                "{casting} lights ask for shadows; the limit is {MAX_CASTING_LIGHTS}, so the rest cast none"
            ));
        }

        let refused = casting.min(MAX_CASTING_LIGHTS)..casting;
        plain.extend(shadowed.extract_if(refused, |placed| placed.lamp.cookie.is_none() && !placed.is_directional()));

        let mut lights = Self::only(shadowed, camera.eye);
        lights.casting.truncate(casting.min(MAX_CASTING_LIGHTS));
        lights.total += plain.len();
        lights.has_spots |= plain.iter().any(Placed::is_spot);
        let is_clustered = settings.lights_clustered && plain.len() > FEW_LIGHTS;
        let mut ranged = Vec::new();
        for placed in plain {
            let light = placed.describe(camera.eye);
            match placed.lamp.light.range.map(|range| reach(&light, placed.lamp.light.kind, range)) {
                None => lights.all.push(light),
                Some(_) if !is_clustered => ranged.push(light),
                Some((center, radius)) if view.projection.frustum.touches_sphere(center, radius) => {
                    ranged.push(light);
                    lights
                        .spheres
                        .push((camera.rotation.inverse() * center * Vec3::new(1.0, -1.0, -1.0)).extend(radius));
                }
                Some(_) => {}
            }
        }
        lights.all.extend(ranged);
        lights
    }

    /// What the sky needs of them, which does not depend on the view.
    pub fn sun_only(scene: &Scene, view: &View) -> Self {
        let place = |(entity, &lamp, transform): (Entity, &Lamp, &WorldTransform)| Placed {
            entity,
            lamp,
            transform: transform.0,
        };
        let mut lamps = scene.world().ecs.query::<(Entity, &Lamp, &WorldTransform)>();
        let casts =
            |placed: &Placed| placed.lamp.casts_shadow && scene.settings().shadows_technique != ShadowTechnique::Off;
        let sun = lamps.iter().map(place).filter(Placed::is_directional).min_by_key(|placed| !casts(placed));
        Self::only(sun.into_iter().collect(), view.camera.eye)
    }

    /// Just these, all casting.
    pub fn only(casting: Vec<Placed>, eye: Vec3) -> Self {
        let (all, count) = (casting.iter().map(|placed| placed.describe(eye)).collect(), casting.len());
        Self {
            has_spots: casting.iter().any(Placed::is_spot),
            casting,
            all,
            shadowed: count,
            spheres: Vec::new(),
            total: count,
        }
    }

    /// The first directional light, which the sky and fog take for their sun.
    pub fn sun(&self) -> Option<&Light> {
        self.all[..self.shadowed].iter().find(|light| light.is_directional())
    }

    /// Sends them to the GPU, and clusters them there.
    pub fn upload(&self, graph: &mut Graph, frame: &Frame, name: &str) -> Result<LightInputs> {
        let lights = graph.buffer::<Light>(name, self.total)?;
        graph.upload(&lights, self.all.iter().copied())?;
        let (clusters, shadowed) =
            (clusters::assign(graph, frame, &self.spheres, self.total)?, &self.all[..self.shadowed]);
        let counts = LightCounts {
            shadowed: self.shadowed as u32,
            unclustered: (self.all.len() - self.spheres.len() - self.shadowed) as u32,
        };
        Ok(LightInputs {
            lights,
            counts: graph.stream(&[counts])?,
            clustering: clusters.layout,
            clusters: clusters.ranges,
            cluster_lists: clusters.lists,
            cookies: frame.store.cookies.clone(),
            shadowed: counts.shadowed.min(lights_glsl::MANY),
            unclustered: counts.unclustered.min(lights_glsl::MANY),
            has_clusters: !self.spheres.is_empty(),
            has_spots: self.has_spots,
            has_shadowed_locals: !shadowed.iter().all(Light::is_directional),
            has_cookies: shadowed.iter().any(|light| light.cookie >= 0),
        })
    }
}

impl Light {
    fn is_directional(&self) -> bool {
        self.inverse_range_squared < 0.0
    }
}

impl Placed {
    pub fn is_directional(&self) -> bool {
        self.lamp.light.kind == LightKind::Directional
    }

    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    pub fn direction(&self) -> Vec3 {
        Vec3::from(-self.transform.z_axis).normalize_or(Vec3::NEG_Z)
    }

    fn is_spot(&self) -> bool {
        matches!(self.lamp.light.kind, LightKind::Spot { .. })
    }

    fn describe(&self, eye: Vec3) -> Light {
        let mut light = Light {
            position: self.position() - eye,
            inverse_range_squared: self.lamp.light.range.map_or(0.0, |range| range.powi(-2)),
            intensity: self.lamp.light.intensity,
            direction: self.direction(),
            spot_offset: 1.0,
            cookie: self.lamp.cookie.map_or(-1, |layer| layer as i32),
            ..Light::default()
        };
        match self.lamp.light.kind {
            LightKind::Directional => light.inverse_range_squared = -1.0,
            LightKind::Spot { inner, outer } => {
                light.spot_scale = (inner.cos() - outer.cos()).max(0.001).recip();
                light.spot_offset = -outer.cos() * light.spot_scale;
                let right = Vec3::from(self.transform.x_axis).normalize_or(Vec3::X);
                light.cookie_right = right / outer.clamp(1e-3, WIDEST_COOKIE_RADIANS).tan();
            }
            LightKind::Point => {}
        }
        light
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
