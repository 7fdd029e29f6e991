//! Deforms, skies, fog, flares and brush models, and maps among the rest of a scene.

use std::f64::consts::TAU;

use ashlight::Scene;
use glam::{Vec3, dvec2, vec3};
use image::{Rgba, RgbaImage};

use super::level::png;
use super::*;
use crate::support::{With, open_plain};

/// Each pixel's distance along the view, in map units. The near plane is at 0.32.
fn distances(lab: &mut Lab) -> crate::support::Image {
    lab.image("gbuffer.depth").map(|_, depth| DVec3::splat(0.32 / depth.x))
}

#[test]
fn deforms_move_vertices() {
    type Push = fn(DVec3) -> f64;
    // Towards the eye, at one second, for a point of the wall at rest.
    let cases: [(&str, Push); 3] = [
        ("wave 400 sin 2 9 0.1 0.2", |at| 2.0 + 9.0 * (TAU * (0.3 + at.element_sum() / 400.0)).sin()),
        ("bulge 5 8 2", |at| 8.0 * (5.0 * (0.5 - at.y / 200.0) + 2.0).sin()),
        ("move -20 0 0 sawtooth 0.1 1 0 0.3", |_| 8.0),
    ];
    let lab = &mut lab();
    for (line, push) in cases {
        let mut level = Level::showing(&format!("deformVertexes {line}; {{ map a }}"));
        level.faces[0].cells = 40;
        level.picture(lab, 1.0);
        distances(lab).assert_matches(Tolerance::absolute(0.1), |pixel| {
            let distance = (0..30).fold(100.0, |distance, _| 100.0 - push((ray(pixel) * distance).with_x(100.0)));
            (ray(pixel).with_x(0.0).abs().max_element() < 0.85).then_some(DVec3::splat(distance))
        });
    }
}

#[test]
fn sprites_turn_to_the_camera() {
    let lab = &mut lab();
    // Both stand edge on. The first is a square of 100, and the second is 50 wide and 100 high.
    for (kind, width) in [("autosprite", 100.0), ("autosprite2", 50.0)] {
        let mut level = Level::showing(&format!("deformVertexes {kind}; {{ map ramp }}"));
        level.faces[0].frame = [vec3(100.0 - width / 2.0, 0.0, 50.0), Vec3::X * width, Vec3::NEG_Z * 100.0];
        level.picture(lab, 0.0).assert_matches(Tolerance::absolute(1.5), |pixel| {
            let on_sprite = (uv(pixel) - 0.5) * dvec2(200.0 / f64::from(width), 2.0);
            if on_sprite.abs().max_element() > 0.5 { Some(DVec3::ZERO) } else { ramp_at(on_sprite + 0.5) }
        });
    }
}

/// Inside a box of sky.
fn under_sky(body: &str) -> Level {
    let side = |axis: usize, sign: f32| {
        let [normal, right, down] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3] * 100.0);
        Face { frame: [sign * normal - right - down, 2.0 * right, 2.0 * down], ..Face::wall("it", 1.0) }
    };
    let faces = (0..6).map(|index| side(index / 2, [-1.0, 1.0][index % 2])).collect();
    Level { faces, ..Level::showing(&format!("cull none; {body}")) }
}

fn in_scene(direction: DVec3) -> DVec3 {
    dvec3(direction.x, direction.z, -direction.y)
}

#[test]
fn the_path_tracer_has_a_levels_sky_behind_it() {
    let (lab, scene) = (&mut lab(), &mut under_sky("skyParms - 700 -; { map ramp }").open());
    let drawn = lab.render(scene);
    let traced = lab.render(scene.with("renderer", "path").with("path.samples", 8));
    assert!(drawn.mean().x > 0.05 && traced.mean().abs_diff_eq(drawn.mean(), 0.01), "{}", traced.mean());
}

