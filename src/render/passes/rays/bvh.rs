//! Builds a compressed wide BVH over boxes. `obvhs` splits long triangles, and turns a binary tree into wide nodes.
//!
//! The binary tree is built here, top down by the surface area heuristic (Wald, "On Fast Construction of SAH-based
//! Bounding Volume Hierarchies", 2007). The crate's own builder merges bottom up, which on coincident boxes takes
//! quadratic time and gives a tree as deep as they are many.

use glam::{Vec3, Vec3A};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::cwbvh::bvh2_to_cwbvh::bvh2_to_cwbvh;
use obvhs::triangle::Triangle;
use rayon::prelude::*;

use crate::asset::Mesh;
use crate::render::shaders::BvhNode;
use crate::render::shaders::ray_scene_glsl::MEMBER_SHIFT;

const BINS: usize = 16;

/// Fewer boxes are split along their longest axis without trying the others.
const FEW: usize = 16;

/// Below this depth boxes are split in half, so no tree is deeper than this and the logarithm of its size.
const DEEPEST_BY_AREA: u32 = 36;

/// Smaller jobs are not worth another thread.
const PARALLEL: usize = 4096;

/// What the format allows.
const MOST_LEAF_TRIANGLES: u32 = 3;

/// Larger coordinates would overflow the areas.
const FARTHEST: f32 = 1e12;

pub struct Bvh {
    /// The root comes first, and every child after its parent.
    pub nodes: Vec<BvhNode>,
    /// For each leaf, the number of its box or triangle.
    pub leaves: Vec<u32>,
    /// For each node, the steps down to the deepest under it.
    pub heights: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Item {
    min: Vec3,
    max: Vec3,
    number: u32,
}

impl Bvh {
    /// With a leaf for each.
    pub fn of_boxes(boxes: impl Iterator<Item = (Vec3, Vec3)>) -> Self {
        Self::build((0..).zip(boxes).map(|(number, (min, max))| Item { min, max, number }).collect(), 1)
    }

    /// With every triangle once, so that it can be fitted to the mesh in any shape.
    pub fn for_refitting(mesh: &Mesh) -> Self {
        let item = |number| Item::new(Aabb::from_points(&corners(mesh, number)), number);
        Self::build((0..triangle_count(mesh)).into_par_iter().map(item).collect(), MOST_LEAF_TRIANGLES)
    }

    /// Of one mesh or a bundle. Leaves out the triangles that no ray would find, and has long ones in several leaves.
    pub fn of_rigid(meshes: &[&Mesh]) -> Self {
        let numbered = |(mesh, member): (&&Mesh, u32)| {
            distinct_triangles(mesh).into_iter().map(move |triangle| member << MEMBER_SHIFT | triangle)
        };
        let numbers = Vec::from_iter(meshes.iter().zip(0..).flat_map(numbered));
        let triangle = |&number: &u32| leaf_corners(meshes, number);
        let triangles =
            Vec::from_par_iter(numbers.par_iter().map(triangle).map(|[v0, v1, v2]| Triangle { v0, v1, v2 }));
        let mut boxes = Vec::from_par_iter(triangles.par_iter().map(Triangle::aabb));
        let mut owners = Vec::from_iter(0..boxes.len() as u32);
        let areas = || boxes.iter().map(Aabb::half_area);
        let (mean, largest) = (areas().map(f64::from).sum::<f64>() / boxes.len() as f64, areas().fold(0.0, f32::max));
        obvhs::splits::split_aabbs_preset(&mut boxes, &mut owners, &triangles, mean as f32, largest);
        let item = |(piece, &owner): (&Aabb, &u32)| {
            // Where a piece was cut off is rounded.
            let whole = triangles[owner as usize].aabb();
            let slack = 4.0 * f32::EPSILON * whole.min.abs().max(whole.max.abs());
            Item::new(Aabb::new(piece.min - slack, piece.max + slack).intersection(&whole), numbers[owner as usize])
        };
        let items = boxes.par_iter().zip(&owners).filter(|(piece, _)| piece.valid()).map(item).collect();
        drop((triangles, boxes, owners));
        Self::build(items, MOST_LEAF_TRIANGLES)
    }

