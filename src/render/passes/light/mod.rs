//! Lights surfaces, deferred and forward, through the one `shade()` in `lib/shade.glsl`; and lights the air.

mod arcs;
mod blur;
mod clouds;
mod deferred;
mod environment;
mod environment_maps;
mod flares;
mod fog;
mod forward;
mod mips;
mod probe;
mod ssao;
mod water;

use super::shadow::ShadowLookup;
use crate::render::shaders::{AmbientInputs, LightInputs, MediumInputs};
pub use arcs::arcs;
pub use deferred::{deferred, inspect};
pub use environment::Environment;
pub use flares::{Halo, flares};
pub use fog::{fog, medium};
pub use forward::{forward_layered, forward_transparent};
pub use probe::probe;
pub use ssao::ssao;
pub use water::underwater;

/// All that `shade()` and `medium()` read.
pub struct Lighting {
    pub lights: LightInputs,
    pub shadows: ShadowLookup,
    pub ambient: AmbientInputs,
    pub medium: MediumInputs,
}
