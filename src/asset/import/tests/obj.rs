//! OBJ and MTL.

use glam::{Vec2, Vec3, Vec4};

use super::*;
use crate::asset::{AlphaMode, Map, Topology, Wrap};

pub const SQUARE: &str = "mtllib my things.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
                          vn 0 0 1\nusemtl Material #1\nf 1/1/1 2/2/1 3/3/1 4/4/1\n";

fn load(text: impl AsRef<[u8]>) -> Model {
    Folder::new().load("model.obj", text).unwrap()
}

/// Loads the square with a material of these statements, and these images beside it.
fn with_material(statements: &str, images: &[(&str, [u8; 4])]) -> (Model, Vec<String>) {
    let folder = Folder::new();
    folder.write("My Things.MTL", format!("\u{feff}newmtl Material #1\r\n{statements}\r\n"));
    images.iter().for_each(|(name, color)| _ = folder.write(name, solid_png(*color)));
    with_warnings(|| folder.load("model.OBJ", SQUARE).unwrap())
}

fn first_texel(model: &Model, map: Map) -> [u8; 4] {
    texels(&first_material(model).maps[map as usize].as_ref().unwrap().image)[0]
}

#[test]
fn a_square_is_welded_and_its_v_axis_flipped() {
    let model = load(SQUARE);
    let mesh = first_mesh(&model);
    assert_eq!(mesh.indices, builder::SQUARE_INDICES);
    assert_eq!(mesh.positions, builder::SQUARE.map(Vec3::from));
    assert_eq!(mesh.uvs[0], builder::SQUARE_UVS.map(Vec2::from));
    assert_eq!(mesh.normals, [Vec3::Z; 4]);
}

#[test]
fn awkward_text_equals_plain_text() {
    let utf16 = format!("\u{feff}{SQUARE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", SQUARE.replace('\n', " \r\n \r\n")),
        SQUARE.replace('\n', "\r"),
        SQUARE.replace("\nv ", "\n\tv\t ").replace(" 0\n", " +0.0e0 # zero\n"),
        SQUARE.replace("1/1/1 2/2/1", "-4/-4/-1 \\\n-3/-3/-1"),
        SQUARE.replace("usemtl", "o empty\ng a b\ns off\nf\nusemtl").trim_end().into(),
    ];
    for text in
        texts.map(String::into_bytes).into_iter().chain([utf16, [b"# caf\xe9 \\\n", SQUARE.as_bytes()].concat()])
    {
        assert_same(&load(text), &load(SQUARE));
    }
}

#[test]
fn a_concave_polygon_keeps_its_area_and_facing() {
    // A U of area 5, in a tilted plane, starting from each corner and running each way.
    let outline = [(0, 0), (3, 0), (3, 2), (2, 2), (2, 1), (1, 1), (1, 2), (0, 2)];
    let (right, up) = (Vec3::new(0.0, 0.6, 0.8), Vec3::X);
    let corners = outline.map(|(x, y)| right * x as f32 + up * y as f32);
    let vertices = corners.map(|corner| format!("v {} {} {}\n", corner.x, corner.y, corner.z)).concat();
    for (start, step) in (0..8).flat_map(|start| [(start, 1), (start, -1)]) {
        let face: String = (0..8i32).map(|place| format!(" {}", (start + place * step).rem_euclid(8) + 1)).collect();
        let model = load(format!("{vertices}f{face}"));
        let corners = by_corner(first_mesh(&model), &first_mesh(&model).positions);
        let facing = right.cross(up) * step as f32;
        let areas = Vec::from_iter(corners.chunks(3).map(|t| (t[1] - t[0]).cross(t[2] - t[0]).dot(facing) / 2.0));
        assert!(areas.iter().all(|&area| area > -1e-5) && (areas.iter().sum::<f32>() - 5.0).abs() < 1e-4, "{areas:?}");
    }
}

#[test]
fn faces_without_normals_lines_and_points_get_meshes_of_their_own() {
    let model = load(format!("{SQUARE}f 1 2 3\nl 1 2 3\np 4\n"));
    let outline = primitives(&model).into_iter().map(|p| (p.mesh.topology, p.mesh.indices.len(), p.mesh.normals.len()));
    let expected =
        [(Topology::Triangles, 3, 0), (Topology::Triangles, 6, 4), (Topology::Lines, 4, 0), (Topology::Points, 1, 0)];
    assert_eq!(Vec::from_iter(outline), expected);
}

#[test]
fn vertex_colors_are_srgb_in_either_range() {
    for text in ["v 0 0 0\nv 1 0 0 1 0.4 0\n", "v 0 0 0 1\nv 1 0 0 255 102 0 255\n"] {
        let model = load(text);
        let mesh = first_mesh(&model);
        assert_eq!(
            (mesh.topology, mesh.colors[0], first_material(&model).base_color),
            (Topology::Points, Vec4::ONE, Vec4::ONE)
        );
        assert!(mesh.colors[1].abs_diff_eq(Vec4::new(1.0, 0.1329, 0.0, 1.0), 1e-4));
    }
}