    /// The most nodes on the way from its root to a leaf.
    pub fn depth(&self) -> u32 {
        u32::from(self.heights[0]) + 1
    }

    /// As they are when its own first node and first leaf come after so many others.
    pub fn nodes_at(&self, first_node: usize, first_leaf: usize) -> impl Iterator<Item = BvhNode> {
        self.nodes.iter().map(move |&node| BvhNode {
            first_child: node.first_child + first_node as u32,
            first_leaf: node.first_leaf + first_leaf as u32,
            ..node
        })
    }

    fn build(mut items: Vec<Item>, most_in_leaf: u32) -> Self {
        if items.is_empty() {
            return Self { nodes: vec![BvhNode::default()], leaves: Vec::new(), heights: vec![0] };
        }
        let mut nodes = vec![Bvh2Node::default(); 2 * items.len() - 1];
        nodes[0] = subtree(&mut items, Place { first_item: 0, first_node: 1, depth: 0 }, &mut nodes[1..]);
        let primitive_indices = items.into_iter().map(|item| item.number).collect();
        let wide = bvh2_to_cwbvh(&Bvh2 { nodes, primitive_indices, ..Bvh2::default() }, most_in_leaf, true, false);
        let mut heights = vec![0; wide.nodes.len()];
        for (index, node) in wide.nodes.iter().enumerate().rev() {
            let children = heights[node.child_base_idx as usize..].iter().take(node.imask.count_ones() as usize);
            heights[index] = children.max().map_or(0, |height| height + 1);
        }
        Self { nodes: bytemuck::cast_slice(&wide.nodes).to_vec(), leaves: wide.primitive_indices, heights }
    }
}

impl Item {
    fn new(bounds: Aabb, number: u32) -> Self {
        let [min, max] = [bounds.min, bounds.max].map(|it| it.clamp(Vec3A::splat(-FARTHEST), Vec3A::splat(FARTHEST)));
        Self { min: min.into(), max: max.into(), number }
    }

    fn bounds(&self) -> Aabb {
        Aabb::new(self.min.into(), self.max.into())
    }

