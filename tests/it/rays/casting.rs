//! The structures, through rays of our own choosing.

use ashlight::{Ray, Scene};
use glam::{DVec3, Vec3, dvec3, vec3};
use serde_json::json;

use super::KINDS;
use crate::support::{Camera, Gltf, Lab, Solids, With, arm, assert_near, scene, scene_with};

fn lab() -> Lab {
    Lab::new(Camera::front(4.0).sized(8, 8))
}

/// Seeded, from -1 to 1.
fn numbers(seed: u64) -> impl FnMut() -> f32 {
    let mut state = 48_271 * (seed + 1);
    move || {
        state = state * 48_271 % 0x7fff_ffff;
        state as f32 / 0x4000_0000 as f32 - 1.0
    }
}

fn ray(origin: Vec3, direction: Vec3) -> Ray {
    Ray { origin: origin.into(), direction: direction.into(), reach: f32::INFINITY }
}

fn soup(corners: &[Vec3]) -> Scene {
    let mut gltf = Gltf::default();
    let positions = gltf.floats(&Vec::from_iter(corners.iter().map(Vec3::to_array)));
    gltf.show(json!({"attributes": {"POSITION": positions}}), json!({}), json!({}));
    gltf.open()
}

/// `None` is a miss.
fn distances(lab: &mut Lab, scene: &mut Scene, time: f64, rays: &[Ray]) -> Vec<Option<f32>> {
    // The frame lets the lab count validation messages.
    lab.render_at(scene, time);
    lab.renderer.nearest_hits(scene, time, rays).unwrap().iter().map(|hit| hit.map(|it| it.distance)).collect()
}

/// But for the odd ray through an edge.
#[track_caller]
fn assert_as_parry(found: &[Option<f32>], rays: &[Ray], corners: &[DVec3]) {
    let indices = (0..corners.len() as u32 / 3).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
    let solids = Solids::default().triangles(corners, indices.collect());
    let is_wrong = |(found, ray): &(&Option<f32>, &Ray)| {
        let [origin, direction] = [ray.origin, ray.direction].map(|it| Vec3::from(it).as_dvec3());
        match (found, solids.cast(origin, direction.normalize())) {
            (Some(found), Some(hit)) => (f64::from(*found) - hit.point.distance(origin)).abs() > 2e-3,
            (found, hit) => found.is_some() || hit.is_some(),
        }
    };
    let (wrong, hits) = (found.iter().zip(rays).filter(is_wrong).count(), found.iter().flatten().count());
    assert!(wrong * 1000 <= rays.len() && hits * 20 > rays.len(), "{wrong} of {} are wrong, {hits} hit", rays.len());
}

#[test]
fn rays_find_the_nearest_of_a_seeded_soup_of_small_thin_flat_and_repeated_triangles() {
    let mut lab = lab();
    for seed in 0..4 {
        let mut next = numbers(seed);
        let mut point = || vec3(next(), next(), next());
        let mut corners = Vec::new();
        for index in 0..[1, 3, 300, 3000][seed as usize] {
            let (a, size) = (point(), [1.5, 0.3, 0.05][index % 3]);
            let [b, c] = [a + size * point(), a + size * point()];
            corners.extend(match index % 7 {
                3 => [a, a + 4.0 * point(), a + 0.01 * point()],
                4 => [a, b, b],
                5 => [a, b.with_y(a.y), c.with_y(a.y)],
                6 => [0, 1, 2].map(|corner| corners[corners.len() - 3 + corner]),
                _ => [a, b, c],
            });
        }
        let aimed = |index: usize| {
            let target =
                corners.as_chunks::<3>().0[index % (corners.len() / 3)].iter().sum::<Vec3>() / 3.0 + 0.1 * point();
            // Every fourth runs along an axis.
            let origin = if index.is_multiple_of(4) { target + 3.0 * Vec3::AXES[index / 4 % 3] } else { 2.0 * point() };
            ray(origin, target - origin)
        };
        let (rays, mut scene) = (Vec::from_iter((0..4000).map(aimed)), soup(&corners));
        for kind in KINDS {
            let found = distances(&mut lab, scene.with("rays", kind), 0.0, &rays);
            assert_as_parry(&found, &rays, &Vec::from_iter(corners.iter().map(|it| it.as_dvec3())));
        }
    }
}

