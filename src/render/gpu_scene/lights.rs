//! The table of lights, in the order that `lib/lights.glsl` reads them. No view has a say in it.

use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, Vec2, Vec3};

use crate::asset::LightKind;
use crate::graph::{Graph, Image, Result};
use crate::render::shaders::lights_glsl::{DISC, RECTANGLE, SPHERE};
use crate::render::shaders::{Light, LightCounts, LightInputs, lights_glsl};
use crate::scene::{AreaShape, Lamp};
use crate::settings::{Settings, ShadowTechnique};

pub const MAX_LEADING_LIGHTS: usize = lights_glsl::MAX_LEADING_LIGHTS as usize;

/// In metres. A smaller area light's radiance could overflow.
const SMALLEST_AREA_RADIUS: f32 = 1e-4;

/// For so few, looking at all of them is cheaper than clustering.
const FEW_LIGHTS: usize = 2;

/// A cookie has to fit a plane in front of its light.
const WIDEST_COOKIE_RADIANS: f32 = 1.5;

/// A lamp, where it is in the world.
#[derive(Clone, Copy)]
pub struct Placed {
    /// `None` for a sun of the panorama.
    pub(super) entity: Option<hecs::Entity>,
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
    /// Those that cast shadows, by their `Light::caster`.
    pub casting: Vec<Placed>,
    /// So many of those are the first in the table too. Only they can have a mask of the screen to themselves.
    pub leading: usize,
    /// Of the clustered ones, which are the last.
    pub clustered: Vec<Reach>,
    /// The numbers of the area lights, and how many of the first of them the camera sees.
    pub areas: Vec<u32>,
    pub visible_areas: usize,
    /// By their numbers, like `rows`.
    pub placed: Vec<Placed>,
    pub inputs: LightInputs,
    pub rows: Vec<Light>,
}

/// Lights in the table's order.
#[derive(Default)]
struct Ordered<'a> {
    shadowed: Vec<&'a Placed>,
    leading: usize,
    unclustered: Vec<&'a Placed>,
    clustered: Vec<&'a Placed>,
}

impl Lights {
    /// Uploads the rows that differ from those of `earlier`.
    pub(super) fn update<'a>(
        graph: &mut Graph,
        earlier: Option<Self>,
        lamps: impl Iterator<Item = &'a Placed>,
        cookies: &Image,
        settings: &Settings,
    ) -> Result<Self> {
        Self::upload(graph, "lights", Ordered::of(lamps, settings), cookies, earlier)
    }

    /// Another table, with just these few in it, all casting.
    pub fn with_only(&self, graph: &mut Graph, name: &str, casting: &[Placed]) -> Result<Self> {
        let ordered = Ordered { leading: casting.len(), shadowed: casting.iter().collect(), ..Ordered::default() };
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
        let Ordered { shadowed, leading, unclustered, clustered } = ordered;
        let placed = Vec::from_iter(shadowed.iter().chain(&unclustered).chain(&clustered).map(|&&placed| placed));
        let (mut rows, mut casting) = (Vec::from_iter(placed.iter().map(Placed::describe)), Vec::new());
        // If any casts, one leads.
        for (row, placed) in rows.iter_mut().zip(&placed).filter(|(_, it)| it.lamp.casts_shadow && leading > 0) {
            row.caster = casting.len() as i32;
            casting.push(*placed);
        }
        let areas = (0..).zip(&placed).filter_map(|(number, it)| Some((number, it.lamp.area?.is_visible)));
        let (visible, hidden): (Vec<_>, Vec<_>) = areas.partition(|(_, is_visible)| *is_visible);
        let areas = Vec::from_iter(visible.iter().chain(&hidden).map(|(number, _)| *number));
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
            leading: leading as u32,
            casting: casting.len() as u32,
        };
        let inputs = LightInputs {
            lights,
            counts: graph.stream(&[counts])?,
            cookies: cookies.clone(),
            shadowed: counts.shadowed.min(lights_glsl::MANY),
            unclustered: counts.unclustered.min(lights_glsl::MANY),
            has_spots: placed.iter().any(Placed::is_spot),
            has_areas: !areas.is_empty(),
            has_further_casters: casting.len() > leading,
            has_shadowed_locals: !shadowed.iter().all(|placed| placed.is_directional()),
            has_cookies: shadowed.iter().any(|placed| placed.lamp.cookie.is_some()),
        };
        let clustered = clustered.into_iter().filter_map(Placed::reach).collect();
        Ok(Self { casting, leading, clustered, areas, visible_areas: visible.len(), placed, inputs, rows })
    }
}

