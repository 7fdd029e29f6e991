//! Refuses what breaks the promises in the documentation of the asset types.
//!
//! The importers repair what they can. An archive holds what they made, so here nothing is repaired.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI};
use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};

use crate::asset::import::basis;
use crate::asset::import::cause::{Place, Result};
use crate::asset::import::limits;
use crate::asset::pointer::Pointer;
use crate::asset::{
    AMOUNT, AlphaMode, Channel, Curve, Environment, FRACTION, ImageData, Lens, Light, LightKind, Map, Material, Mesh,
    Model, Node, Pixels, Primitive, Property, Skin, Topology, UV_SETS,
};

/// How far from 1 a vertex's weights may sum.
const WEIGHT_TOLERANCE: f32 = 1e-5;

pub fn find<'a, T>(items: &'a [T], kind: &str, index: usize) -> Result<&'a T> {
    items.get(index).ok_or_else(|| format!("there is no {kind} `{index}` among the {}", items.len()))
}

pub fn within(name: &str, values: &[f32], range: RangeInclusive<f32>) -> Result<()> {
    let wanted = format_args!("from {} to {}", range.start(), range.end());
    every(name, values, wanted, |value| range.contains(value))
}

pub fn every<T: Debug>(name: &str, values: &[T], wanted: impl Display, holds: impl Fn(&T) -> bool) -> Result<()> {
    // Without an early exit this loop is vectorised, and a good archive needs no other.
    if values.iter().fold(true, |all, value| all & holds(value)) {
        return Ok(());
    }
    let index = values.iter().position(|value| !holds(value)).expect("one that fails");
    let place = if values.len() > 1 { format!("{name}[{index}]") } else { name.into() };
    Err(format!("{place} is `{:?}`, but has to be {wanted}", values[index]))
}

fn finite<T: bytemuck::Pod>(name: &str, values: &[T]) -> Result<()> {
    every::<f32>(name, bytemuck::cast_slice(values), "finite", |value| value.is_finite())
}

pub fn count(name: &str, found: usize, needed: usize) -> Result<()> {
    (found == needed).then_some(()).ok_or_else(|| format!("there are `{found}` {name}, but there have to be {needed}"))
}

pub fn mesh(mesh: &Mesh) -> Result<()> {
    let (indices, vertices) = (mesh.indices.len(), mesh.positions.len());
    let corners = mesh.topology.corners();
    if indices == 0 || !indices.is_multiple_of(corners) {
        return Err(format!("`{indices}` indices do not make whole primitives of {corners}"));
    }
    limits::TRIANGLES.check(indices / 3)?;
    every("indices", &mesh.indices, format_args!("below {vertices}"), |&index| (index as usize) < vertices)?;

    fn attribute<T: bytemuck::Pod>(name: &str, values: &[T], vertices: usize) -> Result<()> {
        if values.is_empty() { Ok(()) } else { count(name, values.len(), vertices).and(finite(name, values)) }
    }
    attribute("positions", &mesh.positions, vertices)?;
    attribute("normals", &mesh.normals, vertices)?;
    attribute("tangents", &mesh.tangents, vertices)?;
    let paint = |uvs: &[Vec<Vec2>], colors: &[Vec4]| {
        uvs.iter().enumerate().try_for_each(|(set, uvs)| attribute(&format!("uv{set}"), uvs, vertices))?;
        attribute("colors", colors, vertices)
    };
    paint(&mesh.uvs, &mesh.colors)?;
    let sets = mesh.influence_sets().max(1);
    attribute("weights", &mesh.weights, vertices * sets)?;
    count("joints", mesh.joints.len(), mesh.weights.len())?;
    for (index, target) in mesh.morph_targets.iter().enumerate() {
        let offsets = [("positions", &target.positions), ("normals", &target.normals), ("tangents", &target.tangents)];
        let checked = offsets.iter().try_for_each(|(name, values)| attribute(name, values, vertices));
        checked.and(paint(&target.uvs, &target.colors)).at("morph target", index)?;
    }

    every("normals", &mesh.normals, "of unit length", |normal| normal.is_normalized())?;
    let is_tangent = |tangent: &Vec4| tangent.truncate().is_normalized() && tangent.w.abs() == 1.0;
    every("tangents", &mesh.tangents, "of unit length, with a sign", is_tangent)?;
    within("colors", bytemuck::cast_slice(&mesh.colors), FRACTION)?;
    let are_shares = |vertex: &&[Vec4]| {
        vertex.iter().all(|it| it.min_element() >= 0.0)
            && (vertex.iter().sum::<Vec4>().element_sum() - 1.0).abs() < WEIGHT_TOLERANCE
    };
    every("weights", &Vec::from_iter(mesh.weights.chunks(sets)), "shares that sum to 1", are_shares)
}

