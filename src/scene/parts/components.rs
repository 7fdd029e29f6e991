//! What an entity can have.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::assets::{DeformerId, MaterialId, MeshId};
use super::placement::Placement;
use crate::asset::{Aabb, Lens, Light, LightKind};
use crate::scene::file::{Baking, Electricity, Emitter, Flare};

#[derive(Clone, Copy)]
pub struct WorldTransform(pub Affine3A);

/// Marks entities whose transform or shape can change with time. The others are never looked at again.
pub struct Moves {
    /// The world's revision at the last change.
    pub changed_at: u64,
}

impl Moves {
    /// Before the first update.
    pub const NEW: u64 = 0;
}

/// The object, among the world's, that an entity is selected and moved with. The ground and the sun have none.
#[derive(Clone, Copy, PartialEq)]
pub struct Owner(pub u32);

/// Follows a node of an animated model.
pub struct Attached {
    pub rig: usize,
    pub node: usize,
    /// It follows the model as a whole instead.
    pub is_skinned: bool,
    pub offset: Affine3A,
}

pub struct Drawable {
    /// Counts up from 0 in each world, and is never reused.
    pub slot: u32,
    pub mesh: MeshId,
    pub material: MaterialId,
    /// In the entity's own space, as posed, with room for its deformer.
    pub bounds: Aabb,
    pub tint: Vec3,
    pub casts_shadow: bool,
    /// Its triangles wind the other way.
    pub mirrored: bool,
    pub is_decal: bool,
    /// It is hidden, or a floor that dwarfs the rest, so the scene's extents leave it out.
    pub is_aside: bool,
    pub deformed: Option<Deformed>,
    /// It is not drawn from farther away than this.
    pub range: Option<f32>,
}

impl Drawable {
    /// `bounds` holds the vertices before the deformer moves them.
    pub fn set_bounds(&mut self, bounds: Aabb, transform: &Affine3A) {
        let margin = self.deformed.map(|deformed| transform.matrix3.inverse().abs() * deformed.reach);
        let margin = margin.filter(|margin| margin.is_finite()).unwrap_or_default();
        self.bounds = Aabb { min: bounds.min - margin, max: bounds.max + margin };
    }
}

#[derive(Clone, Copy)]
pub struct Deformed {
    pub deformer: DeformerId,
    /// In the world.
    pub reach: Vec3,
    /// From the drawable's origin up to its entity's.
    pub root: f32,
}

/// How much a skin scales its mesh at rest.
pub struct RestScale(pub f32);

/// A drawable whose vertices a rig's skin or morph weights move.
#[derive(Clone, Copy)]
pub struct Posed {
    pub rig: usize,
    pub node: usize,
    pub skin: Option<usize>,
}

/// A drawable whose vertices are the nodes of the simulation's cloth with this index.
#[derive(Clone, Copy)]
pub struct ClothMesh(pub usize);

#[derive(Clone, Copy)]
pub struct Lamp {
    pub light: Light,
    pub casts_shadow: bool,
    /// Its radius in metres, or the degrees across a directional light. It softens the shadows of rays.
    pub size: f32,
    /// Makes an area light of a point light. Its intensity is then what it sends straight ahead.
    pub area: Option<Area>,
    /// Among the assets' cookies.
    pub cookie: Option<u32>,
    /// Its transform is in the camera's space.
    pub on_camera: bool,
    pub flare: Option<Flare>,
    pub baking: Option<Baking>,
}

#[derive(Clone, Copy)]
pub struct Area {
    pub shape: AreaShape,
    /// To the camera.
    pub is_visible: bool,
}

/// It just fits the lamp's radius. The flat ones shine along -Z only.
#[derive(Clone, Copy, PartialEq)]
pub enum AreaShape {
    /// The diagonal has a length of 1.
    Rectangle {
        diagonal: Vec2,
    },
    Disc,
    Sphere,
}

/// What edits call a lamp.
pub struct LampName(pub String);

/// Receives a baked light's shadows through a square of so many texels a side.
pub struct Lightmapped(pub u32);

#[derive(Clone)]
pub struct ElectricArc {
    pub arc: Electricity,
    pub tint: Vec3,
    /// Different for each copy.
    pub seed: u32,
}

#[derive(Clone)]
pub struct ParticleSource {
    pub emitter: Arc<Emitter>,
    /// Particles are born between frames too, so they need the place at any time.
    pub placement: Placement,
    pub tint: Vec3,
    /// Scene time of the first birth; `None` if it has always run.
    pub start: Option<f64>,
    pub seed: u32,
}

/// A camera that came with a model.
pub struct OwnCamera {
    pub place: NodeOf,
    pub lens: Lens,
    /// The width over the height of what it is meant to show.
    pub aspect: Option<f32>,
    pub is_default: bool,
}

/// A node of the model of the prefab with this number.
#[derive(Clone, Copy, PartialEq)]
pub struct NodeOf {
    pub prefab: u32,
    pub node: u32,
}

/// Beside the lamp of a model, whose clips may change its light.
pub struct LampTint(pub Vec3);

impl Lamp {
    pub fn new(light: Light) -> Self {
        Self {
            light,
            casts_shadow: false,
            size: 0.0,
            area: None,
            cookie: None,
            on_camera: false,
            flare: None,
            baking: None,
        }
    }

    pub(in crate::scene) fn tinted(mut self, tint: Vec3) -> Self {
        self.light.intensity *= tint;
        self
    }

    /// Roughly the light that falls on the middle of `bounds`. A lamp inside them counts as a little way off.
    pub fn lux_at(&self, bounds: Aabb, transform: &Affine3A) -> f32 {
        let brightest = self.light.intensity.max_element();
        if self.light.kind == LightKind::Directional || bounds.is_empty() {
            return brightest;
        }
        let distance = bounds.center().distance(transform.translation.into());
        brightest / distance.max(0.25 * bounds.half_size().length()).max(1e-6).powi(2)
    }
}
