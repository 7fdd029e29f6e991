//! How the robot stands, walks and runs. Parts further from the hips follow later, which makes them look loose.

use std::f32::consts::{PI, TAU};

use glam::{FloatExt, Vec3, vec3};

use super::pose::{Pose, looping_clip};
use super::skeleton::Joint::*;
use super::skeleton::Side;
use crate::asset::Clip;
use crate::asset::generate::noise::ramp;

/// Half the distance between the feet.
const TRACK: f32 = 0.088;

/// Two steps on the spot, starting as the left heel lands. Lengths are in metres and angles in radians.
struct Gait {
    duration: f32,
    /// How fast a planted foot slides back, in metres a second.
    speed: f32,
    /// The share of the cycle that each foot spends on the ground.
    stance: f32,
    foot_lift: f32,
    toe_off: f32,
    crouch: f32,
    bounce: f32,
    /// The phase at which the hips are highest: over the planted foot in a walk, in mid-air in a run.
    crest: f32,
    lean: f32,
    arm_swing: f32,
    elbow_bend: f32,
    /// Scales the twisting of the trunk and the wobble of what it carries.
    vigor: f32,
}

const WALK: Gait = Gait {
    duration: 0.9,
    speed: 0.7,
    stance: 0.58,
    foot_lift: 0.035,
    toe_off: 0.5,
    crouch: 0.012,
    bounce: 0.008,
    crest: 0.29,
    lean: 0.05,
    arm_swing: 0.55,
    elbow_bend: 0.45,
    vigor: 1.0,
};

const RUN: Gait = Gait {
    duration: 0.56,
    speed: 2.0,
    stance: 0.33,
    foot_lift: 0.085,
    toe_off: 0.8,
    crouch: 0.01,
    bounce: 0.026,
    crest: 0.41,
    lean: 0.27,
    arm_swing: 0.85,
    elbow_bend: 1.25,
    vigor: 1.6,
};

pub fn clips() -> Vec<Clip> {
    vec![
        looping_clip("idle", 5.0, idle),
        looping_clip("walk", WALK.duration, |phase| WALK.pose(phase)),
        looping_clip("run", RUN.duration, |phase| RUN.pose(phase)),
    ]
}

/// Peaks at `peak`, and repeats `count` times in a cycle.
fn wave(phase: f32, count: f32, peak: f32) -> f32 {
    (TAU * count * (phase - peak)).cos()
}

/// Shifts its weight, glances to each side with its head cocked, and blinks.
fn idle(phase: f32) -> Pose {
    let glance = |phase| {
        let held = |from, to| ramp(from, from + 0.08, phase) * ramp(to + 0.08, to, phase);
        held(0.12, 0.36) - held(0.56, 0.78)
    };
    let breath = |delay| wave(phase, 3.0, delay);
    let sway = wave(phase, 1.0, 0.28);

    let mut pose = Pose::new(vec3(0.014 * sway, -0.009 + 0.004 * breath(0.0), 0.0));
    pose.turn(Hips, 0.0, 0.05 * sway, 0.03 * sway);
    pose.turn(Waist, 0.015 * breath(0.16), 0.06 * glance(phase - 0.03), -0.03 * sway);
    pose.turn(Chest, 0.015 * breath(0.19), 0.06 * glance(phase - 0.02), -0.02 * sway);
    pose.turn(Head, 0.025 * breath(0.22) - 0.03, 0.36 * glance(phase), -0.13 * glance(phase - 0.03));
    let whip = glance(phase - 0.03) - 2.0 * glance(phase - 0.06) + glance(phase - 0.09);
    pose.turn(Antenna, 0.06 * breath(0.26), 0.0, 0.4 * whip);
    pose.turn(AntennaTip, 0.12 * breath(0.3), 0.0, 0.7 * whip);
    pose.turn(Key, 0.0, 0.0, 0.5 * wave(phase, 2.0, 0.1));
    let blink = |at: f32| ramp(0.03, 0.005, (phase - at).abs());
    pose.open_eyes(1.0 - 0.9 * (blink(0.39) + blink(0.875)));
    for side in Side::BOTH {
        pose.turn(Shoulder(side), 0.1 + 0.05 * side.sign() * sway, 0.0, side.sign() * 0.035 * breath(0.06));
        pose.turn(Elbow(side), -0.4 + 0.07 * breath(0.1), 0.0, -0.25 * side.sign());
        pose.turn(Wrist(side), -0.1 + 0.08 * breath(0.14), 0.0, 0.0);
        pose.place_foot(side, side.point(1.15 * TRACK, 0.0, 0.0), 0.0);
    }
    pose
}

