//! What the robot looks like, part by part, in its rest pose.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::part::{Part, rod};
use super::skeleton::Joint::*;
use super::skeleton::{HEEL, Side, TOE};
use crate::asset::Mesh;
use crate::asset::generate::shape::cuboid::cuboid;
use crate::asset::generate::shape::lathe::lathe;
use crate::asset::generate::shape::round::{capsule, cylinder, sphere, torus};
use crate::asset::generate::surface::Surface;

const CREAM: Vec3 = vec3(0.8, 0.75, 0.64);
const BRASS: Vec3 = vec3(0.75, 0.5, 0.12);
const SCREEN: Vec3 = vec3(0.008, 0.012, 0.018);
const SLATE: Vec3 = vec3(0.075, 0.085, 0.1);
const GLASS: Vec3 = vec3(0.1, 0.3, 0.35);

/// One mesh for each material.
#[derive(Default)]
pub struct Body {
    pub paint: Mesh,
    pub rubber: Mesh,
    pub lamps: Mesh,
    color: Vec3,
}

impl Body {
    pub fn new(color: Vec3) -> Self {
        let mut body = Self { color, ..Self::default() };
        body.add_head();
        body.add_antenna();
        body.add_trunk();
        body.add_key();
        for side in Side::BOTH {
            body.add_arm(side);
            body.add_leg(side);
        }
        body
    }

    fn add_head(&mut self) {
        let center = vec3(0.0, 0.925, 0.0);
        Part::casing(vec3(0.42, 0.3, 0.3), 0.25).at(center).fix(&mut self.paint, CREAM, Head);
        let screen = Part::plain(cuboid(Vec3::ONE, 0.25)).scaled(vec3(0.33, 0.215, 0.07));
        screen.at(center.with_z(0.123)).fix(&mut self.paint, SCREEN, Head);

        let smile = Part::plain(rod(0.006, 0.06, 5, 6)).curled(0.036).turned(Quat::from_rotation_z(-FRAC_PI_2));
        smile.at(vec3(0.0, 0.913, 0.157)).fix(&mut self.lamps, GLASS, Head);
        for side in Side::BOTH {
            let eye = Part::plain(capsule(0.026, 0.078, 12)).scaled(vec3(1.0, 1.0, 0.3));
            eye.at(Eyes.position() + side.point(0.075, 0.0, 0.0)).fix(&mut self.lamps, GLASS, Eyes);
            let ear = turned(&[(0.0, 0.0), (0.066, 0.0), (0.062, 0.026), (0.04, 0.038), (0.0, 0.042)], 16);
            let ear = Part::plain(ear).pointing(side.point(1.0, 0.0, 0.0));
            ear.at(center + side.point(0.205, 0.0, 0.0)).fix(&mut self.paint, self.color, Head);
        }
    }

    fn add_antenna(&mut self) {
        let (root, tip) = (Antenna.position(), vec3(0.0, 1.178, 0.0));
        Part::plain(sphere(0.03, 8)).scaled(vec3(1.0, 0.6, 1.0)).at(root).fix(&mut self.paint, self.color, Head);
        let spring = Part::hose(root, tip, 0.007, 5, 6);
        spring.stretch(&mut self.rubber, SLATE, (Antenna, root.y), (AntennaTip, tip.y));
        Part::plain(sphere(0.022, 12)).at(tip).fix(&mut self.lamps, GLASS, AntennaTip);
    }

    fn add_trunk(&mut self) {
        let depth = vec3(1.0, 1.0, 0.88);
        let barrel =
            [(0.0, 0.5), (0.148, 0.495), (0.162, 0.56), (0.15, 0.66), (0.115, 0.72), (0.06, 0.742), (0.0, 0.745)];
        let chest = Part::panelled(turned(&barrel, 24), |vertex| {
            vec2(4.0 * vertex.uv.x + 0.5, (0.735 - vertex.position.y) / 0.24)
        });
        chest.scaled(depth).fix(&mut self.paint, self.color, Chest);
        let bowl = turned(&[(0.0, 0.355), (0.08, 0.368), (0.125, 0.405), (0.136, 0.455), (0.0, 0.45)], 20);
        Part::plain(bowl).scaled(depth).fix(&mut self.paint, CREAM, Hips);

        let (heart, facing) = (vec3(0.0, 0.615, 0.139), vec3(0.0, 0.12, 1.0));
        Part::plain(torus(0.034, 0.008, 14)).pointing(facing).at(heart).fix(&mut self.paint, CREAM, Chest);
        Part::plain(cylinder(0.03, 0.008, 0.0, 14)).pointing(facing).at(heart).fix(&mut self.lamps, GLASS, Chest);

        let waist = Part::hose(Vec3::Y * 0.43, Vec3::Y * 0.53, 0.05, 4, 14).scaled(vec3(2.1, 1.0, 1.85));
        waist.stretch(&mut self.rubber, SLATE, (Hips, 0.43), (Chest, 0.53));
        let neck = Part::hose(Vec3::Y * 0.72, Vec3::Y * 0.8, 0.048, 3, 10);
        neck.stretch(&mut self.rubber, SLATE, (Chest, 0.73), (Head, 0.8));
    }

