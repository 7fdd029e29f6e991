//! Animation clips. Channels that move nothing are left out, and so are clips that have no others.

use glam::Vec4;

use super::hierarchy::Hierarchy;
use super::opened::Gltf;
use super::schema::{self, Animation, AnimationSampler, Shape, Whole, find};
use super::transform::unit_rotation;
use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::text::readable;
use crate::asset::{Channel, Clip, Interpolation, Node, Property};

pub fn read_all(gltf: &Gltf, hierarchy: &Hierarchy, nodes: &[Node]) -> Result<Vec<Clip>> {
    let animations = &gltf.document.animations;
    let samplers = animations.iter().flat_map(|animation| {
        animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.0))
    });
    let accessors = samplers.flat_map(|sampler| [sampler.input, sampler.output]);
    gltf.job.reserve_declared(gltf.declared_bytes(accessors, usize::MAX)?)?;

    let mut clips = Vec::new();
    for (index, animation) in animations.iter().enumerate() {
        let mut channels = Vec::new();
        for (place, channel) in animation.channels.iter().enumerate() {
            let channel = read_channel(gltf, hierarchy, nodes, animation, channel);
            channels.extend(channel.at("channel", place).at("animation", index)?);
        }
        if !channels.is_empty() {
            let name = animation.name.as_deref().map_or_else(|| format!("animation {index}"), readable);
            clips.push(Clip::new(name, channels));
        }
    }
    Ok(clips)
}

fn read_channel(
    gltf: &Gltf,
    hierarchy: &Hierarchy,
    nodes: &[Node],
    animation: &Animation,
    channel: &schema::Channel,
) -> Result<Option<Channel>> {
    let Some(node) = channel.target.node else { return Ok(None) };
    let node = hierarchy.place_of(node)?;
    let (property, width) = match channel.target.path.as_str() {
        "translation" => (Property::Translation, 3),
        "rotation" => (Property::Rotation, 4),
        "scale" => (Property::Scale, 3),
        "weights" if !nodes[node].morph_weights.is_empty() => (Property::MorphWeights, nodes[node].morph_weights.len()),
        _ => return Ok(None),
    };
    let sampler = find(&animation.samplers, "sampler", channel.sampler)?;
    let (interpolation, values_per_key) = interpolation(sampler)?;
    let times = read_times(gltf, sampler.input)?;
    if times.is_empty() {
        return Ok(None);
    }
    let mut values = match property {
        Property::Translation | Property::Scale => gltf.accessor(sampler.output, &[Shape::Vec3])?.floats::<3>(),
        Property::Rotation => gltf.accessor(sampler.output, &[Shape::Vec4])?.floats::<4>(),
        Property::MorphWeights => gltf.accessor(sampler.output, &[Shape::Scalar])?.floats::<1>(),
    };
    let (found, needed) = (values.len(), times.len() * values_per_key * width);
    if found != needed {
        return Err(format!("accessor {}: holds `{found}` numbers, but the keys need {needed}", sampler.output));
    }
    if !values.iter().all(|value| value.is_finite()) {
        gltf.job.warn("some animation channels hold NaN or infinity, and are left out");
        return Ok(None);
    }
    if property == Property::Rotation {
        // A cubic key's rotation lies between its two tangents, which may have any length.
        for rotation in values.as_chunks_mut().0.iter_mut().skip(values_per_key / 2).step_by(values_per_key) {
            *rotation = unit_rotation(Vec4::from(*rotation)).to_array();
        }
    }
    Ok(Some(Channel { node, property, interpolation, times, values }))
}

/// With the number of values in a key.
fn interpolation(sampler: &AnimationSampler) -> Result<(Interpolation, usize)> {
    match sampler.interpolation.as_deref() {
        Some("STEP") => Ok((Interpolation::Step, 1)),
        Some("LINEAR") | None => Ok((Interpolation::Linear, 1)),
        Some("CUBICSPLINE") => Ok((Interpolation::CubicSpline, 3)),
        Some(other) => Err(format!("interpolation {} is unknown", quoted(other))),
    }
}

fn read_times(gltf: &Gltf, index: Whole) -> Result<Vec<f32>> {
    let times = gltf.accessor(index, &[Shape::Scalar])?.vectors::<[f32; 1], 1>(None)?.into_flattened();
    match times.array_windows().find(|[earlier, later]| later < earlier) {
        Some([earlier, later]) => Err(format!("accessor {index}: the time `{later}` comes after {earlier}")),
        None => Ok(times),
    }
}
