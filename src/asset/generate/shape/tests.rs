use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec3, vec3};
use proptest::prelude::*;

use super::Shape;
use crate::asset::generate::testing::*;
use crate::asset::{Aabb, Mesh};

const VASE: &str = "Lathe(profile: [(0, 0), (0.2, 0), (0.32, 0.2), (0.3, 0.45), (0.15, 0.7), (0.12, 0.9), (0, 0.9)])";
const SOLIDS: [&str; 16] = [
    "Box(size: (1, 2, 3))",
    "Box(size: (1, 2, 3), bevel: 0.13)",
    "Box(size: (1, 2, 3), bevel: 9)",
    "Sphere(radius: 0.7)",
    "Cylinder(radius: 0.7, height: 2)",
    "Cylinder(radius: 0.7, height: 2, bevel: 0.1)",
    "Cone(radius: 0.7, height: 2)",
    "Capsule(radius: 0.3, height: 2)",
    "Torus(radius: 1, tube: 0.3)",
    "Knot(radius: 1)",
    VASE,
    "Arch(size: (3, 4, 0.5))",
    "Rock(radius: 1, detail: 1)",
    "Rock(radius: 1, detail: 3)",
    "Coral(radius: 1, ridges: 8, segments: 128)",
    "Conifer(height: 6)",
];
const SHEETS: [&str; 4] = [
    "Plane(size: (2, 3))",
    "Disc(radius: 2)",
    "Grid(size: (2, 3), segments: 5)",
    "Sea(radius: 40, inner: 0.5, segments: 24)",
];

fn mesh(text: &str) -> Mesh {
    parse::<Shape>(text).mesh()
}

