//! Meshes whose first UV set is in metres, so that a material has the same scale on all of them.

mod arch;
mod conifer;
mod coral;
pub(super) mod cuboid;
mod knot;
pub(super) mod lathe;
mod rock;
pub(super) mod round;
mod sheets;
mod terrain;
#[cfg(test)]
mod tests;
mod tuft;

use glam::{vec2, vec3};
use serde::Deserialize;

use super::defaults::{count, number, srgb};
use super::noise::{Noise, Seed};
use crate::asset::Mesh;
use crate::asset::checked::{Color, Count, NotNegative, Positive, Within};
pub use lathe::Profile;

/// How many straight pieces make a full circle.
type Segments = Count<3, 512>;

/// Centred on the origin, with Y as its axis, unless the variant says otherwise. A part too large for the whole, such
/// as a bevel wider than its box, is reduced to fit.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    /// Faces +Y. The size is along X and Z.
    Plane { size: (Positive, Positive) },
    /// A plane cut into cells.
    Grid {
        size: (Positive, Positive),
        /// Along a side.
        #[serde(default = "count::<64, _, _>")]
        segments: Count<1, 512>,
    },
    /// Stands on y = 0 and faces +Z. The size is its width and height.
    Strip {
        size: (Positive, Positive),
        /// Along its height.
        #[serde(default = "count::<24, _, _>")]
        segments: Count<1, 512>,
    },
    /// A disc that faces +Y, whose cells grow with their distance from the middle.
    Sea {
        radius: Positive,
        /// The distance between the innermost rings.
        inner: Positive,
        #[serde(default = "count::<256, _, _>")]
        segments: Segments,
    },
    Box {
        size: (Positive, Positive, Positive),
        /// The radius of the edges.
        #[serde(default)]
        bevel: NotNegative,
    },
    Sphere {
        radius: Positive,
        #[serde(default = "count::<48, _, _>")]
        segments: Segments,
    },
    /// Faces +Y.
    Disc {
        radius: Positive,
        #[serde(default = "count::<64, _, _>")]
        segments: Segments,
    },
    Cylinder {
        radius: Positive,
        height: Positive,
        /// The radius of the rims.
        #[serde(default)]
        bevel: NotNegative,
        #[serde(default = "count::<48, _, _>")]
        segments: Segments,
    },
    /// Points up.
    Cone {
        radius: Positive,
        height: Positive,
        #[serde(default = "count::<48, _, _>")]
        segments: Segments,
    },
    Capsule {
        radius: Positive,
        /// From tip to tip.
        height: Positive,
        #[serde(default = "count::<48, _, _>")]
        segments: Segments,
    },
    Torus {
        /// To the middle of the tube.
        radius: Positive,
        /// The tube's radius.
        tube: Positive,
        #[serde(default = "count::<64, _, _>")]
        segments: Segments,
    },
    /// A tube that winds `p` times around the axis and `q` times through the hole of an unseen torus.
    Knot {
        /// To the middle of the tube, where that is farthest from the axis.
        radius: Positive,
        /// The tube's radius. By default it suits the windings.
        tube: Option<Positive>,
        #[serde(default = "count::<2, _, _>")]
        p: Count<1, 12>,
        #[serde(default = "count::<3, _, _>")]
        q: Count<1, 12>,
        /// Around the tube.
        #[serde(default = "count::<20, _, _>")]
        segments: Count<3, 64>,
    },
    /// A curve through the profile's points, turned about the Y axis and not centred.
    Lathe {
        profile: Profile,
        /// Corners that turn by more degrees than this stay sharp.
        #[serde(default = "number::<40, _, _>")]
        crease: Within<0, 90>,
        #[serde(default = "count::<48, _, _>")]
        segments: Segments,
    },
    /// A wall that stands on y = 0, with a round-topped opening along Z.
    Arch {
        size: (Positive, Positive, Positive),
        /// Width and height. By default it suits the wall.
        opening: Option<(Positive, Positive)>,
        #[serde(default = "count::<48, _, _>")]
        segments: Segments,
    },
    /// A boulder that fits inside `radius`.
    Rock {
        radius: Positive,
        #[serde(default = "count::<0, _, _>")]
        seed: Seed,
        /// 20 triangles at 0, and four times as many at each step.
        #[serde(default = "count::<4, _, _>")]
        detail: Count<0, 5>,
    },
    /// A brain coral that fits inside `radius`. It has 12 times `segments` squared triangles.
    Coral {
        radius: Positive,
        #[serde(default = "count::<0, _, _>")]
        seed: Seed,
        /// About so many lie along a way around it.
        #[serde(default = "count::<90, _, _>")]
        ridges: Count<8, 400>,
        #[serde(default = "count::<224, _, _>")]
        segments: Segments,
    },
    /// Hills between y = 0 and the size's y, which sink to 0 at the edges.
    Terrain {
        size: (Positive, Positive, Positive),
        #[serde(default = "count::<0, _, _>")]
        seed: Seed,
        /// Along a side.
        #[serde(default = "count::<96, _, _>")]
        segments: Segments,
    },
    /// A tree with vertex colours that stands on y = 0.
    Conifer {
        height: Positive,
        /// The reach of the lowest branches. By default it suits the height.
        radius: Option<Positive>,
        #[serde(default = "count::<0, _, _>")]
        seed: Seed,
        #[serde(default = "srgb::<0x47703c>")]
        foliage: Color,
        #[serde(default = "srgb::<0x5c4433>")]
        bark: Color,
    },
    /// Upright cards with vertex colours that stand on y = 0. The UVs of each run from 0 to 1.
    Tuft {
        /// A card's width and greatest height.
        size: (Positive, Positive),
        /// The middle of every card lies within it.
        #[serde(default)]
        radius: NotNegative,
        #[serde(default = "count::<3, _, _>")]
        cards: Count<1, 4096>,
        #[serde(default = "count::<0, _, _>")]
        seed: Seed,
    },
}

