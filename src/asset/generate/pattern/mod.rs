//! Seamless textures of common materials, drawn to scale for a repeat of one metre, and images for cards and decals.

mod blocks;
mod canvas;
mod cutouts;
mod decals;
mod embossed;
mod finishes;
mod ground;
mod masonry;
#[cfg(test)]
mod tests;
mod wood;

use serde::Deserialize;

use super::defaults::{count, srgb};
use super::noise::{Noise, Seed};
use crate::asset::checked::{Color, Count};
pub(super) use blocks::rounded_inset;
pub use canvas::Maps;
pub(super) use canvas::{Canvas, Texel};

/// Texels along each side.
type Resolution = Count<16, 2048>;

/// Every variant has the same parameters and differs in its default colours, which serde can only be told field by
/// field. This spells them out.
macro_rules! patterns {
    ($($(#[$doc:meta])* $name:ident { color: $color:literal, $second:ident: $other:literal } => $paint:path,)*) => {
        #[derive(Clone, Debug, PartialEq, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub enum Pattern {
            $($(#[$doc])* $name {
                #[serde(default = $color)]
                color: Color,
                #[serde(default = $other)]
                $second: Color,
                #[serde(default = "count::<0, _, _>")]
                seed: Seed,
                #[serde(default = "count::<512, _, _>")]
                resolution: Resolution,
            },)*
        }

        impl Pattern {
            pub fn side(&self) -> u32 {
                match self {
                    $(Self::$name { resolution, .. })|* => resolution.0,
                }
            }

            pub fn maps(&self) -> Maps {
                match *self {
                    $(Self::$name { color, $second, seed, resolution } => {
                        $paint(resolution.0, Noise::new(seed), color.0, $second.0).maps(stringify!($name))
                    })*
                }
            }
        }
    };
}

patterns! {
    /// Two by two squares of exactly the given colours.
    Checker { color: "srgb::<0xd2cec6>", other: "srgb::<0x55585e>" } => masonry::checker,
    /// Twelve courses of four, in running bond.
    Bricks { color: "srgb::<0x965843>", mortar: "srgb::<0xa69e90>" } => masonry::bricks,
    /// Irregular paving.
    Flagstones { color: "srgb::<0x938c80>", joints: "srgb::<0x4d4638>" } => masonry::flagstones,
    /// Five by five, glazed.
    Tiles { color: "srgb::<0x3f8f98>", grout: "srgb::<0xc4bfb2>" } => masonry::tiles,
    /// Six boards that run along U.
    Planks { color: "srgb::<0xad8254>", grain: "srgb::<0x664226>" } => wood::planks,
    Marble { color: "srgb::<0xe4e1da>", veins: "srgb::<0x62666e>" } => finishes::marble,
    Plaster { color: "srgb::<0xd8cfbd>", stains: "srgb::<0xab9c82>" } => finishes::plaster,
    /// Brushed along U.
    BrushedMetal { color: "srgb::<0xd0d2d5>", tarnish: "srgb::<0xa5a29b>" } => finishes::brushed_metal,
    /// Grass over earth, from above.
    Meadow { color: "srgb::<0x667f3d>", earth: "srgb::<0x54432f>" } => ground::meadow,
    /// Rippled by wind.
    Sand { color: "srgb::<0xccb388>", grit: "srgb::<0x8c7658>" } => ground::sand,
    /// Rounded stones with deep joints.
    Cobbles { color: "srgb::<0x8f8a82>", joints: "srgb::<0x453d30>" } => embossed::cobbles,
    /// Steel flooring with raised lozenges.
    TreadPlate { color: "srgb::<0xc2c5c9>", grime: "srgb::<0x5a5148>" } => embossed::tread_plate,
    /// Two by two carved panels.
    Coffers { color: "srgb::<0xd9c7a5>", ground: "srgb::<0x2f5470>" } => embossed::coffers,
    /// A card of grass, rooted along its lower edge.
    Blades { color: "srgb::<0x55802e>", tips: "srgb::<0xa8b850>" } => cutouts::blades,
    /// A pierced screen, some of whose openings hold gauze.
    Lattice { color: "srgb::<0xd0a659>", gauze: "srgb::<0xb8402f>" } => cutouts::lattice,
    /// Thrown paint.
    Splat { color: "srgb::<0xd8342a>", swirl: "srgb::<0xee6a3a>" } => decals::splat,
    /// The mark of a heavy blow.
    Crack { color: "srgb::<0x1c1815>", chips: "srgb::<0xa39a8c>" } => decals::crack,
    /// A compass rose.
    Emblem { color: "srgb::<0xe6be6a>", enamel: "srgb::<0x1d3f6e>" } => decals::emblem,
    Puddle { color: "srgb::<0x1e2226>", damp: "srgb::<0x2e2a25>" } => decals::puddle,
}
