//! Keeps a cloth's nodes off colliders. Once a step, each node gets the tangent plane of each surface that it could
//! reach. A convex solid lies wholly behind that plane, so the substeps need look at nothing else.

use glam::{Vec3, Vec3A};

use super::Weave;
use crate::asset::Aabb;
use crate::sim::BodyKind;
use crate::sim::bodies::Bodies;
use crate::sim::time::STEP;

/// In metres: how much farther than its velocity says its neighbours may drag a node in a step.
const MARGIN: f32 = 0.04;

/// In metres a step. A node that starts inside a solid comes out no faster, or it would be flung away.
const RECOVERY: f32 = 0.02;

pub struct Contact {
    node: usize,
    normal: Vec3A,
    /// Where the plane is along its normal, before and after the step.
    offsets: [f32; 2],
    /// How far the surface moves in a substep.
    drift: Vec3A,
}

/// A cloth's nodes, as a step begins.
pub struct Nodes<'a> {
    pub weave: &'a Weave,
    /// What the positions are relative to.
    pub origin: Vec3,
    pub positions: &'a [Vec3A],
    pub velocities: &'a [Vec3A],
    pub thickness: f32,
    pub substeps: u32,
}

pub fn find(cloth: &Nodes, bodies: &Bodies) -> Vec<Contact> {
    let travel = |node: usize| cloth.velocities[node].length() * STEP;
    let place = |node: usize| Vec3::from(cloth.positions[node]) + cloth.origin;
    let nodes = 0..cloth.positions.len();
    let reach = cloth.thickness + MARGIN + nodes.clone().map(travel).fold(0.0, f32::max);
    let around = Aabb::around(nodes.clone().map(place));
    let mut contacts = Vec::new();
    for obstacle in bodies.near(Aabb { min: around.min - reach, max: around.max + reach }) {
        if obstacle.kind == BodyKind::Sensor {
            continue;
        }
        let swept = obstacle.shape.compute_swept_aabb(&obstacle.previous, &obstacle.pose);
        let (low, high) = (swept.mins - reach, swept.maxs + reach);
        let is_near = |&node: &usize| place(node).clamp(low, high) == place(node) && !cloth.weave.is_pinned(node);
        contacts.extend(nodes.clone().filter(is_near).filter_map(|node| {
            let reach = cloth.thickness + MARGIN + travel(node) + obstacle.shift(place(node)).length();
            let gap = obstacle.gap(&obstacle.previous, place(node), reach)?;
            let (normal, shift) = (Vec3A::from(gap.normal), Vec3A::from(obstacle.shift(gap.point)));
            let (own, clearance) = (cloth.positions[node].dot(normal), gap.distance - cloth.thickness);
            let offsets = [own - clearance.max(0.0), own - clearance.max(-RECOVERY) + shift.dot(normal)];
            Some(Contact { node, normal, offsets, drift: shift / cloth.substeps as f32 })
        }));
    }
    contacts
}

impl Contact {
    /// `before` is a substep earlier than `positions`, which are `progress` of the way through the step.
    pub fn resolve(&self, positions: &mut [Vec3A], before: &[Vec3A], progress: f32, friction: f32) {
        let position = &mut positions[self.node];
        let depth = self.offsets[0] + (self.offsets[1] - self.offsets[0]) * progress - position.dot(self.normal);
        if depth > 0.0 {
            // Coulomb's law: friction takes back the slip, up to a share of the push.
            let slip = (*position - before[self.node] - self.drift).reject_from_normalized(self.normal);
            *position += self.normal * depth - slip * (friction * depth / slip.length().max(1e-12)).min(1.0);
        }
    }
}
