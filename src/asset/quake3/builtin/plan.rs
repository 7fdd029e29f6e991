//! The cloister: a court with a pool and an arcade, a vaulted hall behind a great arch, and stairs down to a crypt.

use glam::{Vec3, vec3};

use super::parts::{Lamp, Plan, span};
use super::textures::Finish::{self, *};
use crate::asset::Aabb;

pub const TO_SUN: Vec3 = vec3(-0.55, -0.36, 0.75);
pub const SUNLIGHT: Vec3 = vec3(1.45, 1.1, 0.68);
pub const SKYLIGHT: Vec3 = vec3(0.3, 0.38, 0.56);

const FIRELIGHT: Vec3 = vec3(8000.0, 3700.0, 1100.0);

/// The middles of the arcade's openings.
const BAYS: [i32; 4] = [-276, -92, 92, 276];

pub fn cloister() -> Plan {
    let stone = [Paving, Ashlar, Ashlar];
    let (gate, hall) = (span([384, -88, 32], [432, 88, 240]), span([432, -192, 32], [1088, 192, 280]));
    let (door, bays) =
        (span([896, 528, -96], [928, 624, 40]), BAYS.map(|x| span([x - 60, 320, 0], [x + 60, 352, 184])));
    let mut rooms = vec![
        (span([-384, -320, 0], [384, 320, 288]), stone),
        (span([-416, -352, 288], [416, 352, 480]), [Trim, Sky, Sky]),
        (span([-128, -96, -20], [128, 96, 0]), [Tiles; 3]),
        (span([-384, 352, 0], [384, 480, 208]), [Paving, Ashlar, Timber]),
        (gate, stone),
        (hall, [Marble, Ashlar, Ashlar]),
        (span([928, 192, -96], [1056, 640, 168]), stone),
        (door, stone),
        (span([512, 384, -128], [896, 768, 96]), stone),
    ];
    rooms.extend(bays.map(|bay| (bay, stone)));
    let mut plan = Plan::of_rooms(&rooms, span([512, 384, -128], [896, 768, -100]));
    bays.into_iter().for_each(|bay| plan.arch(bay, Vec3::Y));
    [gate, door].into_iter().for_each(|doorway| plan.arch(doorway, Vec3::X));
    furnish_court(&mut plan);
    furnish_hall(&mut plan, hall);
    furnish_crypt(&mut plan);
    plan.entities = r#"{ "classname" "worldspawn" }
        { "classname" "info_player_deathmatch" "origin" "-300 -200 24" "angle" "30" }
        { "classname" "info_player_deathmatch" "origin" "520 0 56" "angle" "0" }
        { "classname" "info_player_deathmatch" "origin" "780 576 -104" "angle" "180" }"#
        .into();
    plan
}

fn furnish_court(plan: &mut Plan) {
    // The pool's kerb and plinth, the steps to the gate, and the cornice.
    for side in [-1, 1] {
        plan.block(Trim, span([-144, side * 96, 0], [144, side * 112, 10]));
        plan.block(Trim, span([side * 128, -96, 0], [side * 144, 96, 10]));
        plan.block(Trim, span([-384, side * 310, 268], [384, side * 320, 288]));
        plan.block(Trim, span([side * 374, -310, 268], [side * 384, 310, 288]));
    }
    plan.lathe(
        Trim,
        Vec3::ZERO,
        &[[34.0, -20.0], [34.0, 6.0], [20.0, 8.0], [10.0, 16.0], [26.0, 28.0], [30.0, 32.0], [0.0, 32.0]],
    );
    plan.card(Water, Vec3::NEG_Z * 3.0, [Vec3::X * 256.0, Vec3::Y * 192.0], 8);
    for (step, reach) in [(1, 176), (2, 152), (3, 128)] {
        plan.block(Trim, span([264 + 24 * step, -reach, 32 * (step - 1) / 3], [384, reach, 32 * step / 3]));
    }
    for place in (-352..=352).step_by(88) {
        for side in [-1, 1] {
            plan.block(Ashlar, span([place - 24, side * 320, 288], [place + 24, side * 344, 320]));
            if place.abs() < 320 {
                plan.block(Ashlar, span([side * 384, place - 24, 288], [side * 408, place + 24, 320]));
            }
        }
    }
    for side in [-1.0, 1.0] {
        plan.card(Banner, vec3(376.0, side * 214.0, 182.0), [Vec3::NEG_Y * 68.0, Vec3::Z * 168.0], 8);
        plan.card(Banner, vec3(-376.0, side * 110.0, 182.0), [Vec3::Y * 68.0, Vec3::Z * 168.0], 8);
        plan.card(Banner, vec3(side * 150.0, -312.0, 182.0), [Vec3::NEG_X * 68.0, Vec3::Z * 168.0], 8);
        brazier(plan, vec3(330.0, side * 214.0, 0.0));
    }
    for (x, y) in [(-276.0, 444.0), (92.0, 444.0), (276.0, 444.0), (0.0, -280.0), (-344.0, 0.0)] {
        brazier(plan, vec3(x, y, 0.0));
    }
}

