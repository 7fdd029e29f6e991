use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;

use super::Figure;
use crate::asset::generate::testing::*;
use crate::asset::{Aabb, Clip, Mesh, Model, Property};

fn robot() -> Model {
    parse::<Figure>("Robot()").model()
}

fn meshes(model: &Model) -> impl Iterator<Item = &Mesh> {
    model.nodes.iter().flat_map(|node| &node.primitives).map(|primitive| &*primitive.mesh)
}

fn clip_names(model: &Model) -> Vec<&str> {
    model.clips.iter().map(|clip| clip.name.as_str()).collect()
}

/// Every vertex of the robot, skinned as glTF prescribes, `phase` of the way through a clip.
fn posed(model: &Model, clip: &Clip, phase: f32) -> Vec<Vec3> {
    let time = phase * clip.duration;
    let mut locals: Vec<_> = model.nodes.iter().map(|node| node.transform).collect();
    for channel in &clip.channels {
        let key = channel.curve.times.partition_point(|&start| start <= time).min(channel.curve.times.len() - 1) - 1;
        let along = (time - channel.curve.times[key]) / (channel.curve.times[key + 1] - channel.curve.times[key]);
        let vector = |key: usize| Vec3::from_slice(&channel.curve.values[3 * key..]);
        let rotation = |key: usize| Quat::from_slice(&channel.curve.values[4 * key..]);
        let local = &mut locals[channel.node];
        match channel.property {
            Property::Translation => local.translation = vector(key).lerp(vector(key + 1), along),
            Property::Rotation => local.rotation = rotation(key).slerp(rotation(key + 1), along),
            Property::Scale => local.scale = vector(key).lerp(vector(key + 1), along),
            Property::MorphWeights => panic!("the robot has no morph targets"),
        }
    }
    let mut worlds: Vec<Affine3A> = Vec::new();
    for (node, local) in model.nodes.iter().zip(locals) {
        worlds.push(node.parent.map_or(Affine3A::IDENTITY, |parent| worlds[parent]) * local.affine());
    }
    let skin = &model.skins[0];
    let palette: Vec<_> =
        skin.joints.iter().zip(&skin.inverse_binds).map(|(&node, &bind)| worlds[node] * bind).collect();
    let vertices = meshes(model).flat_map(|mesh| mesh.positions.iter().zip(&mesh.joints).zip(&mesh.weights));
    let skinned = vertices.map(|((&position, joints), weights)| {
        (0..4).map(|slot| palette[usize::from(joints[slot])].transform_point3(position) * weights[slot]).sum()
    });
    skinned.collect()
}

fn lowest(points: &[Vec3]) -> Vec3 {
    points.iter().copied().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap()
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn a_robot_of_any_colour_keeps_the_mesh_contract(red in 0.0..1e7f32, green in 0.0..1.0f32) {
        meshes(&parse::<Figure>(&format!("Robot(color: ({red}, {green}, 0))")).model()).for_each(assert_contract);
    }
}

#[test]
fn the_robot_is_closed_and_of_the_promised_size() {
    let robot = robot();
    for mesh in meshes(&robot) {
        assert!(is_closed(mesh) && volume(mesh) > 0.0);
        assert!(worst_normal(mesh) > 0.3, "{}", worst_normal(mesh));
    }
    let count: usize = meshes(&robot).map(|mesh| triangles(mesh).count()).sum();
    assert!((4000..=7000).contains(&count), "{count}");
    let bounds = Aabb::around(meshes(&robot).flat_map(|mesh| mesh.positions.clone()));
    assert!(bounds.min.y.abs() < 1e-6 && (bounds.max.y - 1.2).abs() < 1e-6, "{bounds:?}");
    assert!(meshes(&robot).flat_map(|mesh| &mesh.weights).any(|weights| weights.max_element() < 0.6));
}

