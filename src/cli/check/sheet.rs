//! The contact sheet: each check's picture over its name, and beside it where that picture is off.

use egui::epaint::text::{FontDefinitions, Fonts, TextOptions};
use egui::{Color32, FontId};
use glam::UVec2;
use image::imageops::{overlay, thumbnail};
use image::{Pixel, Rgb, RgbImage};

use super::report::{Outcome, Report};
use crate::render::Pixels;

const TILE: UVec2 = UVec2::new(160, 90);
const COLUMNS: u32 = 10;
const GAP: u32 = 6;
const LINE: u32 = 18;
const FONT_SIZE: f32 = 13.0;

const PAPER: Rgb<u8> = Rgb([32, 32, 36]);
const INK: Rgb<u8> = Rgb([230, 230, 230]);
const WRONG: Rgb<u8> = Rgb([255, 70, 60]);
const LEFT_OUT: Rgb<u8> = Rgb([40, 50, 90]);

struct Tile {
    image: RgbImage,
    label: String,
    passed: bool,
}

pub fn draw(report: &Report) -> Pixels<[u8; 3]> {
    let tiles: Vec<_> = report.checks.iter().flat_map(tiles).collect();
    let (cell, top) = (TILE + UVec2::new(GAP, GAP + LINE), 2 * (LINE + GAP));
    let (width, height) = (GAP + COLUMNS * cell.x, top + (tiles.len() as u32).div_ceil(COLUMNS) * cell.y);
    let fonts = Fonts::new(TextOptions::default(), FontDefinitions::default());
    let mut sheet = Sheet { image: RgbImage::from_pixel(width, height, PAPER), fonts };
    let title = format!("Ashlight {} on {}, {}", report.ashlight, report.device.name, report.device.driver);
    sheet.write(title, UVec2::splat(GAP), width - 2 * GAP, true);
    sheet.write(report.verdict(), UVec2::new(GAP, GAP + LINE), width - 2 * GAP, report.passed);
    for (index, tile) in (0..).zip(tiles) {
        sheet.place(tile, UVec2::new(GAP, top) + cell * UVec2::new(index % COLUMNS, index / COLUMNS));
    }
    Pixels { width, height, data: sheet.image.pixels().map(|pixel| pixel.0).collect() }
}

fn tiles(outcome: &Outcome) -> Vec<Tile> {
    let tile = |image, label| Tile { image, label, passed: outcome.passed };
    let Some(Pixels { width, height, data }) = &outcome.picture else {
        let failure = || tile(RgbImage::new(TILE.x, TILE.y), format!("{}: no picture", outcome.name));
        return Vec::from_iter((!outcome.passed).then(failure));
    };
    let image =
        |color: &dyn Fn(usize) -> Rgb<u8>| RgbImage::from_fn(*width, *height, |x, y| color((y * width + x) as usize));
    let mut tiles = vec![tile(image(&|index| Rgb(data[index])), outcome.name.clone())];
    if let (Some(errors), Some(used)) = (&outcome.errors, outcome.tolerance_used()) {
        let label = format!("error: {used:.2} of tolerance");
        tiles.push(tile(image(&|index| error_color(errors[index])), label));
    }
    tiles
}

/// From black to green within the tolerance.
fn error_color(tolerance_used: Option<f64>) -> Rgb<u8> {
    match tolerance_used {
        Some(share) if share <= 1.0 => Rgb([0, (220.0 * share) as u8, 0]),
        Some(_) => WRONG,
        None => LEFT_OUT,
    }
}

struct Sheet {
    image: RgbImage,
    fonts: Fonts,
}

impl Sheet {
    fn place(&mut self, Tile { image, label, passed }: Tile, corner: UVec2) {
        if !passed {
            let frame = RgbImage::from_pixel(TILE.x + 4, TILE.y + 4, WRONG);
            overlay(&mut self.image, &frame, i64::from(corner.x) - 2, i64::from(corner.y) - 2);
        }
        let size = UVec2::from(image.dimensions()).as_dvec2();
        let fitted = (size * (TILE.as_dvec2() / size).min_element()).round().as_uvec2();
        let at = (corner + (TILE - fitted) / 2).as_i64vec2();
        overlay(&mut self.image, &thumbnail(&image, fitted.x, fitted.y), at.x, at.y);
        self.write(label, corner + UVec2::new(0, TILE.y + 2), TILE.x, passed);
    }

    /// One line, cut off at `width`.
    fn write(&mut self, text: String, corner: UVec2, width: u32, passed: bool) {
        let (font, ink) = (FontId::proportional(FONT_SIZE), if passed { INK } else { WRONG });
        let galley = self.fonts.with_pixels_per_point(1.0).layout_no_wrap(text, font, Color32::WHITE);
        let atlas = self.fonts.texture_atlas().image();
        for glyph in galley.rows.iter().take(1).flat_map(|row| &row.glyphs) {
            let (rect, origin) = (glyph.uv_rect, (glyph.pos + glyph.uv_rect.offset).round());
            for (v, u) in (rect.min[1]..rect.max[1]).flat_map(|v| (rect.min[0]..rect.max[0]).map(move |u| (v, u))) {
                let (x, y) =
                    (origin.x as u32 + u32::from(u - rect.min[0]), origin.y as u32 + u32::from(v - rect.min[1]));
                let coverage = f32::from(atlas[(u.into(), v.into())].a()) / 255.0;
                if let Some(pixel) = self.image.get_pixel_mut_checked(corner.x + x, corner.y + y).filter(|_| x < width)
                {
                    pixel.apply2(&ink, |under, over| egui::lerp(f32::from(under)..=f32::from(over), coverage) as u8);
                }
            }
        }
    }
}
