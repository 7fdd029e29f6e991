//! What can be learnt of real GPUs without one. `docs/checking.md` describes `ASHLIGHT_STAND_IN`.

use std::collections::BTreeMap;
use std::process::Command;
use std::{env, fs};

use image::RgbImage;
use serde_json::Value;

use crate::cli::check::break_shader;
use crate::process::{ASHLIGHT, Folder, fail, succeed};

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
    assert!(output.status.success(), "{command:?}\n{text}{}", log.replace("registers\t", ""));
    (folder.picture("report/contact-sheet.png"), log)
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
    let (folder, archive) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/archive-v1.ashpack"));
    let args = format!("{archive} --size 96x54 --set view=albedo");
    let [own, minimal] = ["", "minimal"].map(|profile| render(&folder, profile, &args));
    let greens = |picture: &RgbImage| picture.pixels().filter(|it| it[1] > 100 && it[0].max(it[2]) < 40).count();
    assert!(greens(&own) > 0 && greens(&own) == greens(&minimal), "{} and {}", greens(&own), greens(&minimal));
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
fn long_every_scene_is_the_same_when_poisoned_and_compiles_for_amd_without_spills() {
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
    assert_eq!(Vec::from_iter(table.iter().filter(|(_, counts)| counts[2] > 0)), []);
}

/// Intel's profile is this one with more room, and with the draw counts that the driver itself has.
#[test]
#[ignore = "takes minutes"]
fn long_every_scene_draws_under_apples_limits() {
    let folder = Folder::new();
    check(under(&folder, "apple", "check"), &folder);
}

#[test]
#[ignore = "takes minutes"]
fn long_rounds_of_all_scenes_draw_under_intels_and_minimal_limits() {
    let folder = Folder::new();
    for profile in ["intel", "minimal"] {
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
    assert!(render(&folder, "intel", &args) == own);
    for stand_ins in ["bounds", "minimal"] {
        let picture = render(&folder, stand_ins, &args);
        let difference: u32 = own.iter().zip(picture.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
        assert!((difference as usize) < own.len(), "under {stand_ins} it differs by over a step on average");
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
    for shader in shaders {
        let mut command = Command::new("spirv-cross");
        command.args(["--msl", "--msl-version", "30000", "--msl-argument-buffers"]).arg(&shader);
        assert!(succeed(&mut command).contains("using namespace metal;"), "{shader:?}");
    }
}
