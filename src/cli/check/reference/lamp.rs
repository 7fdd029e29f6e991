//! A light of each kind, both as a scene file's entity and as the end of shadow rays.

use glam::DVec3;

use super::{Solids, ron};

pub const LUX: f64 = 2.0;
pub const CANDELA: f64 = 40.0;
/// Degrees from a spot light's axis within which it is at full strength.
const CONE: f64 = 50.0;

/// Each holds its position, and faces the origin.
#[derive(Clone, Copy, Debug)]
pub enum Lamp {
    Sun(DVec3),
    Spot(DVec3),
    Point(DVec3),
}

impl Lamp {
    pub const fn each_kind(position: DVec3) -> [Self; 3] {
        [Self::Sun(position), Self::Spot(position), Self::Point(position)]
    }

    pub fn kind(self) -> &'static str {
        match self {
            Self::Sun(_) => "Directional",
            Self::Spot(_) => "Spot",
            Self::Point(_) => "Point",
        }
    }

    pub fn position(self) -> DVec3 {
        let (Self::Sun(position) | Self::Spot(position) | Self::Point(position)) = self;
        position
    }

    /// It casts shadows. The light also gets the `extra` fields.
    pub fn entity(self, extra: &str) -> String {
        let strength = match self {
            Self::Sun(_) => format!("lux: {LUX}"),
            Self::Spot(_) => format!("candela: {CANDELA}, cone: ({CONE}, {})", CONE + 2.0),
            Self::Point(_) => format!("candela: {CANDELA}"),
        };
        let (position, kind) = (ron(self.position()), self.kind());
        format!("(position: {position}, look_at: (0, 0, 0), light: {kind}({strength}, shadows: true, {extra}))")
    }

    /// The direction to it and the distance; `None` outside a spot light's cone.
    pub fn seen_from(self, point: DVec3) -> Option<(DVec3, f64)> {
        match self {
            Self::Sun(position) => Some((position.normalize(), f32::MAX.into())),
            Self::Spot(position) if position.angle_between(position - point).to_degrees() > CONE => None,
            Self::Spot(position) | Self::Point(position) => Some((position - point).normalize_and_length()),
        }
    }

    /// `None` outside a spot light's cone, and where the light only grazes the surface.
    pub fn reaches(self, solids: &Solids, point: DVec3, normal: DVec3) -> Option<bool> {
        let (direction, distance) = self.seen_from(point)?;
        let facing = normal.dot(direction);
        (facing.abs() > 0.1).then(|| facing > 0.0 && solids.is_clear(point + normal * 1e-4, direction, distance))
    }
}