fn furnish_hall(plan: &mut Plan, hall: Aabb) {
    plan.vault(Coffers, Aabb { max: hall.max - Vec3::Z, ..hall }, Vec3::X, 96.0);
    for x in [528.0, 688.0, 848.0] {
        for side in [-1.0, 1.0] {
            column(plan, Trim, vec3(x, side * 140.0, 32.0), 216.0);
        }
    }
    for place in
        [vec3(608.0, 150.0, 32.0), vec3(768.0, -150.0, 32.0), vec3(1030.0, 110.0, 32.0), vec3(1030.0, -110.0, 32.0)]
    {
        brazier(plan, place);
    }
    plan.card(Window, vec3(1088.0, 0.0, 170.0), [Vec3::NEG_Y * 150.0, Vec3::Z * 150.0], 1);
    plan.lamps.push(Lamp {
        position: vec3(1010.0, 0.0, 170.0),
        strength: vec3(900.0, 1600.0, 3200.0),
        has_flare: false,
    });
}

fn furnish_crypt(plan: &mut Plan) {
    for step in 0..8 {
        plan.block(Trim, span([928, 192 + 32 * step, -96], [1056, 224 + 32 * step, 32 - 16 * step]));
    }
    plan.block(Trim, span([848, 512, -128], [896, 640, -96]));
    plan.block(Trim, span([824, 512, -128], [848, 640, -112]));
    brazier(plan, vec3(1026.0, 610.0, -96.0));
    for (x, y) in [(608.0, 480.0), (608.0, 672.0), (768.0, 480.0), (768.0, 672.0)] {
        column(plan, Marble, vec3(x, y, -128.0), 224.0);
    }
    plan.card(Window, vec3(512.0, 576.0, -10.0), [Vec3::Y * 110.0, Vec3::Z * 110.0], 1);
    plan.lamps.push(Lamp {
        position: vec3(660.0, 576.0, -70.0),
        strength: vec3(1500.0, 6500.0, 6500.0),
        has_flare: false,
    });
}

fn column(plan: &mut Plan, finish: Finish, foot: Vec3, height: f32) {
    let profile = [
        [22.0, 0.0],
        [15.0, 4.0],
        [15.0, 22.0],
        [16.0, 80.0],
        [12.0, height - 50.0],
        [12.0, height - 20.0],
        [28.0, height],
    ];
    plan.lathe(finish, foot, &profile);
}

fn brazier(plan: &mut Plan, foot: Vec3) {
    plan.lathe(
        Bronze,
        foot,
        &[[12.0, 0.0], [3.0, 3.0], [3.0, 20.0], [2.0, 42.0], [14.0, 46.0], [17.0, 53.0], [0.0, 50.0]],
    );
    plan.card(Flame, foot + Vec3::Z * 72.0, [Vec3::X * 30.0, Vec3::Z * 48.0], 1);
    plan.lamps.push(Lamp { position: foot + Vec3::Z * 66.0, strength: FIRELIGHT, has_flare: true });
}
