//! The scene on the GPU: tables of instances, meshes, materials and lights, which receive only changes, and plain lists
//! of the rest. Nothing else in `render` reads the world's entities.

mod batches;
mod casters;
mod cookies;
mod deformers;
mod dense;
mod details;
mod draws;
mod extract;
mod groups;
mod instances;
mod joined;
mod key;
mod last_frame;
mod level_parts;
mod levels;
mod lights;
mod material_row;
mod materials;
mod meshes;
mod posed;
mod rows;
mod samplers;
mod suns;
mod tables;
mod texture_budget;
mod texture_mips;
mod textures;
mod traced;

pub use batches::{Batches, CullTables, Run};
pub use casters::Caster;
pub use draws::MovingDraw;
pub use extract::{Single, shader_time};
pub use key::{Entry, Phase, RunKey};
pub use last_frame::LastFrame;
pub use levels::Level;
pub use lights::{MAX_LEADING_LIGHTS, Placed};
pub use meshes::SLOTS;
pub use rows::{flags, rows};
pub use tables::{BakingInputs, Changes, GpuScene, Wanted};
pub use traced::{Traced, TracedInstance};
