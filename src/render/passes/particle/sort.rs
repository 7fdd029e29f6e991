//! Sorts an emitter's particles from back to front: a radix sort.

use crate::graph::{Buffer, Graph, Result};
use crate::render::context::Frame;
use crate::render::passes::prefix_sums::prefix_sums;
use crate::render::shaders::sort_glsl::{DIGITS, KEY_BITS, RUN};
use crate::render::shaders::{self, Particle};

const PASS: &str = "particles.sort";

/// Returns the slots in order. It takes 16 bytes for each.
pub fn back_to_front(
    graph: &mut Graph,
    frame: &Frame,
    seed: u32,
    particles: &Buffer,
    look: &Buffer,
    is_rain: bool,
) -> Result<Buffer> {
    let threads = particles.capacity::<Particle>().div_ceil(RUN as usize).next_multiple_of(DIGITS as usize) as u32;
    let mut words = |name, count: u32| graph.buffer::<u32>(&format!("particles.{seed}.{name}"), count as usize);
    let mut unsorted = [words("keys", threads * RUN)?, words("order", threads * RUN)?];
    let mut sorted = [words("spare_keys", threads * RUN)?, words("spare_order", threads * RUN)?];
    let counts = words("counts", threads)?;

    let ([keys, order], view) = (unsorted.clone(), frame.view.uniform());
    let shader = shaders::SortKeys { view, look: look.clone(), particles: particles.clone(), keys, order, is_rain };
    graph.compute(PASS, shader, [threads * RUN, 1, 1])?;
    for shift in (0..KEY_BITS).step_by(DIGITS.ilog2() as usize) {
        let ([keys, order], [sorted_keys, sorted_order]) = (unsorted.clone(), sorted.clone());
        graph.compute(
            PASS,
            shaders::SortCount { keys: keys.clone(), counts: counts.clone(), shift },
            [threads, 1, 1],
        )?;
        prefix_sums(graph, frame, PASS, &counts, None)?;
        let shader = shaders::SortMove { keys, order, counts: counts.clone(), sorted_keys, sorted_order, shift };
        graph.compute(PASS, shader, [threads, 1, 1])?;
        std::mem::swap(&mut unsorted, &mut sorted);
    }
    let [_, order] = unsorted;
    Ok(order)
}
