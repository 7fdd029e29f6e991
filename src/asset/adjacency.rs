//! Which triangles meet at each edge, for any mesh: open, non-manifold, or split along its seams.

use std::collections::HashMap;

use super::Mesh;

pub struct Adjacency {
    /// Vertices that always lie together have one index here. Triangles without area by that are left out.
    pub triangles: Vec<[u32; 3]>,
    /// Three for each triangle, with those of one edge next to each other.
    pub half_edges: Vec<HalfEdge>,
}

pub struct HalfEdge {
    /// Where it starts: three times its triangle, plus 0, 1 or 2.
    pub corner: u32,
    /// It runs against the first half-edge of its edge.
    pub is_reversed: bool,
    /// For the first half-edge of an edge, how many that has; otherwise 0.
    pub count: u32,
}

impl Adjacency {
    pub fn of(mesh: &Mesh) -> Self {
        let welded = weld(mesh);
        let triangles =
            mesh.indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|index| welded[index as usize]));
        let triangles: Vec<_> = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
        let ends = |corner: u32| [0, 1].map(|step| triangles[corner as usize / 3][(corner as usize + step) % 3]);
        let mut corners: Vec<_> = (0..3 * triangles.len() as u32)
            .map(|corner| (ends(corner), corner))
            .map(|([a, b], corner)| ([a.min(b), a.max(b)], corner))
            .collect();
        corners.sort_unstable();
        let half_edges = corners.chunk_by(|a, b| a.0 == b.0).flat_map(|edge| {
            edge.iter().map(|&(_, corner)| HalfEdge {
                corner,
                is_reversed: ends(corner) != ends(edge[0].1),
                count: if corner == edge[0].1 { edge.len() as u32 } else { 0 },
            })
        });
        Self { half_edges: half_edges.collect(), triangles }
    }
}

/// For each vertex, the first that has its position in every pose.
fn weld(mesh: &Mesh) -> Vec<u32> {
    let mut at_position: HashMap<_, u32> = HashMap::new();
    let moves_alike = |a: usize, b: usize| {
        let morphs_alike = mesh.morph_targets.iter().all(|target| target.positions.get(a) == target.positions.get(b));
        morphs_alike && mesh.influences(a).eq(mesh.influences(b))
    };
    let first_like = |(vertex, position): (usize, &glam::Vec3)| {
        // Adding zero makes the two zeros one.
        let first = *at_position.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert(vertex as u32);
        if moves_alike(first as usize, vertex) { first } else { vertex as u32 }
    };
    mesh.positions.iter().enumerate().map(first_like).collect()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// On a soup over few points, each edge's signed count equals a direct tally of its two directions.
        #[test]
        fn signed_counts_match_a_direct_tally(soup in prop::collection::vec([0..5u8, 0..5u8, 0..5u8], 1..20)) {
            let points: Vec<u8> = soup.concat();
            let positions = points.iter().map(|&point| Vec3::splat(point.into())).collect();
            let mesh = Mesh { indices: (0..points.len() as u32).collect(), positions, ..Mesh::default() };
            let Adjacency { triangles, half_edges } = Adjacency::of(&mesh);
            let proper: Vec<_> = soup.iter().filter(|[a, b, c]| a != b && b != c && c != a).collect();
            let directed: Vec<_> = proper.iter().flat_map(|&&[x, y, z]| [(x, y), (y, z), (z, x)]).collect();
            let runs = |a, b| directed.iter().filter(|edge| **edge == (a, b)).count();
            prop_assert_eq!(half_edges.iter().map(|half| half.count as usize).sum::<usize>(), 3 * proper.len());
            for (index, first) in half_edges.iter().enumerate().filter(|(_, half)| half.count > 0) {
                let corner = first.corner as usize;
                let [a, b] = [0, 1].map(|step| points[triangles[corner / 3][(corner + step) % 3] as usize]);
                let edge = &half_edges[index..][..first.count as usize];
                let reversed = edge.iter().filter(|half| half.is_reversed).count();
                prop_assert_eq!((first.count as usize - reversed, reversed), (runs(a, b), runs(b, a)));
            }
        }
    }
}
