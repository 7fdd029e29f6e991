//! Frustum culling in compute, for any view. It leaves an indirect draw for each batch.

use std::rc::Rc;

use ash::vk;

use crate::graph::{Buffer, Call, Geometry, Graph, Result};
use crate::render::frame::Frame;
use crate::render::shaders::{self, DrawCommand};
use crate::render::store::{Batches, RunKey, Store};
use crate::render::view::{Frustum, Projection};
use crate::settings::Culling;

/// The instances that passed.
#[derive(Clone)]
pub struct Visible {
    batches: Rc<Batches>,
    slots: Buffer,
    draws: Buffer,
}

pub fn cull(graph: &mut Graph, frame: &Frame, view_name: &str, projection: &Projection) -> Result<Visible> {
    let batches = frame.store.batches.clone();
    if frame.settings.culling == Culling::Off || batches.runs.is_empty() {
        return Ok(Visible { slots: batches.order.clone(), draws: batches.draws.clone(), batches });
    }
    let (words, batch_count) = (batches.instance_count / 32 + 1, batches.draws.capacity::<DrawCommand>());
    let masks = graph.buffer::<u32>("cull.masks", words)?;
    let ranks = graph.buffer::<u32>("cull.ranks", words)?;
    let slots = graph.buffer::<u32>(&format!("{view_name}.visible"), batches.instance_count)?;
    let draws = graph.buffer::<DrawCommand>(&format!("{view_name}.draws"), batch_count)?;
    let pass = &format!("{view_name}.cull");

    let Projection { uniform, frustum: Frustum { planes } } = projection;
    let test = shaders::CullTest {
        view: uniform.clone(),
        instances: frame.store.instances(),
        order: batches.order.clone(),
        masks: masks.clone(),
        planes: *planes,
        instance_count: batches.instance_count as u32,
    };
    graph.compute(pass, test, [words as u32, 1, 1])?;
    graph.compute(pass, shaders::CullScan { masks: masks.clone(), ranks: ranks.clone() }, [1, 1, 1])?;
    let emit = shaders::CullEmit {
        order: batches.order.clone(),
        masks,
        ranks,
        batches: batches.draws.clone(),
        visible: slots.clone(),
        draws: draws.clone(),
    };
    graph.compute(pass, emit, [words.max(batch_count) as u32, 1, 1])?;
    Ok(Visible { batches, slots, draws })
}

impl Visible {
    /// One multi-draw for each run whose key is `wanted`.
    pub fn runs(
        &self,
        store: &Store,
        wanted: impl Fn(&RunKey) -> bool,
    ) -> impl Iterator<Item = (&RunKey, Geometry, Call)> {
        self.batches.runs.iter().filter(move |run| wanted(&run.key)).map(|run| {
            let commands = self.draws.slice::<DrawCommand>(run.batches.clone());
            (&run.key, store.geometry(&run.key, &self.slots), Call::Indirect(commands))
        })
    }

    /// Reads back the numbers of triangles and instances.
    pub fn count(&self, graph: &mut Graph) -> Result<(u64, u64)> {
        let draws: Vec<DrawCommand> = bytemuck::pod_collect_to_vec(&graph.read_buffer(&self.draws)?);
        let (mut triangles, mut instances) = (0, 0);
        for run in &self.batches.runs {
            for draw in &draws[run.batches.clone()] {
                instances += u64::from(draw.instance_count);
                if run.key.topology == vk::PrimitiveTopology::TRIANGLE_LIST {
                    triangles += u64::from(draw.instance_count) * u64::from(draw.index_count / 3);
                }
            }
        }
        Ok((triangles, instances))
    }
}
