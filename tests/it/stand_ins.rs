//! What can be learnt of real GPUs without one. `docs/checking.md` describes `ASHLIGHT_STAND_IN`.

use std::collections::BTreeMap;
use std::process::Command;
use std::{env, fs};

use image::RgbImage;
use serde_json::{Value, json};

use crate::cli::check::break_shader;
use crate::process::{ASHLIGHT, Folder, builtin_scenes, column, fail, succeed};
use crate::support::Gltf;

const EVERYTHING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/combinations/everything.ron");

fn under(folder: &Folder, stand_ins: &str, args: &str) -> Command {
    let mut command = folder.command(ASHLIGHT, args);
    command.env("ASHLIGHT_STAND_IN", stand_ins);
    command
}

fn render(folder: &Folder, stand_ins: &str, args: &str) -> RgbImage {
    succeed(&mut under(folder, stand_ins, &format!("{args} --validate --output it.png")));
    folder.picture("it.png")
}

/// Every technique and every scene has to pass. Returns their pictures, and standard error.
fn check(mut command: Command, folder: &Folder) -> (RgbImage, String) {
    let output = command.args(["--validate", "--output", "report"]).output().unwrap();
    let [text, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?}\n{text}{}", other_lines(&log));
    let checked = column(&folder.read("report/report.json").parse::<Value>().unwrap()["checks"], "name");
    assert!(builtin_scenes().iter().all(|name| checked.contains(&format!("scenes.{name}"))));
    (folder.picture("report/contact-sheet.png"), log)
}

fn other_lines(log: &str) -> String {
    log.split_inclusive('\n').filter(|line| !line.starts_with("registers")).collect()
}

fn with_amds_compiler(folder: &Folder, stand_ins: &str, args: &str) -> Command {
    let radv = format!("/usr/share/vulkan/icd.d/radeon_icd.{}.json", env::consts::ARCH);
    let mut command = under(folder, stand_ins, args);
    command.env("RADV_FORCE_FAMILY", "navi21");
    command.envs(env::var("VK_DRIVER_FILES").map(|drivers| ("VK_DRIVER_FILES", format!("{drivers}:{radv}"))));
    command
}

#[test]
fn a_wrong_name_is_refused_with_the_right_ones() {
    fail(&mut under(&Folder::new(), "poison,mali", "--list-devices"), 1, &["`mali`", "minimal"]);
}

#[test]
fn a_profile_takes_abilities_away_and_its_limits_are_kept_to() {
    let folder = Folder::new();
    let device = |profile| succeed(&mut under(&folder, profile, "check fog --json")).parse::<Value>().unwrap();
    let [own, intel, minimal] = ["", "intel", "minimal"].map(|profile| device(profile)["device"].take());
    assert!(intel["limits"]["maxPerStageDescriptorSampledImages"].as_u64().unwrap() <= 200);
    assert_eq!(intel["abilities"]["descriptor indexing"], own["abilities"]["descriptor indexing"]);
    assert!(minimal["abilities"].as_object().unwrap().values().all(|has| has == false), "{minimal}");
    fail(&mut under(&folder, "minimal", "still.ron --headless --size 4097x1"), 1, &["4097", "limit of 4096"]);
}

#[test]
fn a_compressed_texture_looks_the_same_on_a_device_without_bc() {
    let (folder, mut gltf) = (Folder::new(), Gltf::default());
    fs::write(folder.path("green.ktx2"), include_bytes!("../fixtures/archive-v1/green.ktx2")).unwrap();
    let source = gltf.add("images", json!({"uri": "green.ktx2"}));
    let index = gltf.add("textures", json!({"extensions": {"KHR_texture_basisu": {"source": source}}}));
    gltf.show_square(json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}}), json!({}));
    folder.write("green.gltf", &gltf.text());
    let args = "green.gltf --plain --size 32x18 --set view=albedo";
    let [own, minimal] = ["", "minimal"].map(|profile| render(&folder, profile, args));
    let [red, green, blue] = minimal[(16, 9)].0;
    assert!(own == minimal && green > 2 * red.max(blue).min(127), "{:?}", [red, green, blue]);
}

#[test]
fn a_long_seek_is_cut_into_submissions_and_a_usual_frame_is_not() {
    let folder = Folder::new();
    let emitter = "(emitter: (rate: 500, lifetime: (60, 60), speed: (0, 0.01), draw: Splats))";
    folder.write("slow.ron", &format!("Scene(version: 1, time: 60, entities: [{emitter}])"));
    let submissions = |frames: u32| {
        let args = format!("slow.ron --plain --headless --size 32x18 --validate --frames {frames} --stats -");
        folder.json(&args)["submissions"].as_u64().unwrap()
    };
    // 3,600 steps of 30,000 particles are about twice the 67 million threads that one may have.
    assert!((2..=4).contains(&submissions(1)), "{}", submissions(1));
    assert_eq!(submissions(3), 1);
}

#[test]
fn poison_shows_the_pixels_that_a_pass_leaves_out() {
    let folder = Folder::new();
    break_shader(
        &folder,
        "post/composite.frag",
        "bool is_grout = false;",
        "bool is_grout = false; if (place.x < 4) discard;",
    );
    let args = "still.ron --plain --size 32x18 --shaders glsl";
    let [plain, poisoned] = ["", "poison"].map(|stand_ins| render(&folder, stand_ins, args));
    assert!(plain.enumerate_pixels().all(|(x, y, color)| (x < 4) == (*color != poisoned[(x, y)])));
}

