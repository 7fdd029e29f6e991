//! PLY and STL.

use glam::{Vec2, Vec3, Vec4};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Folder, assert_mentions, assert_same, by_corner, first_material, first_mesh, solid_png};
use crate::asset::{Map, Topology};

const CORNERS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 1.0, 0.0], [0.0, 1.0, 0.5]];
const TEXT_ROWS: &str = "0 0 0 255 0 0\n2 0 0 255 0 0\n2 1 0 255 0 0\n0 1 0.5 255 0 188\n4 0 1 2 3\n";

fn ply_header(format: &str) -> String {
    format!(
        "ply\nformat {format} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
         property uchar red\nproperty uchar green\nproperty uchar blue\n\
         element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    )
}

fn binary_ply(is_big: bool) -> Vec<u8> {
    let mut file = ply_header(if is_big { "binary_big_endian" } else { "binary_little_endian" }).into_bytes();
    let word = |word: u32| if is_big { word.to_be_bytes() } else { word.to_le_bytes() };
    for (corner, blue) in CORNERS.into_iter().zip([0, 0, 0, 188]) {
        file.extend(corner.map(f32::to_bits).into_iter().flat_map(word).chain([255, 0, blue]));
    }
    file.extend([4].into_iter().chain((0..4).flat_map(word)));
    file
}

/// Of the first three corners.
fn binary_stl(title: &[u8], color: u16) -> Vec<u8> {
    let numbers = [[0.0; 3]].iter().chain(&CORNERS[..3]).flatten().flat_map(|it| it.to_le_bytes());
    let title = title.iter().copied().chain([b' '; 80]).take(80);
    title.chain(1u32.to_le_bytes()).chain(numbers).chain(color.to_le_bytes()).collect()
}

const TEXT_STL: &str = "solid a vertex\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 2 1 0\n\
    endloop\nendfacet\nendsolid a vertex\n";

#[test]
fn a_ply_file_is_the_same_in_every_encoding_and_as_users_save_it() {
    let (folder, text) = (Folder::new(), ply_header("ascii") + TEXT_ROWS);
    let plain = folder.load("it.ply", &text).unwrap();
    let mesh = first_mesh(&plain);
    assert_eq!(by_corner(mesh, &mesh.positions), [0, 1, 2, 0, 2, 3].map(|it| Vec3::from(CORNERS[it])));
    assert!(mesh.colors[3].abs_diff_eq(Vec4::new(1.0, 0.0, 0.503, 1.0), 1e-3));
    let floats = text.replace("uchar red", "float red");
    let commented = [&b"ply\ncomment caf\xe9\n"[..], &text.as_bytes()[4..]].concat();
    let idle = text.replace("element face", "element nothing 4000000000\nelement face");
    let texts = [text.replace('\n', "\r\n"), text.replace("0.5", "0,5"), format!("\u{feff}{text}"), floats, idle];
    for file in texts.map(String::into_bytes).into_iter().chain([binary_ply(false), binary_ply(true), commented]) {
        assert_same(&folder.load("it.PLY", file).unwrap(), &plain);
    }
}