#[test]
fn a_hundred_thousand_equal_or_nested_triangles_neither_hang_the_build_nor_hide_a_hit() {
    let triangle = [vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), vec3(0.0, 1.0, 0.0)];
    let equal = triangle.repeat(100_000);
    // Each is a little larger than the last, and behind it.
    let nested =
        (0..100_000).flat_map(|step| triangle.map(|it| it * (1.0 + 1e-4 * step as f32) - Vec3::Z * 1e-4 * step as f32));
    for corners in [equal, nested.collect()] {
        let rays = [ray(Vec3::Z, -Vec3::Z), ray(vec3(50.0, 0.0, 1.0), -Vec3::Z)];
        assert_eq!(distances(&mut lab(), soup(&corners).with("rays", "compute"), 0.0, &rays), [Some(1.0), None]);
    }
}

#[test]
fn no_ray_slips_through_the_edges_and_corners_of_a_closed_mesh() {
    const CELLS: i32 = 12;
    for (size, center) in [(1e-3, Vec3::ZERO), (1.0, vec3(300.0, 0.0, -200.0)), (1e4, Vec3::ZERO)] {
        // A cube's lattice, pushed out onto a sphere.
        let vertex = |place: glam::IVec3| center + size * (place.as_vec3() - CELLS as f32 / 2.0).normalize();
        let mut corners = Vec::new();
        for (face, cell) in (0..6).flat_map(|face| (0..CELLS * CELLS).map(move |cell| (face, cell))) {
            let at = |[x, y]: [i32; 2]| {
                let mut place = [face / 3 * CELLS, cell % CELLS + x, cell / CELLS + y];
                place.rotate_right(face as usize % 3);
                vertex(place.into())
            };
            corners.extend([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]].map(at));
        }
        let (mut next, mut scene) = (numbers(5), soup(&corners));
        let through = |index: usize| {
            let (origin, first) = (center + 0.5 * size * vec3(next(), next(), next()), index % corners.len() / 3 * 3);
            let along = if index.is_multiple_of(2) { 0.0 } else { next().abs() };
            ray(origin, corners[first + index % 3].lerp(corners[first + (index + 1) % 3], along) - origin)
        };
        let rays = Vec::from_iter((0..40_000).map(through));
        let found = distances(&mut lab(), scene.with("rays", "compute"), 0.0, &rays);
        assert_eq!(found.iter().filter(|it| it.is_none()).count(), 0, "at a size of {size}");
    }
}

#[test]
fn rays_follow_a_skin_through_time_in_any_order() {
    let (mut lab, mut next) = (lab(), numbers(1));
    let rays =
        Vec::from_iter((0..3000).map(|_| ray(vec3(1.5 * next(), 1.5 * next(), 3.0), vec3(0.1 * next(), 0.0, -1.0))));
    for kind in KINDS {
        let mut scene = arm::bending_arm().open();
        for time in [0.0, 0.7, 0.3] {
            let corners = Vec::from_iter(Gltf::SQUARE.map(|rest| arm::bent(rest, time).1));
            assert_as_parry(&distances(&mut lab, scene.with("rays", kind), time, &rays), &rays, &corners);
        }
    }
}

#[test]
fn moving_one_instance_among_thousands_uploads_next_to_nothing() {
    let crowd =
        "(shape: Sphere(radius: 0.1, segments: 8), position: (0, -9, 0), copies: Scatter(count: 3000, radius: (0, 9)))";
    let mover = "(shape: Box(size: (1, 1, 1)), motion: [Sway(offset: (0, 0, 1), period: 4)])";
    let mut lab = lab();
    for kind in KINDS {
        let mut scene = scene(&format!("entities: [{crowd}, {mover}]"));
        scene.with("rays", kind).with("renderer", "path").with("path.samples", 1);
        let probe = [ray(Vec3::Z * 3.0, -Vec3::Z)];
        let [before, after] = [1.0, 3.0].map(|time| distances(&mut lab, &mut scene, time, &probe)[0].unwrap());
        assert_near(f64::from((before - after).abs()), 2.0, 1e-4);
        lab.render_at(&mut scene, 3.5);
        assert!(lab.stats().upload_bytes < 4096, "{} bytes", lab.stats().upload_bytes);
    }
}