#[test]
fn the_robots_clips_loop_without_a_jump() {
    let robot = robot();
    assert_eq!(clip_names(&robot), ["idle", "walk", "run"]);
    for clip in &robot.clips {
        let poses: Vec<_> = (0..=64).map(|key| posed(&robot, clip, key as f32 / 64.0)).collect();
        assert!(poses[0].iter().zip(&poses[64]).all(|(first, last)| first.distance(*last) < 1e-5), "{}", clip.name);
        // A jump anywhere, the join included, would show as a sudden change of velocity.
        for key in 0..64 {
            let [a, b, c] = [0, 1, 2].map(|ahead| &poses[(key + ahead) % 64]);
            let jolt = (0..a.len()).map(|at| (a[at] - 2.0 * b[at] + c[at]).length()).fold(0.0, f32::max);
            assert!(jolt < 0.04, "{} at key {key}: {jolt}", clip.name);
        }
    }
}

#[test]
fn the_robots_feet_meet_the_floor_and_only_a_run_leaves_it() {
    let robot = robot();
    for clip in &robot.clips {
        let heights = (0..150).map(|step| lowest(&posed(&robot, clip, step as f32 / 150.0)).y);
        let (low, high) = heights.fold((1.0, -1.0), |(low, high), y| (y.min(low), y.max(high)));
        // Between keys a foot moves on an arc and not along the floor.
        assert!(low.abs() < 0.002, "{}: {low}", clip.name);
        assert!(if clip.name == "run" { high > 0.02 } else { high < 0.002 }, "{}: {high}", clip.name);
    }
}

#[test]
fn walk_and_run_land_on_the_left_foot_and_push_back_at_their_stated_speeds() {
    let robot = robot();
    for (clip, speed) in robot.clips[1..].iter().zip([0.7, 2.0]) {
        let [before, after] = [0.1, 0.15].map(|phase| posed(&robot, clip, phase));
        let heel = before.iter().position(|&point| point == lowest(&before)).unwrap();
        assert!(before[heel].x > 0.0, "{}", clip.name);
        let velocity = (after[heel] - before[heel]) / (0.05 * clip.duration);
        assert!(velocity.abs_diff_eq(vec3(0.0, 0.0, -speed), 0.02), "{}: {velocity}", clip.name);
    }
}

fn morphed(target: Option<usize>) -> Mesh {
    let mut mesh = meshes(&Figure::Morph.model()).next().unwrap().clone();
    if let Some(target) = target {
        let target = mesh.morph_targets[target].clone();
        mesh.positions.iter_mut().zip(target.positions).for_each(|(position, offset)| *position += offset);
        mesh.normals.iter_mut().zip(target.normals).for_each(|(normal, offset)| *normal += offset);
    }
    mesh
}

#[test]
fn each_morph_weight_gives_its_solid() {
    let [cube, sphere, pyramid] = [None, Some(0), Some(1)].map(morphed);
    assert_contract(&cube);
    assert!(worst_tangent(&cube) > 0.9999);
    // The sphere's flat triangles leave out a little.
    let solids = [(&cube, 1.0, 1e-5), (&sphere, std::f64::consts::FRAC_PI_6, 0.003), (&pyramid, 1.0 / 3.0, 1e-5)];
    for (mesh, expected, tolerance) in solids {
        assert!(is_closed(mesh) && (volume(mesh) - expected).abs() < tolerance, "{}", volume(mesh));
        let bounds = Aabb::around(mesh.positions.clone());
        assert!(bounds.center().length() < 1e-6 && bounds.half_size().abs_diff_eq(Vec3::splat(0.5), 1e-6));
    }
    assert!(worst_normal(&cube) > 0.9999 && worst_normal(&pyramid) > 0.9999, "their edges are crisp");
    assert!(
        sphere.positions.iter().zip(&sphere.normals).all(|(position, normal)| normal.distance(position * 2.0) < 1e-6)
    );
}

#[test]
fn the_morph_cycle_holds_each_solid_and_returns() {
    let model = Figure::Morph.model();
    assert_eq!(clip_names(&model), ["cycle", "cube", "sphere", "pyramid"]);
    let weights =
        |clip: usize| model.clips[clip].channels[0].curve.values.chunks(6).map(|key| [key[2], key[3]]).collect();
    let [cycle, stills @ ..]: [Vec<_>; 4] = [0, 1, 2, 3].map(weights);
    let [cube, sphere, pyramid] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    assert_eq!(cycle, [cube, cube, sphere, sphere, pyramid, pyramid, cube]);
    assert_eq!(stills, [[cube; 2], [sphere; 2], [pyramid; 2]]);
    assert_eq!(model.clips[0].duration, 6.0);
}
