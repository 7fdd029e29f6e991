//! Plays clips on a model's nodes. A clip's time is the scene's, so a pose depends only on which clips are on.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::components::Posed;
use super::posing::Deformation;
use crate::asset::{Channel, Interpolation, Model, Property, Transform};

/// One clip, fading in over whatever played before.
#[derive(Clone, Copy)]
struct Layer {
    /// `None` is the rest pose.
    clip: Option<usize>,
    start: f64,
    fade: f32,
}

impl Layer {
    fn weight(&self, time: f64) -> f32 {
        let t = if self.fade > 0.0 { ((time - self.start) as f32 / self.fade).clamp(0.0, 1.0) } else { 1.0 };
        t * t * (3.0 - 2.0 * t)
    }
}

#[derive(Clone, Default)]
struct Pose {
    nodes: Vec<Transform>,
    morph_weights: Vec<Vec<f32>>,
}

/// A model in motion.
pub struct Rig {
    pub model: Arc<Model>,
    /// From each node's space to the model's.
    pub nodes: Vec<Affine3A>,
    /// For each skin, its joints' matrices.
    pub skins: Vec<Vec<Affine3A>>,
    layers: Vec<Layer>,
    /// Added to the time, so that copies are out of step.
    lead: f64,
    pose: Pose,
    incoming: Pose,
    /// The time of the pose, unless the clips have changed since.
    posed_at: Option<f64>,
}

impl Rig {
    pub fn new(model: Arc<Model>, clip: Option<usize>, lead: f64) -> Self {
        let (nodes, skins, pose, incoming) = Default::default();
        let layers = vec![Layer { clip, start: 0.0, fade: 0.0 }];
        let mut rig = Self { model, nodes, skins, layers, lead, pose, incoming, posed_at: None };
        rig.update(0.0);
        rig
    }

    /// A fade that is under way goes on underneath, so nothing jumps.
    pub fn play(&mut self, clip: Option<usize>, start: f64, fade: f32) {
        self.forget_hidden_layers(start);
        self.layers.push(Layer { clip, start, fade });
        self.posed_at = None;
    }

    /// Returns whether the pose may have changed.
    pub fn update(&mut self, time: f64) -> bool {
        let rests = matches!(self.layers[..], [Layer { clip: None, .. }]);
        if self.posed_at.replace(time).is_some_and(|before| before == time || rests) {
            return false;
        }
        self.forget_hidden_layers(time);
        self.pose.sample(&self.model, self.layers[0].clip, time + self.lead);
        for layer in &self.layers[1..] {
            self.incoming.sample(&self.model, layer.clip, time + self.lead);
            self.pose.blend(&self.incoming, layer.weight(time));
        }
        self.nodes.clear();
        for (node, local) in self.model.nodes.iter().zip(&self.pose.nodes) {
            self.nodes.push(node.parent.map_or(local.affine(), |parent| self.nodes[parent] * local.affine()));
        }
        self.skins.resize(self.model.skins.len(), Vec::new());
        for (skin, matrices) in self.model.skins.iter().zip(&mut self.skins) {
            matrices.clear();
            matrices
                .extend(skin.joints.iter().zip(&skin.inverse_binds).map(|(&joint, bind)| self.nodes[joint] * *bind));
        }
        true
    }

    pub fn deformation(&self, posed: Posed) -> Deformation<'_> {
        let joints = posed.skin.map_or(&[][..], |skin| &self.skins[skin]);
        Deformation { joints, morph_weights: &self.pose.morph_weights[posed.node] }
    }

    fn forget_hidden_layers(&mut self, time: f64) {
        let last_full = self.layers.iter().rposition(|layer| layer.weight(time) == 1.0);
        self.layers.drain(..last_full.unwrap_or(0));
    }
}

