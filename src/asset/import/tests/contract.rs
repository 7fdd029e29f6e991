//! Asserts what the asset types promise in their documentation.

use glam::{Vec3, Vec4};

use crate::asset::*;

pub fn check(model: &Model) {
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index));
        check_node(node, &model.skins);
    }
    for skin in &model.skins {
        assert_eq!(skin.joints.len(), skin.inverse_binds.len());
        assert!(skin.joints.iter().all(|&joint| joint < model.nodes.len()));
        assert!(skin.inverse_binds.iter().all(|matrix| matrix.is_finite()));
    }
    for clip in &model.clips {
        clip.channels.iter().for_each(|channel| check_channel(channel, &model.nodes[channel.node]));
        assert!(finite(&[clip.duration]));
        assert!(clip.channels.iter().flat_map(|channel| &channel.curve.times).all(|&time| time <= clip.duration));
    }
}

pub fn check_environment(environment: &Environment) {
    assert_eq!(environment.pixels.len(), environment.size.element_product() as usize);
    assert!(!environment.pixels.is_empty());
    assert!(environment.pixels.as_flattened().iter().all(|channel| (0.0..=f32::MAX).contains(channel)));
}

pub fn check_image(image: &ImageData) {
    assert!(image.size.min_element() > 0);
    match image.pixels.keep() {
        Pixels::Rgba8(bytes) => assert_eq!(bytes.len(), image.size.element_product() as usize * 4),
        Pixels::Bc7(levels) => {
            assert!((1..=image.size.max_element().ilog2() + 1).contains(&(levels.len() as u32)));
            for (level, bytes) in levels.iter().enumerate() {
                let [across, down] = image.size.to_array().map(|side| (side >> level).max(1).div_ceil(4));
                assert_eq!(bytes.len() as u32, across * down * 16);
            }
        }
    }
}

fn finite<T: bytemuck::Pod>(values: &[T]) -> bool {
    bytemuck::cast_slice::<T, f32>(values).iter().all(|value| value.is_finite())
}

fn check_node(node: &Node, skins: &[Skin]) {
    assert!(finite(&[node.transform.translation, node.transform.scale]) && node.transform.rotation.is_normalized());
    assert!(node.instances.iter().all(|instance| instance.is_finite()) && finite(&node.morph_weights));
    let most_targets = node.primitives.iter().map(|primitive| primitive.mesh.morph_targets.len()).max();
    assert_eq!(node.morph_weights.len(), most_targets.unwrap_or(0));
    let joint_count = node.skin.map_or(usize::MAX, |skin| skins[skin].joints.len());
    for Primitive { mesh, material } in &node.primitives {
        check_mesh(mesh);
        check_material(material);
        assert!(mesh.joints.as_flattened().iter().all(|&joint| usize::from(joint) < joint_count));
        if material.maps[Map::Normal as usize].is_some() && mesh.topology == Topology::Triangles {
            assert!(!mesh.normals.is_empty() && !mesh.tangents.is_empty());
        }
    }
    if let Some(Light { kind, intensity, range }) = node.light {
        assert!(intensity.is_finite() && range.is_none_or(|range| range > 0.0 && range.is_finite()));
        assert!(!matches!(kind, LightKind::Spot { inner, outer } if !(0.0..outer).contains(&inner)));
    }
    match node.lens {
        Some(Lens::Perspective { fov, near, far }) => {
            assert!(far.is_none_or(|far| far > near && far.is_finite()));
            assert!(fov > 0.0 && fov < std::f32::consts::PI && near > 0.0 && near.is_finite());
        }
        Some(Lens::Orthographic { half_height, near, far }) => {
            assert!(half_height > 0.0 && far > near && finite(&[half_height, near, far]));
        }
        None => {}
    }
}

fn check_mesh(mesh: &Mesh) {
    let count = mesh.positions.len();
    let corners = match mesh.topology {
        Topology::Triangles => 3,
        Topology::Lines => 2,
        Topology::Points => 1,
    };
    assert!(!mesh.indices.is_empty() && mesh.indices.len().is_multiple_of(corners));
    assert!(mesh.indices.iter().all(|&index| (index as usize) < count));

    let fits = |length: usize| length == 0 || length == count;
    let offsets = mesh.morph_targets.iter().flat_map(|target| [&target.positions, &target.normals, &target.tangents]);
    assert!(offsets.chain([&mesh.positions, &mesh.normals]).all(|vectors| fits(vectors.len()) && finite(vectors)));
    assert!([&mesh.tangents, &mesh.colors].iter().all(|vectors| fits(vectors.len()) && finite(vectors)));
    assert!(mesh.uvs.iter().all(|uvs| fits(uvs.len()) && finite(uvs)));

    assert!(mesh.normals.iter().copied().all(Vec3::is_normalized));
    assert!(mesh.tangents.iter().all(|tangent| tangent.truncate().is_normalized() && tangent.w.abs() == 1.0));
    assert!(mesh.colors.iter().all(|color| *color == color.clamp(Vec4::ZERO, Vec4::ONE)));
    assert_eq!(mesh.joints.len(), mesh.weights.len());
    assert!(mesh.weights.len().is_multiple_of(count) && finite(&mesh.weights));
    let of_each = mesh.weights.chunks((mesh.weights.len() / count).max(1));
    assert!(of_each.map(|sets| sets.iter().sum::<Vec4>().element_sum()).all(|sum| (sum - 1.0).abs() < 1e-5));
}

fn check_material(m: &Material) {
    assert!(m.base_color.is_finite() && finite(&[m.emissive, m.specular_color, m.sheen_color, m.attenuation_color]));
    assert!(finite(&[m.metallic, m.roughness, m.normal_scale, m.occlusion_strength, m.ior, m.specular, m.thickness]));
    assert!(finite(&[m.clearcoat, m.clearcoat_roughness, m.clearcoat_normal_scale, m.sheen_roughness, m.transmission]));
    assert!(m.attenuation_distance > 0.0 && !matches!(m.alpha_mode, AlphaMode::Mask(cutoff) if !cutoff.is_finite()));
    for texture in m.maps.iter().flatten() {
        assert!(texture.uv_set < 14 && texture.uv_transform.is_finite());
        check_image(&texture.image);
    }
}

fn check_channel(channel: &Channel, node: &Node) {
    assert!(!channel.curve.times.is_empty() && channel.curve.times.is_sorted() && finite(&channel.curve.times));
    let width = match channel.property {
        Property::Translation | Property::Scale => 3,
        Property::Rotation => 4,
        Property::MorphWeights => node.morph_weights.len(),
    };
    let values_per_key = if channel.curve.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    assert_eq!(channel.curve.values.len(), channel.curve.times.len() * width * values_per_key);
    assert!(finite(&channel.curve.values));
}
