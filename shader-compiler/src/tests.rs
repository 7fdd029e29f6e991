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
fn mistakes_fail_the_build_by_name() {
    let block = |members| format!("layout(binding = 0) uniform Block {{ {members} }} block;");
    let clash = generate(&[("a.comp", &block("float x;")), ("b.comp", &block("vec2 x;"))]).unwrap_err();
    assert!(clash.contains("b.comp") && clash.contains("`Block`"), "{clash}");
    assert!(generate(&[("a.comp", &block("float x[4];"))]).unwrap_err().contains("gaps"));
    let push = "layout(push_constant) uniform Push { mat4 a; mat4 b; float c; };";
    assert!(generate(&[("a.comp", push)]).unwrap_err().contains("132 bytes"));
    assert!(generate(&[("a.comp", "float x = y;")]).unwrap_err().contains("a.comp:3"));
}
