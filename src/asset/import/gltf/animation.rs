//! Animation clips. Channels that move nothing are left out, and so are clips that have no others.

use glam::Vec4;

use super::catalog::name_of;
use super::hierarchy::Hierarchy;
use super::opened::Gltf;
use super::pointer::{self, Aim, Resolver};
use super::schema::{self, AnimationSampler, Shape, Whole, find};
use super::transform::unit_rotation;
use crate::asset::import::cause::{Place, Result, quoted};
use crate::asset::import::limits;
use crate::asset::pointer::Pointer;
use crate::asset::{Channel, Clip, Curve, Interpolation, Node, Property};

struct Reader<'a> {
    gltf: &'a Gltf<'a>,
    hierarchy: &'a Hierarchy,
    nodes: &'a [Node],
    resolver: Resolver<'a>,
    /// Of the clip that is being read.
    channels: Vec<Channel>,
    pointers: Vec<Pointer>,
    /// In all pointers so far. A light's curve is copied for each of its nodes.
    pointer_bytes: usize,
}

pub fn read_all(gltf: &Gltf, hierarchy: &Hierarchy, nodes: &[Node]) -> Result<Vec<Clip>> {
    let animations = &gltf.document.animations;
    let samplers = animations.iter().flat_map(|animation| {
        animation.channels.iter().filter_map(|channel| animation.samplers.get(channel.sampler.0))
    });
    let accessors = samplers.flat_map(|sampler| [sampler.input, sampler.output]);
    gltf.job.reserve_declared(gltf.declared_bytes(accessors, usize::MAX)?)?;

    let (resolver, mut clips) = (Resolver::new(&gltf.document, hierarchy), Vec::new());
    let (channels, pointers) = Default::default();
    let mut reader = Reader { gltf, hierarchy, nodes, resolver, channels, pointers, pointer_bytes: 0 };
    for (index, animation) in animations.iter().enumerate() {
        for (place, channel) in animation.channels.iter().enumerate() {
            reader.add(&animation.samplers, channel).at("channel", place).at("animation", index)?;
        }
        let (channels, pointers) = (std::mem::take(&mut reader.channels), std::mem::take(&mut reader.pointers));
        if !(channels.is_empty() && pointers.is_empty()) {
            clips.push(Clip::new(name_of("animation", index, &animation.name), channels, pointers));
        }
    }
    Ok(clips)
}

impl Reader<'_> {
    fn add(&mut self, samplers: &[AnimationSampler], channel: &schema::Channel) -> Result<()> {
        let (target, sampler) = (&channel.target, || find(samplers, "sampler", channel.sampler));
        let text = &target.extensions.animated.pointer;
        match pointer::as_node_path(text).or(target.node.map(|node| (node, &*target.path))) {
            Some((node, path)) if path != "pointer" => self.add_channel(self.hierarchy.place_of(node)?, path, sampler),
            _ if text.is_empty() => Ok(()),
            _ => match self.resolver.resolve(text) {
                Some(aim) => self.add_pointers(aim, sampler()?),
                None => {
                    self.gltf.job.warn(format!("the pointer {} names nothing that can move", quoted(text)));
                    Ok(())
                }
            },
        }
    }

    fn add_channel<'s>(
        &mut self,
        node: usize,
        path: &str,
        sampler: impl Fn() -> Result<&'s AnimationSampler>,
    ) -> Result<()> {
        let weights = self.nodes[node].morph_weights.len();
        let (property, shape, width) = match path {
            "translation" => (Property::Translation, Shape::Vec3, 3),
            "rotation" => (Property::Rotation, Shape::Vec4, 4),
            "scale" => (Property::Scale, Shape::Vec3, 3),
            "weights" if weights > 0 => (Property::MorphWeights, Shape::Scalar, weights),
            _ => return Ok(()),
        };
        let Some(mut curve) = read_curve(self.gltf, sampler()?, shape, width)? else { return Ok(()) };
        if property == Property::Rotation {
            curve.values_mut().for_each(|rotation| *rotation = unit_rotation(Vec4::from(*rotation)).to_array());
        }
        self.channels.push(Channel { node, property, curve });
        Ok(())
    }

    fn add_pointers(&mut self, Aim { targets, rest, moved }: Aim, sampler: &AnimationSampler) -> Result<()> {
        let shape = [Shape::Scalar, Shape::Vec2, Shape::Vec3, Shape::Vec4][moved.len() - 1];
        let Some(curve) = read_curve(self.gltf, sampler, shape, moved.len())? else { return Ok(()) };
        self.pointer_bytes += targets.len() * (size_of::<Pointer>() + 2 * size_of_val(&curve.values[..]));
        limits::DECLARED_BYTES.check(self.pointer_bytes)?;
        let rest = Vec::from_iter(rest.into_iter().map(|number| number.clamp(f32::MIN, f32::MAX)));
        let pointer = |target| Pointer { target, rest: rest.clone(), first: moved.start, curve: curve.clone() };
        self.pointers.extend(targets.into_iter().map(pointer));
        Ok(())
    }
}

/// `None` if it has no keys, or is flawed.
fn read_curve(gltf: &Gltf, sampler: &AnimationSampler, shape: Shape, width: usize) -> Result<Option<Curve>> {
    let (interpolation, times) = (interpolation(sampler)?, read_times(gltf, sampler.input)?);
    if times.is_empty() {
        return Ok(None);
    }
    let accessor = gltf.accessor(sampler.output, &[shape])?;
    let values = match shape {
        Shape::Scalar => accessor.floats::<1>(),
        Shape::Vec2 => accessor.floats::<2>(),
        Shape::Vec3 => accessor.floats::<3>(),
        _ => accessor.floats::<4>(),
    };
    let (found, needed) = (values.len(), times.len() * interpolation.values_per_key() * width);
    if found != needed {
        return Err(format!("accessor {}: holds `{found}` numbers, but the keys need {needed}", sampler.output));
    }
    if !values.iter().all(|value| value.is_finite()) {
        gltf.job.warn("some animation channels hold NaN or infinity, and are left out");
        return Ok(None);
    }
    Ok(Some(Curve { interpolation, times, values }))
}

fn interpolation(sampler: &AnimationSampler) -> Result<Interpolation> {
    match sampler.interpolation.as_deref() {
        Some("STEP") => Ok(Interpolation::Step),
        Some("LINEAR") | None => Ok(Interpolation::Linear),
        Some("CUBICSPLINE") => Ok(Interpolation::CubicSpline),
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