/// Every variant, with lengths from `length` in any proportion.
fn shapes(length: impl Strategy<Value = f32> + Clone) -> impl Strategy<Value = String> {
    let lengths = proptest::array::uniform5(length);
    (0..18usize, lengths, 3..24u32, any::<u32>()).prop_map(|(variant, [a, b, c, d, e], segments, seed)| {
        let (p, q, detail) = (1 + seed % 12, 1 + seed / 12 % 12, seed % 4);
        let texts = [
            format!("Plane(size: ({a}, {b}))"),
            format!("Disc(radius: {a}, segments: {segments})"),
            format!("Box(size: ({a}, {b}, {c}), bevel: {d})"),
            format!("Sphere(radius: {a}, segments: {segments})"),
            format!("Cylinder(radius: {a}, height: {b}, bevel: {c}, segments: {segments})"),
            format!("Cone(radius: {a}, height: {b}, segments: {segments})"),
            format!("Capsule(radius: {a}, height: {b}, segments: {segments})"),
            format!("Torus(radius: {a}, tube: {b}, segments: {segments})"),
            format!("Knot(radius: {a}, tube: {b}, p: {p}, q: {q}, segments: {})", 3 + segments / 4),
            format!("Lathe(profile: [(0, -{e}), ({a}, {b}), ({c}, {d}), (0, {e})], crease: {})", seed % 91),
            format!("Arch(size: ({a}, {b}, {c}), opening: ({d}, {e}), segments: {segments})"),
            format!("Rock(radius: {a}, seed: {seed}, detail: {detail})"),
            format!("Conifer(height: {a}, radius: {b}, seed: {seed}, foliage: ({c}, {d}, {e}))"),
            format!("Coral(radius: {a}, seed: {seed}, ridges: {}, segments: {segments})", 8 + seed % 393),
            format!("Grid(size: ({a}, {b}), segments: {segments})"),
            format!("Strip(size: ({a}, {b}), segments: {segments})"),
            format!("Sea(radius: {a}, inner: {b}, segments: {segments})"),
            format!("Tuft(size: ({a}, {b}), radius: {c}, cards: {p}, seed: {seed})"),
        ];
        texts[variant].clone()
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn any_accepted_shape_keeps_the_mesh_contract(
        text in shapes(prop_oneof![Just(1e-6), Just(1e7), (-5.9..6.9f32).prop_map(|power| 10f32.powf(power))]),
    ) {
        assert_contract(&mesh(&text));
    }

    #[test]
    fn solids_are_closed_in_any_proportion(text in shapes(0.05..5.0f32)) {
        let is_sheet = ["Plane", "Disc", "Grid", "Strip", "Sea"].iter().any(|name| text.starts_with(name));
        prop_assert_eq!(is_closed(&mesh(&text)), !is_sheet);
    }
}

#[test]
fn solids_have_their_closed_form_volumes() {
    let ball = |radius: f64| 4.0 / 3.0 * PI * radius.powi(3);
    // The core, a slab on each face, a quarter rod on each edge and an eighth of a ball on each corner.
    let rounded_box = 0.6 * 1.6 * 2.6 + 0.4 * (0.96 + 4.16 + 1.56) + PI * 0.04 * (0.6 + 1.6 + 2.6) + ball(0.2);
    // Pappus: each rim loses a square less a quarter disc, whose centroid is 0.2234 bevels in from the side.
    let bevelled = PI * 2.0 - 2.0 * (1.0 - PI / 4.0) * 0.09 * TAU * (1.0 - 0.2234 * 0.3);
    let cases = [
        ("Box(size: (1, 2, 3))", 6.0),
        ("Box(size: (1, 2, 3), bevel: 0.2)", rounded_box),
        ("Sphere(radius: 2, segments: 200)", ball(2.0)),
        ("Cylinder(radius: 1, height: 2, segments: 200)", TAU),
        ("Cylinder(radius: 1, height: 2, bevel: 0.3, segments: 200)", bevelled),
        ("Cone(radius: 1, height: 3, segments: 200)", PI),
        ("Capsule(radius: 0.5, height: 3, segments: 200)", PI * 0.25 * 2.0 + ball(0.5)),
        ("Torus(radius: 2, tube: 0.5, segments: 200)", TAU * 2.0 * PI * 0.25),
        ("Lathe(profile: [(0, 1), (2, 1), (1, 4), (0, 4)], segments: 200)", 7.0 * PI),
        ("Lathe(profile: [(0, 4), (1, 4), (2, 1), (0, 1)], segments: 200)", 7.0 * PI),
        ("Arch(size: (3, 4, 0.5), opening: (2, 3))", 0.5 * (12.0 - 4.0 - PI / 2.0)),
        ("Knot(radius: 1, tube: 0.1, segments: 64)", trefoil_length() * PI * 0.01),
        ("Knot(radius: 1, tube: 0.1, p: 4, q: 6, segments: 64)", trefoil_length() * PI * 0.01),
    ];
    for (text, expected) in cases {
        // A polygon of n sides is (2π/n)²/6 short of its circle: 0.16% for the coarsest here.
        let measured = volume(&mesh(text));
        assert!((measured / expected - 1.0).abs() < 0.0025, "{text}: {measured}, not {expected}");
    }
}

fn trefoil_length() -> f64 {
    let point = |step: u32| {
        let angle = TAU * f64::from(step) / 4000.0;
        let reach = 0.68 + 0.32 * (3.0 * angle).cos();
        DVec3::new(reach * (2.0 * angle).cos(), 0.32 * (3.0 * angle).sin(), reach * (2.0 * angle).sin())
    };
    (0..4000).map(|step| point(step).distance(point(step + 1))).sum()
}

#[test]
fn a_lathe_curves_through_gentle_corners() {
    let points = (0..=6).map(|step| f64::from(step) * PI / 6.0);
    let points: Vec<_> = points.map(|angle| format!("({:.6}, {:.6})", angle.sin(), -angle.cos())).collect();
    let ball = mesh(&format!("Lathe(profile: [{}])", points.join(", ")));
    // Straight spans would sag by 1 - cos 15°, which is 0.034.
    for (position, normal) in ball.positions.iter().zip(&ball.normals) {
        assert!(position.distance(*normal) < 0.01, "{position} {normal}");
    }
    assert!(volume(&ball) > 0.985 * 4.0 / 3.0 * PI);
}

#[test]
fn shapes_lie_where_they_are_said_to() {
    let cases = [
        ("Plane(size: (2, 6))", vec3(-1.0, 0.0, -3.0), vec3(1.0, 0.0, 3.0)),
        ("Grid(size: (2, 6), segments: 7)", vec3(-1.0, 0.0, -3.0), vec3(1.0, 0.0, 3.0)),
        ("Strip(size: (2, 6), segments: 7)", vec3(-1.0, 0.0, 0.0), vec3(1.0, 6.0, 0.0)),
        ("Sea(radius: 900, inner: 0.3)", vec3(-900.0, 0.0, -900.0), vec3(900.0, 0.0, 900.0)),
        ("Box(size: (2, 4, 6), bevel: 0.3)", vec3(-1.0, -2.0, -3.0), vec3(1.0, 2.0, 3.0)),
        ("Capsule(radius: 1, height: 6)", vec3(-1.0, -3.0, -1.0), vec3(1.0, 3.0, 1.0)),
        ("Cone(radius: 1, height: 6)", vec3(-1.0, -3.0, -1.0), vec3(1.0, 3.0, 1.0)),
        ("Arch(size: (2, 4, 1))", vec3(-1.0, 0.0, -0.5), vec3(1.0, 4.0, 0.5)),
    ];
    for (text, min, max) in cases {
        let bounds = Aabb::around(mesh(text).positions);
        assert!(bounds.min.abs_diff_eq(min, 1e-6) && bounds.max.abs_diff_eq(max, 1e-6), "{text}: {bounds:?}");
    }
    let tree = Aabb::around(mesh("Conifer(height: 6)").positions);
    assert_eq!((tree.min.y, tree.max.y), (0.0, 6.0));
    assert!(mesh("Rock(radius: 2)").positions.iter().all(|position| position.length() < 2.001));
    assert!(SHEETS.iter().flat_map(|text| mesh(text).normals).all(|normal| normal == Vec3::Y));
}

#[test]
fn normals_and_tangents_agree_with_the_faces() {
    for text in SOLIDS.into_iter().chain(SHEETS) {
        let mesh = mesh(text);
        // A rock's smooth normals bend over the edges of its breaks, and a coral's over its ridges.
        let least = match text {
            "Rock(radius: 1, detail: 3)" => 0.5,
            _ if text.starts_with("Coral") => 0.8,
            _ => 0.96,
        };
        assert!(worst_normal(&mesh) > least, "{text}: normal {}", worst_normal(&mesh));
        assert!(worst_tangent(&mesh) > least, "{text}: tangent {}", worst_tangent(&mesh));
        assert!(volume(&mesh) > 0.0 || SHEETS.contains(&text), "{text} is inside out");
    }
}

#[test]
fn uvs_are_in_metres() {
    // These radii give a circumference of a whole number of metres.
    let whole = ["Cylinder(radius: 0.6366, height: 2)", "Torus(radius: 15.756, tube: 0.15915)"];
    for text in ["Box(size: (1, 2, 3))", "Conifer(height: 6)"].into_iter().chain(SHEETS).chain(whole) {
        let mesh = mesh(text);
        let mut derivatives = triangles(&mesh).flat_map(|triangle| uv_derivatives(&mesh, triangle));
        assert!(derivatives.all(|derivative| (derivative.length() - 1.0).abs() < 0.03), "{text}");
    }
    assert!((area(&mesh("Disc(radius: 2, segments: 512)")) - 4.0 * PI).abs() < 1e-3);
}

#[test]
fn textures_meet_across_the_seams_of_round_shapes() {
    for text in ["Sphere(radius: 0.05)", "Sphere(radius: 0.7)", "Torus(radius: 1, tube: 0.3)", "Knot(radius: 1)"] {
        let mesh = mesh(text);
        let mut first_uv = std::collections::HashMap::new();
        let vertices = mesh.positions.iter().zip(&mesh.uvs[0]);
        for (position, uv) in vertices.filter(|(position, _)| position.x != 0.0 || position.z != 0.0) {
            let jump = uv - *first_uv.entry(position.to_array().map(f32::to_bits)).or_insert(uv);
            assert!(jump.abs_diff_eq(jump.round(), 1e-4), "{text}: {jump}");
        }
    }
}

#[test]
fn shapes_for_scattering_stay_small() {
    let count = |text| triangles(&mesh(text)).count();
    assert_eq!([count("Plane(size: (1, 1))"), count("Box(size: (1, 1, 1))")], [2, 12]);
    assert_eq!([count("Rock(radius: 1, detail: 0)"), count("Rock(radius: 1, detail: 1)")], [20, 80]);
    assert_eq!(count("Conifer(height: 5)"), 96);
}

#[test]
fn sheets_are_cut_as_finely_as_asked() {
    let (grid, strip) = (mesh("Grid(size: (2, 3), segments: 5)"), mesh("Strip(size: (2, 3), segments: 5)"));
    assert_eq!([triangles(&grid).count(), triangles(&strip).count()], [50, 10]);
    assert!((area(&grid) - 6.0).abs() < 1e-5 && (area(&strip) - 6.0).abs() < 1e-5);
    assert!(strip.normals.iter().all(|&normal| normal == Vec3::Z));
    assert!(worst_normal(&strip) > 0.999 && worst_tangent(&strip) > 0.999);
}

#[test]
fn a_seas_rings_widen_with_their_radius() {
    let sea = mesh("Sea(radius: 1000, inner: 0.25, segments: 64)");
    let spoke = sea.positions.iter().filter(|position| position.z == 0.0 && position.x > 0.0);
    let mut radii: Vec<f64> = spoke.map(|position| position.x.into()).collect();
    radii.sort_by(f64::total_cmp);
    assert_eq!(radii[..3], [0.25, 0.5, 0.75]);
    for pair in radii[12..radii.len() - 1].windows(2) {
        assert!((pair[1] / pair[0] - 1.0 - TAU / 64.0).abs() < 1e-4, "{pair:?}");
    }
    // A polygon of 64 sides, with no cell missing or doubled.
    assert!((area(&sea) / (32e6 * (TAU / 64.0).sin()) - 1.0).abs() < 1e-5);
}

#[test]
fn a_tufts_cards_stand_within_its_radius_and_are_lit_from_above() {
    let tuft = mesh("Tuft(size: (0.4, 0.6), radius: 2, cards: 50, seed: 1)");
    assert_eq!(triangles(&tuft).count(), 200);
    assert!(tuft.normals.iter().all(|normal| normal.y > 0.9));
    for first in (0..200).step_by(4) {
        let corner = |u, v| (first..first + 4).find(|&index| tuft.uvs[0][index].to_array() == [u, v]).unwrap();
        let [left, right, top] = [corner(0.0, 1.0), corner(1.0, 1.0), corner(0.0, 0.0)].map(|at| tuft.positions[at]);
        assert!(left.y == 0.0 && right.y == 0.0 && (left.distance(right) - 0.4).abs() < 1e-5);
        assert!(left.midpoint(right).length() <= 2.0 && top.with_y(0.0) == left && (0.42..=0.6).contains(&top.y));
        assert!(tuft.colors[corner(0.0, 1.0)].y < 0.5 * tuft.colors[corner(0.0, 0.0)].y);
    }
}

#[test]
fn bad_parameters_are_refused_by_name() {
    let cases = [
        ("Sphere(radius: 0)", "`0` is outside"),
        ("Sphere(radius: 1, segments: 100000)", "`100000` is outside"),
        ("Grid(size: (1, 1), segments: 513)", "`513` is outside"),
        ("Tuft(size: (1, 1), cards: 0)", "`0` is outside"),
        ("Sphere(radius: 1, sides: 8)", "sides"),
        ("Lathe(profile: [(1, 1), (1, 1)])", "distinct points, not 1"),
        ("Lathe(profile: [(0, 0), (0, 1)])", "radius is above 0"),
    ];
    for (text, reason) in cases {
        let refusal = try_parse::<Shape>(text).unwrap_err();
        assert!(refusal.contains(reason), "{text}: {refusal}");
    }
}
