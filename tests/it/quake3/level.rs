//! Writes small maps from the format's description, sharing nothing with the reader.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use ashlight::Scene;
use bytemuck::{bytes_of, cast_slice};
use glam::{Vec3, vec2, vec3};
use image::{ImageFormat, Rgba, RgbaImage};

use crate::support::{Image, Lab, With};

#[derive(Clone)]
pub struct Face {
    pub shader: &'static str,
    /// The top left corner, and the edges to the right and down.
    pub frame: [Vec3; 3],
    pub cells: u32,
    pub color: [u8; 4],
    pub lightmap: i32,
    pub is_in_fog: bool,
    /// At the middle of the frame.
    pub is_flare: bool,
}

impl Face {
    /// Just fills the picture.
    pub fn wall(shader: &'static str, distance: f32) -> Self {
        Self::square(shader, Vec3::X * distance, distance)
    }

    pub fn square(shader: &'static str, middle: Vec3, half_side: f32) -> Self {
        let frame =
            [middle + vec3(0.0, half_side, half_side), Vec3::NEG_Y * 2.0 * half_side, Vec3::NEG_Z * 2.0 * half_side];
        Self { shader, frame, cells: 1, color: [10, 30, 50, 102], lightmap: -1, is_in_fog: false, is_flare: false }
    }
}

/// Y > 0 is one cluster, from which nothing shows, and the rest another, which has all faces.
#[derive(Clone, Default)]
pub struct Level {
    pub faces: Vec<Face>,
    /// The faces of the brush model `*1`.
    pub movable: Vec<Face>,
    pub entities: String,
    pub script: String,
    /// Each of one colour.
    pub lightmaps: Vec<[u8; 3]>,
    /// The volume `fog` lies beyond this X.
    pub fog_from: f32,
    pub files: Vec<(String, Vec<u8>)>,
}

impl Level {
    /// With the pictures `ramp`, whose red and alpha are U and whose green is V, and `a`, `b` and `c`.
    pub fn new(script: &str, faces: impl Into<Vec<Face>>) -> Self {
        let ramp = RgbaImage::from_fn(64, 64, |x, y| Rgba([4 * x + 2, 4 * y + 2, 0, 4 * x + 2].map(|it| it as u8)));
        let entities = r#"{ "classname" "info_player_deathmatch" "origin" "0 0 -26" }"#.into();
        let level = Self { faces: faces.into(), script: script.into(), entities, ..Self::default() };
        let level = level.with_file("ramp.png", png(&ramp));
        ["a", "b", "c"].iter().zip(COLORS).fold(level, |level, (name, color)| level.with_color(name, color))
    }

    /// One wall with this shader.
    pub fn showing(body: &str) -> Self {
        Self::new(&format!("it\n{{\n{}\n}}", body.replace(';', "\n")), [Face::wall("it", 100.0)])
    }

    pub fn with_file(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.files.push((name.into(), bytes));
        self
    }

    pub fn with_color(self, name: &str, color: [u8; 4]) -> Self {
        self.with_file(&format!("{name}.png"), solid(color))
    }

    pub fn all_files(&self) -> Vec<(String, Vec<u8>)> {
        let own = [("maps/it.bsp".into(), self.bsp()), ("scripts/it.shader".into(), self.script.clone().into())];
        [&own, &self.files[..]].concat()
    }

    pub fn write(&self, folder: &Path) {
        for (name, bytes) in self.all_files() {
            fs::create_dir_all(folder.join(&name).parent().unwrap()).unwrap();
            fs::write(folder.join(name), bytes).unwrap();
        }
    }

    pub fn open(&self) -> Scene {
        let folder = tempfile::tempdir().unwrap();
        self.write(folder.path());
        let mut scene = Scene::open(folder.path()).unwrap();
        scene.with("aa", "off").with("output.dither", false);
        scene
    }

