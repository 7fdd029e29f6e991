//! glTF's materials and textures.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};
use serde_json::json;

use super::builder::*;
use super::*;
use crate::asset::{AlphaMode, Filter, Map, Sampling, Texture, Wrap};

fn map(model: &Model, map: Map) -> &Texture {
    first_material(model).maps[map as usize].as_ref().unwrap()
}

/// Every factor has a value of its own, and map n reads an image whose red is n.
pub fn rich_square() -> Gltf {
    let mut file = Gltf::square();
    let maps: [_; Map::COUNT] =
        std::array::from_fn(|n| json!({"index": file.texture(&solid_png([n as u8, 0, 0, 255]))}));
    file.material(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4], "metallicFactor": 0.11, "roughnessFactor": 0.12,
            "baseColorTexture": maps[0], "metallicRoughnessTexture": maps[1],
        },
        "normalTexture": {"index": 2, "scale": 0.13}, "occlusionTexture": {"index": 3, "strength": 0.14},
        "emissiveTexture": maps[4], "emissiveFactor": [1, 0.5, 0], "alphaMode": "MASK", "doubleSided": true,
        "extensions": {
            "KHR_materials_emissive_strength": {"emissiveStrength": 8},
            "KHR_materials_ior": {"ior": 1.33},
            "KHR_materials_specular": {
                "specularFactor": 0.15, "specularColorFactor": [2, 2, 2],
                "specularTexture": maps[5], "specularColorTexture": maps[6],
            },
            "KHR_materials_clearcoat": {
                "clearcoatFactor": 0.16, "clearcoatRoughnessFactor": 0.17, "clearcoatTexture": maps[7],
                "clearcoatRoughnessTexture": maps[8], "clearcoatNormalTexture": {"index": 9, "scale": 0.18},
            },
            "KHR_materials_sheen": {
                "sheenColorFactor": [0, 1, 0], "sheenRoughnessFactor": 0.19,
                "sheenColorTexture": maps[10], "sheenRoughnessTexture": maps[11],
            },
            "KHR_materials_transmission": {"transmissionFactor": 0.21, "transmissionTexture": maps[12]},
            "KHR_materials_volume": {
                "thicknessFactor": 22, "thicknessTexture": maps[13],
                "attenuationDistance": 23, "attenuationColor": [0, 0, 1],
            },
            "KHR_materials_dispersion": {"dispersion": 0.24},
            "KHR_materials_anisotropy": {
                "anisotropyStrength": 0.25, "anisotropyRotation": 26, "anisotropyTexture": maps[14],
            },
            "KHR_materials_iridescence": {
                "iridescenceFactor": 0.27, "iridescenceIor": 2.8, "iridescenceThicknessMinimum": 29,
                "iridescenceThicknessMaximum": 30, "iridescenceTexture": maps[15],
                "iridescenceThicknessTexture": maps[16],
            },
            "KHR_materials_diffuse_transmission": {
                "diffuseTransmissionFactor": 0.31, "diffuseTransmissionColorFactor": [1, 0, 0],
                "diffuseTransmissionTexture": maps[17], "diffuseTransmissionColorTexture": maps[18],
            },
        },
    }));
    file
}

#[test]
fn every_factor_and_map_lands_in_its_place() {
    let model = rich_square().load();
    let m = first_material(&model);
    assert_eq!(m.base_color.to_array(), [0.1, 0.2, 0.3, 0.4]);
    assert_eq!([m.metallic, m.roughness, m.normal_scale, m.occlusion_strength], [0.11, 0.12, 0.13, 0.14]);
    assert_eq!([m.specular, m.clearcoat, m.clearcoat_roughness, m.clearcoat_normal_scale], [0.15, 0.16, 0.17, 0.18]);
    assert_eq!([m.sheen_roughness, m.transmission, m.thickness, m.attenuation_distance], [0.19, 0.21, 22.0, 23.0]);
    assert_eq!([m.emissive, m.specular_color], [Vec3::new(8.0, 4.0, 0.0), Vec3::splat(2.0)]);
    assert_eq!([m.sheen_color, m.attenuation_color, m.diffuse_transmission_color], [Vec3::Y, Vec3::Z, Vec3::X]);
    assert_eq!([m.dispersion, m.anisotropy, m.anisotropy_rotation, m.diffuse_transmission], [0.24, 0.25, 26.0, 0.31]);
    let film = [m.iridescence, m.iridescence_ior, m.iridescence_min_thickness, m.iridescence_thickness];
    assert_eq!(film, [0.27, 2.8, 29.0, 30.0]);
    assert_eq!((m.ior, m.alpha_mode, m.double_sided, m.unlit), (1.33, AlphaMode::Mask(0.5), true, false));
    let (in_gltf, others) = m.maps.split_at(Map::Gloss as usize);
    for (slot, texture) in in_gltf.iter().enumerate() {
        assert_eq!(texels(&texture.as_ref().unwrap().image)[0][0], slot as u8);
    }
    assert!(others.iter().all(Option::is_none));
}

