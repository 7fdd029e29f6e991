//! Shader scripts, against the game's formulas worked out one pass at a time.

use std::f64::consts::TAU;

use glam::{DVec2, DVec4, dvec2};

use super::level::COLORS;
use super::*;
use crate::support::{linear_from_srgb, srgb_from_linear};

fn color(index: usize) -> DVec4 {
    DVec4::from(COLORS[index].map(f64::from)) / 255.0
}

/// OpenGL's blending, into a picture without alpha.
fn blended(factors: &str, source: DVec4, destination: DVec3) -> DVec3 {
    let factor = |name: &str| {
        let plain = match name.trim_start_matches("GL_").trim_start_matches("ONE_MINUS_") {
            "ZERO" => DVec3::ZERO,
            "ONE" | "DST_ALPHA" => DVec3::ONE,
            "SRC_ALPHA" => DVec3::splat(source.w),
            "SRC_COLOR" => source.truncate(),
            _ => destination,
        };
        if name.contains("MINUS") { 1.0 - plain } else { plain }
    };
    let (own, rest) = factors.split_once(' ').unwrap();
    (source.truncate() * factor(own) + destination * factor(rest)).min(DVec3::ONE)
}

const BLENDS: [&str; 8] = [
    "GL_ONE GL_ONE",
    "GL_DST_COLOR GL_ZERO",
    "GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA",
    "GL_DST_COLOR GL_SRC_COLOR",
    "GL_ONE GL_SRC_ALPHA",
    "GL_ONE_MINUS_DST_COLOR GL_ONE",
    "GL_DST_COLOR GL_ONE_MINUS_DST_ALPHA",
    "GL_ONE_MINUS_SRC_ALPHA GL_ONE_MINUS_SRC_COLOR",
];

#[test]
fn stages_blend_in_gamma_space() {
    let lab = &mut lab();
    // Each blend over another, and then as many as a shader may have.
    for blends in BLENDS.windows(2).chain([&BLENDS[..7]]) {
        let (mut script, mut expected) = ("{ map a }".to_owned(), color(0).truncate());
        for (index, blend) in (1..).zip(blends) {
            script += &format!("{{ map {}; blendFunc {blend} }}", ["a", "b", "c"][index % 3]);
            expected = blended(blend, color(index % 3), expected);
        }
        let level = Level::showing(&script);
        level.picture(lab, 0.0).assert_matches(ONE_STEP, |_| Some(255.0 * expected));
        level.picture_in_a_scene(lab).assert_matches(ONE_STEP, |_| Some(255.0 * expected));
    }
}

fn before_grey(blend: &str, behind: u8) -> Level {
    let mut level = Level::showing(&format!("{{ map a; blendFunc {blend} }}"));
    level.script += "behind { { map grey } }";
    level.faces.push(Face::wall("behind", 200.0));
    level.with_color("grey", [behind; 4])
}

#[test]
fn a_map_alone_blends_with_what_is_behind_as_the_game_does() {
    let lab = &mut lab();
    for (blend, behind) in BLENDS.into_iter().flat_map(|blend| [(blend, 26), (blend, 140)]) {
        let expected = 255.0 * blended(blend, color(0), DVec3::splat(f64::from(behind) / 255.0));
        before_grey(blend, behind).picture(lab, 0.0).assert_matches(Tolerance::absolute(1.5), |_| Some(expected));
    }
    assert!(!lab.has_run("develop"));
}

#[test]
fn in_a_scene_blending_with_what_is_behind_is_linear_and_fitted_to_the_game() {
    let lab = &mut lab();
    let mut over = |blend: &str, behind: u8| before_grey(blend, behind).picture_in_a_scene(lab);
    for blend in BLENDS {
        let expected = 255.0 * blended(blend, color(0), DVec3::splat(26.0 / 255.0));
        // A filter has no light of its own to make up the difference, and no light can be taken away.
        let steps = if blend.starts_with("GL_DST_COLOR") { 11.0 } else { 5.0 };
        over(blend, 26).assert_matches(Tolerance::absolute(steps), |_| Some(expected));
    }
    let filtered = 255.0 * blended(BLENDS[1], color(0), DVec3::splat(0.5));
    over("filter", 128).assert_matches(ONE_STEP, |_| Some(filtered));
    let added = linear_from_srgb([226, 146, 66]) - linear_from_srgb([26; 3]) + linear_from_srgb([100; 3]);
    over("add", 100).assert_matches(ONE_STEP, |_| Some(srgb_from_linear(added)));
}