    /// From 0 to 255.
    pub fn picture(&self, lab: &mut Lab, time: f64) -> Image {
        lab.render_own_view(&mut self.open(), time);
        lab.picture()
    }

    /// Before a sky, which makes it part of a scene that holds linear light.
    pub fn picture_in_a_scene(&self, lab: &mut Lab) -> Image {
        lab.render_own_view(self.open().with("environment", "sky"), 0.0);
        lab.picture()
    }

    pub fn bsp(&self) -> Vec<u8> {
        let mut lumps: [Vec<u8>; 17] = Default::default();
        let name = |text: &str| format!("{text:\0<64}").into_bytes();
        let (world, all) = (self.faces.len() as i32, (self.faces.len() + self.movable.len()) as i32);
        for (index, face) in (0..).zip(self.faces.iter().chain(&self.movable)) {
            let ([corner, right, down], side) = (face.frame, face.cells + 1);
            let (normal, starts) = (down.cross(right).normalize(), [lumps[10].len() / 44, lumps[11].len() / 4]);
            for at in 0..side * side {
                let uv = vec2((at % side) as f32, (at / side) as f32) / face.cells as f32;
                let position = corner + right * uv.x + down * uv.y;
                lumps[10].extend(
                    [bytes_of(&position), bytes_of(&uv), bytes_of(&uv), bytes_of(&normal), &face.color].concat(),
                );
                if at % side < face.cells && at / side < face.cells {
                    lumps[11].extend(bytes_of(&[0, 1, side, side, 1, side + 1].map(|step| at + step)));
                }
            }
            let counts =
                [starts[0], (side * side) as usize, starts[1], lumps[11].len() / 4 - starts[1]].map(|it| it as i32);
            let head = [index, i32::from(face.is_in_fog) - 1, if face.is_flare { 4 } else { 1 }];
            lumps[13].extend(cast_slice::<i32, u8>(&[&head[..], &counts, &[face.lightmap, 0, 0, 0, 0]].concat()));
            lumps[13].extend(bytes_of(&[corner + (right + down) / 2.0, vec3(1.0, 0.5, 0.0), Vec3::ZERO, normal]));
            lumps[13].extend([0; 8]);
            lumps[1].extend([name(face.shader), vec![0; 8]].concat());
        }
        lumps[0] = self.entities.clone().into();
        lumps[2] = bytes_of(&[0.0, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0, -self.fog_from]).into();
        lumps[3] = bytes_of(&[0, -1, -2, 0, 0, 0, 0, 0, 0]).into();
        lumps[4] = bytes_of(&[[0; 12], [1, 0, 0, 0, 0, 0, 0, 0, 0, world, 0, 0]]).into();
        lumps[5] = (0..world).flat_map(i32::to_le_bytes).collect();
        lumps[7] = bytes_of(&[[0, 0, 0, 0, 0, 0, 0, world, 0, 1], [0, 0, 0, 0, 0, 0, world, all - world, 0, 0]]).into();
        lumps[8] = bytes_of(&[0, 1, 0]).into();
        lumps[9] = bytes_of(&[1, 0]).into();
        lumps[12] = [name("fog"), vec![0; 8]].concat();
        lumps[14] = self.lightmaps.iter().flat_map(|color| color.repeat(128 * 128)).collect();
        lumps[16] = [bytes_of(&[2, 1]), &[0b01, 0b11]].concat();
        let (mut header, mut offset) = ([&b"IBSP"[..], &46i32.to_le_bytes()].concat(), 144);
        for lump in &lumps {
            header.extend(bytes_of(&[offset, lump.len() as u32]));
            offset += lump.len() as u32;
        }
        [header, lumps.concat()].concat()
    }
}

pub const COLORS: [[u8; 4]; 3] = [[200, 120, 40, 153], [60, 180, 220, 64], [90, 30, 150, 230]];

pub fn solid(color: [u8; 4]) -> Vec<u8> {
    png(&RgbaImage::from_pixel(4, 4, Rgba(color)))
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn archive(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