#[test]
fn a_sky_box_has_each_picture_on_its_side_and_upright() {
    // The direction of each side's middle, and those in which its picture runs right and down.
    let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
    let sides = [
        ("rt", x, -y, -z),
        ("lf", -x, y, -z),
        ("bk", y, x, -z),
        ("ft", -y, -x, -z),
        ("up", z, -y, x),
        ("dn", -z, -y, -x),
    ];
    let mut level = under_sky("skyParms env/box - -");
    for (index, (name, ..)) in (0..).zip(sides) {
        let picture =
            RgbaImage::from_fn(64, 64, |x, y| Rgba([4 * x + 2, 4 * y + 2, 40 * index, 255].map(|it| it as u8)));
        level = level.with_file(&format!("env/box_{name}.png"), png(&picture));
    }
    let (lab, scene) = (&mut lab(), &mut level.open());
    for towards in [DVec3::ONE, -DVec3::ONE] {
        lab.camera = Camera { fov_degrees: 90.0, ..Camera::new(DVec3::splat(0.7), 0.7 + towards).sized(SIDE, SIDE) };
        lab.render(scene);
        lab.picture().assert_matches(Tolerance::absolute(1.5), |pixel| {
            let along = |direction| lab.camera.ray(pixel).dot(in_scene(direction));
            let (index, (_, middle, right, down)) =
                (0..).zip(sides).max_by(|a, b| along(a.1.1).total_cmp(&along(b.1.1)))?;
            Some(ramp_at(0.5 + dvec2(along(right), along(down)) / along(middle) / 2.0)?.with_z(40.0 * f64::from(index)))
        });
    }
}

#[test]
fn clouds_lie_on_a_sphere_and_leave_the_depth_at_infinity() {
    let lab = &mut lab();
    let picture = under_sky("skyParms - 700 -; { map ramp; tcMod scale 0.5 0.4; }").picture(lab, 0.0);
    picture.assert_matches(Tolerance::absolute(1.5), |pixel| {
        let (ray, below) = (ray(pixel).normalize(), DVec3::Z * 4096.0);
        let is_under_clouds = |distance: f64| (below + ray * distance).length() < 4796.0;
        let distance = (0..20).fold(0.0, |low, halving| {
            let next = low + 8192.0 / f64::from(1 << halving);
            if is_under_clouds(next) { next } else { low }
        });
        ramp_at((below + ray * distance).normalize().truncate().map(f64::acos) * dvec2(0.5, 0.4))
    });
    assert_eq!(lab.image("gbuffer.depth").lit().count(), 0);
}

#[test]
fn fog_thickens_with_the_root_of_the_way_through_it() {
    let lab = &mut lab();
    let script = "fog { fogParms ( 0.2 0.9 0.4 ) 400\n } it { { map a } } glow { { map a\n blendFunc add } }";
    for (fog_from, way) in [(-50.0, 100.0), (64.0, 36.0), (150.0, 0.0)] {
        let level = Level { fog_from, ..Level::new(script, [Face { is_in_fog: true, ..Face::wall("it", 100.0) }]) };
        let expected = dvec3(200.0, 120.0, 40.0).lerp(255.0 * dvec3(0.2, 0.9, 0.4), f64::sqrt(way / 400.0));
        level.picture(lab, 0.0).assert_matches(ONE_STEP, |_| Some(expected));
    }
    let faces = [Face { is_in_fog: true, ..Face::wall("glow", 100.0) }, Face::wall("dark", 200.0)];
    let level = Level::new(&format!("{script} dark {{ {{ map grey }} }}"), faces).with_color("grey", [26; 4]);
    level.picture(lab, 0.0).assert_matches(ONE_STEP, |_| Some(26.0 + dvec3(200.0, 120.0, 40.0) / 2.0));
}

#[test]
fn a_flare_fades_with_the_share_of_it_that_is_covered() {
    let lab = &mut lab();
    let mut halo = |cover_at: f32, flares: bool| {
        let faces = [
            Face { is_flare: true, ..Face::wall("flare", 100.0) },
            Face::square("it", vec3(50.0, cover_at, 0.0), 20.0),
        ];
        let level = Level::new("flare { } it { { map a\n rgbGen const ( 0 0 0 ) } }", faces);
        lab.render_own_view(level.open().with("quake3.flares", flares), 0.0).sum()
    };
    let open = halo(40.0, true);
    assert!(open.x > 1.0 && (open / open.x).abs_diff_eq(dvec3(1.0, 0.25, 0.0), 0.01), "{open}");
    assert!(halo(20.0, true).abs_diff_eq(open / 2.0, 0.01 * open.x));
    assert_eq!([halo(0.0, true), halo(40.0, false)], [DVec3::ZERO; 2]);
}

