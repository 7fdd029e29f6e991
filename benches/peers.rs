//! `cargo bench --bench peers -- FOLDER [CASE]...` times the peers of the kit in FOLDER and Ashlight in turn, on the
//! same scenes. The peers are three.js and Bevy on the same driver, ioquake3 on OpenGL, and for `path` Mitsuba. A
//! peer's name among the cases leaves out the others.

use std::path::{Path, PathBuf};
use std::process::Command;

use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageRgb8};
use serde_json::Value;

struct Peer {
    name: &'static str,
    /// In the kit.
    script: &'static str,
    /// Before the case, in the names of its pictures.
    prefix: &'static str,
    cases: &'static [&'static str],
}

const THREE: Peer = Peer {
    name: "three.js",
    script: "run",
    prefix: "",
    cases: &["lights1", "lights64", "lights512", "sun", "bloom", "particles", "start", "limit"],
};
const PEERS: [Peer; 4] = [
    Peer {
        name: "Bevy",
        script: "bevy/run",
        prefix: "bevy-",
        cases: &["lights1", "lights64", "lights512", "sun", "classroom", "scan", "parts", "lamps"],
    },
    THREE,
    Peer { name: "ioquake3", cases: &["quake3"], ..THREE },
    Peer { name: "Mitsuba", cases: &["path"], ..THREE },
];
const ROUNDS: usize = 5;
const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

/// Makes Node print its age in milliseconds whenever a frame has finished.
const REPORT_FRAMES: &str = "data:text/javascript,Object.defineProperty(globalThis, 'GPUQueue', { set({ prototype }) {
    const wait = prototype.onSubmittedWorkDone;
    prototype.onSubmittedWorkDone = async function () { await wait.call(this); console.log(performance.now()); };
}});";

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    // A bare `cargo bench`, or one with a filter for the other benchmarks, comes here too.
    let Some(kit) = words.first().map(Path::new).filter(|kit| kit.join("run").is_file()) else {
        return println!("To time other renderers: cargo bench --bench peers -- FOLDER [PEER|CASE]...");
    };
    let (names, cases): (Vec<_>, Vec<_>) = words[1..].iter().partition(|&word| PEERS.iter().any(|it| it.name == word));
    let is_wanted = |words: &[&String], name: &str| words.is_empty() || words.iter().any(|word| *word == name);
    for peer in PEERS.iter().filter(|peer| is_wanted(&names, peer.name)) {
        println!("{:<12}peer ms  Ashlight ms  speed-up  least  most   FLIP  against lod.error=0", peer.name);
        for &case in peer.cases.iter().filter(|case| is_wanted(&cases, case)) {
            match case {
                "start" => compare_starts(kit),
                "limit" => compare_with_limit(kit),
                "path" => compare_with_mitsuba(kit),
                _ => compare_frames(kit, peer, case),
            }
        }
    }
    println!("The pictures are in {SCRATCH} and {}.", cache("shots").display());
}

fn compare_frames(kit: &Path, peer: &Peer, case: &str) {
    let [picture, in_full] = ["", "-in-full"].map(|suffix| Path::new(SCRATCH).join(format!("{case}{suffix}.png")));
    let ours = || number(&bench(&arguments(kit, case), &picture)["frame_ms"]["median"]);
    // The peer goes first, because the kit writes the scenes.
    let row = row(case, [(); ROUNDS].map(|()| [number(&run_peer(kit, peer, case)["median_ms"]), ours()]));
    bench(&[arguments(kit, case), vec!["--set=lod.error=0".into()]].concat(), &in_full);
    let theirs = cache(&format!("shots/{}{case}.png", peer.prefix));
    println!("{row}{:>7.3}{:>21.3}", flip(&theirs, &picture), flip(&in_full, &picture));
}

