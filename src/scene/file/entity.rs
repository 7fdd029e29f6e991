//! An entity and its components. Angles are in degrees.

use glam::{EulerRot, Quat, Vec3};
use serde::Deserialize;

use super::{Deformer, Electricity, Emitter, Haze, Light, Name, Water};
use crate::asset::checked::{Color, Count, NotNegative, Positive, Vector};
use crate::asset::generate::{Figure, Shape};

type HowMany = Count<1, 1_500_000>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entity {
    pub name: Option<String>,
    pub subject: bool,
    pub hidden: bool,
    pub position: Vector,
    /// About X, then Y, then Z.
    pub rotation: Vector,
    /// Turns -Z towards this point.
    pub look_at: Option<Vector>,
    pub scale: Option<Positive>,
    pub stretch: Option<Vector>,
    pub motion: Vec<Motion>,
    pub copies: Option<Copies>,
    pub moved: Vec<Moved>,
    /// Each copy takes one of these, and multiplies its material and its light by it.
    pub tints: Vec<Color>,
    pub shape: Option<Shape>,
    pub model: Option<ModelSource>,
    pub map: Option<MapSource>,
    pub material: Option<Name>,
    pub overlays: Vec<super::Overlay>,
    /// The size of a box in which its material is projected along -Y.
    pub decal: Option<(Positive, Positive, Positive)>,
    pub deform: Option<Deformer>,
    /// Past this distance from the camera, ever fewer of its copies are drawn.
    pub thin: Option<Positive>,
    pub body: Option<super::RigidBody>,
    pub cloth: Option<super::Cloth>,
    pub clip: Option<Name>,
    pub casts_shadow: Option<bool>,
    /// Texels along a side of its lightmap, through which it receives the shadows of a baked light.
    pub lightmap: Option<Count<8, 2048>>,
    pub light: Option<Light>,
    pub emitter: Option<Emitter>,
    pub water: Option<Water>,
    pub arc: Option<Electricity>,
    pub haze: Option<Haze>,
    pub children: Vec<Entity>,
}

impl Entity {
    pub(super) fn family(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::family)).collect()
    }

    pub fn turn(&self) -> Quat {
        rotation_of(self.rotation.0)
    }

    pub fn stretch(&self) -> Vec3 {
        self.stretch.map_or(Vec3::ONE, |stretch| stretch.0)
    }
}

/// From degrees about X, then Y, then Z.
pub fn rotation_of(degrees: Vec3) -> Quat {
    let radians = degrees.map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, radians.z, radians.y, radians.x)
}

pub fn degrees_of(rotation: Quat) -> Vec3 {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    Vec3::new(x, y, z).map(f32::to_degrees)
}

/// Takes one copy, or one node of its model, from where it would be.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Moved {
    pub copy: u32,
    pub node: Option<u32>,
    pub by: Vector,
    pub rotation: Vector,
    pub stretch: Option<Vector>,
    pub hidden: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum ModelSource {
    File(Name),
    Figure(Figure),
}

/// A Quake 3 map.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum MapSource {
    /// A `.bsp`, a `.pk3` or a folder. `name` picks one of several maps.
    File {
        path: Name,
        name: Option<Name>,
    },
    Cloister,
}

/// Each repeats after `period` seconds.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Motion {
    /// About the parent's Y axis.
    Orbit {
        period: Positive,
        #[serde(default)]
        clockwise: bool,
    },
    /// About an axis of its own.
    Spin { axis: Vector, period: Positive },
    /// To `offset` and as far the other way.
    Sway { offset: Vector, period: Positive },
    /// A looping path within `reach` along each axis, different for each copy.
    Wander { reach: Vector, period: Positive },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Copies {
    /// Centred on the position.
    Grid { count: (HowMany, HowMany, HowMany), step: Vector },
    /// Each copy's -Z points at the middle.
    Ring { count: HowMany, radius: NotNegative },
    /// At random in an upright ring, each turned at random about Y.
    Scatter {
        count: HowMany,
        radius: (NotNegative, NotNegative),
        #[serde(default)]
        height: NotNegative,
        scale: Option<(Positive, Positive)>,
        #[serde(default)]
        seed: u32,
    },
    /// Like `Scatter`, on the parts of the parent's shape or model that face up.
    Cover {
        count: HowMany,
        scale: Option<(Positive, Positive)>,
        #[serde(default)]
        seed: u32,
    },
}
