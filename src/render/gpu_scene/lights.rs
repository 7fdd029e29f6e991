//! The table of lights, in the order that `lib/lights.glsl` reads them. No view has a say in it.

use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, Vec3};

use crate::asset::LightKind;
use crate::graph::{Graph, Image, Result};
use crate::render::shaders::{Light, LightCounts, LightInputs, lights_glsl, shadows_glsl};
use crate::render::warnings::Warnings;
use crate::scene::Lamp;
use crate::settings::{Settings, ShadowTechnique};

pub const MAX_CASTING_LIGHTS: usize = shadows_glsl::MAX_CASTING_LIGHTS as usize;

/// For so few, looking at all of them is cheaper than clustering.
const FEW_LIGHTS: usize = 2;

/// A cookie has to fit a plane in front of its light.
const WIDEST_COOKIE_RADIANS: f32 = 1.5;

/// A lamp, where it is in the world.
#[derive(Clone, Copy)]
pub struct Placed {
    pub(super) entity: hecs::Entity,
    pub lamp: Lamp,
    pub transform: Affine3A,
}

/// A sphere beside a light's position.
pub struct Reach {
    pub position: Vec3,
    pub to_center: Vec3,
    pub radius: f32,
}

pub struct Lights {
    /// Those that cast shadows, which are the first in the table.
    pub casting: Vec<Placed>,
    /// Of the clustered ones, which are the last.
    pub clustered: Vec<Reach>,
    pub inputs: LightInputs,
    pub rows: Vec<Light>,
}

/// Lights in the table's order.
#[derive(Default)]
struct Ordered<'a> {
    shadowed: Vec<&'a Placed>,
    casting: usize,
    unclustered: Vec<&'a Placed>,
    clustered: Vec<&'a Placed>,
}

impl Lights {
    /// Uploads the rows that differ from those of `earlier`.
    pub(super) fn update(
        graph: &mut Graph,
        earlier: Option<Self>,
        lamps: &[Placed],
        cookies: &Image,
        settings: &Settings,
        warnings: &Warnings,
    ) -> Result<Self> {
        Self::upload(graph, "lights", Ordered::of(lamps, settings, warnings), cookies, earlier)
    }

    /// Another table, with just these in it, all casting.
    pub fn with_only(&self, graph: &mut Graph, name: &str, casting: &[Placed]) -> Result<Self> {
        let ordered = Ordered { casting: casting.len(), shadowed: casting.iter().collect(), ..Ordered::default() };
        Self::upload(graph, name, ordered, &self.inputs.cookies, None)
    }

    /// The first directional light, which the sky and fog take for their sun.
    pub fn sun(&self) -> Option<&Light> {
        self.rows.iter().find(|light| light.is_directional())
    }

    /// The number of the first clustered light.
    pub fn first_clustered(&self) -> u32 {
        (self.rows.len() - self.clustered.len()) as u32
    }

    fn upload(graph: &mut Graph, name: &str, ordered: Ordered, cookies: &Image, earlier: Option<Self>) -> Result<Self> {
        let Ordered { shadowed, casting, unclustered, clustered } = ordered;
        let all = || shadowed.iter().chain(&unclustered).chain(&clustered).copied();
        let rows = Vec::from_iter(all().map(Placed::describe));
        let (lights, old) = match earlier.filter(|it| it.inputs.lights.capacity::<Light>() >= rows.len()) {
            Some(earlier) => (earlier.inputs.lights, earlier.rows),
            None => (graph.persistent_buffer::<Light>(name, rows.len().next_power_of_two())?, Vec::new()),
        };
        graph
            .scatter(&lights, rows.iter().copied().enumerate().filter(|(number, row)| old.get(*number) != Some(row)))?;
        let counts = LightCounts {
            shadowed: shadowed.len() as u32,
            unclustered: unclustered.len() as u32,
            all: rows.len() as u32,
        };
        let inputs = LightInputs {
            lights,
            counts: graph.stream(&[counts])?,
            cookies: cookies.clone(),
            shadowed: counts.shadowed.min(lights_glsl::MANY),
            unclustered: counts.unclustered.min(lights_glsl::MANY),
            has_spots: all().any(Placed::is_spot),
            has_shadowed_locals: !shadowed.iter().all(|placed| placed.is_directional()),
            has_cookies: shadowed.iter().any(|placed| placed.lamp.cookie.is_some()),
        };
        let clustered = clustered.into_iter().filter_map(Placed::reach).collect();
        Ok(Self { casting: shadowed[..casting].iter().map(|&&placed| placed).collect(), clustered, inputs, rows })
    }
}

