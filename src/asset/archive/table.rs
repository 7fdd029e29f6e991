//! The table of an archive. Every name and default here is a promise: add fields that have a default, and change none.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::contract::within;
use crate::asset::import::cause::Result;
use crate::asset::import::limits;
use crate::asset::{self, PARAMETERS};

#[derive(Serialize, Deserialize)]
pub struct Table {
    pub main: Main,
    #[serde(default)]
    pub models: BTreeMap<String, Model>,
    #[serde(default)]
    #[serde(rename = "pictures")]
    pub images: BTreeMap<String, ImageData>,
    #[serde(default)]
    pub environments: BTreeMap<String, Environment>,
    #[serde(default)]
    pub texts: BTreeMap<String, Array>,
}

impl Table {
    pub fn check_counts(&self) -> Result<()> {
        limits::NODES.check(self.models.values().map(|model| model.nodes.len()).sum())?;
        let meshes = self.models.values().flat_map(|model| &model.meshes);
        limits::DECLARED_BYTES.check(meshes.map(Mesh::morph_bytes).fold(0, usize::saturating_add))?;
        limits::PACKED_MATERIALS.check(self.models.values().map(|model| model.materials.len()).sum())
    }
}

/// What an archive opens as.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Main {
    /// The name of a model.
    Model(String),
    /// The name of a text.
    Scene(String),
}

#[derive(Serialize, Deserialize)]
pub struct Array {
    /// From the end of the table.
    pub offset: u64,
    pub bytes: u64,
    /// With the padding that follows.
    pub crc32: u32,
}

#[derive(Serialize, Deserialize)]
pub struct ImageData {
    #[serde(default)]
    pub name: String,
    pub size: [u32; 2],
    pub texels: Texels,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Texels {
    Rgba8(Array),
    Bc7(Vec<Array>),
}

#[derive(Serialize, Deserialize)]
pub struct Environment {
    pub size: [u32; 2],
    pub radiance: Array,
}

/// All indices in a model point into these lists.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Model {
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub materials: Vec<Material>,
    #[serde(rename = "pictures")]
    pub images: Vec<ImageData>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    pub origin: [f32; 3],
    pub catalog: Option<asset::Catalog>,
}

/// Declares structs in which whatever is absent is `None` or empty, and is not written.
macro_rules! sparse {
    ($(struct $name:ident { $($field:ident: $kind:ident<$type:ty>,)* })*) => {$(
        #[derive(Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            $(#[serde(skip_serializing_if = "is_absent")] pub $field: $kind<$type>,)*
        }
    )*};
}

fn is_absent(field: impl IntoIterator) -> bool {
    field.into_iter().next().is_none()
}

sparse! {
    struct Node {
        name: Option<String>,
        scenes: Vec<usize>,
        alternatives: Vec<Alternative>,
        is_hidden: Option<bool>,
        camera: Option<usize>,
        parent: Option<usize>,
        translation: Option<[f32; 3]>,
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        primitives: Vec<Primitive>,
        instances: Option<Array>,
        skin: Option<usize>,
        morph_weights: Vec<f32>,
        light: Option<Light>,
        lens: Option<Lens>,
        aspect: Option<f32>,
    }

    struct Mesh {
        topology: Option<Topology>,
        indices: Option<Array>,
        positions: Option<Array>,
        normals: Option<Array>,
        tangents: Option<Array>,
        uv0: Option<Array>,
        uv1: Option<Array>,
        more_uvs: Vec<Option<Array>>,
        colors: Option<Array>,
        joints: Option<Array>,
        weights: Option<Array>,
        morph_targets: Vec<MorphTarget>,
        levels: Vec<Level>,
    }

    struct MorphTarget {
        positions: Option<Array>,
        normals: Option<Array>,
        tangents: Option<Array>,
        uvs: Vec<Option<Array>>,
        colors: Option<Array>,
    }

    struct Skin {
        joints: Option<Array>,
        inverse_binds: Option<Array>,
    }
}

impl Mesh {
    /// On the GPU every target has all three offsets, even one that costs the file nothing.
    fn morph_bytes(&self) -> usize {
        self.positions.as_ref().map_or(0, |array| array.bytes as usize).saturating_mul(3 * self.morph_targets.len())
    }
}

/// Of detail.
#[derive(Serialize, Deserialize)]
pub struct Level {
    /// For each, its counts of vertices and triangles, and its group among the level's.
    pub clusters: Array,
    pub vertices: Array,
    pub triangles: Array,
    /// For each group, how many of the next level's clusters it was simplified to; and its stray and its error.
    pub group_sizes: Array,
    pub group_errors: Array,
}