impl<'a> Ordered<'a> {
    fn of(lamps: impl Iterator<Item = &'a Placed>, settings: &Settings) -> Self {
        let casts = |placed: &Placed| placed.lamp.casts_shadow && settings.has_raster_shadows();
        let (mut shadowed, others): (Vec<&Placed>, Vec<_>) = lamps.partition(|it| casts(it));
        let mut leading = shadowed.len();
        if leading > MAX_LEADING_LIGHTS {
            // Every pixel looks at those that lead, so a lamp does so only for what it gains by it.
            let has_volumes = settings.shadows_technique == ShadowTechnique::Volume;
            let baked = shadowed.iter().find(|it| it.lamp.baking.is_some()).map(|it| it.entity);
            let rank = |placed: &Placed| match () {
                _ if Some(placed.entity) == baked => f32::INFINITY,
                _ if placed.is_directional() => f32::MAX,
                _ => placed.lamp.light.intensity.max_element(),
            };
            shadowed.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
            leading =
                shadowed.iter().filter(|it| rank(it) >= f32::MAX || has_volumes).count().clamp(1, MAX_LEADING_LIGHTS);
        }
        let rest = shadowed.split_off(leading).into_iter().chain(others);
        shadowed.sort_by_key(|placed| !placed.is_directional());
        let (mut special, plain): (Vec<&Placed>, Vec<_>) =
            rest.partition(|it| it.lamp.cookie.is_some() || it.is_directional());
        special.sort_by_key(|placed| !placed.is_directional());
        shadowed.append(&mut special);
        let is_clustered = settings.lights_clustered && plain.len() > FEW_LIGHTS;
        let (mut ranged, mut unclustered): (Vec<_>, Vec<_>) =
            plain.into_iter().partition(|it| it.lamp.light.range.is_some());
        if !is_clustered {
            unclustered.append(&mut ranged);
        }
        Self { shadowed, leading, unclustered, clustered: ranged }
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

    /// Rays find its light in the environment.
    pub fn is_of_panorama(&self) -> bool {
        self.entity.is_none()
    }

    /// A rectangle or a disc, which has a dark side.
    pub fn is_flat(&self) -> bool {
        self.lamp.area.is_some_and(|area| area.shape != AreaShape::Sphere)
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
            caster: -1,
            ..Light::default()
        };
        let right = Vec3::from(self.transform.x_axis).normalize_or(Vec3::X);
        if let Some(area) = self.lamp.area {
            light.size = light.size.max(SMALLEST_AREA_RADIUS);
            let (shape, half_size) = match area.shape {
                AreaShape::Rectangle { diagonal } => (RECTANGLE, diagonal * light.size),
                AreaShape::Disc => (DISC, Vec2::splat(light.size)),
                AreaShape::Sphere => (SPHERE, Vec2::splat(light.size)),
            };
            // A parent's stretch may have sheared its axes.
            let right = right.reject_from(light.direction).normalize_or(light.direction.any_orthonormal_vector());
            (light.shape, light.right, light.half_height) = (shape, right * half_size.x, half_size.y);
            (light.spot_scale, light.spot_offset) = if self.is_flat() { (1.0, 0.0) } else { (0.0, 1.0) };
        }
        match self.lamp.light.kind {
            LightKind::Directional => {
                (light.inverse_range_squared, light.size) = (-1.0, (self.lamp.size.min(90.0) / 2.0).to_radians().tan())
            }
            LightKind::Spot { inner, outer } => {
                light.spot_scale = (inner.cos() - outer.cos()).max(0.001).recip();
                light.spot_offset = -outer.cos() * light.spot_scale;
                light.right = right / outer.clamp(1e-3, WIDEST_COOKIE_RADIANS).tan();
            }
            LightKind::Point => {}
        }
        light
    }

    /// The smallest sphere around its ball or cone, and a little more against rounding. `None` without a range.
    pub fn reach(&self) -> Option<Reach> {
        let (range, position) = (self.lamp.light.range?, self.position());
        let (along, radius) = match self.lamp.light.kind {
            LightKind::Spot { outer, .. } if outer > FRAC_PI_4 => (outer.cos(), outer.sin()),
            LightKind::Spot { outer, .. } => (0.5 / outer.cos(), 0.5 / outer.cos()),
            _ => (0.0, 1.0),
        };
        Some(Reach { position, to_center: self.direction() * along * range, radius: 1.001 * radius * range })
    }
}