#[test]
fn what_is_moved_out_of_a_shared_tree_leaves_it_without_a_rebuild() {
    let mut scene =
        scene("entities: [(shape: Grid(size: (9, 9), segments: 100)), (shape: Box(size: (1, 1, 1)), name: \"box\")]");
    scene.with("rays", "compute").with("renderer", "path").with("path.samples", 1);
    let mut lab = Lab::new(Camera::new([0.0, 6.0, 1.0], DVec3::ZERO).sized(8, 8));
    let rays = [0.1, 2.0].map(|x| ray(vec3(x, 3.0, 0.1), -Vec3::Y));
    let before = distances(&mut lab, &mut scene, 0.0, &rays);
    assert_eq!(scene.select_at([0.0, 0.0], 1.0).as_deref(), Some("box"));
    let across = 2.0 / 37f32.sqrt() / (lab.camera.fov_degrees as f32 / 2.0).to_radians().tan();
    scene.drop_at([across, 0.0], 1.0).unwrap();
    lab.render(&mut scene);
    // The floor's tree has a megabyte.
    assert!(lab.stats().upload_bytes < 20_000, "{} bytes", lab.stats().upload_bytes);
    let after = distances(&mut lab, &mut scene, 0.0, &rays);
    for (found, expected) in before.into_iter().chain(after).zip([2.5, 3.0, 3.0, 2.0]) {
        assert_near(found.unwrap().into(), expected, 0.01);
    }
}

#[test]
fn what_is_spawned_mirrored_or_flattened_is_met_where_it_is() {
    let fields = r#"entities: [(shape: Box(size: (1, 1, 1)), stretch: (-1, 1, 3), position: (-2, 0, 0))],
        actions: [(on: [Time(at: 1)], do: Spawn((shape: Cone(radius: 1, height: 2), rotation: (90, 0, 0))))]"#;
    let rays = [ray(vec3(-2.0, 0.0, 3.0), -Vec3::Z), ray(vec3(0.0, 0.0, -3.0), Vec3::Z)];
    let mut flat = Gltf::default();
    flat.show_square(json!({}), json!({"scale": [1, 1, 0]}));
    for kind in KINDS {
        let (mut lab, mut scene) = (lab(), scene(fields));
        let mut rounded = |scene: &mut Scene, time| {
            Vec::from_iter(
                distances(&mut lab, scene.with("rays", kind), time, &rays)
                    .iter()
                    .map(|it| it.map(|it| (it * 1e3).round())),
            )
        };
        assert_eq!(rounded(&mut scene, 0.0), [Some(1500.0), None]);
        assert_eq!(rounded(&mut scene, 2.0), [Some(1500.0), Some(2000.0)]);
        assert_eq!(rounded(&mut scene, 0.5), [Some(1500.0), None]);
        assert_eq!(rounded(&mut flat.open(), 0.0), [None, Some(3000.0)]);
    }
}

#[test]
fn transmittance_is_the_product_of_the_layers_up_to_its_end() {
    let panel = |z: f32, material: &str| {
        format!(r#"(shape: Plane(size: (2, 2)), rotation: (90, 0, 0), position: (0, 0, {z}), material: "{material}")"#)
    };
    let panels = [(3.0, "veil"), (2.0, "hole"), (1.0, "pane"), (0.0, "veil"), (-1.0, "hole"), (-1.0, "wall")];
    let mut scene = scene(&format!(
        r#"materials: {{"veil": (alpha: 0.25), "hole": (alpha: 0.2, cutoff: 0.5), "wall": (),
            "pane": (color: (1, 0.5, 0.25), transmission: 1, roughness: 0)}}, entities: [{}]"#,
        panels.map(|(z, material)| panel(z, material)).join(", ")
    ));
    let pane = dvec3(1.0, 0.5, 0.25) * 0.96;
    let expected = [DVec3::ONE, DVec3::splat(0.75), DVec3::splat(0.75), 0.75 * pane, 0.75 * 0.75 * pane, DVec3::ZERO];
    let rays = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5].map(|reach| Ray { reach, ..ray(Vec3::Z * 4.0, -Vec3::Z) });
    for kind in KINDS {
        let mut lab = lab();
        lab.render(scene.with("rays", kind));
        for (found, expected) in lab.renderer.transmittances(&mut scene, 0.0, &rays).unwrap().into_iter().zip(expected)
        {
            assert!(Vec3::from(found).as_dvec3().abs_diff_eq(expected, 2e-3), "{found:?}, not {expected}");
        }
    }
}

#[test]
fn a_ray_without_a_direction_is_refused() {
    let (mut lab, mut scene) = (lab(), scene_with("", "(shape: Sphere(radius: 1))"));
    lab.render(&mut scene);
    let error =
        lab.renderer.nearest_hits(&mut scene, 0.0, &[ray(Vec3::Z, Vec3::Z), ray(Vec3::Z, Vec3::ZERO)]).unwrap_err();
    assert!(error.to_string().contains("ray 1 needs"), "{error}");
}
