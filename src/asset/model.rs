//! A tree of nodes with what hangs on them, as loaded from a file or generated.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::{Catalog, Choice, Clip, Lens, Light, Material, Mesh};

/// Every index in a model is in range, and every number is finite unless its field says otherwise.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub skins: Vec<Skin>,
    pub clips: Vec<Clip>,
    /// Where the file has the point that is the origin here. It is zero unless the file is in map coordinates.
    pub origin: Vec3,
    pub catalog: Catalog,
}

impl Model {
    /// One node with one primitive.
    pub fn of(mesh: Arc<Mesh>, material: Arc<Material>) -> Self {
        Self {
            nodes: vec![Node { primitives: vec![Primitive { mesh, material }], ..Node::default() }],
            ..Self::default()
        }
    }

    /// With the materials of one variant, and nothing on the nodes outside one scene. They may still be joints.
    pub fn chosen(mut self, choice: &Choice) -> Self {
        let (scene, variant) = (self.catalog.scene(choice), self.catalog.variant(choice));
        let mut is_shown = Vec::with_capacity(self.nodes.len());
        for node in &mut self.nodes {
            let is_root = self.catalog.scenes.is_empty() || node.scenes.contains(&scene);
            is_shown.push(is_root || node.parent.is_some_and(|parent| is_shown[parent]));
            for Alternative { variants, place, primitive } in std::mem::take(&mut node.alternatives) {
                if variant.is_some_and(|variant| variants.contains(&variant)) {
                    node.primitives[place] = primitive;
                }
            }
            if is_shown.last() == Some(&false) {
                (node.primitives, node.light, node.lens) = Default::default();
            }
        }
        self
    }

    /// An index that is one past the last stands for all of them.
    pub fn clips_at(&self, index: Option<usize>) -> &[Clip] {
        index.map_or(&[], |index| self.clips.get(index..=index).unwrap_or(&self.clips))
    }

    pub fn with_material(&self, material: &Arc<Material>) -> Self {
        let mut model = self.clone();
        model.nodes.iter_mut().flat_map(|node| &mut node.primitives).for_each(|it| it.material = material.clone());
        model
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// Those of the catalog that list it, and so hold all below it too.
    pub scenes: Vec<usize>,
    pub transform: Transform,
    pub primitives: Vec<Primitive>,
    pub alternatives: Vec<Alternative>,
    /// With all below it, until a clip shows it.
    pub is_hidden: bool,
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
    /// That camera's index in the catalog.
    pub camera: usize,
}

/// Takes the place of one of a node's primitives in some of the catalog's variants.
#[derive(Clone, Debug)]
pub struct Alternative {
    pub variants: Vec<usize>,
    pub place: usize,
    pub primitive: Primitive,
}

impl Node {
    /// Under any variant.
    pub fn all_primitives(&self) -> impl Iterator<Item = &Primitive> {
        self.primitives.iter().chain(self.alternatives.iter().map(|it| &it.primitive))
    }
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