#[test]
#[ignore = "needs ray queries"]
fn long_every_kind_of_index_is_caught_out_of_bounds_with_its_line() {
    for (file, right, wrong) in [
        ("post/composite.frag", "texelFetch(hdr, ivec2(place), 0)", "texelFetch(hdr, ivec2(place) - 1, 0)"),
        ("post/composite.frag", "sum /= float(", "sum /= float[](1.0, 1.0)[int(place.x) % 3] * float("),
        ("lib/instance.glsl", "instances[slot].rows[0]", "instances[slot + 99999].rows[0]"),
    ] {
        let folder = Folder::new();
        break_shader(&folder, file, right, wrong);
        let line = 1 + folder.read(&format!("glsl/{file}")).lines().position(|line| line.contains(wrong)).unwrap();
        let mut command = under(&folder, "bounds", "still.ron --plain --headless --size 32x18 --shaders glsl");
        fail(&mut command, 1, &[&format!("{file}:{line}: an index is out of bounds")]);
    }
}

#[test]
#[ignore = "takes minutes"]
fn long_every_scene_is_the_same_when_poisoned_and_compiles_for_amd() {
    let folder = Folder::new();
    let (plain, _) = check(under(&folder, "", "check"), &folder);
    let (poisoned, log) = check(with_amds_compiler(&folder, "poison,amd", "check"), &folder);
    assert!(plain == poisoned, "compare the contact sheets of `check`");
    let live = format!("{EVERYTHING} --size 48x27 --frames 4 --set quality=high --set settle=0");
    assert!(render(&folder, "", &live) == render(&folder, "poison", &live));

    // The most of each: VGPRs, SGPRs, and those of them that spill.
    let mut table = BTreeMap::<_, [u32; 4]>::new();
    for line in log.lines().filter_map(|line| line.strip_prefix("registers\t")) {
        let fields = Vec::from_iter(line.split('\t'));
        let most = table.entry((fields[0], fields[1])).or_default();
        most.iter_mut().zip(&fields[2..]).for_each(|(most, count)| *most = count.parse::<u32>().unwrap().max(*most));
    }
    table.iter().for_each(|((program, stage), counts)| println!("{program} {stage} {counts:?}"));
    assert!(table[&("deferred", "FRAGMENT")][0] > 0);
    // SGPRs spill into VGPRs, and only those into memory.
    let spills = table.iter().filter(|(_, counts)| counts[2] > 0);
    assert_eq!(Vec::from_iter(spills), []);
}

#[test]
#[ignore = "takes minutes"]
fn long_rounds_of_all_scenes_draw_under_other_devices_limits() {
    let folder = Folder::new();
    for profile in ["apple", "intel", "minimal"] {
        check(under(&folder, profile, "check"), &folder);
    }
}

#[test]
#[ignore = "takes ten minutes"]
fn long_rounds_of_all_scenes_stay_in_bounds() {
    let folder = Folder::new();
    check(under(&folder, "bounds", "check"), &folder);
}

#[test]
#[ignore = "needs ray queries"]
fn long_every_stand_in_draws_the_scene_that_has_everything() {
    let (folder, args) = (Folder::new(), format!("{EVERYTHING} --size 48x27"));
    let own = render(&folder, "", &args);
    for profile in ["apple", "intel"] {
        assert!(render(&folder, profile, &args) == own, "{profile}");
        succeed(&mut under(&folder, profile, "check techniques --validate"));
    }
    // The minimal device filters textures without anisotropy.
    for (stand_ins, steps) in [("bounds", 1), ("minimal", 4)] {
        let picture = render(&folder, stand_ins, &args);
        let difference: u32 = own.iter().zip(picture.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!((difference as usize) < steps * own.len(), "under {stand_ins} it differs by {steps} steps on average");
    }
}

#[test]
#[ignore = "needs spirv-cross"]
fn long_every_shader_translates_to_metal() {
    let files = fs::read_dir(env!("OUT_DIR")).unwrap().map(|entry| entry.unwrap().path());
    // MoltenVK has no ray queries.
    let is_used = |name: &str| name.ends_with(".Bound.spv") || name.ends_with(".Indexed.spv");
    let shaders = Vec::from_iter(files.filter(|path| path.to_str().is_some_and(is_used)));
    assert!(shaders.len() > 100);
    let folder = Folder::new();
    for shader in shaders {
        let name = shader.file_name().unwrap().to_str().unwrap();
        let sized = with_sized_table(&bytemuck::pod_collect_to_vec(&fs::read(&shader).unwrap()));
        fs::write(folder.path(name), bytemuck::cast_slice(&sized)).unwrap();
        let args = format!("--msl --msl-version 30000 --msl-argument-buffers {name}");
        assert!(succeed(&mut folder.command("spirv-cross", &args)).contains("using namespace metal;"), "{name}");
    }
}

/// MoltenVK tells SPIRV-Cross the length of the table of textures, which its command line has no flag for.
fn with_sized_table(spirv: &[u32]) -> Vec<u32> {
    let [int, image, array, runtime_array, constant] = [21, 25, 28, 29, 43];
    let (mut words, mut rest, mut images) = (spirv[..5].to_vec(), &spirv[5..], Vec::new());
    while let Some(first) = rest.first() {
        match (first & 0xffff, rest.split_off(..(first >> 16) as usize).unwrap()) {
            (op, &[_, id, element]) if op == runtime_array && images.contains(&element) => {
                let [uint, length] = [words[3], words[3] + 1];
                words[3] += 2;
                words.extend([4 << 16 | int, uint, 32, 0, 4 << 16 | constant, uint, length, 256]);
                words.extend([4 << 16 | array, id, element, length]);
            }
            (op, instruction) => {
                images.extend(instruction.get(1).filter(|_| op == image));
                words.extend(instruction);
            }
        }
    }
    words
}
