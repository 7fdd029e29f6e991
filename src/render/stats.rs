//! What frames cost.

use serde::Serialize;

use super::frame::Finished;
use super::passes::particle;
use super::timings::{PassTime, Percentiles, Timings};
use crate::graph::{Buffer, Graph, Result};

/// What `--stats` writes. Times are milliseconds; counts are those of the last frame.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stats {
    pub version: u32,
    pub scene: String,
    pub device: String,
    pub driver: String,
    pub size: [u32; 2],
    pub frames: u64,
    /// Until the first frame had finished.
    pub startup_ms: f64,
    /// Wall time between finished frames.
    pub frame_ms: Percentiles,
    /// The part of it spent updating and recording.
    pub cpu_ms: Percentiles,
    /// Spent laying out and recording the window's overlay, if any frame showed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlay_cpu_ms: Option<Percentiles>,
    pub passes: Vec<PassTime>,
    /// In all passes. Each command of an indirect draw counts.
    pub draw_calls: u64,
    /// Long work is cut into several, so that none outlasts a GPU's watchdog.
    pub submissions: u64,
    /// In the camera's view, after culling, as are `instances`.
    pub triangles: u64,
    pub instances: u64,
    pub particles_alive: u64,
    /// Of virtual shadow maps.
    pub shadow_tiles: u32,
    /// The paths that each pixel has had, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path_samples: Option<u32>,
    pub upload_bytes: u64,
    pub gpu_memory_bytes: u64,
    /// By all frames so far. A steady frame adds none.
    pub vulkan_objects_created: u64,
    /// Those that exist now, but for descriptor sets, whose pools count.
    pub vulkan_objects_alive: u64,
    /// Those made so far. After a scene's second live frame, the camera adds none.
    pub pipelines: u64,
    pub validation_errors: u32,
}

impl Stats {
    pub(super) fn gather(
        graph: &mut Graph,
        frame: &Finished,
        timings: &Timings,
        validation_errors: u32,
    ) -> Result<Self> {
        let (device, counts) = (graph.device().clone(), graph.counts);
        let mut read = |buffer: &Buffer| graph.read_buffer(buffer);
        let draw_lists = frame.visible.draw_lists().map(&mut read).collect::<Result<Vec<_>>>()?;
        let particle_counters = frame.particle_counters.iter().map(read).collect::<Result<Vec<_>>>()?;
        let (triangles, instances) = frame.visible.count(&draw_lists);
        let (frame_ms, cpu_ms, overlay_cpu_ms) = timings.percentiles();
        Ok(Self {
            version: 1,
            scene: frame.scene.clone(),
            device: device.adapter.name.clone(),
            driver: device.adapter.driver.clone(),
            size: frame.image.size().into(),
            frames: timings.frames(),
            startup_ms: timings.startup_ms(),
            frame_ms,
            cpu_ms,
            overlay_cpu_ms,
            passes: timings.median_passes(),
            draw_calls: counts.draw_calls,
            submissions: counts.early_submissions + 1,
            triangles: triangles + frame.level_triangles,
            instances,
            particles_alive: particle::count_alive(&particle_counters),
            shadow_tiles: frame.shadow_tiles,
            path_samples: (frame.path_samples > 0).then_some(frame.path_samples),
            upload_bytes: counts.upload_bytes,
            gpu_memory_bytes: device.memory_in_use(),
            vulkan_objects_created: timings.objects_created,
            vulkan_objects_alive: device.objects_alive(),
            pipelines: graph.pipeline_count() as u64,
            validation_errors,
        })
    }
}