#[test]
fn alpha_tests_cut_holes_in_which_later_stages_do_not_show() {
    let lab = &mut lab();
    for (test, keeps_left) in [("GE128", false), ("LT128", true)] {
        let mut level =
            Level::showing(&format!("{{ map ramp; alphaFunc {test} }} {{ map b; blendFunc filter; depthFunc equal }}"));
        level.script += "behind { { map c } }";
        level.faces.push(Face::wall("behind", 200.0));
        level.picture(lab, 0.0).assert_matches(ONE_STEP, |pixel| {
            let kept = ramp_at(uv(pixel))? * color(1).truncate();
            Some(if (pixel.x < SIDE / 2) == keeps_left { kept } else { 255.0 * color(2).truncate() })
        });
    }
}

#[test]
fn colours_and_alphas_are_generated() {
    const TIME: f64 = 1.3;
    // A phase of 0.1 and a frequency of 0.4 make 0.62 of a period.
    let wave = |value: f64| DVec3::splat(0.5 + 0.4 * value);
    let vertex = dvec3(40.0, 120.0, 200.0) / 255.0;
    let cases = [
        ("rgbGen const ( 0.2 0.5 0.9 )", dvec3(0.2, 0.5, 0.9)),
        ("rgbGen wave sin 0.5 0.4 0.1 0.4", wave((TAU * 0.62).sin())),
        ("rgbGen wave triangle 0.5 0.4 0.1 0.4", wave(-0.48)),
        ("rgbGen wave square 0.5 0.4 0.1 0.4", wave(-1.0)),
        ("rgbGen wave sawtooth 0.5 0.4 0.1 0.4", wave(0.62)),
        ("alphaGen wave inverseSawtooth 0.5 0.4 0.1 0.4", wave(0.38)),
        ("rgbGen wave sin 3 0 0 0; alphaGen const 0.3", DVec3::splat(0.3)),
        ("rgbGen exactVertex", vertex),
        ("rgbGen vertex", vertex * 0.4),
        ("rgbGen oneMinusVertex; alphaGen oneMinusVertex", (1.0 - vertex) * 0.6),
        ("alphaGen portal 400", DVec3::splat(3f64.sqrt() / 4.0)),
    ];
    let lab = &mut lab();
    for (lines, expected) in cases {
        let script = format!("{{ map a }} {{ map $whiteimage; blendFunc GL_SRC_ALPHA GL_ZERO; {lines}; }}");
        Level::showing(&script).picture(lab, TIME).assert_matches(ONE_STEP, |_| Some(255.0 * expected));
    }
}

#[test]
fn texture_coordinates_are_generated_and_modified_in_order() {
    const TIME: f64 = 1.5;
    type Formula = fn(DVec2, DVec3) -> DVec2;
    let cases: [(&str, Formula); 8] = [
        ("tcMod scroll 0.1 -0.3; tcMod scale 0.5 0.8", |uv, _| (uv + dvec2(0.15, 0.55)) * dvec2(0.5, 0.8)),
        ("tcMod scale 0.5 0.8; tcMod scroll 0.1 -0.3", |uv, _| uv * dvec2(0.5, 0.8) + dvec2(0.15, 0.55)),
        ("tcMod rotate 20", |uv, _| DVec2::from_angle(-TAU / 12.0).rotate(uv - 0.5) + 0.5),
        ("tcMod stretch sawtooth 1 1 0 0.2", |uv, _| (uv - 0.5) / 1.3 + 0.5),
        ("tcMod transform 0.6 0.1 0.2 0.7 0.05 0.15", |uv, _| {
            dvec2(0.6, 0.1) * uv.x + dvec2(0.2, 0.7) * uv.y + dvec2(0.05, 0.15)
        }),
        ("tcMod turb 0 0.2 0.1 0.3; tcMod scale 0.5 0.9", |uv, at| {
            (uv + 0.2 * (TAU * (dvec2(at.x + at.z, at.y) / 1024.0 + 0.55)).map(f64::sin)) * dvec2(0.5, 0.9)
        }),
        ("tcGen vector ( 0.005 0.002 0 ) ( 0.003 0 0.001 )", |_, at| dvec2(0.5 + 0.002 * at.y, 0.3 + 0.001 * at.z)),
        ("tcGen environment", |_, at| 0.5 + dvec2(at.y, -at.z) / at.length() / 2.0),
    ];
    let lab = &mut lab();
    for (lines, formula) in cases {
        let mut level = Level::showing(&format!("{{ map ramp; {lines}; }}"));
        level.faces[0].cells = 24;
        let picture = level.picture(lab, TIME);
        picture.assert_matches(Tolerance::absolute(1.5), |pixel| ramp_at(formula(uv(pixel), 100.0 * ray(pixel))));
    }
    let clamped = Level::showing("{ clampMap ramp; tcMod scroll 0.5 0 }").picture(lab, 1.0);
    clamped.assert_matches(ONE_STEP, |pixel| ramp_at(uv(pixel)).map(|it| it.with_x((it.x + 128.0).min(254.0))));
}

