//! A clockwork robot: rigid painted shells, joined by rubber hoses that bend.

mod body;
mod materials;
mod motion;
mod part;
mod pose;
mod skeleton;

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use crate::asset::{Model, Node, Primitive, Skin};
use body::Body;
use skeleton::Joint;

pub fn model(color: Vec3) -> Model {
    let Body { paint, rubber, lamps, .. } = Body::new(color);
    let layers = [(paint, materials::paint()), (rubber, materials::rubber()), (lamps, materials::lamps())];
    let primitives = layers.map(|(mesh, material)| Primitive { mesh: Arc::new(mesh), material: Arc::new(material) });

    // The joints come first, so that a joint's index is also its node's.
    let joints = Joint::ALL.map(|joint| Node {
        parent: joint.parent().map(Joint::index),
        transform: joint.rest_transform(),
        ..Node::default()
    });
    let skinned = Node { primitives: primitives.into(), skin: Some(0), ..Node::default() };
    let skin = Skin {
        joints: Joint::ALL.map(Joint::index).into(),
        inverse_binds: Joint::ALL.map(|joint| Affine3A::from_translation(-joint.position())).into(),
    };
    Model {
        nodes: joints.into_iter().chain([skinned]).collect(),
        skins: vec![skin],
        clips: motion::clips(),
        ..Model::default()
    }
}
