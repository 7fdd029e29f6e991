//! Rays, and the path tracer. `ashlight check` has the sampling of lobes, the closed sphere and penumbras.

mod casting;
mod glass;
mod light;
mod program;
mod seeing;

use ashlight::Scene;

use crate::support::With;

/// On a device without ray queries, both are `compute`.
const KINDS: [&str; 2] = ["compute", "query"];

fn traced(scene: &mut Scene, samples: u32, bounces: u32) -> &mut Scene {
    scene.with("renderer", "path").with("path.samples", samples).with("path.bounces", bounces)
}
