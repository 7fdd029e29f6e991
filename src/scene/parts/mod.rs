//! What scenes are made of: assets, components, cameras, animation, prefabs and actions.

mod actions;
mod address;
mod animation;
mod assets;
pub mod camera;
mod components;
mod cover;
mod edit;
mod footprint;
mod hull;
mod placement;
mod posing;
mod prefab;
mod recipe;
mod room;
mod stock;
pub mod studio;
mod subject;
mod work;
mod workload;

pub use actions::{Action, Effect};
pub use address::{Address, Adjustment, Adjustments};
pub use animation::Rig;
pub use assets::{Assets, DeformerId, MapId, MaterialId, MeshAsset, MeshId, unique_number};
pub use camera::{Camera, Viewpoint, along_path, facing};
pub use components::{
    Area, AreaShape, Attached, ClothMesh, Deformed, Drawable, ElectricArc, Lamp, LampName, LampTint, Lightmapped,
    Moves, NodeOf, OwnCamera, Owner, ParticleSource, Posed, RestScale, WorldTransform,
};
pub use cover::Ground;
pub use edit::{Control as ParameterControl, Edit, Editable, LampEdits, lamp_values, material_values};
pub use footprint::{Footprint, over_limit};
pub use hull::Hull;
pub use placement::{Placement, hash, random};
pub use posing::Deformation;
pub use prefab::{Body, Moved, Part, Prefab, blame, clip_among, find_clip};
pub use recipe::{Heights, Recipe};
pub use room::Room;
pub use stock::Stock;
pub use studio::{GROUND_ALBEDO, SUN_LUX, TO_SUN};
pub use subject::{Standing, is_flat};
pub use work::Work;
pub use workload::Load;
