//! Turns glTF's seven primitive modes into plain lists.

use crate::asset::Topology;
use crate::asset::import::cause::Result;

pub const TRIANGLES: usize = 4;

/// Indices that are left over after the last whole primitive are dropped.
pub fn to_list(mode: usize, mut indices: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    let segments = |path: &[u32]| path.windows(2).flatten().copied().collect();
    let whole = |mut list: Vec<u32>, corners: usize| {
        list.truncate(list.len() / corners * corners);
        list
    };
    Ok(match mode {
        0 => (Topology::Points, indices),
        1 => (Topology::Lines, whole(indices, 2)),
        2 => {
            indices.extend(indices.first().copied());
            (Topology::Lines, segments(&indices))
        }
        3 => (Topology::Lines, segments(&indices)),
        TRIANGLES => (Topology::Triangles, whole(indices, 3)),
        5 => (Topology::Triangles, strip(&indices)),
        6 => (Topology::Triangles, fan(&indices)),
        _ => return Err(format!("mode `{mode}` is unknown")),
    })
}

fn strip(indices: &[u32]) -> Vec<u32> {
    // Every other triangle is turned over, so that all face the same way.
    let triangles = indices.array_windows().enumerate();
    triangles.flat_map(|(place, &[a, b, c])| if place % 2 == 0 { [a, b, c] } else { [a, c, b] }).collect()
}

fn fan(indices: &[u32]) -> Vec<u32> {
    indices.array_windows().skip(1).flat_map(|&[a, b]| [a, b, indices[0]]).collect()
}
