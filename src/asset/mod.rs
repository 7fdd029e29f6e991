//! Turns files and generators into plain CPU data. Nothing here knows Vulkan.

#[macro_use]
mod parameters;

mod adjacency;
pub mod archive;
mod catalog;
pub mod checked;
mod clip;
mod coverage;
mod curve;
pub mod detail;
mod error;
pub mod generate;
pub mod hierarchy;
mod image_data;
mod import;
mod material;
mod mesh;
mod mips;
mod model;
mod optics;
mod pixels;
pub mod pointer;
mod presence;
pub mod quake3;
mod studio;
pub mod style;
mod suns;
pub mod text;
mod unwrap;

pub use adjacency::Adjacency;
pub use catalog::{Catalog, Choice, find_named};
pub use clip::{Channel, Clip, Property};
pub use coverage::coverage_mips;
pub use curve::{Curve, Interpolation};
pub use error::AssetError;
pub use image_data::{Environment, ImageData};
pub use import::{Access, Content, Finder, MODELS, Purpose, load_environment, load_image, load_model, load_text};
pub use material::{
    AMOUNT, AlphaMode, FRACTION, Filter, LARGEST_FACTOR, LARGEST_IOR, Map, Material, PARAMETERS, Sampling, Texture,
    Wrap,
};
pub use mesh::{Aabb, Mesh, MorphTarget, Topology, UV_SETS, uv_sets};
pub use mips::{mip_level, mip_size};
pub use model::{Alternative, Model, Node, Primitive, Skin, Transform};
pub use optics::{Lens, Light, LightKind};
pub use pixels::{PixelStore, Pixels};
pub use presence::Presence;
pub use studio::studio_panorama;
pub use suns::{Sun, find_suns, without_suns};
pub use unwrap::{pack, unwrap};
