//! Gives maps their tiles in the pages of the atlas. Each page is a quadtree, whose cells are counted along a Z curve,
//! so that a tile is an aligned span of numbers.

use std::collections::BTreeMap;

use glam::UVec2;

use crate::graph::Rect;
use crate::render::shaders::shadow_tile_glsl::{CELL_BITS, LEVEL_SHIFT, PAGE_SHIFT};

pub const DEEPEST_LEVEL: u32 = CELL_BITS;

/// A square of 1 / 2^level of a page's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tile {
    start: u32,
    level: u32,
}

impl Tile {
    pub fn page(self) -> u32 {
        self.start / cells_in(0)
    }

    /// As `area_of()` in `lib/shadow_tile.glsl` has it.
    pub fn rect(self, page_side: u32) -> Rect {
        Rect { corner: (self.cell() * page_side) >> self.level, size: UVec2::splat(page_side >> self.level) }
    }

    /// Without its flags.
    pub fn word(self) -> u32 {
        self.cell().x | self.cell().y << CELL_BITS | self.level << LEVEL_SHIFT | self.page() << PAGE_SHIFT
    }

    fn cell(self) -> UVec2 {
        let number = self.start % cells_in(0) / cells_in(self.level);
        let every_other_bit = |bits: u32| (0..self.level).map(|place| (bits >> (2 * place) & 1) << place).sum();
        UVec2::new(every_other_bit(number), every_other_bit(number >> 1))
    }
}

/// A tile for each level. A map that has one keeps it, and the others fill the gaps from the largest down.
pub fn place(wanted: &[(u32, Option<Tile>)]) -> Vec<Tile> {
    let kept = wanted.iter().filter_map(|(_, tile)| *tile);
    let mut taken = BTreeMap::from_iter(kept.map(|tile| (tile.start, tile.start + cells_in(tile.level))));
    let mut tiles = Vec::from_iter(wanted.iter().map(|(_, tile)| *tile));
    for level in 0..=DEEPEST_LEVEL {
        let (mut start, length) = (0, cells_in(level));
        for (tile, _) in tiles.iter_mut().zip(wanted).filter(|(tile, wanted)| tile.is_none() && wanted.0 == level) {
            while let Some((_, &end)) = taken.range(..start + length).next_back().filter(|(_, end)| **end > start) {
                start = end.next_multiple_of(length);
            }
            taken.insert(start, start + length);
            *tile = Some(Tile { start, level });
        }
    }
    tiles.into_iter().map(|tile| tile.expect("no level is deeper")).collect()
}

pub fn pages_for(tiles: &[Tile]) -> u32 {
    tiles.iter().map(|tile| tile.page() + 1).max().unwrap_or(0)
}

/// Of the deepest level.
fn cells_in(level: u32) -> u32 {
    1 << (2 * (DEEPEST_LEVEL - level))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Paints each into pages whose side no level divides evenly.
    fn assert_apart(tiles: &[Tile]) {
        const SIDE: u32 = 101;
        let mut painted = std::collections::HashSet::new();
        for tile in tiles {
            let Rect { corner, size } = tile.rect(SIDE);
            assert!((corner + size).max_element() <= SIDE, "{tile:?} leaves its page");
            let mut texels = (0..size.element_product()).map(|at| corner + UVec2::new(at % size.x, at / size.x));
            assert!(texels.all(|texel| painted.insert((tile.page(), texel))), "{tile:?} overlaps another");
        }
    }

    #[test]
    fn tiles_never_overlap_stay_where_they_are_and_waste_no_page_when_placed_afresh() {
        for seed in 0..20u32 {
            let random = |index: u32, count: u32| ((seed * 977 + index).wrapping_mul(0x9e37_79b9) >> 16) % count;
            let levels = Vec::from_iter((0..40).map(|index| (random(index, 6), None)));
            let first = place(&levels);
            assert_apart(&first);
            let area: f64 = levels.iter().map(|(level, _)| 0.25f64.powi(*level as i32)).sum();
            assert_eq!(f64::from(pages_for(&first)), area.ceil());

            let changed = |(index, tile): (u32, &Tile)| match random(index + 100, 3) {
                0 => (random(index + 200, 6), None),
                _ => (tile.level, Some(*tile)),
            };
            let wanted = Vec::from_iter((0..).zip(&first).map(changed));
            let second = place(&wanted);
            assert_apart(&second);
            assert!(
                second
                    .iter()
                    .zip(wanted)
                    .all(|(tile, (level, kept))| tile.level == level && kept.is_none_or(|it| it == *tile))
            );
        }
    }
}
