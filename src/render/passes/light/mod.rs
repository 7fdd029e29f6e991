//! Lights surfaces, deferred and forward, through the one `shade()` in `lib/shade.glsl`; and lights the air.

mod arcs;
mod area_lights;
mod clouds;
mod clusters;
mod deferred;
mod environment;
mod environment_maps;
mod flares;
mod fog;
mod forward;
mod layers;
mod lighting;
pub mod matte;
mod mips;
pub mod probe;
mod ssao;
mod water;

pub use arcs::arcs;
pub use area_lights::light_faces;
pub use clusters::clusters;
pub use deferred::{deferred, inspect, screen_reflections};
pub use environment::{Environment, Panorama, ProbeField};
pub use flares::{Halo, flares};
pub use fog::{fog, medium};
pub use forward::{back_to_front, forward_layered, forward_sorted};
pub use layers::{area_around, glass_depth, no_layers, transparent_layers};
pub use lighting::Lighting;
pub use ssao::ssao;
pub use water::{is_submerged, underwater};