#[test]
fn an_animated_picture_steps_through_its_frames() {
    let (lab, level) = (&mut lab(), Level::showing("{ animMap 2 a.tga b.tga c.tga }"));
    for (time, frame) in [(0.4, 0), (0.6, 1), (1.4, 2), (1.6, 0)] {
        level.picture(lab, time).assert_matches(ONE_STEP, |_| Some(255.0 * color(frame).truncate()));
    }
}

#[test]
fn baked_light_is_shifted_up_and_keeps_its_hue() {
    let lab = &mut lab();
    let lightmaps = vec![[0; 3], [20, 40, 60], [0; 3], [0; 3], [0; 3], [50, 100, 200]];
    for (lightmap, light) in
        [(1, dvec3(80.0, 160.0, 240.0)), (5, dvec3(63.0, 127.0, 255.0)), (-3, dvec3(40.0, 120.0, 200.0))]
    {
        let level =
            Level { lightmaps: lightmaps.clone(), ..Level::new("", [Face { lightmap, ..Face::wall("a", 100.0) }]) };
        level.picture(lab, 0.0).assert_matches(ONE_STEP, |_| Some(light * color(0).truncate()));
    }
}

#[test]
fn surfaces_are_drawn_in_their_sort_order_and_from_their_sides() {
    let lab = &mut lab();
    let mut middle = |first: &str, second: &str| {
        let over = "blendFunc GL_ONE GL_ONE_MINUS_SRC_ALPHA";
        let script = format!("one {{ {first}\n {{ map red\n {over} }} }} two {{ {second}\n {{ map blue\n {over} }} }}");
        let level = Level::new(&script, [Face::wall("one", 100.0), Face::wall("two", 200.0)]);
        level.with_color("red", [255, 0, 0, 255]).with_color("blue", [0, 0, 255, 255]).picture(lab, 0.0).middle()
            / 255.0
    };
    assert_eq!(middle("sort additive", ""), DVec3::X);
    assert_eq!(middle("sort banner", ""), DVec3::Z);
    assert_eq!(middle("sort 12", "sort nearest"), DVec3::Z);
    assert_eq!(middle("sort additive\n cull back", "cull none"), DVec3::Z);
}

#[test]
fn a_decal_wins_over_the_wall_that_it_lies_in() {
    let frame = [glam::vec3(60.0, 90.0, 90.0), glam::vec3(130.0, -290.0, 0.0), glam::vec3(17.0, 0.0, -290.0)];
    let faces = [Face { frame, cells: 7, ..Face::wall("decal", 1.0) }, Face { frame, ..Face::wall("wall", 1.0) }];
    let level = Level::new("decal { polygonOffset { map a } } wall { { map b } }", faces);
    let picture = level.picture(&mut lab(), 0.0);
    picture.assert_matches(ONE_STEP, |pixel| (picture.at(pixel) != DVec3::ZERO).then(|| 255.0 * color(0).truncate()));
}
