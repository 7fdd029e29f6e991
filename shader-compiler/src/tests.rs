use std::fs;

fn generate(shaders: &[(&str, &str)]) -> Result<String, String> {
    let (root, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (name, body) in shaders {
        let source = format!("#version 460\n{body}\nlayout(local_size_x = 32) in;\nvoid main() {{}}\n");
        fs::write(root.path().join(name), source).unwrap();
    }
    crate::build(root.path(), &[], output.path()).map_err(|error| error.to_string())?;
    Ok(fs::read_to_string(output.path().join("shaders.rs")).unwrap())
}

#[test]
fn the_embedded_spirv_has_no_calls_or_source_and_follows_each_edit() {
    const OP_FUNCTION_CALL: u32 = 57;
    let (root, output) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (term, sum) in [(1000, 1234), (2000, 2234)] {
        let source = format!(
            "#version 460\nlayout(local_size_x = 1) in;\nlayout(binding = 0) buffer Sum {{ uint sum; }};
            uint add(uint term) {{ return term + 234; }}\nvoid main() {{ sum = add({term}); }}\n"
        );
        fs::write(root.path().join("sum.comp"), source).unwrap();
        crate::build(root.path(), &[], output.path()).unwrap();
        let bytes = fs::read(output.path().join("sum.Compute.Bound.spv")).unwrap();
        let words = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        assert!(words.contains(&sum) && !words.contains(&(5 << 16 | OP_FUNCTION_CALL)));
        assert!(!String::from_utf8_lossy(&bytes).contains("void main"));
    }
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
    assert!(generate(&[("a.comp", push)]).unwrap_err().contains("maxPushConstantsSize of 132"));
    assert!(
        generate(&[("a.comp", "bool f(float x) { return isnan(x); } bool b = f(1.0);")]).unwrap_err().contains("isnan")
    );
    assert!(generate(&[("a.comp", "float x = y;")]).unwrap_err().contains("a.comp:2"));
}

#[test]
fn images_and_samplers_are_bound_apart() {
    let body = "layout(binding = 0) uniform texture2D image;
                layout(binding = 1) uniform sampler filters[2];";
    let source = generate(&[("a.comp", body)]).unwrap();
    for field in ["image: Image,", "filters: [SamplerDesc; 2],", "DescriptorType::SAMPLER, count: 2"] {
        assert!(source.contains(field), "{field} is not in {source}");
    }
}

#[test]
fn a_seventeenth_sampler_fails_the_build() {
    let with = |count| {
        let body = format!(
            "layout(binding = 0) uniform sampler2D combined[10]; layout(binding = 1) uniform sampler apart[{count}];
             layout(binding = 2) uniform texture2D images[40];"
        );
        generate(&[("a.comp", &body)])
    };
    assert!(with(6).is_ok());
    assert!(with(7).unwrap_err().contains("a.comp: it needs maxPerStageDescriptorSamplers of 17"));
}

#[test]
fn a_program_may_reach_each_limit_and_not_pass_it() {
    let blocks = |kind: &str, count: u32| -> String {
        (0..count).map(|it| format!("layout(binding = {it}) {kind} Block{it} {{ uint a; }} block{it};")).collect()
    };
    type Declare<'a> = &'a dyn Fn(u32) -> String;
    let cases: [(&str, u32, Declare); 4] = [
        ("UniformBuffersDynamic of 9", 8, &|count| blocks("uniform", count)),
        ("StorageBuffers of 31", 30, &|count| blocks("buffer", count)),
        ("SharedMemorySize of 16448", 256, &|count| format!("shared vec3 sums[{count}][4];")),
        ("StorageImages of 5", 4, &|count| format!("layout(binding = 0, r32f) uniform image2D all[{count}];")),
    ];
    for (complaint, most, body) in cases {
        assert_eq!(generate(&[("a.comp", &body(most))]).err(), None);
        assert!(generate(&[("a.comp", &body(most + 1))]).unwrap_err().contains(complaint), "{complaint}");
    }
}

#[test]
fn an_array_without_a_length_under_indexing_is_a_table() {
    let table = "#extension GL_EXT_nonuniform_qualifier : require
                 #ifdef HAS_DESCRIPTOR_INDEXING\nlayout(binding = 1) uniform texture2D all[];
                 #else\nlayout(binding = 1) uniform texture2D all[3];\n#endif
                 layout(binding = 0) uniform sampler nearest; layout(push_constant) uniform P { uint n; };
                 vec4 read() {\n#ifdef HAS_DESCRIPTOR_INDEXING
                 return textureLod(sampler2D(all[n], nearest), vec2(0), 0);\n#else\nreturn vec4(0);\n#endif\n}";
    let source = generate(&[("a.comp", table)]).unwrap();
    assert!(source.contains("all: TextureTable,") && source.contains("a.Compute.Indexed.spv"), "{source}");
    let followed = format!("{table}\nlayout(binding = 2) uniform sampler late;");
    assert!(generate(&[("a.comp", &followed)]).unwrap_err().contains("last in its set"));
}

#[test]
fn enums_are_numbered_as_rust_numbers_them() {
    let rust = "enum Other { A }\npub enum SolidKind {\n /// Soft, white.\n #[default]\n Clouds,\n OldWood,\n}
                choice!(Mode { Off \"off\", On \"on\" });\nenum Shape { Ball(f32) }";
    let constants = |name| crate::generated::enum_constants(rust, name).map_err(|error| error.to_string());
    let expected = "const uint SOLID_KIND_CLOUDS = 0;\nconst uint SOLID_KIND_OLD_WOOD = 1;\n";
    assert_eq!(constants("SolidKind").unwrap(), format!("{expected}const uint SOLID_KIND_COUNT = 2;\n"));
    assert!(constants("Mode").unwrap().contains("MODE_ON = 1;"));
    assert!(constants("Shape").unwrap_err().contains("fields") && constants("Nothing").is_err());
}

fn renamed(glsl: &str) -> Vec<String> {
    crate::Snippet::new(crate::Seam::Deform, "it.glsl", glsl, 0).unwrap().globals.into_iter().collect()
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
    let outcomes: Vec<_> = pairs.map(|glsl| crate::Snippet::new(crate::Seam::Deform, "it.glsl", &glsl, 0)).collect();
    assert!(outcomes.iter().any(Result::is_ok));
    assert!(outcomes.iter().all(|outcome| outcome.as_ref().err().is_none_or(|error| error.starts_with("it.glsl:"))));
}

#[test]
fn uniforms_become_globals_on_their_own_lines() {
    let glsl = "uniform highp vec2 a = vec2(1e-1f, -2),\n b = vec2(3);\nuniform bool on = true; // uniform\nfloat c;";
    let (code, uniforms) = crate::uniforms::take_out(&glsl.replace("// uniform", ""), 4).unwrap();
    let found = Vec::from_iter(uniforms.iter().map(|it| (&*it.name, &it.default[..])));
    assert_eq!(found, [("a", &[0.1, -2.0][..]), ("b", &[3.0, 3.0]), ("on", &[1.0])]);
    assert_eq!(code.lines().nth(2).unwrap().trim(), "bool on = bool(ashlight_user_value(8));");
    assert_eq!(code.lines().nth(3), Some("float c;"));
}

#[test]
fn any_run_of_a_uniforms_words_is_taken_out_or_refused() {
    const WORDS: [&str; 10] = ["uniform", "vec2", "float", "a", "=", "1", ",", "(", ")", ";"];
    let mut taken = 0;
    for number in 0..100_000usize {
        let rest = [1, 10, 100, 1000, 10_000].map(|place| WORDS[number / place % 10]).join(" ");
        if let Ok((code, uniforms)) = crate::uniforms::take_out(&format!("uniform {rest}"), 0) {
            assert!(!code.contains("uniform") && uniforms[0].default.iter().all(|it| *it == 1.0), "{rest}");
            taken += 1;
        }
    }
    assert!(taken > 0);
}
