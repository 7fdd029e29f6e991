//! How glTF materials read their textures.

use glam::{DVec2, DVec3, IVec2, dvec2, dvec3};
use serde_json::{Value, json};

use crate::support::brdf::Material;
use crate::support::{Camera, Gltf, Lab, Tolerance, linear_from_srgb};

const NEAREST: u32 = 9728;
const REPEAT: u32 = 10497;
const CLAMP: u32 = 33071;
const MIRROR: u32 = 33648;

fn lab() -> Lab {
    Lab::new(Camera::front(2.5))
}

/// Each of the chart's 4 × 4 texels has a colour of its own.
fn chart(x: u32, y: u32) -> [u8; 4] {
    [60 + 60 * x as u8, 60 + 60 * y as u8, 240 - 12 * (4 * y + x) as u8, 255]
}

fn chart_color(texel: IVec2) -> DVec3 {
    let [red, green, blue, _] = chart(texel.x as u32, texel.y as u32);
    linear_from_srgb([red, green, blue])
}

/// The texel under `uv`, before wrapping; `None` on a border.
fn nearest(uv: DVec2) -> Option<IVec2> {
    let place = 4.0 * uv;
    ((place - place.round()).abs().min_element() > 0.02).then(|| place.floor().as_ivec2())
}

fn repeated(uv: DVec2) -> Option<DVec3> {
    Some(chart_color(nearest(uv)?.rem_euclid(IVec2::splat(4))))
}

/// Shows the chart unlit. `reference` is the material's texture info, without its index.
#[track_caller]
fn assert_chart(lab: &mut Lab, sampler: Value, mut reference: Value, expected: impl Fn(DVec2) -> Option<DVec3>) {
    let mut gltf = Gltf::default();
    reference["index"] = gltf.texture(4, sampler, chart).into();
    let (mut square, mut material) = (gltf.square(), Gltf::unlit([1.0; 4]));
    square["attributes"]["TEXCOORD_1"] = gltf.floats(&Gltf::square_uvs().map(|[u, v]| [v, 1.0 - u])).into();
    material["pbrMetallicRoughness"]["baseColorTexture"] = reference;
    gltf.show(square, material, json!({}));
    // Filter weights have 8 bits.
    let tolerance = Tolerance { relative: 0.01, absolute: 0.003 };
    lab.render(&mut gltf.open()).assert_matches(tolerance, |pixel| expected(Gltf::square_uv_at(&lab.camera, pixel)?));
}

fn transformed(transform: Value) -> Value {
    json!({"extensions": {"KHR_texture_transform": transform}})
}

#[test]
fn a_texture_reads_the_uv_set_that_it_names() {
    let (lab, sampler) = (&mut lab(), json!({"magFilter": NEAREST}));
    assert_chart(lab, sampler.clone(), json!({}), repeated);
    for reference in [json!({"texCoord": 1}), transformed(json!({"texCoord": 1}))] {
        assert_chart(lab, sampler.clone(), reference, |uv| repeated(dvec2(uv.y, 1.0 - uv.x)));
    }
}

#[test]
fn a_texture_transform_scales_then_turns_then_moves() {
    let reference = transformed(json!({"offset": [0.3, -0.1], "rotation": 0.5, "scale": [1.5, 0.75]}));
    assert_chart(&mut lab(), json!({"magFilter": NEAREST}), reference, |uv| {
        // Anticlockwise as one looks at the image, where V points down.
        repeated(dvec2(0.3, -0.1) + DVec2::from_angle(-0.5).rotate(uv * dvec2(1.5, 0.75)))
    });
}

#[test]
fn each_axis_wraps_as_its_sampler_says() {
    let wrap = |mode, texel: i32| match mode {
        REPEAT => texel.rem_euclid(4),
        CLAMP => texel.clamp(0, 3),
        _ => texel.rem_euclid(8).min(7 - texel.rem_euclid(8)),
    };
    let lab = &mut lab();
    for (s, t) in [(REPEAT, CLAMP), (CLAMP, MIRROR), (MIRROR, REPEAT)] {
        let sampler = json!({"magFilter": NEAREST, "wrapS": s, "wrapT": t});
        assert_chart(lab, sampler, transformed(json!({"offset": [-1, -1], "scale": [3, 3]})), |uv| {
            nearest(3.0 * uv - 1.0).map(|texel| chart_color(IVec2::new(wrap(s, texel.x), wrap(t, texel.y))))
        });
    }
}

