//! What the built-in map is put together from: rooms that are hollowed out of rock, and the details in them.

use std::f32::consts::{FRAC_PI_8, PI};

use glam::{Vec2, Vec3};

use super::sheet::Sheet;
use super::textures::Finish;
use crate::asset::Aabb;

/// The width of the band around an arch, and how far it stands out from the wall.
const BAND: f32 = 18.0;
const PROUD: f32 = 6.0;

#[derive(Default)]
pub struct Plan {
    /// Where two touch, they are open to each other. Each is a cluster.
    pub rooms: Vec<Aabb>,
    pub blocks: Vec<Aabb>,
    pub sheets: Vec<Sheet>,
    pub lamps: Vec<Lamp>,
    pub mist: Option<Aabb>,
    pub entities: String,
}

pub struct Lamp {
    pub position: Vec3,
    /// Linear, at a distance of one unit.
    pub strength: Vec3,
    pub has_flare: bool,
}

pub fn span(min: [i32; 3], max: [i32; 3]) -> Aabb {
    Aabb::around([min, max].map(|corner| glam::IVec3::from(corner).as_vec3()))
}

pub fn holds(bounds: &Aabb, point: Vec3) -> bool {
    bounds.min.cmple(point).all() && point.cmple(bounds.max).all()
}

impl Plan {
    /// Each with its floor, walls and ceiling. All are cut along the same planes, so no edge ends on another's middle.
    pub fn of_rooms(rooms: &[(Aabb, [Finish; 3])], mist: Aabb) -> Self {
        let mut plan =
            Self { rooms: rooms.iter().map(|(room, _)| *room).collect(), mist: Some(mist), ..Self::default() };
        let corners: Vec<_> = plan.rooms.iter().chain([&mist]).flat_map(|room| [room.min, room.max]).collect();
        for (room, finishes) in rooms {
            for (normal, [corner, along, down]) in sides(room) {
                let cuts = [down, along].map(|side| {
                    let mut cuts: Vec<_> = corners.iter().map(|it| (it - corner).dot(side) / side.dot(side)).collect();
                    cuts.retain(|cut| (0.0..=1.0).contains(cut));
                    cuts.sort_by(f32::total_cmp);
                    cuts.dedup();
                    cuts
                });
                let finish = finishes[(normal.z + 1.0) as usize];
                let sheet = Sheet::flat(finish, [corner, down, along], cuts, |middle| !plan.is_open(middle + normal));
                plan.sheets.extend(sheet.polygons.as_ref().is_some_and(|it| !it.indices.is_empty()).then_some(sheet));
            }
        }
        plan
    }

    pub fn is_open(&self, point: Vec3) -> bool {
        self.rooms.iter().any(|room| holds(room, point))
    }

    pub fn block(&mut self, finish: Finish, bounds: Aabb) {
        self.blocks.push(bounds);
        for (normal, frame @ [corner, along, down]) in sides(&bounds) {
            if self.is_open(corner + (along + down) / 2.0 + normal / 4.0) {
                self.sheets.push(Sheet::flat(finish, frame, [0, 1].map(|_| vec![0.0, 1.0]), |_| true));
            }
        }
    }

    /// One image that stops nobody, in cells for its shader to move.
    pub fn card(&mut self, finish: Finish, middle: Vec3, [right, up]: [Vec3; 2], cells: u32) {
        let cuts = [0, 1].map(|_| (0..=cells).map(|cut| cut as f32 / cells as f32).collect());
        self.sheets.push(Sheet::flat(finish, [middle - (right + up) / 2.0, right, up], cuts, |_| true).framed());
    }

    /// `profile` holds the radius and height of each control point, from the bottom.
    pub fn lathe(&mut self, finish: Finish, foot: Vec3, profile: &[[f32; 2]]) {
        let point = |column, row: usize| foot + (on_circle(column) * profile[row][0]).extend(profile[row][1]);
        self.sheets.push(Sheet::curved(finish, [17, profile.len()], point));
    }