    fn center(&self) -> Vec3A {
        0.5 * (Vec3A::from(self.min) + Vec3A::from(self.max))
    }
}

pub fn corners(mesh: &Mesh, triangle: u32) -> [Vec3A; 3] {
    mesh.indices.as_chunks::<3>().0[triangle as usize].map(|vertex| mesh.positions[vertex as usize].into())
}

pub fn leaf_corners(meshes: &[&Mesh], leaf: u32) -> [Vec3A; 3] {
    match meshes {
        [mesh] => corners(mesh, leaf),
        bundle => corners(bundle[(leaf >> MEMBER_SHIFT) as usize], leaf % (1 << MEMBER_SHIFT)),
    }
}

pub fn triangle_count(mesh: &Mesh) -> u32 {
    (mesh.indices.len() / 3) as u32
}

/// Those that have an area, in order. Of equal ones raster shows the last.
fn distinct_triangles(mesh: &Mesh) -> Vec<u32> {
    let bits = |number: u32| corners(mesh, number).map(|corner| corner.to_array().map(f32::to_bits));
    let has_area = |&number: &u32| {
        let [a, b, c] = corners(mesh, number).map(Vec3A::as_dvec3);
        (b - a).cross(c - a).length_squared() > 0.0
    };
    let hashed = |number: u32| {
        let mix = |hash: u64, &word: &u32| (hash.rotate_left(23) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (bits(number).as_flattened().iter().fold(0, mix), !number)
    };
    let mut keys = Vec::from_par_iter((0..triangle_count(mesh)).into_par_iter().filter(has_area).map(hashed));
    keys.par_sort_unstable();
    keys.dedup_by(|a, b| a.0 == b.0 && bits(!a.1) == bits(!b.1));
    let mut numbers = Vec::from_iter(keys.into_iter().map(|(_, number)| !number));
    numbers.par_sort_unstable();
    numbers
}

/// Where a subtree's items and nodes are among all.
#[derive(Clone, Copy)]
struct Place {
    first_item: u32,
    first_node: u32,
    depth: u32,
}

/// Returns its root, and fills `below` with the rest.
fn subtree(items: &mut [Item], place: Place, below: &mut [Bvh2Node]) -> Bvh2Node {
    if let [item] = items {
        return Bvh2Node::new(item.bounds(), 1, place.first_item);
    }
    let (is_large, count) = (items.len() > PARALLEL, split(items, place.depth));
    let ((left, right), (children, below)) = (items.split_at_mut(count), below.split_at_mut(2));
    let (below_left, below_right) = below.split_at_mut(2 * count - 2);
    let left_place = Place { first_node: place.first_node + 2, depth: place.depth + 1, ..place };
    let (first_item, first_node) = (place.first_item + count as u32, place.first_node + 2 * count as u32);
    let mut left = || subtree(left, left_place, below_left);
    let mut right = || subtree(right, Place { first_item, first_node, ..left_place }, below_right);
    (children[0], children[1]) = if is_large { rayon::join(left, right) } else { (left(), right()) };
    Bvh2Node::new(children[0].aabb().union(children[1].aabb()), 0, place.first_node)
}

/// Moves those of the first child to the front, and returns how many they are.
fn split(items: &mut [Item], depth: u32) -> usize {
    if items.len() == 2 {
        return 1;
    }
    let centers = items.iter().fold(Aabb::INVALID, |all, item| all.union(&Aabb::from_point(item.center())));
    let (longest, scale) = (centers.largest_axis(), BINS as f32 / centers.diagonal().max(Vec3A::splat(1e-30)));
    let bins_of = |item: &Item| ((item.center() - centers.min) * scale).min(Vec3A::splat(BINS as f32 - 1.0)).as_ivec3();
    let axes = if items.len() < FEW { longest..longest + 1 } else { 0..3 };
    let cut_along = |axis: usize| {
        let mut bins = [(Aabb::INVALID, 0); BINS];
        for item in &*items {
            let (bounds, count) = &mut bins[bins_of(item)[axis] as usize];
            (*bounds, *count) = (bounds.union(&item.bounds()), *count + 1);
        }
        cheapest_cut(&bins).map(|(cost, bin)| (cost, axis, bin))
    };
    let best = axes.filter(|_| depth < DEEPEST_BY_AREA).filter_map(cut_along).min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, axis, first_right)) = best else {
        items.select_nth_unstable_by(items.len() / 2, |a, b| a.center()[longest].total_cmp(&b.center()[longest]));
        return items.len() / 2;
    };
    let mut count = 0;
    for index in 0..items.len() {
        let is_left = (bins_of(&items[index])[axis] as usize) < first_right;
        items.swap(index, count);
        count += usize::from(is_left);
    }
    count
}

/// The cost, and the first bin after the cut. `None` if all are in one bin.
fn cheapest_cut(bins: &[(Aabb, u32); BINS]) -> Option<(f32, usize)> {
    let filled = || bins.iter().enumerate().filter(|(_, (_, count))| *count > 0);
    let (mut costs_after, mut bounds, mut count) = ([0.0; BINS], Aabb::INVALID, 0);
    for (index, bin) in filled().rev() {
        (bounds, count) = (bounds.union(&bin.0), count + bin.1);
        costs_after[index] = bounds.half_area() * count as f32;
    }
    let (mut best, mut bounds, mut count) = (None::<(f32, usize)>, Aabb::INVALID, 0);
    for (index, bin) in filled() {
        let cost = bounds.half_area() * count as f32 + costs_after[index];
        if count > 0 && best.is_none_or(|(least, _)| cost < least) {
            best = Some((cost, index));
        }
        (bounds, count) = (bounds.union(&bin.0), count + bin.1);
    }
    best
}
