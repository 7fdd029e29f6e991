//! Plays clips on a model's nodes. A clip's time is the scene's, so a pose depends only on which clips are on.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::address::Adjustment;
use super::components::Posed;
use super::posing::Deformation;
use crate::asset::pointer::{Pointer, Target};
use crate::asset::{Clip, Model, Property, Transform};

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
    /// Of all that any of the model's clips points at.
    numbers: HashMap<Target, Vec<f32>>,
}

/// A model in motion.
pub struct Rig {
    pub model: Arc<Model>,
    /// From each node's space to the model's.
    pub nodes: Vec<Affine3A>,
    /// For each skin, its joints' matrices.
    pub skins: Vec<Vec<Affine3A>>,
    /// For each node.
    pub is_hidden: Vec<bool>,
    /// Each with its node, and in the space of that node's parent.
    adjustments: Vec<(usize, Adjustment)>,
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
        let (nodes, skins, is_hidden, adjustments, pose, incoming) = Default::default();
        let layers = vec![Layer { clip, start: 0.0, fade: 0.0 }];
        let mut rig =
            Self { model, nodes, skins, is_hidden, adjustments, layers, lead, pose, incoming, posed_at: None };
        rig.update(0.0);
        rig
    }

    /// A fade that is under way goes on underneath, so nothing jumps.
    pub fn play(&mut self, clip: Option<usize>, start: f64, fade: f32) {
        self.forget_hidden_layers(start);
        self.layers.push(Layer { clip, start, fade });
        self.posed_at = None;
    }

    /// They are laid over whatever clip plays, from the next update on.
    pub fn adjust(&mut self, adjustments: Vec<(usize, Adjustment)>) {
        if self.adjustments != adjustments {
            (self.adjustments, self.posed_at) = (adjustments, None);
        }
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
        for &(node, adjustment) in &self.adjustments {
            self.pose.nodes[node] = adjustment.over(self.pose.nodes[node]);
        }
        self.nodes.clear();
        self.is_hidden.clear();
        for (index, (node, local)) in self.model.nodes.iter().zip(&self.pose.nodes).enumerate() {
            let is_hidden = self.numbers(Target::Visibility(index)).map_or(node.is_hidden, |shown| shown[0] <= 0.0);
            self.is_hidden.push(is_hidden || node.parent.is_some_and(|parent| self.is_hidden[parent]));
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

    /// `None` if no clip points at it.
    pub fn numbers(&self, target: Target) -> Option<&[f32]> {
        self.pose.numbers.get(&target).map(Vec::as_slice)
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
        for pointer in model.clips.iter().flat_map(|clip| &clip.pointers) {
            self.numbers.entry(pointer.target).or_default().clone_from(&pointer.rest);
        }
        model.clips_at(clip).iter().for_each(|clip| self.apply(clip, time));
    }

    fn apply(&mut self, clip: &Clip, time: f64) {
        let time = if clip.duration > 0.0 { (time % f64::from(clip.duration)) as f32 } else { 0.0 };
        for channel in &clip.channels {
            let (span, node) = (channel.curve.at(time), &mut self.nodes[channel.node]);
            match channel.property {
                Property::Translation => node.translation = span.mix(3, Vec3::from_slice),
                Property::Scale => node.scale = span.mix(3, Vec3::from_slice),
                Property::Rotation => node.rotation = span.rotation(),
                Property::MorphWeights => span.write(&mut self.morph_weights[channel.node]),
            }
        }
        for Pointer { target, first, curve, .. } in &clip.pointers {
            let numbers = &mut self.numbers.get_mut(target).expect("it is at rest")[*first..][..curve.width()];
            curve.at(time).write(numbers);
            // A cubic curve can overshoot the range of floats.
            numbers.iter_mut().filter(|number| !number.is_finite()).for_each(|number| *number = 0.0);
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
        for (target, own) in &mut self.numbers {
            own.iter_mut().zip(&other.numbers[target]).for_each(|(own, other)| *own += (other - *own) * amount);
        }
    }
}