#[derive(Serialize, Deserialize)]
pub struct Primitive {
    pub mesh: usize,
    pub material: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Alternative {
    pub variants: Vec<usize>,
    pub place: usize,
    pub primitive: Primitive,
}

#[derive(Serialize, Deserialize)]
pub struct Light {
    pub kind: LightKind,
    pub intensity: [f32; 3],
    pub range: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub struct Clip {
    pub name: String,
    pub channels: Vec<Channel>,
    #[serde(default)]
    pub pointers: Vec<Pointer>,
}

#[derive(Serialize, Deserialize)]
pub struct Channel {
    pub node: usize,
    pub property: Property,
    #[serde(flatten)]
    pub curve: Curve,
}

#[derive(Serialize, Deserialize)]
pub struct Pointer {
    pub target: Target,
    pub rest: Vec<f32>,
    pub first: usize,
    #[serde(flatten)]
    pub curve: Curve,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// These begin with a material's number.
    Parameter(usize, String),
    Emission(usize),
    AlphaCutoff(usize),
    AttenuationDistance(usize),
    UvTransform(usize, Map),
    /// These have a node.
    Light(usize),
    Lens(usize),
    Visibility(usize),
}

#[derive(Serialize, Deserialize)]
pub struct Curve {
    pub interpolation: Interpolation,
    pub times: Array,
    pub values: Array,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Material {
    pub name: String,
    pub number: Option<usize>,
    pub factors: Factors,
    pub alpha: Alpha,
    pub double_sided: bool,
    pub unlit: bool,
    /// `None` is infinite, which JSON cannot say.
    pub attenuation_distance: Option<f32>,
    pub textures: Vec<Texture>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Alpha {
    #[default]
    Opaque,
    Mask(f32),
    Blend,
    Dither,
}

#[derive(Serialize, Deserialize)]
pub struct Texture {
    pub map: Map,
    #[serde(rename = "picture")]
    pub image: usize,
    #[serde(default)]
    pub sampler: Sampler,
    #[serde(default)]
    pub uv_set: usize,
    /// Three columns.
    pub uv_transform: Option<[f32; 6]>,
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    pub mipmap: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], magnify: Filter::Linear, minify: Filter::Linear, mipmap: Some(Filter::Linear) }
    }
}

macro_rules! channels {
    (f32) => {
        f32
    };
    (Vec3) => {
        [f32; 3]
    };
    (Vec4) => {
        [f32; 4]
    };
}

macro_rules! factors {
    ($(#[doc = $help:literal] $field:ident: $type:ident $rest:tt)*) => {
        #[derive(Serialize, Deserialize)]
        #[serde(default)]
        pub struct Factors {
            $($field: channels!($type),)*
        }

        impl Factors {
            pub fn of(material: &asset::Material) -> Self {
                Self { $($field: material.$field.into(),)* }
            }

            /// A material with these and nothing else.
            pub fn checked(&self) -> Result<asset::Material> {
                let material = asset::Material { $($field: self.$field.into(),)* ..Default::default() };
                PARAMETERS.iter().try_for_each(|it| within(it.name, (it.channels)(&material), it.range.clone()))?;
                Ok(material)
            }
        }
    };
}
material_parameters!(factors);

impl Default for Factors {
    fn default() -> Self {
        Self::of(&asset::Material::default())
    }
}

/// Declares the twins of the asset enums, which are stored by name, with conversions both ways.
macro_rules! twins {
    ($($name:ident { $($variant:ident $({ $($field:ident: $type:ty),* })? $text:literal),* })*) => {$(
        #[derive(Clone, Copy, Serialize, Deserialize)]
        pub enum $name {
            $(#[serde(rename = $text)] $variant $({ $($field: $type),* })?,)*
        }

        impl From<asset::$name> for $name {
            fn from(value: asset::$name) -> Self {
                match value {
                    $(asset::$name::$variant $({ $($field),* })? => Self::$variant $({ $($field),* })?,)*
                }
            }
        }

        impl From<$name> for asset::$name {
            fn from(value: $name) -> Self {
                match value {
                    $($name::$variant $({ $($field),* })? => Self::$variant $({ $($field),* })?,)*
                }
            }
        }
    )*};
}

twins! {
    Topology { Triangles "triangles", Lines "lines", Points "points" }
    Wrap { Repeat "repeat", Mirror "mirror", Clamp "clamp" }
    Filter { Nearest "nearest", Linear "linear" }
    Property { Translation "translation", Rotation "rotation", Scale "scale", MorphWeights "morph_weights" }
    Interpolation { Step "step", Linear "linear", CubicSpline "cubic_spline" }
    LightKind { Directional "directional", Point "point", Spot { inner: f32, outer: f32 } "spot" }
    Lens {
        Perspective { fov: f32, near: f32, far: Option<f32> } "perspective",
        Orthographic { half_height: f32, near: f32, far: f32 } "orthographic"
    }
    Map {
        BaseColor "base_color", MetallicRoughness "metallic_roughness", Normal "normal", Occlusion "occlusion",
        Emissive "emissive", Specular "specular", SpecularColor "specular_color", Clearcoat "clearcoat",
        ClearcoatRoughness "clearcoat_roughness", ClearcoatNormal "clearcoat_normal", SheenColor "sheen_color",
        SheenRoughness "sheen_roughness", Transmission "transmission", Thickness "thickness", Gloss "gloss",
        Opacity "opacity", Height "height", Anisotropy "anisotropy", Iridescence "iridescence",
        IridescenceThickness "iridescence_thickness", DiffuseTransmission "diffuse_transmission",
        DiffuseTransmissionColor "diffuse_transmission_color"
    }
}
