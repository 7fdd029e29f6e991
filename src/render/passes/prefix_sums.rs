//! Exclusive prefix sums over a buffer of any length. They stop at the largest `u32`.

use crate::graph::{Buffer, Graph, Result};
use crate::render::context::Frame;
use crate::render::shaders;
use crate::render::shaders::prefix_sums_comp::FAN;

/// The counts of one workgroup.
const SPAN: u32 = FAN * FAN * FAN;

/// In place; or, given `words`, of the counts of their set bits.
pub fn prefix_sums(
    graph: &mut Graph,
    frame: &Frame,
    pass: &str,
    counts: &Buffer,
    words: Option<&Buffer>,
) -> Result<()> {
    let length = counts.capacity::<u32>() as u32;
    let totals = graph.buffer::<u32>(&format!("{}.totals", counts.name()), length.div_ceil(SPAN) as usize)?;
    let shader = shaders::PrefixSums {
        counts: counts.clone(),
        totals: totals.clone(),
        words: words.unwrap_or(&frame.placeholders.buffer).clone(),
        counts_bits: words.is_some(),
    };
    graph.compute(pass, shader, [length.div_ceil(FAN), 1, 1])?;
    // The count of views, and so the length, may follow the camera.
    if length <= SPAN && !(graph.is_rehearsing() && words.is_some()) {
        return Ok(());
    }
    prefix_sums(graph, frame, pass, &totals, None)?;
    graph.compute(pass, shaders::PrefixCarry { sums: counts.clone(), carries: totals, span: SPAN }, [length, 1, 1])
}