    /// Half an ellipse under the ceiling of `bounds`, drawn out along the level `axis`.
    pub fn vault(&mut self, finish: Finish, bounds: Aabb, axis: Vec3, rise: f32) {
        let (curve, length) = (curve(bounds, axis, rise), (bounds.max - bounds.min) * axis);
        self.sheets.push(Sheet::curved(finish, [9, 3], |at, row| curve(at, 0.0) + length * (row as f32 - 1.0) / 2.0));
    }

    /// Rounds off the top of a doorway that one passes along `axis`, and frames it on both sides.
    pub fn arch(&mut self, doorway: Aabb, axis: Vec3) {
        let (across, reach) = (axis.cross(Vec3::Z).abs(), doorway.half_size().dot(axis));
        let radius = doorway.half_size().dot(across);
        // A little narrower, so that it hides where the doorway's own faces end.
        let inner =
            Aabb { min: doorway.min - PROUD * axis + across, max: doorway.max + PROUD * axis - across - Vec3::Z };
        self.vault(Finish::Trim, inner, axis, radius);
        for facing in [axis, -axis] {
            let curve = curve(inner, -facing, radius);
            let rim = |at, row: usize| curve(at, BAND) + facing * (reach + PROUD * (1.0 - row as f32 / 2.0));
            let band = |at, row: usize| curve(at, BAND * row as f32 / 2.0) + facing * (reach + PROUD);
            let spandrel = |at, row: usize| {
                let foot = curve(at, 2.0) + facing * (reach - 0.25);
                foot.lerp(foot.with_z(doorway.max.z + 2.0), row as f32 / 2.0)
            };
            let flipped = |sheet: &dyn Fn(usize, usize) -> Vec3, finish| {
                Sheet::curved(finish, [9, 3], |at, row| sheet(8 - at, row))
            };
            self.sheets.extend([flipped(&rim, Finish::Trim), flipped(&band, Finish::Trim)]);
            self.sheets.push(flipped(&spandrel, Finish::Ashlar).projected());
        }
        let spring = inner.max.z - radius;
        for side in [-1.0, 1.0] {
            let middle = doorway.center() + across * side * (radius - 1.0 + BAND / 2.0);
            for (margin, low, high) in [(0.0, doorway.min.z, spring - 8.0), (3.0, spring - 8.0, spring)] {
                let half = across * (BAND / 2.0 + margin) + axis * (reach + PROUD + margin);
                self.block(Finish::Trim, Aabb { min: (middle - half).with_z(low), max: (middle + half).with_z(high) });
            }
        }
    }
}

/// The control points of a vault's half ellipse, from right to left as one looks along `axis`, grown by a margin.
fn curve(bounds: Aabb, axis: Vec3, rise: f32) -> impl Fn(usize, f32) -> Vec3 {
    let (right, middle) = (axis.cross(Vec3::Z), bounds.center().with_z(bounds.max.z - rise));
    let radius = bounds.half_size().dot(right.abs());
    move |index, margin| {
        let point = on_circle(index);
        middle + right * point.x * (radius + margin) + Vec3::Z * point.y * (rise + margin)
    }
}

/// The control points of a circle in eight pieces. Every other one lies outside it, where two tangents meet.
fn on_circle(index: usize) -> Vec2 {
    Vec2::from_angle(PI * (index % 16) as f32 / 8.0) / if index % 2 == 1 { FRAC_PI_8.cos() } else { 1.0 }
}

/// Each side's outward normal, and a corner with two edges whose cross product points the same way.
pub fn sides(bounds: &Aabb) -> impl Iterator<Item = (Vec3, [Vec3; 3])> {
    let size = bounds.max - bounds.min;
    (0..3).flat_map(move |axis| {
        let [normal, first, second] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
        [
            (-normal, [bounds.min, second * size, first * size]),
            (normal, [bounds.min + normal * size, first * size, second * size]),
        ]
    })
}
