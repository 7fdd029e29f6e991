//! The overlay's figures. What only the GPU knows is copied back with each frame, and read once that has finished.

use std::collections::VecDeque;

use super::Renderer;
use super::frame::Finished;
use super::passes::geometry::Visible;
use super::passes::particle;
use super::timings::RecentTimes;
use crate::graph::{Awaited, Buffer, FRAMES_IN_FLIGHT, Graph, Result};

pub struct Readings {
    pub times: RecentTimes,
    /// `None` until a frame with the overlay has finished.
    pub counts: Option<FrameCounts>,
    pub gpu_memory_bytes: u64,
    pub device: String,
}

/// As in `Stats`, and without the overlay's own share.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FrameCounts {
    pub draw_calls: u64,
    pub triangles: u64,
    pub instances: u64,
    pub particles_alive: u64,
    pub upload_bytes: u64,
}

impl Readings {
    pub(super) fn new(renderer: &Renderer, monitor: Option<&Monitor>) -> Self {
        let device = renderer.graph.device();
        Self {
            times: renderer.timings.recent(),
            counts: monitor.and_then(|monitor| monitor.counts),
            gpu_memory_bytes: device.memory_in_use(),
            device: device.adapter.name.clone(),
        }
    }
}

#[derive(Default)]
pub struct Monitor {
    in_flight: VecDeque<Tally>,
    counts: Option<FrameCounts>,
}

impl Monitor {
    /// After the last pass of `frame`.
    pub fn follow(&mut self, graph: &mut Graph, frame: &Finished) -> Result<()> {
        if self.in_flight.len() == FRAMES_IN_FLIGHT {
            self.counts = self.in_flight.pop_front().and_then(Tally::total).or(self.counts);
        }
        let recorded = graph.counts;
        let mut read = |buffer: &Buffer| graph.read_later("overlay", buffer);
        self.in_flight.push_back(Tally {
            draw_calls: recorded.draw_calls,
            upload_bytes: recorded.upload_bytes,
            draw_lists: frame.visible.draw_lists().map(&mut read).collect::<Result<_>>()?,
            particle_counters: frame.particle_counters.iter().map(read).collect::<Result<_>>()?,
            visible: frame.visible.clone(),
        });
        Ok(())
    }
}

struct Tally {
    draw_calls: u64,
    upload_bytes: u64,
    visible: Visible,
    draw_lists: Vec<Awaited>,
    particle_counters: Vec<Awaited>,
}

impl Tally {
    /// `None` if its frame failed.
    fn total(self) -> Option<FrameCounts> {
        let Self { draw_calls, upload_bytes, .. } = self;
        let (triangles, instances) = self.visible.count(&arrived(&self.draw_lists)?);
        let particles_alive = particle::count_alive(&arrived(&self.particle_counters)?);
        Some(FrameCounts { draw_calls, triangles, instances, particles_alive, upload_bytes })
    }
}

fn arrived(awaited: &[Awaited]) -> Option<Vec<&Vec<u8>>> {
    awaited.iter().map(|bytes| bytes.get()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::RendererOptions;
    use crate::scene::Scene;

    #[test]
    fn counts_arrive_as_their_frames_finish() {
        let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
        let text = r#"Scene(version: 1, camera: (eye: (0, 0, 5), target: (0, 0, 0)),
            entities: [(shape: Box(size: (1, 1, 1))), (shape: Box(size: (1, 1, 1)), position: (0, 0, 9))],
            actions: [(on: [Time(at: 0.5)], do: Spawn((shape: Box(size: (1, 2, 1)))))])"#;
        std::fs::write(&file, text).unwrap();
        let (scene, mut monitor) = (&mut Scene::open(&file).unwrap(), Monitor::default());
        scene.set_plain();
        let mut renderer = Renderer::new(&RendererOptions::default()).unwrap();
        let seen = [0.0, 1.0, 2.0, 3.0].map(|time| {
            renderer.graph.begin_frame().unwrap();
            renderer.record(scene, time, [16, 16].into()).unwrap();
            monitor.follow(&mut renderer.graph, renderer.last.as_ref().unwrap()).unwrap();
            renderer.graph.end_frame(None).unwrap();
            monitor.counts.map(|counts| (counts.instances, counts.triangles))
        });
        assert_eq!(seen, [None, None, Some((1, 12)), Some((2, 24))]);
    }
}