/// From the start of the process to the first finished frame, with the driver's shader cache warm for both.
fn compare_starts(kit: &Path) {
    let picture = Path::new(SCRATCH).join("start.png");
    let ours = || number(&bench(&arguments(kit, "lights64"), &picture)["startup_ms"]);
    run_peer(kit, &THREE, "lights64");
    ours();
    let rounds = [(); ROUNDS].map(|()| {
        let mut node = Command::new("node");
        node.args(["--import", REPORT_FRAMES]).arg(kit.join("three.mjs")).arg("lights");
        let ages = output(node.arg(cache("scenes/lights64.glb")).arg(cache("shots/start.png")).arg("1"));
        [ages.lines().next().unwrap().parse().unwrap(), ours()]
    });
    println!("{}", row("start", rounds));
}

/// The least that a frame could cost is a draw of depth alone, and one full-screen pass. A relief behind the camera
/// brings the first about, as `gbuffer.polygons`, and `develop` is the second.
fn compare_with_limit(kit: &Path) {
    run_peer(kit, &THREE, "lights64");
    let (scene, picture) = (Path::new(SCRATCH).join("limit.ron"), Path::new(SCRATCH).join("limit.png"));
    let text = format!(
        r#"Scene(version: 1, camera: (eye: (0, 14, 26), target: (0, 0, 0), fov: 45),
            materials: {{"relief": (pattern: Cobbles(), height: (depth: 0.01, mode: Relief))}},
            entities: [(model: File({:?})), (shape: Plane(size: (1, 1)), position: (0, 0, 99), material: "relief")])"#,
        cache("scenes/lights64.glb")
    );
    std::fs::write(&scene, text).unwrap();
    for lod in ["lod.error=1", "lod.error=0"] {
        let rounds = [(); ROUNDS].map(|()| {
            let stats = bench(&[scene.display().to_string(), format!("--set={lod}")], &picture);
            let is_needed = |pass: &&Value| pass["name"] == "gbuffer.polygons" || pass["name"] == "develop";
            let passes = stats["passes"].as_array().unwrap().iter().filter(is_needed);
            let least: f64 = passes.map(|pass| number(&pass["gpu_ms"])).sum();
            [least, number(&bench(&arguments(kit, "lights64"), &picture)["frame_ms"]["median"])]
        });
        let [least, frame] = medians(rounds);
        println!("lights64 takes {frame:.1} ms: {:.2} times the limit, which at {lod} is {least:.1} ms", frame / least);
    }
}

/// The time to a block error of 5% in the classroom, without loading or compiling. Each side takes the fewest paths
/// that reach it.
fn compare_with_mitsuba(kit: &Path) {
    output(Command::new(kit.join("setup.sh")).arg("mitsuba"));
    let (room, picture) = (kit.join("../rooms/classroom"), Path::new(SCRATCH).join("classroom.exr"));
    let python = || Command::new(cache("venv/bin/python"));
    let theirs = |samples: u32| {
        let mut mitsuba = python();
        mitsuba.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/mitsuba_room.py"));
        mitsuba.args([room.join("matte.gltf"), room.join("sky.exr")]).args(["320", "180", &samples.to_string()]);
        1e3 * output(mitsuba.arg(&picture)).trim().parse::<f64>().unwrap()
    };
    let ours = |samples: u32, warmup: &str| {
        let mut ashlight = Command::new(env!("CARGO_BIN_EXE_ashlight"));
        ashlight.arg(room.join("matte.gltf")).arg(format!("--set=environment={}", room.join("sky.exr").display()));
        let settings = ["environment.intensity=1", "exposure=1", "ground=false", "sun=false", "renderer=path"];
        ashlight.args(settings.map(|it| format!("--set={it}"))).arg(format!("--set=path.samples={samples}"));
        ashlight.args(["--size=320x180", "--warmup", warmup, "--stats=-", "--force", "--output"]).arg(&picture);
        serde_json::from_str::<Value>(&output(&mut ashlight)).unwrap()
    };
    let is_near = || {
        let report = output(python().arg(kit.join("block_error.py")).arg(&picture).arg(room.join("matte.exr")));
        report.split([' ', '%']).nth(2).unwrap().parse::<f64>().unwrap() <= 5.0
    };
    let fewest = |render: &dyn Fn(u32)| (1..).inspect(|&samples| render(samples)).find(|_| is_near()).unwrap();
    let samples = [fewest(&|samples| _ = theirs(samples)), fewest(&|samples| _ = ours(samples, "0"))];
    let rounds = [(); ROUNDS].map(|()| [theirs(samples[0]), number(&ours(samples[1], "1")["frame_ms"]["median"])]);
    let whole = number(&ours(samples[1], "0")["startup_ms"]);
    println!("{}  with {samples:?} paths a pixel; {whole:.0} ms from Ashlight's start", row("path", rounds));
}

