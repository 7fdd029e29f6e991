//! The potentially visible sets: which faces can show from a place.

use glam::Vec3;

use super::bsp::Bsp;
use super::lumps::{Leaf, Node, Plane};

pub struct Visibility {
    planes: Vec<Plane>,
    nodes: Vec<Node>,
    leaves: Vec<Leaf>,
    leaf_faces: Vec<u32>,
    sets: Vec<Vec<u8>>,
    /// For each face, whether it belongs to a brush model. No leaf lists those.
    is_apart: Vec<bool>,
}

impl Visibility {
    pub fn of(bsp: Bsp) -> Self {
        let is_apart = (0..bsp.faces.len()).map(|face| !bsp.models[0].faces.range().contains(&face)).collect();
        let Bsp { planes, nodes, leaves, leaf_faces, sets, .. } = bsp;
        Self { planes, nodes, leaves, leaf_faces, sets, is_apart }
    }

    /// `None` inside a wall, and outside the world.
    pub fn cluster_at(&self, point: Vec3) -> Option<usize> {
        let mut child = if self.nodes.is_empty() { !0 } else { 0 };
        while let Ok(node) = usize::try_from(child) {
            let Node { plane, children, .. } = self.nodes[node];
            child = children[usize::from(self.planes[plane as usize].height_of(point) <= 0.0)];
        }
        usize::try_from(self.leaves[!child as usize].cluster).ok()
    }

    /// A flag for each face. `None` where the map cannot tell.
    pub fn faces_from(&self, eye: Vec3) -> Option<Vec<bool>> {
        let set = self.sets.get(self.cluster_at(eye)?)?;
        let is_in_set = |cluster: usize| set[cluster / 8] & (1 << (cluster % 8)) != 0;
        let mut may_show = self.is_apart.clone();
        for leaf in self.leaves.iter().filter(|leaf| usize::try_from(leaf.cluster).is_ok_and(is_in_set)) {
            self.leaf_faces[leaf.faces.range()].iter().for_each(|&face| may_show[face as usize] = true);
        }
        Some(may_show)
    }
}