#[test]
fn an_empty_material_is_the_default_one() {
    let mut file = Gltf::square();
    file.material(json!({"name": "default"}));
    let unnumbered = Material { number: None, ..first_material(&file.load()).clone() };
    assert_eq!(format!("{unnumbered:?}"), format!("{:?}", first_material(&Gltf::square().load())));
}

#[test]
fn an_unlit_material_needs_only_its_base_color() {
    let model = rich_square().with("/materials/0/extensions/KHR_materials_unlit", json!({})).load();
    assert!(first_material(&model).unlit && first_mesh(&model).tangents.is_empty());
    assert_eq!(first_material(&model).maps.iter().flatten().count(), 1);
}

#[test]
fn a_texture_has_its_transform_and_sampler() {
    let transform = json!({"offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.25], "texCoord": 1});
    let model = rich_square()
        .with("/materials/0/emissiveTexture/extensions/KHR_texture_transform", transform)
        .with("/samplers", json!([{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9985}]))
        .with("/textures/4/sampler", 0.into())
        .load();
    let texture = map(&model, Map::Emissive);
    assert_eq!(texture.uv_set, 1);
    // A quarter turn counter-clockwise takes U up the image and V to the right.
    assert!(texture.uv_transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(0.25, 0.5), 1e-6));
    let (wrap, mipmap) = ([Wrap::Clamp, Wrap::Mirror], Some(Filter::Nearest));
    assert_eq!(texture.sampling, Sampling { wrap, magnify: Filter::Nearest, minify: Filter::Linear, mipmap });
}

#[test]
fn a_high_uv_set_takes_a_free_place() {
    let mut file = rich_square().with("/materials/0/occlusionTexture/texCoord", 3.into());
    file.attribute("TEXCOORD_3", &SQUARE_UVS);
    let (model, warnings) = with_warnings(|| file.load());
    let mesh = first_mesh(&model);
    assert_eq!(mesh.uvs[map(&model, Map::Occlusion).uv_set][1], Vec2::from(SQUARE_UVS[1]));
    assert!(warnings.is_empty());

    let (model, warnings) = with_warnings(|| file.with("/materials/0/emissiveTexture/texCoord", 1.into()).load());
    assert_eq!((map(&model, Map::Occlusion).uv_set, warnings.len()), (2, 0));
    assert_eq!(first_mesh(&model).uvs[2][1], Vec2::from(SQUARE_UVS[1]));
}

#[test]
fn an_image_is_decoded_once_and_only_if_it_is_used() {
    let mut file = rich_square();
    file.texture(b"no image");
    let same_view = file.json["images"][0].clone();
    let model = file.with("/images/1", same_view).with("/textures/2/source", 0.into()).load();
    for other in [Map::MetallicRoughness, Map::Normal] {
        assert!(Arc::ptr_eq(&map(&model, Map::BaseColor).image, &map(&model, other).image));
    }
}

#[test]
fn a_webp_image_wins_over_its_fallback() {
    let mut file = rich_square();
    let webp = file.texture(&encode(RgbaImage::from_pixel(1, 1, Rgba([9, 8, 7, 255])), ImageFormat::WebP));
    let model = file.with("/textures/0/extensions/EXT_texture_webp/source", webp.into()).load();
    assert_eq!(texels(&map(&model, Map::BaseColor).image), [[9, 8, 7, 255]]);
}

#[test]
fn missing_textures_and_unknown_extensions_get_one_warning_each() {
    let file = rich_square()
        .with("/images/0", json!({"uri": "gone.png"}))
        .with("/images/1", json!({"uri": "gone.png"}))
        .with("/extensionsUsed", json!(["ACME_glitter", "KHR_materials_ior", "ACME_glitter"]));
    let (model, warnings) = with_warnings(|| file.load());
    assert!(first_material(&model).maps[Map::BaseColor as usize].is_none());
    assert_eq!(warnings.len(), 2);
    assert_mentions(&warnings[0], &["model.glb", "`ACME_glitter`"]);
    assert_mentions(&warnings[1], &["model.glb", "`gone.png`"]);
}