#[test]
fn a_distant_texture_shows_its_mean_unless_its_sampler_has_no_mipmaps() {
    let (lab, tiny) = (&mut lab(), transformed(json!({"scale": [201, 201]})));
    let mean = (0..16).map(|n| chart_color(IVec2::new(n % 4, n / 4))).sum::<DVec3>() / 16.0;
    assert_chart(lab, json!({}), tiny, |_| Some(mean));
    let small = transformed(json!({"scale": [40, 40]}));
    // Snapping the corners to the rasterizer's grid moves a texel's border by up to a hundredth of its width.
    assert_chart(lab, json!({"minFilter": NEAREST, "magFilter": NEAREST}), small, |uv| repeated(40.0 * uv));
}

/// A square with this material, under a sun of 3 lux, against the closed form for `expected`.
#[track_caller]
fn assert_sunlit(mut gltf: Gltf, material: Value, expected: Material) {
    let (lab, to_sun) = (&mut lab(), dvec3(0.28, 0.0, 0.96));
    lab.camera = lab.camera.sized(48, 48);
    gltf.show_square(material, json!({}));
    gltf.sun(to_sun, 3.0);
    lab.render(&mut gltf.open()).assert_matches(Tolerance::ALBEDO, |pixel| {
        Gltf::square_uv_at(&lab.camera, pixel)
            .map(|_| 3.0 * expected.radiance(DVec3::Z, to_sun, -lab.camera.ray(pixel)))
    });
}

#[test]
fn one_image_serves_as_both_colour_and_data() {
    let mut gltf = Gltf::default();
    let map = json!({"index": gltf.texture(1, json!({}), |_, _| [220, 153, 204, 255])});
    let material = json!({"pbrMetallicRoughness": {"baseColorTexture": map, "metallicRoughnessTexture": map}});
    let color = linear_from_srgb([220, 153, 204]);
    assert_sunlit(gltf, material, Material { color, roughness: 0.6, metallic: 0.8, ..Material::default() });
}

#[test]
fn layers_read_their_own_channels() {
    let mut gltf = Gltf::default();
    let map = json!({"index": gltf.texture(1, json!({}), |_, _| [204, 102, 0, 153])});
    let material = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.1, 0.1, 1], "metallicFactor": 0, "roughnessFactor": 0.4},
        "extensions": {
            "KHR_materials_ior": {"ior": 1.8},
            "KHR_materials_specular": {"specularTexture": map},
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 1, "clearcoatTexture": map,
                "clearcoatRoughnessFactor": 0.5, "clearcoatRoughnessTexture": map,
            },
        },
    });
    let base = Material { color: DVec3::splat(0.1), ior: 1.8, specular: 0.6, ..Material::default() };
    assert_sunlit(gltf, material, Material { clearcoat: 0.8, clearcoat_roughness: 0.2, ..base });
}

#[test]
fn unlit_is_factor_times_vertex_colour_whatever_the_light() {
    let mut gltf = Gltf::default();
    let mut square = gltf.square();
    square["attributes"]["COLOR_0"] = gltf.floats(&Gltf::square_uvs().map(|[u, v]| [u, v, 0.5])).into();
    let mut material = Gltf::unlit([0.5, 1.0, 0.8, 1.0]);
    // A fallback for viewers without the extension, which ignores it.
    material["emissiveFactor"] = json!([1, 1, 1]);
    gltf.show(square, material, json!({}));
    gltf.sun(DVec3::Z, 50.0);
    let lab = &mut lab();
    lab.render(&mut gltf.open()).assert_matches(Tolerance::HALF_FLOAT, |pixel| {
        Some(Gltf::square_uv_at(&lab.camera, pixel)?.extend(0.5) * dvec3(0.5, 1.0, 0.8))
    });
}

#[test]
fn emission_is_factor_times_texture_times_strength() {
    let mut gltf = Gltf::default();
    let material = json!({
        "emissiveFactor": [1, 0.5, 0.25],
        "emissiveTexture": {"index": gltf.texture(4, json!({"magFilter": NEAREST}), chart)},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 40}},
    });
    gltf.show_square(material, json!({}));
    let lab = &mut lab();
    lab.render(&mut gltf.open()).assert_matches(Tolerance::ALBEDO, |pixel| {
        Some(repeated(Gltf::square_uv_at(&lab.camera, pixel)?)? * dvec3(40.0, 20.0, 10.0))
    });
}