impl Shape {
    /// Within a factor of two or so for the shapes that can be large, and at no cost.
    pub fn rough_vertex_count(&self) -> u64 {
        let square = |segments: u32| u64::from(segments + 1).pow(2);
        match *self {
            Self::Grid { segments, .. } => square(segments.0),
            Self::Terrain { segments, .. } | Self::Sea { segments, .. } => square(segments.0),
            Self::Sphere { segments, .. } | Self::Capsule { segments, .. } | Self::Torus { segments, .. } => {
                square(segments.0) / 2
            }
            Self::Knot { p, q, segments, .. } => square(segments.0) * 4 * u64::from(p.0 + q.0),
            Self::Lathe { ref profile, segments, .. } => u64::from(segments.0) * 8 * profile.point_count() as u64,
            Self::Cylinder { segments, .. } | Self::Cone { segments, .. } | Self::Arch { segments, .. } => {
                u64::from(segments.0) * 16
            }
            Self::Coral { segments, .. } => 6 * square(segments.0),
            Self::Rock { detail, .. } => 10 << (2 * detail.0),
            Self::Tuft { cards, .. } => 4 * u64::from(cards.0),
            Self::Conifer { .. } => 300,
            Self::Plane { .. } | Self::Strip { .. } | Self::Box { .. } | Self::Disc { .. } => 200,
        }
    }

    pub fn mesh(&self) -> Mesh {
        let surface = match *self {
            Self::Plane { size: (x, z) } => sheets::grid(vec2(x.0, z.0), 1),
            Self::Grid { size: (x, z), segments } => sheets::grid(vec2(x.0, z.0), segments.0 as usize),
            Self::Strip { size: (x, y), segments } => sheets::strip(vec2(x.0, y.0), segments.0 as usize),
            Self::Sea { radius, inner, segments } => sheets::sea(radius.0, inner.0, segments.0 as usize),
            Self::Box { size: (x, y, z), bevel } => cuboid::cuboid(vec3(x.0, y.0, z.0), bevel.0),
            Self::Sphere { radius, segments } => round::sphere(radius.0, segments.0 as usize),
            Self::Disc { radius, segments } => round::disc(radius.0, segments.0 as usize),
            Self::Cylinder { radius, height, bevel, segments } => {
                round::cylinder(radius.0, height.0, bevel.0, segments.0 as usize)
            }
            Self::Cone { radius, height, segments } => round::cone(radius.0, height.0, segments.0 as usize),
            Self::Capsule { radius, height, segments } => round::capsule(radius.0, height.0, segments.0 as usize),
            Self::Torus { radius, tube, segments } => round::torus(radius.0, tube.0, segments.0 as usize),
            Self::Knot { radius, tube, p, q, segments } => {
                knot::knot(radius.0, tube.map(|tube| tube.0), [p.0, q.0], segments.0 as usize)
            }
            Self::Lathe { ref profile, crease, segments } => {
                lathe::lathe(profile.points(), crease.0, segments.0 as usize)
            }
            Self::Arch { size: (x, y, z), opening, segments } => {
                arch::arch(vec3(x.0, y.0, z.0), opening.map(|(x, y)| vec2(x.0, y.0)), segments.0 as usize)
            }
            Self::Rock { radius, seed, detail } => rock::rock(radius.0, Noise::new(seed), detail.0),
            Self::Coral { radius, seed, ridges, segments } => {
                coral::coral(radius.0, Noise::new(seed), ridges.0, segments.0 as usize)
            }
            Self::Terrain { size: (x, y, z), seed, segments } => {
                terrain::terrain(vec3(x.0, y.0, z.0), Noise::new(seed), segments.0 as usize)
            }
            Self::Conifer { height, radius, seed, foliage, bark } => {
                return conifer::conifer(height.0, radius.map(|radius| radius.0), Noise::new(seed), foliage.0, bark.0);
            }
            Self::Tuft { size: (x, y), radius, cards, seed } => {
                return tuft::tuft(vec2(x.0, y.0), radius.0, cards.0, Noise::new(seed));
            }
        };
        surface.mesh()
    }
}