impl Pose {
    fn sample(&mut self, model: &Model, clip: Option<usize>, time: f64) {
        self.nodes.clear();
        self.nodes.extend(model.nodes.iter().map(|node| node.transform));
        self.morph_weights.resize(model.nodes.len(), Vec::new());
        for (weights, node) in
            self.morph_weights.iter_mut().zip(&model.nodes).filter(|(_, it)| !it.morph_weights.is_empty())
        {
            weights.clone_from(&node.morph_weights);
        }
        let Some(clip) = clip.map(|index| &model.clips[index]) else { return };
        let time = if clip.duration > 0.0 { (time % f64::from(clip.duration)) as f32 } else { 0.0 };
        for channel in &clip.channels {
            let (span, node) = (Span::at(channel, time), &mut self.nodes[channel.node]);
            match channel.property {
                Property::Translation => node.translation = span.mix(3, Vec3::from_slice),
                Property::Scale => node.scale = span.mix(3, Vec3::from_slice),
                Property::Rotation => node.rotation = span.rotation(),
                Property::MorphWeights => {
                    let weights = &mut self.morph_weights[channel.node];
                    let count = weights.len();
                    weights
                        .iter_mut()
                        .enumerate()
                        .for_each(|(index, weight)| *weight = span.mix(count, |key| key[index]));
                }
            }
        }
    }

    fn blend(&mut self, other: &Self, amount: f32) {
        for (own, other) in self.nodes.iter_mut().zip(&other.nodes) {
            own.translation = own.translation.lerp(other.translation, amount);
            own.scale = own.scale.lerp(other.scale, amount);
            // glam's slerp takes the shorter way round.
            own.rotation = own.rotation.slerp(other.rotation, amount);
        }
        for (own, other) in self.morph_weights.iter_mut().flatten().zip(other.morph_weights.iter().flatten()) {
            *own += (other - *own) * amount;
        }
    }
}

/// The two keys around a time; the same one twice before the first key and after the last.
struct Span<'a> {
    channel: &'a Channel,
    keys: [usize; 2],
    seconds: f32,
    /// From 0 at the first key to 1 at the second.
    t: f32,
}

impl<'a> Span<'a> {
    fn at(channel: &'a Channel, time: f32) -> Self {
        let next = channel.times.partition_point(|&key| key <= time);
        let keys = [next.saturating_sub(1), next.min(channel.times.len() - 1)];
        let seconds = channel.times[keys[1]] - channel.times[keys[0]];
        Self { channel, keys, seconds, t: if seconds > 0.0 { (time - channel.times[keys[0]]) / seconds } else { 0.0 } }
    }

    /// Interpolates what `read` takes from the start of a value of `width` floats (glTF 2.0, appendix C).
    fn mix<T>(&self, width: usize, read: impl Fn(&[f32]) -> T) -> T
    where
        T: std::ops::Add<Output = T> + std::ops::Mul<f32, Output = T>,
    {
        let Self { keys: [a, b], seconds, t, .. } = *self;
        let value = |index: usize| read(&self.channel.values[index * width..]);
        match self.channel.interpolation {
            Interpolation::Step => value(a),
            Interpolation::Linear => value(a) * (1.0 - t) + value(b) * t,
            Interpolation::CubicSpline => {
                let eased = t * t * (3.0 - 2.0 * t);
                let (leaving, arriving) = (seconds * t * (t - 1.0) * (t - 1.0), seconds * t * t * (t - 1.0));
                value(3 * a + 1) * (1.0 - eased)
                    + value(3 * a + 2) * leaving
                    + value(3 * b + 1) * eased
                    + value(3 * b) * arriving
            }
        }
    }

    fn rotation(&self) -> Quat {
        let unit = |value: Vec4| Quat::from_vec4(value.normalize_or(Vec4::W));
        if self.channel.interpolation != Interpolation::Linear {
            return unit(self.mix(4, Vec4::from_slice));
        }
        let [from, to] = self.keys.map(|key| unit(Vec4::from_slice(&self.channel.values[4 * key..])));
        from.slerp(to, self.t)
    }
}