#[test]
fn a_bad_line_is_named() {
    for (line, value) in [
        ("f 1 2 5", "`5`"),
        ("f 1 2 -5", "`-5`"),
        ("f 1/9 2 3", "`9`"),
        ("v 1 one 0", "`one`"),
        ("v 1,500 0.5 0", "both decimal commas and decimal points"),
        ("v 1 2", "`1 2`"),
    ] {
        let error = Folder::new().load("model.obj", format!("{SQUARE}{line}")).unwrap_err();
        assert_mentions(&error, &["model.obj", "line 13", value]);
    }
}

#[test]
fn phong_and_pbr_statements_become_factors() {
    let (model, warnings) = with_material("Kd 0.25\nKs 0.25 0.125 0\nNs 30\nTr 0.25\nKe 0 5 0\nNi 1", &[]);
    let m = first_material(&model);
    assert_eq!((m.base_color, m.alpha_mode), (Vec4::new(0.25, 0.25, 0.25, 0.75), AlphaMode::Blend));
    assert_eq!([m.metallic, m.roughness, m.specular, m.ior], [0.0, 0.5, 0.5, 1.5]);
    assert_eq!([m.specular_color, m.emissive], [Vec3::new(1.0, 0.5, 0.0), Vec3::Y * 5.0]);
    assert!(warnings.is_empty());

    let (model, _) = with_material("Ns 30\nPr 0.1\nPm 0.2\nPc 0.3\nPcr 0.4\nPs 0.6", &[]);
    let m = first_material(&model);
    assert_eq!(
        [m.roughness, m.metallic, m.clearcoat, m.clearcoat_roughness, m.sheen_color.x],
        [0.1, 0.2, 0.3, 0.4, 0.6]
    );
}

#[test]
fn a_texture_is_found_after_options_and_in_any_spelling() {
    for (written, stored) in [(".\\maps\\OLD wood.png", "Maps/Old Wood.png"), ("C:\\Users\\me\\2 a.png", "2 a.png")] {
        let statements = format!("Kd 0 0 0\nmap_Kd -s 2 4 1 -o 0.5 0.25 -mm 0 1 -clamp on {written}");
        let (model, warnings) = with_material(&statements, &[(stored, [1, 2, 3, 255])]);
        assert_eq!((first_texel(&model, Map::BaseColor), warnings), ([1, 2, 3, 255], vec![]));
        assert_eq!(first_material(&model).base_color, Vec4::ONE);
        let texture = first_material(&model).maps[Map::BaseColor as usize].as_ref().unwrap();
        assert_eq!(texture.sampling.wrap, [Wrap::Clamp; 2]);
        // In OBJ's terms, (1, 1) goes to (2.5, 4.25).
        assert_eq!(texture.uv_transform.transform_point2(Vec2::X), Vec2::new(2.5, 1.0 - 4.25));
    }
}

#[test]
fn separate_maps_are_packed_as_gltf_packs_them() {
    let images = [("c.png", [1, 2, 3, 255]), ("d.png", [0, 0, 0, 255]), ("r.png", [70; 4]), ("m.png", [90; 4])];
    let (model, _) = with_material("map_Kd c.png\nmap_d d.png\nmap_Pr r.png\nmap_Pm m.png", &images);
    assert_eq!(first_texel(&model, Map::BaseColor), [1, 2, 3, 0]);
    assert_eq!(first_texel(&model, Map::MetallicRoughness)[1..3], [70, 90]);
    let m = first_material(&model);
    assert_eq!((m.alpha_mode, m.metallic, m.roughness), (AlphaMode::Mask(0.5), 1.0, 1.0));
}

#[test]
fn a_bump_map_holds_normals_or_heights() {
    let (model, _) = with_material("map_Bump -bm 0.5 b.png", &[("b.png", [128, 128, 255, 255])]);
    assert_eq!((first_material(&model).normal_scale, first_mesh(&model).tangents[0]), (0.5, Vec3::X.extend(1.0)));
    let (late, _) = with_material("bump a b.png -bm 0.5", &[("a b.png", [215, 150, 215, 255])]);
    assert_eq!((first_material(&late).normal_scale, texels(image_of(&late, Map::Normal))[0][0]), (0.5, 215));

    // Heights of 1% of 200 texels rise by 51/255 of that over each: a slope of 0.4.
    let folder = Folder::new();
    folder.write("my things.mtl", "newmtl Material #1\nbump b.png");
    let ramp = image::GrayImage::from_fn(200, 200, |x, _| image::Luma([(x.min(5) * 51) as u8]));
    folder.write("b.png", encode(ramp, ImageFormat::Png));
    let model = folder.load("model.obj", SQUARE).unwrap();
    let [x, y, z, _] = texels(image_of(&model, Map::Normal))[2].map(|byte| f32::from(byte) / 127.5 - 1.0);
    assert!(Vec3::new(x, y, z).abs_diff_eq(Vec3::new(-0.4, 0.0, 1.0).normalize(), 0.01), "{x} {y} {z}");
}