    fn add_key(&mut self) {
        let shaft = Part::plain(rod(0.012, 0.09, 1, 8)).pointing(Vec3::Z);
        shaft.at(Key.position() - Vec3::Z * 0.045).fix(&mut self.paint, BRASS, Key);
        for side in Side::BOTH {
            let bow = Part::plain(torus(0.033, 0.011, 12)).pointing(Vec3::X);
            bow.at(Key.position() + vec3(0.0, side.sign() * 0.04, -0.095)).fix(&mut self.paint, BRASS, Key);
        }
    }

    fn add_arm(&mut self, side: Side) {
        let [shoulder, elbow, wrist] = [Shoulder(side), Elbow(side), Wrist(side)].map(|joint| joint.position());
        Part::plain(sphere(0.046, 12)).at(shoulder).fix(&mut self.paint, CREAM, Shoulder(side));
        let arm = Part::hose(shoulder, wrist, 0.026, 9, 10);
        arm.stretch(&mut self.rubber, SLATE, (Shoulder(side), elbow.y + 0.09), (Elbow(side), elbow.y - 0.09));

        // The hand is built pointing up from the origin.
        let cuff = turned(&[(0.0, -0.025), (0.03, -0.018), (0.044, 0.01), (0.045, 0.04), (0.0, 0.04)], 12);
        Part::plain(cuff).pointing(wrist - elbow).at(wrist).fix(&mut self.paint, self.color, Wrist(side));
        for around in [-FRAC_PI_2, 0.3 * PI, 0.7 * PI] {
            let finger = Part::plain(rod(0.013, 0.062, 3, 7)).curled(0.042).at(vec3(-0.01, 0.066, 0.0));
            let finger = finger.turned(Quat::from_rotation_y(around)).pointing(wrist - elbow);
            finger.at(wrist).fix(&mut self.paint, CREAM, Wrist(side));
        }
    }

    fn add_leg(&mut self, side: Side) {
        let [hip, knee, ankle] = [Thigh(side), Knee(side), Ankle(side)].map(|joint| joint.position());
        let leg = Part::hose(ankle, hip, 0.033, 10, 10);
        leg.stretch(&mut self.rubber, SLATE, (Thigh(side), knee.y + 0.12), (Knee(side), knee.y - 0.12));

        let size = vec3(0.072, 1.0, (HEEL + TOE) / 2.0);
        let ground = vec3(ankle.x, 0.0, (TOE - HEEL) / 2.0);
        let sole = Part::plain(cylinder(1.0, 0.024, 0.0, 20)).at(Vec3::Y * 0.012);
        sole.scaled(size).at(ground).fix(&mut self.paint, CREAM, Ankle(side));
        let dome = turned(&[(0.0, 0.0), (1.0, 0.0), (0.9, 0.5), (0.55, 0.87), (0.0, 1.0)], 20);
        let boot = Part::plain(dome).scaled((size * 0.95).with_y(0.082));
        boot.at(ground.with_y(0.022)).fix(&mut self.paint, self.color, Ankle(side));
        let collar = Part::plain(turned(&[(0.0, -0.09), (0.052, -0.09), (0.046, 0.012), (0.0, 0.016)], 14));
        collar.at(ankle).fix(&mut self.paint, self.color, Ankle(side));
    }
}

fn turned(profile: &[(f32, f32)], segments: usize) -> Surface {
    lathe(&profile.iter().copied().map(Vec2::from).collect::<Vec<_>>(), 60.0, segments)
}
