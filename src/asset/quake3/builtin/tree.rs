//! Splits space into rooms and rock, and works out which rooms may see each other.

use glam::{BVec3, Vec3};

use super::parts::sides;
use crate::asset::Aabb;
use crate::asset::quake3::bsp::Bsp;
use crate::asset::quake3::lumps::{Brush, Leaf, Node, Plane, Side, Span};

/// `faces` has each room's range of the leaf faces. Rock becomes brushes. Returns what the parent node refers to.
pub fn split(bsp: &mut Bsp, rooms: &[Aabb], faces: &[Span], cell: Aabb) -> i32 {
    let bounds = [cell.min, cell.max].map(|corner| corner.as_ivec3().to_array());
    let inside = || (0..rooms.len()).filter(|&room| size_of_overlap(rooms[room], cell).min_element() > 0.0);
    let corners = inside().flat_map(|room| [rooms[room].min, rooms[room].max]);
    let mut cuts = corners.flat_map(|corner| (0..3).map(move |axis| (axis, corner[axis])));
    let Some((axis, distance)) = cuts.find(|&(axis, cut)| cell.min[axis] < cut && cut < cell.max[axis]) else {
        let room = inside().next();
        if room.is_none() {
            add_brush(bsp, cell, 0);
        }
        let (cluster, faces) = room.map_or((-1, Span::default()), |room| (room as i32, faces[room]));
        bsp.leaves.push(Leaf { cluster, area: 0, bounds, faces, brushes: Span::default() });
        return -(bsp.leaves.len() as i32);
    };
    let node = bsp.nodes.len();
    bsp.nodes.push(Node { plane: bsp.planes.len() as u32, children: [0; 2], bounds });
    bsp.planes.push(Plane { normal: Vec3::AXES[axis], distance });
    let (mut front, mut back) = (cell, cell);
    (front.min[axis], back.max[axis]) = (distance, distance);
    bsp.nodes[node].children = [front, back].map(|half| split(bsp, rooms, faces, half));
    node as i32
}

/// Its last side is the top.
pub fn add_brush(bsp: &mut Bsp, bounds: Aabb, shader: u32) {
    bsp.brushes.push(Brush { sides: Span::of(bsp.sides.len()..bsp.sides.len() + 6), shader });
    for (normal, [corner, ..]) in sides(&bounds) {
        bsp.sides.push(Side { plane: bsp.planes.len() as u32, shader });
        bsp.planes.push(Plane { normal, distance: normal.dot(corner) });
    }
}

/// A line of sight never turns back along any axis. So for each of the eight ways that it can run, this floods the
/// rooms through those openings that do not lie behind the ones it has passed.
pub fn visible_sets(rooms: &[Aabb]) -> Vec<Vec<u8>> {
    let set_of = |start: usize| {
        let mut set = vec![0; rooms.len().div_ceil(8)];
        for way in (0..8).map(|bits| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0)) {
            let mirrored = |room: &Aabb| Aabb::around([room.min, room.max].map(|it| Vec3::select(way, -it, it)));
            let rooms: Vec<_> = rooms.iter().map(mirrored).collect();
            let mut pending = vec![(start, rooms[start].min)];
            while let Some((room, reached)) = pending.pop() {
                set[room / 8] |= 1 << (room % 8);
                for (next, beyond) in rooms.iter().enumerate() {
                    let (least, most) = (reached.max(beyond.min), rooms[room].max.min(beyond.max));
                    let is_onwards = rooms[room].max.cmpeq(beyond.min).any();
                    pending.extend((is_onwards && least.cmple(most).all()).then_some((next, least)));
                }
            }
        }
        set
    };
    (0..rooms.len()).map(set_of).collect()
}

/// Negative along an axis on which they are apart.
pub fn size_of_overlap(a: Aabb, b: Aabb) -> Vec3 {
    a.max.min(b.max) - a.min.max(b.min)
}
