//! Every pair of choices among the settings, switched in one running renderer under validation.

mod covering;

use ashlight::Scene;

use crate::process::Folder;
use crate::support::{Camera, Image, Lab, With};
use covering::covering_array;

type Factor = (String, Vec<String>);

/// Settings that are no list of choices, but that switch passes or shader code.
const SWITCHES: [(&str, &[&str]); 17] = [
    ("background", &["environment", "transparent"]),
    ("bad_tv.strength", &["0", "0.3"]),
    ("bloom.threshold", &["0", "0.3"]),
    ("camera.fade", &["0", "4"]),
    ("environment", &["none", "sky", "clouds"]),
    ("exposure", &["1", "auto"]),
    ("fog.density", &["0", "0.05"]),
    ("glow.density", &["0", "0.02"]),
    ("lod.error", &["0", "1"]),
    ("motion_blur.shutter", &["0", "0.5"]),
    ("render.scale", &["1", "0.6"]),
    ("settle", &["2", "0"]),
    ("shadows.cascades", &["1", "3"]),
    ("shake.degrees", &["0", "1"]),
    ("supersample", &["1", "2"]),
    ("tiles.size", &["0", "3"]),
    ("vignette", &["0", "0.7"]),
];

/// For the final view and for the others. Only the two settings with the most choices should move these.
const MOST_ROWS: [usize; 2] = [42, 112];

/// These promise to change only the cost.
const INVISIBLE: [(&str, &str); 3] = [("culling", "off"), ("lights.clustered", "false"), ("shadows.cache", "false")];

/// Those with the most choices come first, which makes for few rows. Each starts with its default, or with off.
fn factors() -> Vec<Factor> {
    let listed = Folder::new().json("--list-settings --json");
    let with_choices = listed.as_array().unwrap().iter().filter_map(|setting| {
        let mut values: Vec<String> = serde_json::from_value(setting["values"].clone()).ok()?;
        // A row that traces rays takes long to compile, so only those that have to do.
        let first = match setting["key"].as_str()? {
            "gi" => "off",
            "reflections" => "environment",
            _ => setting["default"].as_str()?,
        };
        values.sort_by_key(|value| value != first);
        Some((setting["key"].as_str()?.to_owned(), values))
    });
    let switches = SWITCHES.map(|(key, values)| (key.to_owned(), values.iter().map(|&it| it.to_owned()).collect()));
    let mut factors: Vec<Factor> = with_choices.chain(switches).collect();
    factors.sort_by_key(|(_, values)| std::cmp::Reverse(values.len()));
    assert!(factors.iter().any(|(key, _)| key == "ssao.enabled"));
    factors
}

/// Then goes through the rows backwards: a picture may not depend on what was set before it.
fn assert_all_combine(factors: &[Factor], rows: &[Vec<usize>]) {
    let mut scene = Scene::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/combinations/everything.ron")).unwrap();
    let mut lab = Lab::new(Camera::front(1.0).sized(48, 27));
    let mut render = |row: &[usize], changes: &[(&str, &str)]| -> (String, Image) {
        let chosen = factors.iter().zip(row).map(|((key, values), &choice)| (&**key, &*values[choice]));
        let mut flags = String::new();
        for (key, value) in chosen.chain(changes.iter().copied()) {
            scene.with(key, value);
            flags += &format!(" --set {key}={value}");
        }
        println!("{flags}");
        // The second of two live frames has a history. Going back to the first spoils that.
        if flags.contains("settle=0") {
            lab.render_own_view(&mut scene, 0.98);
        }
        lab.render_own_view(&mut scene, 1.0);
        (flags, lab.picture())
    };
    let pictures: Vec<_> = rows.iter().map(|row| render(row, &[])).collect();
    for (index, (row, (flags, picture))) in rows.iter().zip(&pictures).enumerate().rev() {
        // Other lighting code is compiled without clusters, so only some rows pay for that. One view shows their cost.
        let drops_clusters = index % 8 == 0 && !flags.contains("view=lights");
        let changes = if drops_clusters { &INVISIBLE[..] } else { &[INVISIBLE[0], INVISIBLE[2]] };
        let again = render(row, changes).1;
        let changed = picture.pixels().filter(|&(at, color)| (color - again.at(at)).abs().max_element() > 2.0).count();
        assert_eq!(changed, 0, "pixels differ the second time with{flags}");
        let has_no_ambient_light = ["view=indirect", "gi=off", "environment=none"].iter().all(|it| flags.contains(it));
        let may_be_black = has_no_ambient_light || flags.contains("view=volumes");
        assert!(picture.lit().count() > 20 || may_be_black, "next to nothing shows with{flags}");
    }
}

fn counts(factors: &[Factor]) -> Vec<usize> {
    factors.iter().map(|(_, values)| values.len()).collect()
}

/// Apart from the other views, since those skip most passes. The path tracer is among them, in `view=error`.
fn in_the_final_view() -> (Vec<Factor>, Vec<Vec<usize>>) {
    let factors: Vec<_> = factors().into_iter().filter(|(key, _)| key != "view" && key != "renderer").collect();
    let rows = covering_array(&counts(&factors), |_, _| true);
    (factors, rows)
}

fn in_the_other_views() -> (Vec<Factor>, Vec<Vec<usize>>) {
    let mut factors = factors();
    assert_eq!((&*factors[0].0.clone(), &*factors[0].1.remove(0)), ("view", "final"));
    let rows = covering_array(&counts(&factors), |(factor, _), _| factor == 0);
    (factors, rows)
}

#[test]
fn the_pairwise_tests_stay_within_their_rows() {
    for ((factors, rows), most) in [in_the_final_view(), in_the_other_views()].into_iter().zip(MOST_ROWS) {
        let (rows, [a, b]) = (rows.len(), [&factors[0].0, &factors[1].0]);
        assert!(rows <= most, "{rows} rows are over {most}; leave out some choices of `{a}` or `{b}`");
    }
}

#[test]
#[ignore = "takes minutes"]
fn long_every_pair_of_choices_combines_in_the_final_view() {
    let (factors, rows) = in_the_final_view();
    assert_all_combine(&factors, &rows);
}

#[test]
#[ignore = "takes minutes"]
fn long_every_other_view_combines_with_every_choice() {
    let (factors, rows) = in_the_other_views();
    assert_all_combine(&factors, &rows);
}
