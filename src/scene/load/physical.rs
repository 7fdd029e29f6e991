//! Turns a scene file's bodies, cloth and walker into what the simulation takes.

use std::sync::Arc;

use glam::{Vec3, vec2, vec3};

use crate::asset::Aabb;
use crate::asset::generate::Shape;
use crate::scene::file::{self, Collider, Pin};
use crate::scene::parts::{Assets, Body, Prefab};
use crate::sim::{BodyKind, Form, Gait, Geometry, Rigid, Solid, Weave};

/// In metres. A smaller walker would take too many pieces to move.
const LEAST_RADIUS_AND_STEP: f32 = 0.02;

/// The thickness of the box that a flat stand-in collides as, as a share of its length.
const FLAT_STAND_IN: f32 = 0.02;

/// `prefab` is the rest of the entity. With `is_replaced`, a stand-in has taken the place of its shape or model.
pub fn rigid(
    entity: &file::Entity,
    prefab: &Prefab,
    assets: &Assets,
    is_replaced: bool,
) -> Result<Option<Rigid>, String> {
    let Some(desc) = entity.body else { return Ok(None) };
    if entity.cloth.is_some() || entity.decal.is_some() {
        return Err("a `cloth` or a `decal` cannot have a `body`".into());
    }
    let drawn = || {
        let triangles = prefab.body.as_ref().map(|body| body.triangles(assets));
        triangles.ok_or("its `body` needs a `shape`, a `model`, or a `collider` with a size")
    };
    let solid = entity.shape.as_ref().and_then(solid_of);
    let can_be_hollow = matches!(desc.kind, BodyKind::Fixed | BodyKind::Kinematic);
    let geometry = match (desc.collider, solid) {
        (Collider::Box { size: (x, y, z) }, _) => Geometry::Solid(Solid::Box { size: vec3(x.0, y.0, z.0) }),
        (Collider::Sphere { radius }, _) => Geometry::Solid(Solid::Sphere { radius: radius.0 }),
        (Collider::Capsule { radius, height }, _) => {
            Geometry::Solid(Solid::Capsule { radius: radius.0, height: height.0 })
        }
        (Collider::Cylinder { radius, height }, _) => {
            Geometry::Solid(Solid::Cylinder { radius: radius.0, height: height.0 })
        }
        (Collider::Auto, Some(solid)) if !is_replaced => Geometry::Solid(solid),
        (Collider::Mesh, _) if !can_be_hollow => {
            return Err("only a `Fixed` or `Kinematic` body can have a `Mesh` collider; use `Hull`".into());
        }
        (Collider::Mesh, _) | (Collider::Auto, None) if can_be_hollow => {
            drawn().map(|(points, triangles)| Geometry::Mesh(points, triangles))?
        }
        _ => Geometry::hull(&drawn()?.0),
    };
    let mut form = Form::new(geometry);
    // A built-in scene has to take any model, even a flat one, or one of points and lines.
    if let Some(body) = prefab.body.as_ref().filter(|_| is_replaced && form.is_degenerate()) {
        form = Form::new(padded_box(body, assets));
    }
    // Particles that are replayed ask where their emitter was.
    let lives = prefab.family().into_iter().filter_map(|member| Some(member.emitter.as_ref()?.longest_life() + 1.0));
    Ok(Some(Rigid {
        name: entity.name.as_deref().map(Arc::from),
        kind: desc.kind,
        form: Arc::new(form),
        mass: desc.mass.map(|mass| mass.0),
        friction: desc.friction.0,
        restitution: desc.restitution.0,
        velocity: desc.velocity.0,
        spin: desc.spin.0.map(f32::to_radians),
        damping: [desc.damping.0.0, desc.damping.1.0],
        memory: lives.fold(0.0, f64::max),
    }))
}

pub fn weave(desc: &file::Cloth) -> Result<Weave, String> {
    let (columns, rows) = (desc.nodes.0.0, desc.nodes.1.0);
    let mut pins = Vec::new();
    for &pin in &desc.pins {
        match pin {
            Pin::Node(column, row) if column < columns && row < rows => pins.push(row * columns + column),
            Pin::Column(column) if column < columns => pins.extend((0..rows).map(|row| row * columns + column)),
            Pin::Row(row) if row < rows => pins.extend(row * columns..(row + 1) * columns),
            _ => {
                return Err(format!(
                    "the pin `{pin:?}` is outside the {columns} by {rows} `nodes`, which count from 0"
                ));
            }
        }
    }
    pins.sort_unstable();
    pins.dedup();
    Ok(Weave {
        size: vec2(desc.size.0.0, desc.size.1.0),
        columns,
        rows,
        pins,
        mass: desc.mass.map(|mass| mass.0),
        stiffness: desc.stiffness.0,
        shear: desc.shear.0,
        bend: desc.bend.0,
        friction: desc.friction.0,
        thickness: desc.thickness.map(|thickness| thickness.0),
        wind: vec3(desc.wind.0.0, desc.wind.1.0, desc.wind.2.0),
        gusts: desc.gusts.0,
    })
}

pub fn gait(desc: file::Walk) -> Result<Gait, String> {
    let (radius, height, step) = (desc.radius.0, desc.height.0, desc.step.0);
    if radius.min(step) < LEAST_RADIUS_AND_STEP {
        return Err(format!("`walk`: `radius` and `step` have to be at least {LEAST_RADIUS_AND_STEP}"));
    }
    let (least, most) = (step + 2.0 * radius, step + 20.0 * radius);
    if !(least..=most).contains(&height) {
        return Err(format!("`walk`: the `height` `{height}` is outside `step` plus 2 to 20 times the `radius`"));
    }
    Ok(Gait { radius, height, step, speed: desc.speed.0, slope: desc.slope.0.to_radians(), jump: desc.jump.0 })
}

/// Bevels are left out.
fn solid_of(shape: &Shape) -> Option<Solid> {
    Some(match *shape {
        Shape::Box { size: (x, y, z), .. } => Solid::Box { size: vec3(x.0, y.0, z.0) },
        Shape::Sphere { radius, .. } => Solid::Sphere { radius: radius.0 },
        Shape::Capsule { radius, height, .. } => Solid::Capsule { radius: radius.0, height: height.0 },
        Shape::Cylinder { radius, height, .. } => Solid::Cylinder { radius: radius.0, height: height.0 },
        Shape::Cone { radius, height, .. } => Solid::Cone { radius: radius.0, height: height.0 },
        _ => return None,
    })
}

fn padded_box(body: &Body, assets: &Assets) -> Geometry {
    let extent = Some(body.extent(assets).transformed(&body.fit)).filter(|extent| !extent.is_empty());
    let extent = extent.unwrap_or(Aabb::around([Vec3::ZERO]));
    let margin = FLAT_STAND_IN * extent.half_size().max_element().max(0.5);
    Geometry::Hull(Aabb { min: extent.min - margin, max: extent.max + margin }.corners().into())
}