#[test]
fn what_is_missing_gets_a_warning_and_a_neutral_stand_in() {
    let (without_library, warnings) = with_warnings(|| load(SQUARE));
    assert_eq!(warnings.len(), 1);
    assert_mentions(&warnings[0], &["model.obj", "`my things.mtl`"]);

    let (without_texture, warnings) = with_material("Kd 0 0 0\nmap_Kd gone.png\nNs shiny", &[]);
    assert_mentions(&warnings.concat(), &["`gone.png`", "line 4", "`shiny`"]);
    assert_same(&without_texture, &without_library);
}

fn image_of(model: &Model, map: Map) -> &ImageData {
    &first_material(model).maps[map as usize].as_ref().unwrap().image
}

#[test]
fn numbers_may_be_written_as_any_locale_does() {
    let plain = load("v 1234.5 -0.25 1e-3\nv 1 0 0\nv 0 1 0\nf 1 2 3");
    for first in ["1234,5 -0,25 1,0e-3", "1.234,5 \u{2212}0,25 0,001", "1,234.5 -.25 1.0D-3", "1234.5, -0.25, 0.001"] {
        assert_same(&load(format!("v {first}\nv 1 0 0\nv 0 1 0\nf 1 2 3")), &plain);
    }
    assert_eq!(first_material(&with_material("Kd 0,5 0,25 1", &[]).0).base_color, Vec4::new(0.5, 0.25, 1.0, 1.0));
}

#[test]
fn faces_share_normals_only_within_a_smoothing_group() {
    let roof = |groups: [&str; 2]| {
        let corners = "v 0 1 0\nv 0 1 1\nv 1 0 0\nv -1 0 0\n";
        load(format!("{corners}s {}\nf 1 2 3\ns {}\nf 2 1 4", groups[0], groups[1]))
    };
    let on_ridge = |model: Model| first_mesh(&model).normals.first().copied();
    assert!(on_ridge(roof(["1", "1"])).unwrap().abs_diff_eq(Vec3::Y, 1e-6));
    assert!(on_ridge(roof(["1", "2"])).unwrap().abs_diff_eq(Vec3::new(1.0, 1.0, 0.0).normalize(), 1e-6));
    assert_eq!(on_ridge(roof(["off", "0"])), None);
}

#[test]
fn a_colour_maps_own_alpha_counts_unless_it_is_unused() {
    let mode = |alpha| first_material(&with_material("map_Kd c.png", &[("c.png", [9, 9, 9, alpha])]).0).alpha_mode;
    assert_eq!(
        [255, 128, 5, 0].map(mode),
        [AlphaMode::Opaque, AlphaMode::Blend, AlphaMode::Mask(0.5), AlphaMode::Opaque]
    );
}

#[test]
fn each_map_has_its_own_options() {
    let maps = "map_Kd -s 2 2 c.png\nmap_d -s 3 3 -imfchan g c.png\n\
        map_Pm -mm 0.2 0.5 c.png\nmap_Pr -o 0.5 0 -imfchan b c.png";
    let (model, _) = with_material(maps, &[("c.png", [100, 50, 200, 255])]);
    let of = |map: Map| {
        let texture = first_material(&model).maps[map as usize].as_ref().unwrap();
        (texture.uv_transform.transform_point2(Vec2::ONE).x, texels(&texture.image)[0])
    };
    assert_eq!((of(Map::BaseColor), of(Map::Opacity)), ((2.0, [100, 50, 200, 255]), (3.0, [50; 4])));
    assert_eq!((of(Map::MetallicRoughness).1[2], of(Map::Gloss).0, of(Map::Gloss).1[0]), (101, 1.5, 55));
}

#[test]
fn names_in_a_legacy_code_page_stay_apart() {
    let folder = Folder::new();
    // The second ends in the byte of a backslash.
    folder.write("m.mtl", b"newmtl \xba\xec\nKd 1 0 0\nnewmtl \x95\x5c\nKd 0 1 0\nnewmtl \xc0\xb6\nKd 0 0 1\n");
    let faces = b"mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl \xba\xec\nf 1 2 3\nusemtl \x95\x5c\nf 1 2 3\n";
    let model = folder.load("model.obj", faces).unwrap();
    assert_eq!(
        Vec::from_iter(primitives(&model).iter().map(|it| it.material.base_color.truncate())),
        [Vec3::X, Vec3::Y]
    );
}

#[test]
fn map_coordinates_keep_their_millimetres() {
    let model = load("v 512345.001 321 5412345.002\nv 512346 321 5412345\nv 512345 322 5412345\nf 1 2 3");
    let first = first_mesh(&model).positions[0].as_dvec3() + model.origin.as_dvec3();
    assert!(first.abs_diff_eq(glam::DVec3::new(512_345.001, 321.0, 5_412_345.002), 1e-6), "{first}");
}