#[test]
fn a_brush_model_stands_where_its_entity_puts_it() {
    let lab = &mut lab();
    let mut level = Level::showing("{ map ramp }");
    level.movable = vec![Face::square("it", vec3(0.0, -500.0, 0.0), 40.0)];
    let alone = level.picture(lab, 0.0);
    level.entities += r#"{ "classname" "trigger_hurt" "model" "*1" "origin" "60 500 0" }"#;
    level.picture(lab, 0.0).assert_same(&alone, Tolerance::EXACT);
    level.entities += r#"{ "classname" "func_static" "model" "*1" "origin" "80 500 0" }"#;
    let picture = level.picture(lab, 0.0);
    level.faces.push(Face::square("it", Vec3::X * 80.0, 40.0));
    level.movable.clear();
    picture.assert_same(&level.picture(lab, 0.0), Tolerance::EXACT);
    assert!(picture.differences(&alone, ONE_STEP) > 900);
}

#[test]
fn visibility_sets_and_the_frustum_leave_faces_out() {
    let level = Level::new("", [Face::wall("a", 100.0), Face::wall("a", -100.0)]);
    let (lab, scene) = (&mut lab(), &mut level.open());
    let mut triangles = |key: &str, value: &str| {
        lab.render_own_view(scene.with(key, value), 0.0);
        lab.stats().triangles
    };
    assert_eq!(triangles("quake3.eye", "0,-1,0,0"), 2);
    assert_eq!(triangles("quake3.eye", "0,1,0,0"), 0);
    assert_eq!(triangles("quake3.visibility", "false"), 2);
    assert_eq!(triangles("culling", "off"), 4);
}

/// The wall, half its size and turned to face +Z, 2 m from the camera, with a ball through its middle.
fn with_ball(folder: &std::path::Path, wall: &str) -> Scene {
    Level::showing(wall).write(folder);
    let text = r##"Scene(version: 1, materials: {"green": (color: "#00ff00", unlit: true)},
        camera: (eye: (0, 0, 2), target: (0, 0, 0), fov: 60), entities: [
        (map: File(path: ".", name: "it"), position: (0, 0, 1.5625), rotation: (0, 90, 0), scale: 0.5),
        (shape: Sphere(radius: 0.5, segments: 64), material: "green", position: (0, 0, -0.3)),
    ])"##;
    std::fs::write(folder.join("scene.ron"), text).unwrap();
    let mut scene = open_plain(&folder.join("scene.ron"));
    scene.with("quake3.visibility", false);
    scene
}

#[test]
fn a_map_shares_its_depth_with_models_and_takes_effects() {
    let folder = tempfile::tempdir().unwrap();
    let (lab, scene) = (&mut lab().in_full_detail(), &mut with_ball(folder.path(), "{ map ramp }"));
    lab.camera = Camera { fov_degrees: 60.0, ..Camera::front(2.0).sized(SIDE, SIDE) };
    let sharp = lab.render(scene);
    lab.picture().assert_matches(Tolerance::absolute(1.5), |pixel| {
        let point = lab.camera.on_plane(pixel, DVec3::Z)?;
        // The wall cuts the ball in a circle of radius 0.4.
        match point.length() {
            ..0.38 => Some(DVec3::Y * 255.0),
            0.44.. => ramp_at(0.5 + dvec2(point.x, -point.y) / 3.125),
            _ => None,
        }
    });

    let scene = &mut Level::showing("{ map ramp; tcMod scale 8 8 }").open();
    let plain = lab.render_own_view(scene, 0.0);
    let mut changed = |focus: f64| {
        let picture = lab.render_own_view(scene.with("dof.enabled", true).with("dof.focus", focus), 0.0);
        picture.differences(&plain, Tolerance::absolute(0.01))
    };
    assert_eq!(changed(100.0 / 32.0), 0);
    assert!(changed(0.2) > 1000 && sharp.lit().count() > 4000);
}

#[test]
fn the_other_views_show_a_map() {
    let level = Level { lightmaps: vec![[9; 3]], ..Level::new("", [Face { lightmap: 0, ..Face::wall("a", 100.0) }]) };
    let (lab, scene) = (&mut lab(), &mut level.open());
    lab.render_own_view(scene.with("view", "albedo"), 0.0);
    lab.picture().assert_matches(ONE_STEP, |_| Some(dvec3(200.0, 120.0, 40.0)));
    let normals = lab.render_own_view(scene.with("view", "normal"), 0.0);
    normals.assert_matches(Tolerance::absolute(0.01), |_| Some(dvec3(0.0, 0.5, 0.5)));
    lab.render_own_view(scene.with("view", "overdraw"), 0.0);
    assert_eq!(lab.buffer::<u32>("overdraw.samples")[0], SIDE * SIDE);
    assert!(lab.render_own_view(scene.with("view", "wireframe"), 0.0).pixels().any(|(_, color)| color.x == 1.0));
}