pub fn material(material: &Material) -> Result<()> {
    every("attenuation_distance", &[material.attenuation_distance], "above 0", |&metres| metres > 0.0)?;
    if let AlphaMode::Mask(cutoff) = material.alpha_mode {
        within("the cutoff", &[cutoff], AMOUNT)?;
    }
    material.maps.iter().flatten().try_for_each(|texture| {
        every("uv_set", &[texture.uv_set], format_args!("below {UV_SETS}"), |&set| set < UV_SETS)?;
        finite("uv_transform", &texture.uv_transform.to_cols_array())
    })
}

pub fn image(image: &ImageData) -> Result<()> {
    let texels = area(image.size)?;
    match &*image.pixels.lend() {
        Pixels::Rgba8(bytes) => count("bytes", bytes.len(), 4 * texels),
        Pixels::Bc7(levels) => {
            let most = image.size.max_element().ilog2() as usize + 1;
            every("the number of levels", &[levels.len()], format_args!("from 1 to {most}"), |it| {
                (1..=most).contains(it)
            })?;
            (0..).zip(levels).try_for_each(|(level, bytes)| {
                count("bytes", bytes.len(), basis::level_bytes(image.size, level)).at("level", level)
            })
        }
    }
}

pub fn environment(environment: &Environment) -> Result<()> {
    count("pixels", environment.pixels.len(), area(environment.size)?)?;
    within("radiance", environment.pixels.as_flattened(), AMOUNT)
}

fn area(size: UVec2) -> Result<usize> {
    every("size", &size.to_array(), "above 0", |&side| side > 0)?;
    limits::IMAGE_SIDE.check(size.max_element() as usize).map(|()| size.element_product() as usize)
}

/// Its meshes and materials have been checked, each once.
pub fn model(model: &Model) -> Result<()> {
    finite("origin", &[model.origin])?;
    limits::PLACED_PRIMITIVES
        .check(model.nodes.iter().map(|it| it.primitives.len() * it.instances.len().max(1)).sum())?;
    let mut highest_joints = HashMap::new();
    for (index, it) in model.nodes.iter().enumerate() {
        node(it, index).and_then(|()| binding(it, &model.skins, &mut highest_joints)).at("node", index)?;
    }
    for (index, it) in model.skins.iter().enumerate() {
        skin(it, model.nodes.len()).at("skin", index)?;
    }
    for (index, clip) in model.clips.iter().enumerate() {
        for (place, it) in clip.channels.iter().enumerate() {
            channel(it, &model.nodes).at("channel", place).at("clip", index)?;
        }
        for (place, it) in clip.pointers.iter().enumerate() {
            pointer(it, &model.nodes).at("pointer", place).at("clip", index)?;
        }
    }
    Ok(())
}