#[test]
fn a_ply_file_may_hold_points_strips_face_colours_or_a_texture() {
    let folder = Folder::new();
    let load = |element: &str, rows: &str| {
        let vertices = "element vertex 4\nproperty double x\nproperty double y\nproperty double z";
        let header = format!("ply\nformat ascii 1.0\ncomment TextureFile a b.png\n{vertices}\n{element}\nend_header\n");
        folder.load("it.ply", header + "500000 0 0\n500000.001 0 0\n500000 1 0\n500001 1 0\n" + rows).unwrap()
    };
    let cloud = load("", "");
    let points = first_mesh(&cloud);
    assert_eq!((points.topology, points.indices.len()), (Topology::Points, 4));
    assert!((points.positions[1].x - points.positions[0].x - 0.001).abs() < 1e-6);
    let strip = load("element tristrips 1\nproperty list int int vertex_indices", "5 0 1 2 3 -1");
    assert_eq!(first_mesh(&strip).indices, [0, 1, 2, 2, 1, 3]);

    folder.write("a b.png", solid_png([9; 4]));
    let face = "element face 1\nproperty list uchar int vertex_index\nproperty list uchar float texcoord\n\
        property uchar r\nproperty uchar g\nproperty uchar b";
    let painted = load(face, "3 0 1 2 6 0 0 1 0 0 0.25 0 255 0");
    assert_eq!(first_mesh(&painted).uvs[0], [Vec2::Y, Vec2::ONE, Vec2::Y * 0.75]);
    assert_eq!(first_mesh(&painted).colors, [Vec4::new(0.0, 1.0, 0.0, 1.0); 3]);
    assert!(first_material(&painted).maps[Map::BaseColor as usize].is_some());
}

#[test]
fn an_stl_file_is_the_same_as_text_and_binary_whatever_its_title_and_has_either_kind_of_colour() {
    let folder = Folder::new();
    let plain = folder.load("it.stl", binary_stl(b"", 0)).unwrap();
    assert_eq!(first_mesh(&plain).positions, [0, 1, 2].map(|it| Vec3::from(CORNERS[it])));
    let texts =
        [TEXT_STL.into(), TEXT_STL.to_uppercase().replace('\n', "\r\n"), format!("solid\nendsolid\n{TEXT_STL}")];
    let padded = [binary_stl(b"solid it", 0), vec![0; 7]].concat();
    for file in texts.map(String::into_bytes).into_iter().chain([binary_stl(b"solid it", 0), padded]) {
        assert_same(&folder.load("it.stl", file).unwrap(), &plain);
    }
    for (title, word) in [(&b""[..], 0xfc00), (b"COLOR=\0\0\xff\xff", 0x001f), (b"COLOR=\xff\0\0\xff", 0x8000)] {
        let model = folder.load("it.stl", binary_stl(title, word)).unwrap();
        assert_eq!(first_mesh(&model).colors, [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
    }
}

#[test]
fn damage_is_named() {
    let (folder, text) = (Folder::new(), ply_header("ascii") + TEXT_ROWS);
    let refuses = |name, file: &[u8], words: &[&str]| assert_mentions(&folder.load(name, file).unwrap_err(), words);
    refuses("it.ply", text.replace("2 3\n", "2 9\n").as_bytes(), &["it.ply", "face 0", "index `9`"]);
    refuses("it.ply", text.replace("vertex 4", "vertex 4000000000").as_bytes(), &["truncated", "`4000000000`"]);
    refuses("it.ply", text.replace("0.5", "half").as_bytes(), &["vertex 3", "`half`"]);
    refuses("it.ply", binary_ply(false).split_last().unwrap().1, &["face 0", "truncated"]);
    refuses("it.stl", &binary_stl(b"solid it", 0)[..120], &["it.stl", "truncated"]);
    refuses("it.stl", TEXT_STL.replace("2 1 0", "2 x 0").as_bytes(), &["line 6", "`x`"]);
    refuses("it.stl", &TEXT_STL.as_bytes()[..72], &["truncated"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..ProptestConfig::with_cases(600) })]

    #[test]
    fn a_changed_file_is_refused_or_meets_the_contract(
        kind in 0..4usize,
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let files = [(ply_header("ascii") + TEXT_ROWS).into_bytes(), binary_ply(false), binary_stl(b"", 0), TEXT_STL.into()];
        let mut file = files[kind].clone();
        for (place, byte) in changes {
            *place.get_mut(&mut file) = if byte % 2 == 0 { byte } else { b"0189-e\n "[usize::from(byte / 32)] };
        }
        let name = ["it.ply", "it.stl"][kind / 2];
        prop_assert!(Folder::new().load(name, file).err().is_none_or(|error| error.contains(name)));
    }
}
