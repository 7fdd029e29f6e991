//! What a frame knows of each pixel besides its light, for data sets.

use std::sync::Arc;

use glam::{DMat4, DVec3, UVec2};

use crate::graph::{Graph, Image, Result};
use crate::scene::{Camera, Names};

/// They are still on the GPU.
#[derive(Clone)]
pub struct Drawn {
    pub images: [Image; 3],
    pub camera: Camera,
    pub names: Arc<Names>,
}

/// What a frame knows of each pixel besides its light. It is not anti-aliased.
pub struct Layers {
    pub(crate) size: UVec2,
    pub(crate) pixels: Vec<Surface>,
    pub(crate) camera: Camera,
    pub(crate) names: Arc<Names>,
}

/// The nearest one at the middle of a pixel. All is 0 where there is none, but for the depth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// In metres along the view's axis; infinite for the background.
    pub depth: f32,
    /// In the world.
    pub normal: [f32; 3],
    /// Linear.
    pub albedo: [f32; 3],
    /// Pixels since the last frame, rightwards and down.
    pub motion: [f32; 2],
    /// For [`Layers::object_name`].
    pub object: u32,
    /// For [`Layers::material_name`].
    pub material: u32,
}

impl Drawn {
    pub fn read(self, graph: &mut Graph) -> Result<Layers> {
        let Self { images, camera, names } = self;
        let [shapes, albedos, others] =
            images.each_ref().map(|image| graph.read_colors(image).map(|(_, texels)| texels));
        let surface = |(([x, y, z, depth], [red, green, blue, _]), [right, down, slot, material]): (
            ([f32; 4], [f32; 4]),
            [f32; 4],
        )| {
            let slot = (slot as usize).checked_sub(1);
            let object = |slot| names.object_of_slots.get(slot).map_or(names.objects.len() as u32, |it: &u32| it + 1);
            Surface {
                depth: if slot.is_some() { depth } else { f32::INFINITY },
                normal: [x, y, z],
                albedo: [red, green, blue],
                motion: [right, down],
                object: slot.map_or(0, object),
                material: material as u32,
            }
        };
        let pixels = shapes?.into_iter().zip(albedos?).zip(others?).map(surface).collect();
        Ok(Layers { size: images[0].size(), pixels, camera, names })
    }
}

impl Layers {
    /// One for each pixel of the picture, in rows from the top left.
    pub fn surfaces(&self) -> &[Surface] {
        &self.pixels
    }

    /// The entity's name, and after a slash that of its model's node.
    pub fn object_name(&self, number: u32) -> Option<&str> {
        self.names.objects.get(number.checked_sub(1)? as usize).map(String::as_str)
    }

    /// `None` for the background.
    pub fn material_name(&self, number: u32) -> Option<&str> {
        self.names.materials.get(number.checked_sub(1)? as usize).map(String::as_str)
    }
    /// In the file's coordinates. The camera has X to its right, Y down and Z ahead.
    pub(crate) fn world_from_camera(&self) -> DMat4 {
        let (eye, rotation) =
            (self.camera.eye.as_dvec3() + self.names.origin, self.camera.rotation.as_dquat().normalize());
        DMat4::from_scale_rotation_translation(DVec3::new(1.0, -1.0, -1.0), rotation, eye)
    }
}
