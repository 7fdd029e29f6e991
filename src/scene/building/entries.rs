//! Materials, lights and entities, as the fields that a scene file gives them.

use std::collections::BTreeMap;

use glam::{Quat, Vec4};

use crate::scene::saving::{angles, quoted, vector};

/// Each value is in RON.
#[derive(Clone, Debug, Default)]
pub struct Fields(BTreeMap<String, String>);

impl Fields {
    pub fn set(&mut self, name: &str, ron: impl ToString) {
        self.0.insert(name.into(), ron.to_string());
    }

    pub fn text(&self) -> String {
        format!("({})", Vec::from_iter(self.0.iter().map(|(name, value)| format!("{name}: {value}"))).join(", "))
    }

    fn with(mut self, name: &str, ron: impl ToString) -> Self {
        self.set(name, ron);
        self
    }
}

/// Where an object is in its parent. It is scaled, then rotated, then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In metres.
    pub position: [f32; 3],
    /// A quaternion: X, Y, Z, W.
    pub rotation: [f32; 4],
    /// Along its own axes.
    pub scale: [f32; 3],
}

impl Default for Transform {
    fn default() -> Self {
        Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] }
    }
}

impl Transform {
    /// At this position, as it is.
    pub fn at(position: [f32; 3]) -> Self {
        Self { position, ..Self::default() }
    }

    pub(in crate::scene) fn quaternion(self) -> Quat {
        Quat::from_vec4(Vec4::from(self.rotation) / Vec4::from(self.rotation).length())
    }
}

/// A material, which starts white, half rough and no metal. Colours are linear.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Material(Fields);

impl Material {
    /// The same as its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// The albedo of a non-metal or the reflectance of a metal, from 0 to 1.
    pub fn color(self, color: [f32; 3]) -> Self {
        self.field("color", &vector(color.into()))
    }

    /// From 0 to 1.
    pub fn metallic(self, metallic: f32) -> Self {
        self.field("metallic", &metallic.to_string())
    }

    /// From 0, a mirror, to 1.
    pub fn roughness(self, roughness: f32) -> Self {
        self.field("roughness", &roughness.to_string())
    }

    /// The radiance that it gives off.
    pub fn emissive(self, radiance: [f32; 3]) -> Self {
        self.field("emissive", &vector(radiance.into()))
    }

    /// A texture's name, or else an image file.
    pub fn color_map(self, name: &str) -> Self {
        self.field("color_map", &quoted(name))
    }

    /// A texture's name, or else an image file.
    pub fn normal_map(self, name: &str) -> Self {
        self.field("normal_map", &quoted(name))
    }

    /// Any field of a scene file's material, with its value in RON, such as `("transmission", "1")`.
    pub fn field(self, name: &str, ron: &str) -> Self {
        Self(self.0.with(name, ron))
    }

    pub(super) fn text(&self) -> String {
        self.0.text()
    }
}

/// A white light that casts shadows, and shines along its entity's -Z.
#[derive(Clone, Debug)]
#[must_use]
pub struct Light(&'static str, Fields);

impl Light {
    /// A sun. The sky is made for one of 3 lux.
    pub fn directional(lux: f32) -> Self {
        Self::of("Directional", "lux", lux)
    }

    /// It shines all round.
    pub fn point(candela: f32) -> Self {
        Self::of("Point", "candela", candela)
    }

    /// It is full inside the first half-angle, and ends at the second. They are in degrees.
    pub fn spot(candela: f32, [inner, outer]: [f32; 2]) -> Self {
        Self::of("Spot", "candela", candela).field("cone", &format!("({inner}, {outer})"))
    }

    /// An area light of so many metres along X and Y.
    pub fn rectangle(candela: f32, [width, height]: [f32; 2]) -> Self {
        Self::of("Rectangle", "candela", candela).field("size", &format!("({width}, {height})"))
    }

    /// Linear, and multiplied by its strength.
    pub fn color(self, color: [f32; 3]) -> Self {
        self.field("color", &vector(color.into()))
    }

    /// Any field of a scene file's light, with its value in RON, such as `("shadows", "false")`.
    pub fn field(self, name: &str, ron: &str) -> Self {
        Self(self.0, self.1.with(name, ron))
    }

    fn of(kind: &'static str, unit: &str, strength: f32) -> Self {
        Self(kind, Fields::default().with(unit, strength).with("shadows", true))
    }
}

/// A mesh, a model or a light at a place, with any children.
#[derive(Clone, Debug)]
#[must_use]
pub struct Entity {
    fields: Fields,
    children: Vec<Self>,
}

impl Entity {
    /// Several may share a name.
    pub fn new(name: &str) -> Self {
        Self { fields: Fields::default().with("name", quoted(name)), children: Vec::new() }
    }

    /// A mesh's name, or else a model file.
    pub fn mesh(self, name: &str) -> Self {
        self.field("model", &format!("File({})", quoted(name)))
    }

    /// A material's name. It takes the place of a model's own.
    pub fn material(self, name: &str) -> Self {
        self.field("material", &quoted(name))
    }

    /// Edits know it by the entity's name.
    pub fn light(self, Light(kind, fields): Light) -> Self {
        self.field("light", &format!("{kind}{}", fields.text()))
    }

    /// In its parent.
    pub fn position(self, position: [f32; 3]) -> Self {
        self.field("position", &vector(position.into()))
    }

    /// Turns its -Z towards a point in its parent.
    pub fn look_at(self, point: [f32; 3]) -> Self {
        self.field("look_at", &vector(point.into()))
    }

    /// Its position, rotation and scale at once.
    pub fn transform(self, transform: Transform) -> Self {
        let (rotation, stretch) = (angles(transform.quaternion()), vector(transform.scale.into()));
        self.position(transform.position).field("rotation", &rotation).field("stretch", &stretch)
    }

    /// It moves with this one.
    pub fn child(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    /// Any field of a scene file's entity but `children`, with its value in RON, such as `("shape", "Sphere(radius: 1)")`.
    pub fn field(self, name: &str, ron: &str) -> Self {
        Self { fields: self.fields.with(name, ron), ..self }
    }

    pub(in crate::scene) fn text(&self) -> String {
        let children = Vec::from_iter(self.children.iter().map(Self::text)).join(", ");
        self.fields.clone().with("children", format!("[{children}]")).text()
    }

    pub(super) fn count(&self) -> u32 {
        1 + self.children.iter().map(Self::count).sum::<u32>()
    }
}
