//! Lights surfaces, deferred and forward, through the one `shade()` in `lib/shade.glsl`.

mod clusters;
mod deferred;
mod environment;
mod forward;
mod lights;

use crate::graph::{Graph, Result};
use crate::render::frame::Frame;
use crate::render::passes::shadow::Shadows;
use crate::render::shaders::LightingInputs;
pub use deferred::{deferred, inspect};
pub use environment::Environment;
pub use forward::forward;
pub use lights::Lights;

/// Clusters the lights, and gathers all that `shade()` reads.
pub fn lighting(
    graph: &mut Graph,
    frame: &Frame,
    lights: &Lights,
    shadows: Shadows,
    environment: &Environment,
) -> Result<LightingInputs> {
    let (clusters, ambient) = (clusters::assign(graph, frame, &lights.spheres)?, environment.ambient(graph, frame)?);
    Ok(LightingInputs {
        lights: graph.transient_with("lights", &lights.all)?,
        counts: graph.stream(&[lights.counts])?,
        has_spots: lights.has_spots,
        has_clusters: !lights.spheres.is_empty(),
        clustering: clusters.layout,
        clusters: clusters.ranges,
        cluster_lists: clusters.lists,
        shadow_technique: shadows.technique as u32,
        shadow_views: shadows.views,
        shadow_maps: shadows.maps,
        has_environment: ambient.is_on,
        brdf_table: ambient.brdf_table,
        reflections: ambient.reflections,
        irradiance: ambient.irradiance,
        ambient: ambient.uniform,
    })
}
