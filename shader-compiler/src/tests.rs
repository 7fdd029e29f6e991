use std::fs;

fn generate(shaders: &[(&str, &str)]) -> Result<String, String> {
    let (root, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (name, body) in shaders {
        let source = format!("#version 460\nlayout(local_size_x = 32) in;\n{body}\nvoid main() {{}}\n");
        fs::write(root.path().join(name), source).unwrap();
    }
    crate::build(root.path(), output.path()).map_err(|error| error.to_string())?;
    Ok(fs::read_to_string(output.path().join("shaders.rs")).unwrap())
}

#[test]
fn structs_are_checked_against_std430_offsets() {
    let body = "struct Item { float a; vec3 b; vec2 c; };
                layout(binding = 0) readonly buffer Items { Item items[]; };";
    let source = generate(&[("sort_items.comp", body)]).unwrap();
    for expected in ["(Item, a) == 0", "(Item, b) == 16", "(Item, c) == 32", "gap_40: [u32; 2]"] {
        assert!(source.contains(expected), "{expected} is not in {source}");
    }
    assert!(source.contains("pub struct SortItems {\n    pub items: Buffer,\n}"), "{source}");
    assert!(source.contains("reads: true, writes: false") && source.contains("[32, 1, 1]"), "{source}");
}

#[test]
fn plain_numbers_become_constants() {
    let body = "const uint ALL = 0xffu; // Bits.\nconst float NEAR = 1e-2;\nconst float FAR = 2.0 * NEAR;";
    let source = generate(&[("a.comp", body)]).unwrap();
    let expected = "pub mod a_comp {\n    pub const ALL: u32 = 255;\n    pub const NEAR: f32 = 0.01;\n}";
    assert!(source.contains(expected), "{source}");
}

#[test]
fn mistakes_fail_the_build_by_name() {
    let block = |members| format!("layout(binding = 0) uniform Block {{ {members} }} block;");
    let clash = generate(&[("a.comp", &block("float x;")), ("b.comp", &block("vec2 x;"))]).unwrap_err();
    assert!(clash.contains("b.comp") && clash.contains("`Block`"), "{clash}");
    assert!(generate(&[("a.comp", &block("float x[4];"))]).unwrap_err().contains("gaps"));
    let push = "layout(push_constant) uniform Push { mat4 a; mat4 b; float c; };";
    assert!(generate(&[("a.comp", push)]).unwrap_err().contains("132 bytes"));
    assert!(generate(&[("a.comp", "float x = y;")]).unwrap_err().contains("a.comp:3"));
}

fn renamed(glsl: &str) -> Vec<String> {
    let preamble = crate::Snippet::new(crate::Seam::Deform, "it.glsl", glsl).unwrap().preamble();
    preamble.lines().filter_map(|line| Some(line.strip_prefix("#define ")?.split(' ').next()?.into())).collect()
}

#[test]
fn a_snippets_globals_are_found_and_nothing_else() {
    let glsl = "#define TWICE(it) \\\n float no(it)\nconst float PI = 3.14, half_pi = 0.5 * PI, r = 1.0; // float a1;
                const vec3[2] ends = vec3[2](vec3(0), vec3(max(PI, 1.0))); /* uniform a2;\n */ float table[4];
                struct Pair { float first; };\nvec3 deform(in Vertex v) { float local; return v.normal; }";
    assert_eq!(renamed(glsl), ["PI", "Pair", "Vertex", "deform", "ends", "half_pi", "table"]);
}

#[test]
fn no_cut_or_splice_of_a_snippet_panics() {
    let glsl = "#define A(b) \\\r\n é/*/ \u{2003}*/ ) ] vec3 deform(Vertex v) { // ü\n return vec3(0); } /* ";
    let cuts: Vec<_> = glsl.char_indices().map(|(at, _)| at).collect();
    let pairs =
        cuts.iter().flat_map(|&end| cuts.iter().map(move |&start| format!("{}{}", &glsl[..end], &glsl[start..])));
    let outcomes: Vec<_> = pairs.map(|glsl| crate::Snippet::new(crate::Seam::Deform, "it.glsl", &glsl)).collect();
    assert!(outcomes.iter().any(Result::is_ok));
    assert!(outcomes.iter().all(|outcome| outcome.as_ref().err().is_none_or(|error| error.starts_with("it.glsl:"))));
}
