//! A tree of nodes with what hangs on them, as loaded from a file or generated.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::{Clip, Material, Mesh};

/// Every index in a model is in range, and every number is finite unless its field says otherwise.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    /// Where the file has the point that is the origin here. It is zero unless the file is in map coordinates.
    pub origin: Vec3,
}

impl Model {
    /// One node with one primitive.
    pub fn of(mesh: Arc<Mesh>, material: Arc<Material>) -> Self {
        Self {
            nodes: vec![Node { primitives: vec![Primitive { mesh, material }], ..Node::default() }],
            ..Self::default()
        }
    }

    pub fn with_material(&self, material: &Arc<Material>) -> Self {
        let mut model = self.clone();
        model.nodes.iter_mut().flat_map(|node| &mut node.primitives).for_each(|it| it.material = material.clone());
        model
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub parent: Option<usize>,
    pub transform: Transform,
    pub primitives: Vec<Primitive>,
    /// If there are any, the primitives are drawn once at each of these, in the node's space.
    pub instances: Vec<Affine3A>,
    /// Moves the primitives that have joints, in place of this node's own transform.
    pub skin: Option<usize>,
    /// One for each morph target of the primitive that has most.
    pub morph_weights: Vec<f32>,
    pub light: Option<Light>,
    /// A camera that looks along the node's -Z.
    pub lens: Option<Lens>,
    /// The width over the height of what that camera is meant to show, above 0.
    pub aspect: Option<f32>,
}

/// Nodes that use the same mesh or material share its `Arc`, which is what lets them be drawn together.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub mesh: Arc<Mesh>,
    pub material: Arc<Material>,
}

#[derive(Clone, Debug)]
pub struct Skin {
    /// Node indices.
    pub joints: Vec<usize>,
    /// One for each joint.
    pub inverse_binds: Vec<Affine3A>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub translation: Vec3,
    /// Unit length.
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    pub fn affine(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A punctual light that shines along its -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    pub kind: LightKind,
    /// Linear colour times intensity: lux for a directional light, otherwise candela.
    pub intensity: Vec3,
    /// In metres, above 0. `None` has no limit.
    pub range: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    Directional,
    Point,
    /// Half-angles in radians.
    Spot {
        inner: f32,
        outer: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// The vertical field of view is in radians, between 0 and π. `near` is above 0 and `far` is beyond it.
    Perspective { fov: f32, near: f32, far: Option<f32> },
    /// `half_height` is above 0 and `far` is beyond `near`.
    Orthographic { half_height: f32, near: f32, far: f32 },
}
