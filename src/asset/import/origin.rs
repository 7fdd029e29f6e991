//! Brings a model in map coordinates near the origin, where 32-bit floats can tell its points apart.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};

use crate::asset::{Aabb, Mesh, Model, Node, Presence, Property};

/// In metres. Within it, floats are a quarter of a millimetre apart at most.
const NEAR: f32 = 4096.0;
/// A model is far once it lies this many times its own radius from the origin.
const FAR_RADII: f32 = 8.0;

/// The point to measure from, which is zero for all but a far model. It is a whole number of metres.
pub fn choose(bounds: Aabb) -> Vec3 {
    if is_far(bounds.center(), bounds) { bounds.center().round() } else { Vec3::ZERO }
}

fn is_far(point: Vec3, bounds: Aabb) -> bool {
    point.is_finite() && point.length() > NEAR.max(FAR_RADII * bounds.half_size().length())
}

/// `translations` are those of the nodes, with all the digits that the file has.
///
/// Each node's own space is measured anew from a pivot near what it shows, so that no large number is left in a
/// translation or a vertex.
pub fn recentre(model: &mut Model, translations: &[DVec3]) {
    let local = |node: &Node, translation| {
        let (scale, rotation) = (node.transform.scale.as_dvec3(), node.transform.rotation.as_dquat().normalize());
        DAffine3::from_scale_rotation_translation(scale, rotation, translation)
    };
    let locals = Vec::from_iter(model.nodes.iter().zip(translations).map(|(node, &moved)| local(node, moved)));
    let mut worlds = Vec::<DAffine3>::with_capacity(locals.len());
    for (node, local) in model.nodes.iter().zip(&locals) {
        worlds.push(node.parent.map_or(*local, |parent| worlds[parent] * *local));
    }
    let boxes = own_bounds(model);
    let placed = || boxes.iter().zip(&worlds).filter(|it| !it.0.is_empty()).map(|(own, it)| (*own, it.as_affine3a()));
    let largest = placed().map(|(own, world)| Presence::of(own, &world)).fold(Presence::default(), Presence::max);
    let shown = placed().filter(|(own, world)| !Presence::of(*own, world).is_negligible_beside(largest));
    let bounds = shown.map(|(own, world)| own.transformed(&world)).fold(Aabb::EMPTY, Aabb::union);
    model.origin = choose(bounds);
    // One node may undo the large numbers of another, or of its vertices.
    if model.origin == Vec3::ZERO && !worlds.iter().any(|world| is_far(world.translation.as_vec3(), bounds)) {
        return;
    }

    let (origin, pinned) = (model.origin.as_dvec3(), pinned_nodes(model));
    let pivot = |index: usize| match boxes[index] {
        _ if pinned.contains(&index) => DVec3::ZERO,
        own if !own.is_empty() => choose(own).as_dvec3(),
        _ => Some(worlds[index].inverse().transform_point3(origin)).filter(|it| it.is_finite()).unwrap_or_default(),
    };
    let pivots = Vec::from_iter((0..locals.len()).map(pivot));
    let (mut shifts, mut moved_meshes) = (Vec::new(), HashMap::new());
    for (index, node) in model.nodes.iter_mut().enumerate() {
        let shift = locals[index].transform_vector3(pivots[index]) - node.parent.map_or(origin, |it| pivots[it]);
        node.transform.translation = (translations[index] + shift).as_vec3();
        move_content(node, -pivots[index].as_vec3(), &mut moved_meshes);
        shifts.push(shift);
    }
    let channels = model.clips.iter_mut().flat_map(|clip| &mut clip.channels);
    for channel in channels.filter(|channel| channel.property == Property::Translation) {
        for value in channel.curve.values_mut() {
            *value = (Vec3::from(*value).as_dvec3() + shifts[channel.node]).as_vec3().into();
        }
    }
}

/// Of what each node shows, in its own space.
fn own_bounds(model: &Model) -> Vec<Aabb> {
    let joints = HashSet::<_>::from_iter(model.skins.iter().flat_map(|skin| &skin.joints));
    let mut known = HashMap::new();
    let mut of_mesh = |mesh: &Arc<Mesh>| *known.entry(Arc::as_ptr(mesh)).or_insert_with(|| mesh.bounds());
    let of_node = |(index, node): (usize, &Node)| {
        // A skinned mesh is where its joints are.
        let meshes = node.primitives.iter().filter(|_| node.skin.is_none()).map(|it| of_mesh(&it.mesh));
        let own = meshes.fold(Aabb::around(joints.contains(&index).then_some(Vec3::ZERO)), Aabb::union);
        node.instances.iter().map(|instance| own.transformed(instance)).reduce(Aabb::union).unwrap_or(own)
    };
    model.nodes.iter().enumerate().map(of_node).collect()
}

/// Those whose own origin matters: they turn or grow about it, or something sits at it.
fn pinned_nodes(model: &Model) -> HashSet<usize> {
    let channels = model.clips.iter().flat_map(|clip| &clip.channels);
    let turning = channels.filter(|it| matches!(it.property, Property::Rotation | Property::Scale)).map(|it| it.node);
    let holds_something = |node: &Node| node.light.is_some() || node.lens.is_some() || node.skin.is_some();
    let holders = (0..model.nodes.len()).filter(|&index| holds_something(&model.nodes[index]));
    turning.chain(holders).chain(model.skins.iter().flat_map(|skin| skin.joints.iter().copied())).collect()
}

/// `moved` keeps shared meshes shared. It holds on to each original, whose address is its key.
fn move_content(node: &mut Node, by: Vec3, moved: &mut HashMap<(*const Mesh, [u32; 3]), [Arc<Mesh>; 2]>) {
    node.instances.iter_mut().for_each(|instance| instance.translation += glam::Vec3A::from(by));
    if by == Vec3::ZERO || !node.instances.is_empty() {
        return;
    }
    let alternatives = node.alternatives.iter_mut().map(|it| &mut it.primitive);
    for mesh in node.primitives.iter_mut().chain(alternatives).map(|primitive| &mut primitive.mesh) {
        let [_, copy] = moved.entry((Arc::as_ptr(mesh), by.to_array().map(f32::to_bits))).or_insert_with(|| {
            let mut copy = Mesh::clone(mesh);
            copy.positions.iter_mut().for_each(|position| *position += by);
            [mesh.clone(), Arc::new(copy)]
        });
        *mesh = copy.clone();
    }
}
