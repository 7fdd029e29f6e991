//! How much there is to simulate, and the limits on that.

use super::prefab::Prefab;
use crate::sim::BodyKind;

const MAX_BODIES: u64 = 20_000;
const MAX_CLOTH_NODES: u64 = 131_072;

/// One seek simulates at most this many seconds, and at most this many seconds times moving bodies.
const LONGEST_SEEK: f64 = 600.0;
const MOST_BODY_SECONDS: f64 = 240_000.0;

/// So many cost about as much as a body.
const NODES_PER_BODY: f64 = 4.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Load {
    bodies: u64,
    dynamic: u64,
    /// Kinematic bodies and sensors.
    driven: u64,
    cloth_nodes: u64,
}

impl Load {
    /// What one spawn adds.
    pub fn of(prefab: &Prefab) -> Self {
        let kind = prefab.rigid.as_ref().map(|rigid| rigid.kind);
        let own = Self {
            bodies: kind.is_some().into(),
            dynamic: (kind == Some(BodyKind::Dynamic)).into(),
            driven: matches!(kind, Some(BodyKind::Kinematic | BodyKind::Sensor)).into(),
            cloth_nodes: prefab.body.as_ref().and_then(|body| body.weave.as_ref()).map_or(0, |it| it.count() as u64),
        };
        let each = prefab.children.iter().fold(own, |sum, child| sum.plus(Self::of(child), 1));
        Self::default().plus(each, prefab.copies.map_or(1, |copies| copies.count()))
    }

    pub fn plus(self, other: Self, times: u64) -> Self {
        let sum = |own: u64, other: u64| own.saturating_add(other.saturating_mul(times));
        Self {
            bodies: sum(self.bodies, other.bodies),
            dynamic: sum(self.dynamic, other.dynamic),
            driven: sum(self.driven, other.driven),
            cloth_nodes: sum(self.cloth_nodes, other.cloth_nodes),
        }
    }

    pub fn has_dynamic(self) -> bool {
        self.dynamic > 0
    }

    /// Without anything that has to be stepped, any time can be reached at once.
    pub fn needs_steps(self) -> bool {
        self.has_dynamic() || self.cloth_nodes > 0
    }

    pub fn checked(self) -> Result<Self, String> {
        let counts = [(self.bodies, MAX_BODIES, "bodies"), (self.cloth_nodes, MAX_CLOTH_NODES, "cloth nodes")];
        match counts.into_iter().find(|(count, limit, _)| count > limit) {
            Some((count, limit, kind)) => Err(format!("{count} {kind}; the limit is {limit}")),
            None => Ok(self),
        }
    }

    /// In seconds.
    pub fn longest_seek(self) -> f64 {
        let bodies = self.dynamic as f64 + self.driven as f64 + self.cloth_nodes as f64 / NODES_PER_BODY;
        (MOST_BODY_SECONDS / bodies).floor().clamp(1.0, LONGEST_SEEK)
    }
}
