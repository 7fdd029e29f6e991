//! Turns files and generators into plain CPU data. Nothing here knows Vulkan.

#[macro_use]
mod parameters;

mod adjacency;
pub mod archive;
pub mod checked;
mod clip;
mod coverage;
pub mod detail;
mod error;
pub mod generate;
mod image_data;
mod import;
mod material;
mod mesh;
mod model;
mod presence;
pub mod quake3;
pub mod style;
mod suns;
pub mod text;
mod unwrap;

pub use adjacency::Adjacency;
pub use clip::{Channel, Clip, Interpolation, Property};
pub use coverage::coverage_mips;
pub use error::AssetError;
pub use image_data::{Environment, ImageData, Pixels};
pub use import::{Access, Content, Finder, load_environment, load_image, load_model, load_text};
pub use material::{
    AMOUNT, AlphaMode, FRACTION, Filter, LARGEST_FACTOR, LARGEST_IOR, Map, Material, PARAMETERS, Sampling, Texture,
    Wrap,
};
pub use mesh::{Aabb, Mesh, MorphTarget, Topology, UV_SETS, uv_sets};
pub use model::{Lens, Light, LightKind, Model, Node, Primitive, Skin, Transform};
pub use presence::Presence;
pub use suns::{Sun, find_suns, without_suns};
pub use unwrap::{pack, unwrap};