fn arguments(kit: &Path, case: &str) -> Vec<String> {
    const ONE_MAP: &str = "--set shadows.technique=pcf --set shadows.cascades=1";
    let glb = |name: &str| cache(&format!("scenes/{name}.glb")).display().to_string();
    let (file, flags) = match case {
        "sun" => (glb(case), ONE_MAP),
        "classroom" => (kit.join("../rooms/classroom/matte.gltf").display().to_string(), ONE_MAP),
        "lamps" => (glb("lights64"), "--set shadows.technique=pcf"),
        "bloom" => (glb("lights1"), "--set bloom.mode=physical --set bloom.threshold=0.6 --set bloom.strength=0.5"),
        "particles" => (concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scenes/particles.ron").into(), ""),
        "quake3" => (
            "/usr/share/games/openarena/baseoa".into(),
            "--map oa_dm1 --set quake3.eye=611,752,51,0 --set quake3.flares=false",
        ),
        _ => (glb(case), ""),
    };
    std::iter::once(file).chain(flags.split_whitespace().map(String::from)).collect()
}

fn bench(arguments: &[String], picture: &Path) -> Value {
    let mut ashlight = Command::new(env!("CARGO_BIN_EXE_ashlight"));
    ashlight
        .args(["bench", "--plain", "--json", "--frames", "10", "--warmup", "5", "--force", "--output"])
        .arg(picture);
    serde_json::from_str(&output(ashlight.args(arguments))).unwrap()
}

fn run_peer(kit: &Path, peer: &Peer, case: &str) -> Value {
    serde_json::from_str(output(Command::new(kit.join(peer.script)).args([case, "10"])).lines().last().unwrap())
        .unwrap()
}

/// Where the kit keeps its scenes and pictures.
fn cache(name: &str) -> PathBuf {
    dirs::cache_dir().unwrap().join("ashlight-peers").join(name)
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn medians(rounds: [[f64; 2]; ROUNDS]) -> [f64; 2] {
    [0, 1].map(|side| {
        let mut times = rounds.map(|round| round[side]);
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

/// With the least and the most speed-up of a single round.
fn row(case: &str, rounds: [[f64; 2]; ROUNDS]) -> String {
    let ([theirs, ours], ratios) = (medians(rounds), rounds.map(|[theirs, ours]| theirs / ours));
    let (least, most) = (ratios.into_iter().fold(f64::MAX, f64::min), ratios.into_iter().fold(0.0, f64::max));
    format!("{case:<10}{theirs:>9.1}{ours:>13.1}{:>10.2}{least:>7.2}{most:>6.2}", theirs / ours)
}

/// The mean over all pixels.
fn flip(reference: &Path, picture: &Path) -> f32 {
    let [reference, picture] = [reference, picture].map(|path| {
        let image = image::open(path).unwrap().into_rgb8();
        FlipImageRgb8::with_data(image.width(), image.height(), &image)
    });
    let errors = nv_flip::flip(reference, picture, DEFAULT_PIXELS_PER_DEGREE).to_vec();
    errors.iter().sum::<f32>() / errors.len() as f32
}