fn node(node: &Node, index: usize) -> Result<()> {
    every("parent", node.parent.as_slice(), "an earlier node", |&parent| parent < index)?;
    finite("translation", &[node.transform.translation])?;
    finite("scale", &[node.transform.scale])?;
    every("rotation", &[node.transform.rotation], "of unit length", |rotation| rotation.is_normalized())?;
    every("instances", &node.instances, "finite", |instance| instance.is_finite())?;
    node.alternatives.iter().try_for_each(|it| find(&node.primitives, "primitive", it.place).map(drop))?;
    let most_targets = node.all_primitives().map(|primitive| primitive.mesh.morph_targets.len()).max();
    count("morph weights", node.morph_weights.len(), most_targets.unwrap_or(0))?;
    finite("morph_weights", &node.morph_weights)?;
    if node.all_primitives().any(lacks_tangents) {
        return Err("a mesh under a normal map has no normals or no tangents".into());
    }
    node.light.iter().try_for_each(light)?;
    every("aspect", node.aspect.as_slice(), "above 0", |&aspect| aspect > 0.0 && aspect.is_normal())?;
    every("lens", node.lens.as_slice(), "a valid projection", |lens| match *lens {
        Lens::Perspective { fov, near, far } => {
            fov > 0.0
                && fov < PI
                && near > 0.0
                && near.is_finite()
                && far.is_none_or(|far| far > near && far.is_finite())
        }
        Lens::Orthographic { half_height, near, far } => {
            half_height > 0.0 && half_height.is_normal() && far > near && (far - near).is_finite()
        }
    })
}

fn lacks_tangents(Primitive { mesh, material }: &Primitive) -> bool {
    let needs_them = mesh.topology == Topology::Triangles && material.maps[Map::Normal as usize].is_some();
    needs_them && (mesh.normals.is_empty() || mesh.tangents.is_empty())
}

fn light(light: &Light) -> Result<()> {
    within("intensity", &light.intensity.to_array(), AMOUNT)?;
    every("range", light.range.as_slice(), "finite and above 0", |&range| range > 0.0 && range.is_finite())?;
    every("kind", &[light.kind], "a cone within a wider one, up to π/2", |kind| match *kind {
        LightKind::Spot { inner, outer } => (0.0..outer).contains(&inner) && outer <= FRAC_PI_2,
        LightKind::Directional | LightKind::Point => true,
    })
}

/// A mesh's highest joint is remembered, since any number of nodes can show it.
fn binding(node: &Node, skins: &[Skin], highest_joints: &mut HashMap<*const Mesh, Option<u16>>) -> Result<()> {
    let Some(skin) = node.skin else { return Ok(()) };
    let joints = find(skins, "skin", skin)?.joints.len();
    node.all_primitives().try_for_each(|Primitive { mesh, .. }| {
        let search = || mesh.joints.as_flattened().iter().copied().max();
        let highest = highest_joints.entry(Arc::as_ptr(mesh)).or_insert_with(search).as_slice();
        every("a mesh's highest joint", highest, format_args!("below {joints}"), |&it| usize::from(it) < joints)
    })
}

fn skin(skin: &Skin, nodes: usize) -> Result<()> {
    limits::JOINTS.check(skin.joints.len())?;
    every("joints", &skin.joints, format_args!("below {nodes}"), |&joint| joint < nodes)?;
    count("inverse binds", skin.inverse_binds.len(), skin.joints.len())?;
    every("inverse_binds", &skin.inverse_binds, "finite", |matrix| matrix.is_finite())
}

fn channel(channel: &Channel, nodes: &[Node]) -> Result<()> {
    let node = find(nodes, "node", channel.node)?;
    let width = match channel.property {
        Property::Translation | Property::Scale => 3,
        Property::Rotation => 4,
        Property::MorphWeights => node.morph_weights.len(),
    };
    curve(&channel.curve, width)
}

fn pointer(Pointer { target, rest, first, curve: keys }: &Pointer, nodes: &[Node]) -> Result<()> {
    target.node().iter().try_for_each(|&node| find(nodes, "node", node).map(drop))?;
    count("numbers at rest", rest.len(), target.width()).and(finite("rest", rest))?;
    let width = if keys.times.is_empty() { 0 } else { keys.width() };
    curve(keys, width)?;
    every("first", &[*first], "within the numbers at rest", |first| first.saturating_add(width) <= rest.len())
}

fn curve(Curve { interpolation, times, values }: &Curve, width: usize) -> Result<()> {
    finite("times", times)?;
    if times.is_empty() || !times.is_sorted() {
        return Err("there has to be a time, and times may not decrease".into());
    }
    count("values", values.len(), times.len() * interpolation.values_per_key() * width)?;
    finite("values", values)
}
