//! One moment of the robot's motion, and the clip that a series of them makes.

use glam::{EulerRot, Quat, Vec3, vec3};

use super::skeleton::Joint::{self, *};
use super::skeleton::{HEEL, Side, TOE};
use crate::asset::{Channel, Clip, Curve, Interpolation, Property, Transform};

const KEYS: usize = 64;
const TOE_OUT: f32 = 0.14;

pub struct Pose([Transform; Joint::ALL.len()]);

impl Pose {
    /// The rest pose, with the hips moved by `shift`.
    pub fn new(shift: Vec3) -> Self {
        let mut transforms = Joint::ALL.map(Joint::rest_transform);
        transforms[Hips.index()].translation += shift;
        Self(transforms)
    }

    /// In radians. Pitch leans a head forward and swings a limb back, yaw turns left, and roll tips right.
    pub fn turn(&mut self, joint: Joint, pitch: f32, yaw: f32, roll: f32) {
        self.0[joint.index()].rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll);
    }

    pub fn open_eyes(&mut self, openness: f32) {
        self.0[Eyes.index()].scale.y = openness;
    }

    /// Bends a leg so that its foot lies flat at `spot`, then rocks it by `pitch` onto its toe, or if that is negative
    /// its heel. The hips must be posed first.
    pub fn place_foot(&mut self, side: Side, spot: Vec3, pitch: f32) {
        let heading = Quat::from_rotation_y(side.sign() * TOE_OUT);
        let foot = heading * Quat::from_rotation_x(pitch);
        let pivot = Vec3::Z * if pitch > 0.0 { TOE } else { -HEEL };
        let ankle = spot + heading * pivot + foot * (vec3(0.0, Ankle(side).position().y, 0.0) - pivot);

        // Thigh and shin are equally long, so each leans from the line between hip and ankle by the same angle.
        let hips = self.0[Hips.index()];
        let reach = hips.affine().inverse().transform_point3(ankle) - self.0[Thigh(side).index()].translation;
        let leg = Thigh(side).position().distance(Ankle(side).position());
        let lean = (reach.length() / leg).min(1.0).acos();
        let thigh = Quat::from_rotation_arc(Vec3::NEG_Y, reach.normalize()) * Quat::from_rotation_x(-lean);
        let knee = Quat::from_rotation_x(2.0 * lean);
        self.0[Thigh(side).index()].rotation = thigh;
        self.0[Knee(side).index()].rotation = knee;
        self.0[Ankle(side).index()].rotation = ((hips.rotation * thigh * knee).inverse() * foot).normalize();
    }
}

/// Samples `pose` at phases from 0 to 1, and ends as it began. Every clip has the same channels, so any two blend.
pub fn looping_clip(name: &str, duration: f32, pose: impl Fn(f32) -> Pose) -> Clip {
    let poses: Vec<Pose> = (0..=KEYS).map(|key| pose((key % KEYS) as f32 / KEYS as f32)).collect();
    let channel = |joint: Joint, property, value: fn(&Transform) -> Vec<f32>| Channel {
        node: joint.index(),
        property,
        curve: Curve {
            interpolation: Interpolation::Linear,
            times: (0..=KEYS).map(|key| duration * (key as f32 / KEYS as f32)).collect(),
            values: poses.iter().flat_map(|pose| value(&pose.0[joint.index()])).collect(),
        },
    };
    let mut channels = vec![
        channel(Hips, Property::Translation, |transform| transform.translation.to_array().into()),
        channel(Eyes, Property::Scale, |transform| transform.scale.to_array().into()),
    ];
    let rotation = |transform: &Transform| transform.rotation.to_array().into();
    channels.extend(Joint::ALL.map(|joint| channel(joint, Property::Rotation, rotation)));
    Clip::new(name.into(), channels, Vec::new())
}
