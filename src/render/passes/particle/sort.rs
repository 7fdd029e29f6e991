//! Sorts an emitter's particles from back to front: a radix sort, in as many dispatches whatever their number.

use crate::graph::{Buffer, Graph, Result};
use crate::render::context::Frame;
use crate::render::shaders::sort_digit_comp::{BLOCK, COUNT, DIGITS, MOVE, SCAN};
use crate::render::shaders::{self, Particle};

const KEY_BITS: u32 = 24;

/// Returns the slots in order. It takes 14 bytes for each.
pub fn back_to_front(
    graph: &mut Graph,
    frame: &Frame,
    seed: u32,
    particles: &Buffer,
    look: &Buffer,
    is_rain: bool,
) -> Result<Buffer> {
    let count = particles.capacity::<Particle>() as u32;
    let blocks = count.div_ceil(BLOCK);
    let mut words = |name, count: u32| graph.buffer::<u32>(&format!("particles.{seed}.{name}"), count as usize);
    let (keys, counts) = (words("keys", count)?, words("counts", (blocks + 1) * DIGITS)?);
    let (mut unsorted, mut sorted) = (words("order", count)?, words("spare", count)?);
    let shader = shaders::SortKeys {
        view: frame.view.uniform(),
        look: look.clone(),
        particles: particles.clone(),
        keys: keys.clone(),
        order: unsorted.clone(),
        is_rain,
    };
    graph.compute("particles.sort", shader, [count, 1, 1])?;
    for shift in (0..KEY_BITS).step_by(DIGITS.ilog2() as usize) {
        for stage in [COUNT, SCAN, MOVE] {
            let [keys, unsorted, sorted, counts] = [&keys, &unsorted, &sorted, &counts].map(Buffer::clone);
            let shader = shaders::SortDigit { keys, unsorted, sorted, counts, stage, shift, blocks };
            graph.compute("particles.sort", shader, [if stage == SCAN { DIGITS } else { blocks }, 1, 1])?;
        }
        std::mem::swap(&mut unsorted, &mut sorted);
    }
    Ok(unsorted)
}
