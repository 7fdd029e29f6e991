//! Lets `ashlight check` hold the BSDF's sampler to its density.

use crate::graph::{Graph, Result};
pub use crate::render::shaders::probe_bsdf_comp::PROBE_SIDE;
use crate::render::shaders::{self, AmbientInputs};
pub use crate::render::shaders::{BsdfProbe, ProbedSurface};

pub fn probe_bsdf(graph: &mut Graph, ambient: AmbientInputs, surface: ProbedSurface) -> Result<Vec<BsdfProbe>> {
    let count = PROBE_SIDE * PROBE_SIDE;
    let (probed, probes) = (graph.stream(&[surface])?, graph.buffer::<BsdfProbe>("rays.probes", count as usize)?);
    graph.compute("rays.probe", shaders::ProbeBsdf { probed, probes: probes.clone(), ambient }, [count, 1, 1])?;
    Ok(bytemuck::pod_collect_to_vec(&graph.read_buffer(&probes)?))
}