impl<'a> Ordered<'a> {
    fn of(lamps: &'a [Placed], settings: &Settings, warnings: &Warnings) -> Self {
        // The path tracer has shadows from all lights, and needs no list of those that cast.
        let has_shadows = settings.shadows_technique != ShadowTechnique::Off && !settings.shows_paths();
        let casts = |placed: &Placed| placed.lamp.casts_shadow && has_shadows;
        let is_special = |placed: &Placed| placed.lamp.cookie.is_some() || placed.is_directional();
        let (mut shadowed, mut plain): (Vec<&Placed>, Vec<_>) =
            lamps.iter().partition(|it| casts(it) || is_special(it));
        shadowed.sort_by_key(|placed| (!casts(placed), !placed.is_directional()));
        let asking = shadowed.iter().filter(|placed| casts(placed)).count();
        if asking > MAX_CASTING_LIGHTS {
            warnings.once(format!(
                "{asking} lights ask for shadows; the limit is {MAX_CASTING_LIGHTS}, so the rest cast none"
            ));
        }
        let casting = asking.min(MAX_CASTING_LIGHTS);
        plain.extend(shadowed.extract_if(casting..asking, |placed| !is_special(placed)));
        let is_clustered = settings.lights_clustered && plain.len() > FEW_LIGHTS;
        let (mut ranged, mut unclustered): (Vec<_>, Vec<_>) =
            plain.into_iter().partition(|it| it.lamp.light.range.is_some());
        if !is_clustered {
            unclustered.append(&mut ranged);
        }
        Self { shadowed, casting, unclustered, clustered: ranged }
    }
}

impl Light {
    pub fn is_directional(&self) -> bool {
        self.inverse_range_squared < 0.0
    }
}

impl Placed {
    pub fn moved_to(self, transform: Affine3A) -> Self {
        Self { transform, ..self }
    }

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

    fn describe(&self) -> Light {
        let mut light = Light {
            position: self.position(),
            inverse_range_squared: self.lamp.light.range.map_or(0.0, |range| range.powi(-2)),
            intensity: self.lamp.light.intensity,
            direction: self.direction(),
            spot_offset: 1.0,
            cookie: self.lamp.cookie.map_or(-1, |layer| layer as i32),
            size: self.lamp.size,
            ..Light::default()
        };
        match self.lamp.light.kind {
            LightKind::Directional => {
                (light.inverse_range_squared, light.size) = (-1.0, (self.lamp.size.min(90.0) / 2.0).to_radians().tan())
            }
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

    /// The smallest sphere around its ball or cone, and a little more against rounding. `None` without a range.
    fn reach(&self) -> Option<Reach> {
        let (range, position) = (self.lamp.light.range?, self.position());
        let (along, radius) = match self.lamp.light.kind {
            LightKind::Spot { outer, .. } if outer > FRAC_PI_4 => (outer.cos(), outer.sin()),
            LightKind::Spot { outer, .. } => (0.5 / outer.cos(), 0.5 / outer.cos()),
            _ => (0.0, 1.0),
        };
        Some(Reach { position, to_center: self.direction() * along * range, radius: 1.001 * radius * range })
    }
}
