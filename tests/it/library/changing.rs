//! Moving, hiding, adding and removing, and that a saved scene has it all.

use ashlight::{Entity, Light, Material, Object, Scene, SceneBuilder, Transform};
use glam::{Affine3A, DVec3, Quat, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::square;
use crate::process::Folder;
use crate::support::{Camera, Gltf, Image, Lab, Tolerance, With, open_plain};

fn lab() -> Lab {
    Lab::new(Camera::front(9.0).sized(96, 72))
}

fn matrix(Transform { position, rotation, scale }: Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(scale.into(), Quat::from_array(rotation), position.into())
}

/// Of white squares from -1 to 1 under these transforms, which are seen from both sides. Edges are left out.
#[track_caller]
fn assert_shows(image: &Image, camera: Camera, squares: &[Affine3A]) {
    image.assert_matches(Tolerance::ALBEDO, |pixel| {
        let reach = |square: &Affine3A| {
            let inverse = square.inverse();
            let (eye, ray) = (
                inverse.transform_point3(camera.eye.as_vec3()),
                inverse.transform_vector3(camera.ray(pixel).as_vec3()),
            );
            (eye - ray * eye.z / ray.z).abs().max_element()
        };
        let nearest = squares.iter().map(reach).fold(f32::MAX, f32::min);
        ((nearest - 1.0).abs() > 0.02).then(|| DVec3::splat(f64::from(nearest < 1.0)))
    });
}

/// The entity `arm` holds a model, whose node `upper` holds `lower`. With `is_animated`, a clip holds `upper` in place.
fn arm(is_animated: bool) -> Folder {
    let (folder, mut gltf) = (Folder::new(), Gltf::default());
    let white = json!({"doubleSided": true});
    let lower = gltf.show_square(white.clone(), json!({"name": "lower", "translation": [2.5, 0, 0]}));
    let upper = gltf.show_square(white, json!({"name": "upper", "translation": [0, 1, 0], "children": [lower]}));
    if is_animated {
        gltf.clip((upper, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0, 1.0, 0.0]; 2]);
    }
    folder.write("arm.gltf", &gltf.text());
    let arm = r#"(name: "arm", model: File("arm.gltf"), position: (-1, 0, 0), look_at: (-1, 0, -1), scale: 0.8)"#;
    folder.write(
        "it.ron",
        &format!(r#"Scene(version: 2, entities: [(name: "base", rotation: (0, 0, 20), children: [{arm}])])"#),
    );
    folder
}

fn transforms() -> impl Strategy<Value = Transform> {
    let triple = |range: std::ops::Range<f32>| prop::array::uniform3(range);
    (triple(-0.8..0.8), triple(-0.6..0.6), triple(0.6..1.2), any::<bool>()).prop_map(
        |(position, turn, scale, mirrors)| {
            let scale = Vec3::from(scale) * Vec3::new(if mirrors { -1.0 } else { 1.0 }, 1.0, 1.0);
            Transform { position, rotation: Quat::from_scaled_axis(turn.into()).into(), scale: scale.into() }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 10, rng_seed: RngSeed::Fixed(22), max_shrink_iters: 0, failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn entities_and_nodes_go_where_they_are_put_in_any_order_and_open_there_again(
        is_animated: bool,
        moves in prop::collection::vec((0..4usize, transforms()), 1..7),
    ) {
        let (folder, mut lab) = (arm(is_animated), lab());
        let mut scene = open_plain(&folder.path("it.ron"));
        let chain: [Object; 4] = ["base", "arm", "upper", "lower"].map(|name| scene.with("view", "albedo").find(name).unwrap());
        let mut locals = chain.map(|object| matrix(scene.transform(object).unwrap()));
        let squares = |[base, arm, upper, lower]: [Affine3A; 4]| [base * arm * upper, base * arm * upper * lower];
        for (which, transform) in moves {
            scene.set_transform(chain[which], transform).unwrap();
            locals[which] = matrix(transform);
            assert_shows(&lab.render(&mut scene), lab.camera, &squares(locals));
        }
        scene.save(&folder.path("saved.ron")).unwrap();
        assert_shows(&lab.render(&mut Scene::open(folder.path("saved.ron")).unwrap()), lab.camera, &squares(locals));
    }
}

#[test]
fn what_is_hidden_stays_so_through_time_and_saving_and_comes_back_where_it_has_gone() {
    for is_animated in [false, true] {
        let (folder, mut lab) = (arm(is_animated), lab());
        let mut scene = open_plain(&folder.path("it.ron"));
        let [base, arm, lower] = ["base", "arm", "lower"].map(|name| scene.with("view", "albedo").find(name).unwrap());
        let squares = |base: Vec3| {
            let upper = Affine3A::from_translation(base - Vec3::X)
                * Affine3A::from_scale(Vec3::splat(0.8))
                * Affine3A::from_translation(Vec3::Y);
            [upper, upper * Affine3A::from_translation(2.5 * Vec3::X)]
        };
        scene.set_transform(base, Transform::default()).unwrap();
        scene.set_visible(lower, false).unwrap();
        for time in [0.5, 0.0] {
            assert_shows(&lab.render_at(&mut scene, time), lab.camera, &squares(Vec3::ZERO)[..1]);
        }
        scene.set_visible(arm, false).unwrap();
        assert_eq!(lab.render(&mut scene).sum(), DVec3::ZERO);

        scene.save(&folder.path("saved.ron")).unwrap();
        let mut scene = Scene::open(folder.path("saved.ron")).unwrap();
        assert_eq!(lab.render(&mut scene).sum(), DVec3::ZERO);
        scene.set_transform(base, Transform::at([0.0, -2.0, 0.0])).unwrap();
        lab.render(&mut scene);
        scene.set_visible(arm, true).unwrap();
        assert_shows(&lab.render(&mut scene), lab.camera, &squares(-2.0 * Vec3::Y)[..1]);
        scene.set_visible(lower, true).unwrap();
        assert_shows(&lab.render(&mut scene), lab.camera, &squares(-2.0 * Vec3::Y));
    }
}

#[test]
fn lights_are_added_moved_and_removed_and_a_saved_scene_has_those_that_are_left() {
    let (folder, mut lab) = (Folder::new(), lab());
    let wall = r#"(shape: Plane(size: (40, 40)), rotation: (90, 0, 0), material: "it")"#;
    let red = r#"(name: "red", position: (0, 0, 2), light: Point(candela: 3, color: (1, 0, 0)))"#;
    let rest = r#"materials: {"it": (specular: 0)}, edits: [Light("red", "intensity", "9")]"#;
    folder.write("it.ron", &format!("Scene(version: 2, {rest}, entities: [{wall}, {red}])"));
    let (mut scene, camera) = (open_plain(&folder.path("it.ron")), lab.camera);
    let lit_by = |lamps: Vec<(DVec3, DVec3)>| {
        move |pixel| {
            let point = camera.on_plane(pixel, DVec3::Z)?;
            Some(
                lamps.iter().map(|(place, candela)| candela * place.z / place.distance(point).powi(3)).sum::<DVec3>()
                    / std::f64::consts::PI,
            )
        }
    };
    let lamp = |name, color| Entity::new(name).light(Light::point(4.0).color(color)).position([2.0, 0.0, 1.0]);
    let [green, blue] =
        [lamp("green", [0.0, 1.0, 0.0]), lamp("blue", [0.0, 0.0, 1.0])].map(|it| scene.add(it).unwrap());
    scene.set_transform(blue, Transform::at([-2.0, 1.0, 3.0])).unwrap();
    scene.set_light("blue", "intensity", "8").unwrap();
    scene.set_light("green", "intensity", "5").unwrap();
    let all =
        [([0.0, 0.0, 2.0], 9.0 * DVec3::X), ([2.0, 0.0, 1.0], 5.0 * DVec3::Y), ([-2.0, 1.0, 3.0], 8.0 * DVec3::Z)];
    let (all, tolerance) = (all.map(|(place, candela)| (DVec3::from(place), candela)), Tolerance::relative(0.01));
    lab.render(&mut scene).assert_matches(tolerance, lit_by(all.into()));

    scene.remove(green).unwrap();
    scene.remove(scene.find("red").unwrap()).unwrap();
    lab.render(&mut scene).assert_matches(tolerance, lit_by(all[2..].into()));
    assert!(scene.set_visible(green, true).is_err());
    scene.save(&folder.path("saved.ron")).unwrap();
    lab.render(&mut Scene::open(folder.path("saved.ron")).unwrap()).assert_matches(tolerance, lit_by(all[2..].into()));
}

#[test]
fn an_instance_or_a_new_shape_can_be_added_and_a_refused_one_changes_nothing() {
    let (mut builder, mut lab) = (SceneBuilder::new(), lab());
    builder.mesh("square", square()).unwrap();
    builder.material("white", Material::new());
    let first = builder.entity(Entity::new("first").mesh("square"));
    let mut scene = builder.build().unwrap();
    scene.set_plain();
    lab.render(scene.with("view", "albedo"));
    scene.add(Entity::new("second").mesh("square").position([3.0, 0.0, 0.0])).unwrap();
    assert!(
        scene.add(Entity::new("wrong").mesh("square").material("whit")).unwrap_err().to_string().contains("`white`")
    );
    assert!(scene.set_transform(first, Transform { rotation: [0.0; 4], ..Transform::default() }).is_err());
    let plane = Entity::new("third").field("shape", "Plane(size: (2, 2))").field("rotation", "(90, 0, 0)");
    scene.add(plane.material("white").position([-3.0, 1.0, 0.0])).unwrap();
    let places = [Vec3::ZERO, Vec3::new(3.0, 0.0, 0.0), Vec3::new(-3.0, 1.0, 0.0)];
    assert_shows(&lab.render(&mut scene), lab.camera, &places.map(Affine3A::from_translation));
    assert!(scene.save(&Folder::new().path("it.ron")).unwrap_err().to_string().contains("from memory"));
}