impl Gait {
    fn pose(&self, phase: f32) -> Pose {
        let bob = |delay: f32| wave(phase, 2.0, self.crest + delay);
        // These two are positive while the left leg is ahead, and while it bears the weight.
        let twist = self.vigor * wave(phase, 1.0, -0.04);
        let sway = |delay: f32| wave(phase, 1.0, self.stance / 2.0 + delay);

        let mut pose = Pose::new(vec3(0.012 * sway(0.0), self.bounce * bob(0.0) - self.crouch, 0.15 * self.lean));
        pose.turn(Hips, 0.4 * self.lean, -0.1 * twist, 0.04 * sway(0.0));
        pose.turn(Waist, 0.3 * self.lean, 0.1 * twist, -0.05 * sway(0.03));
        pose.turn(Chest, 0.3 * self.lean - 0.025 * self.vigor * bob(0.05), 0.11 * twist, -0.04 * sway(0.06));
        pose.turn(Head, -0.65 * self.lean - 0.03 * self.vigor * bob(0.1), -0.08 * twist, 0.07 * sway(-0.06));
        pose.turn(Antenna, -self.lean - 0.1 * self.vigor * bob(0.18), 0.0, 0.12 * sway(0.15));
        pose.turn(AntennaTip, -self.lean - 0.25 * self.vigor * bob(0.25), 0.0, 0.25 * sway(0.25));
        pose.turn(Key, 0.0, 0.0, 0.4 * self.vigor * sway(0.2));
        for (side, phase) in [(Side::Left, phase), (Side::Right, (phase + 0.5) % 1.0)] {
            // An arm is behind while the leg on its side is ahead.
            let swing = |delay| self.arm_swing * wave(phase, 1.0, delay);
            pose.turn(Shoulder(side), 0.25 * self.elbow_bend + swing(-0.02), 0.0, side.sign() * 0.04 * bob(0.1));
            pose.turn(Elbow(side), -self.elbow_bend + 0.35 * swing(0.08), 0.0, -0.25 * side.sign());
            pose.turn(Wrist(side), 0.3 * swing(0.16), 0.0, 0.0);
            let (spot, pitch) = self.foot(phase);
            pose.place_foot(side, spot + side.point(TRACK, 0.0, 0.0), pitch);
        }
        pose
    }

    /// The place and pitch of a foot, `phase` after it landed.
    fn foot(&self, phase: f32) -> (Vec3, f32) {
        const HEEL_STRIKE: f32 = -0.35;
        let travel = self.speed * self.duration;
        // Where it would be if it had stayed on the ground, which moves back.
        let planted = travel * (0.5 * self.stance - phase);
        if phase < self.stance {
            let done = phase / self.stance;
            return (Vec3::Z * planted, HEEL_STRIKE * ramp(0.3, 0.0, done) + self.toe_off * ramp(0.5, 1.0, done));
        }
        let done = (phase - self.stance) / (1.0 - self.stance);
        let spot = vec3(0.0, self.foot_lift * (PI * done).sin(), planted + travel * ramp(0.0, 1.0, done));
        (spot, self.toe_off.lerp(HEEL_STRIKE, ramp(0.2, 0.95, done)))
    }
}
