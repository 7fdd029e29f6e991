//! Walking in maps. The BSP tree, which collision never looks at, says what is inside the world.

use glam::{Vec2, Vec3, vec3};

use crate::asset::quake3::{Map, SCENE_FROM_MAP};
use crate::scene::parts::random;
use crate::scene::{Scene, Stride};

const STEPS_PER_SECOND: u32 = 60;

/// In map units and axes.
struct Player {
    scene: Scene,
    step: u32,
}

impl Player {
    fn in_cloister() -> Self {
        let file = tempfile::NamedTempFile::with_suffix(".ron").unwrap();
        std::fs::write(&file, "Scene(version: 1, entities: [(map: Cloister)])").unwrap();
        Self { scene: Scene::open(&file).unwrap(), step: 0 }
    }

    fn start_at(&mut self, eye: &str) {
        self.scene.stop_walking(1.0);
        self.scene.look_from(None);
        self.scene.set("quake3.eye", eye).unwrap();
        self.scene.seek(self.scene.world().time).unwrap();
    }

    fn map(&self) -> &Map {
        &self.scene.assets().maps[0]
    }

    fn eye(&self) -> Vec3 {
        SCENE_FROM_MAP.inverse().transform_point3(self.scene.camera(1.0).eye)
    }

    /// Returns the eye after each step.
    fn go(&mut self, heading: Vec2, jump: bool, seconds: f32) -> Vec<Vec3> {
        let step = |index| {
            self.scene.walk(Stride { heading: vec3(heading.x, 0.0, -heading.y), jump: jump && index == 0 }, 1.0);
            self.step += 1;
            self.scene.seek(f64::from(self.step) / f64::from(STEPS_PER_SECOND)).unwrap();
            self.eye()
        };
        (0..(seconds * STEPS_PER_SECOND as f32) as u32).map(step).collect()
    }

    /// Runs and jumps at random, at up to twice the usual speed. Returns the length of the way.
    /// The eye has to be within `slack` of the world, along some axis.
    fn roam(&mut self, seed: u32, legs: u32, slack: f32) -> f32 {
        let mut way = vec![self.eye()];
        for leg in 0..legs {
            let [turn, hurry, jump, seconds] = [0, 1, 2, 3].map(|stream| random(1000 * seed + leg + 1, stream));
            way.extend(self.go(
                Vec2::from_angle(turn * std::f32::consts::TAU) * (1.0 + hurry),
                jump < 0.4,
                0.1 + seconds,
            ));
        }
        for pair in way.windows(2) {
            let between = (0..=4).map(|part| pair[0].lerp(pair[1], part as f32 / 4.0));
            let is_inside = |point: Vec3| {
                let mut around = Vec3::AXES.into_iter().flat_map(|axis| [point + axis * slack, point - axis * slack]);
                self.map().visibility.cluster_at(point).is_some()
                    || around.any(|it| self.map().visibility.cluster_at(it).is_some())
            };
            assert!(between.into_iter().all(is_inside), "{}, seed {seed}: left at {pair:?}", self.scene.name());
        }
        way.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1.0), "found {found}, expected {expected}");
}

#[test]
fn a_random_walk_never_leaves_the_world() {
    let mut player = Player::in_cloister();
    for seed in 0..6 {
        player.start_at(&seed.to_string());
        assert!(player.roam(seed, 50, 0.0) > 4000.0);
    }
}

#[test]
fn the_player_falls_jumps_climbs_stairs_and_is_stopped_by_brushes_and_patches() {
    let mut player = Player::in_cloister();
    player.start_at("auto");
    assert_near(player.eye(), vec3(-300.0, -200.0, 50.0));

    // At 800 units a second squared, half a second is a fall of 100.
    player.start_at("200,0,200,0");
    let fall = player.go(Vec2::ZERO, false, 1.0);
    assert_near(fall[29], vec3(200.0, 0.0, 100.0));
    assert_near(fall[59], vec3(200.0, 0.0, 50.0));
    let top = player.go(Vec2::ZERO, true, 1.0).into_iter().fold(Vec3::MIN, Vec3::max);
    assert_near(top, vec3(200.0, 0.0, 95.6));

    // Up the steps and through the gate at 320 units a second, and on to the hall's end wall.
    let way = player.go(Vec2::X, false, 4.0);
    assert_near(way[119], vec3(840.0, 0.0, 82.0));
    assert_near(way[239], vec3(1088.0 - 15.0, 0.0, 82.0));

    // A column is a patch alone, of a radius of about 15 at that height.
    player.start_at("688,0,82,90");
    let way = player.go(Vec2::Y, false, 0.4);
    assert!(way.iter().all(|eye| eye.truncate().distance(Vec2::new(688.0, 140.0)) > 28.0), "{way:?}");
    assert!(player.eye().y > 100.0);

    // Down the long stairs and up again.
    player.start_at("970,150,82,90");
    assert_near(player.go(Vec2::Y, false, 2.0)[119], vec3(970.0, 640.0 - 15.0, -46.0));
    assert_near(player.go(Vec2::NEG_Y, false, 2.0)[119], vec3(970.0, -15.0, 82.0));
}

#[test]
#[ignore = "needs ASHLIGHT_OPENARENA"]
fn a_random_walk_never_leaves_a_map_of_openarena() {
    let folder = std::env::var_os("ASHLIGHT_OPENARENA").expect("ASHLIGHT_OPENARENA names no folder");
    for name in ["oa_dm1", "oa_dm6", "oa_shine", "oasago2", "islanddm", "wrackdm17", "am_lavaarena", "hydronex2"] {
        let mut player = Player { scene: Scene::open_map(&folder, Some(name)).unwrap(), step: 0 };
        for seed in 0..3 {
            player.start_at(&seed.to_string());
            // Some maps have small brushes that count as walls to the tree, but stop nobody.
            assert!(player.roam(seed, 30, 14.0) > 1500.0, "{name}, seed {seed}: stuck at {}", player.eye());
        }
    }
}
