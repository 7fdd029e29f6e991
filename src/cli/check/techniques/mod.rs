//! Techniques, each against an answer that is worked out on the CPU. A new one is a function and a line in the list.

mod bsdf;
mod geometry;
mod indirect;
mod lighting;
mod post;
mod rays;
mod shadows;
mod surfaces;
mod time;
mod visibility;

use super::lab::Lab;
use crate::error::Result;

pub type Technique = fn(&mut Lab) -> Result<()>;

/// The part of a name before a dot selects all that share it.
pub const TECHNIQUES: &[(&str, Technique)] = &[
    ("brdf", lighting::brdf),
    ("lights.point", lighting::point_light),
    ("lights.spot", lighting::spot_light),
    ("lights.clustered", lighting::clustered_lights),
    ("lights.area", lighting::area_lights),
    ("environment", lighting::white_furnace),
    ("fog", lighting::fog),
    ("shadows.hard", |lab| shadows::among_boxes(lab, "hard")),
    ("shadows.pcf", |lab| shadows::among_boxes(lab, "pcf")),
    ("shadows.variance", |lab| shadows::among_boxes(lab, "variance")),
    ("shadows.virtual", |lab| shadows::among_boxes(lab, "virtual")),
    ("shadows.volume", |lab| shadows::among_boxes(lab, "volume")),
    ("shadows.rays", |lab| shadows::among_boxes(lab, "rays")),
    ("shadows.penumbra", rays::penumbra),
    ("shadows.many", shadows::many_lamps),
    ("ssao", shadows::ambient_occlusion),
    ("textures", surfaces::texture_filtering),
    ("materials", surfaces::many_materials),
    ("transparency", surfaces::transparency),
    ("skinning", geometry::skinning),
    ("deformers", geometry::waves),
    ("particles", geometry::particles),
    ("culling", visibility::frustum_culling),
    ("levels-of-detail", visibility::clusters),
    ("occlusion-queries", visibility::occlusion_queries),
    ("rays.compute", |lab| rays::among_boxes(lab, "compute")),
    ("rays.query", |lab| rays::among_boxes(lab, "query")),
    ("path.lobes", bsdf::sampling),
    ("path.bounces", rays::closed_sphere),
    ("gi.probes", |lab| indirect::closed_sphere(lab, "probes")),
    ("gi.rays", |lab| indirect::closed_sphere(lab, "rays")),
    ("reflections.screen", |lab| indirect::mirror_floor(lab, "screen")),
    ("reflections.rays", |lab| indirect::mirror_floor(lab, "rays")),
    ("motion.vectors", time::motion_vectors),
    ("motion.blur", time::motion_blur),
    ("taa", time::taa),
    ("tonemap", post::tone_curves),
    ("bloom", post::bloom),
];
