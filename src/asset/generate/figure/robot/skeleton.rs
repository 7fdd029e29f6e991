//! The robot's joints. At rest none of them is turned.

use glam::{Vec3, vec3};

use crate::asset::Transform;

/// How far a sole reaches behind its ankle, and ahead of it.
pub const HEEL: f32 = 0.07;
pub const TOE: f32 = 0.15;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The direction along X in which this side lies.
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    /// Carries a point on the left over to this side.
    pub fn point(self, x: f32, y: f32, z: f32) -> Vec3 {
        vec3(self.sign() * x, y, z)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Hips,
    Waist,
    Chest,
    Key,
    Head,
    Eyes,
    Antenna,
    AntennaTip,
    Shoulder(Side),
    Elbow(Side),
    Wrist(Side),
    Thigh(Side),
    Knee(Side),
    Ankle(Side),
}

use Joint::*;
use Side::*;

impl Joint {
    /// Parents come before their children.
    #[rustfmt::skip]
    pub const ALL: [Self; 20] = [
        Hips, Waist, Chest, Key, Head, Eyes, Antenna, AntennaTip,
        Shoulder(Left), Elbow(Left), Wrist(Left), Thigh(Left), Knee(Left), Ankle(Left),
        Shoulder(Right), Elbow(Right), Wrist(Right), Thigh(Right), Knee(Right), Ankle(Right),
    ];

    pub fn index(self) -> usize {
        Self::ALL.iter().take_while(|&&joint| joint != self).count()
    }

    pub fn parent(self) -> Option<Self> {
        Some(match self {
            Hips => return None,
            Waist | Thigh(_) => Hips,
            Chest => Waist,
            Key | Head | Shoulder(_) => Chest,
            Eyes | Antenna => Head,
            AntennaTip => Antenna,
            Elbow(side) => Shoulder(side),
            Wrist(side) => Elbow(side),
            Knee(side) => Thigh(side),
            Ankle(side) => Knee(side),
        })
    }

    /// At rest, in the model's space.
    pub fn position(self) -> Vec3 {
        match self {
            Hips => vec3(0.0, 0.42, 0.0),
            Waist => vec3(0.0, 0.46, 0.0),
            Chest => vec3(0.0, 0.5, 0.0),
            Key => vec3(0.0, 0.62, -0.13),
            Head => vec3(0.0, 0.77, 0.0),
            Eyes => vec3(0.0, 0.935, 0.157),
            Antenna => vec3(0.0, 1.07, 0.0),
            AntennaTip => vec3(0.0, 1.125, 0.0),
            Shoulder(side) => side.point(0.155, 0.675, 0.0),
            Elbow(side) => side.point(0.2, 0.565, 0.0),
            Wrist(side) => side.point(0.245, 0.455, 0.0),
            Thigh(side) => side.point(0.08, 0.41, 0.0),
            Knee(side) => side.point(0.08, 0.26, 0.0),
            Ankle(side) => side.point(0.08, 0.11, 0.0),
        }
    }

    pub fn rest_transform(self) -> Transform {
        let translation = self.position() - self.parent().map_or(Vec3::ZERO, Self::position);
        Transform { translation, ..Transform::default() }
    }
}
