//! GLSL that is written from Rust's declarations, so that none is kept in step by hand.

use heck::ToShoutySnakeCase;

use crate::Result;

/// A `const uint` for each variant of an enum without fields, such as `SOLID_KIND_WOOD`, and one for their count.
/// `rust` is the file that declares it, with `enum NAME {` or in a macro with `(NAME {`.
pub fn enum_constants(rust: &str, name: &str) -> Result<String> {
    let body = [format!("enum {name} {{"), format!("({name} {{")].iter().find_map(|start| rust.split_once(start));
    let (body, _) = body.and_then(|(_, rest)| rest.split_once('}')).ok_or(format!("there is no enum `{name}`"))?;
    let is_code = |line: &&str| !line.starts_with("//") && !line.starts_with('#');
    let code = body.lines().map(str::trim).filter(is_code).collect::<Vec<_>>().join(" ");
    if code.contains(['(', '{', '=']) {
        return Err(format!("the enum `{name}` has fields or numbers of its own").into());
    }
    let variants = code.split(',').filter_map(|variant| variant.split_whitespace().next()).chain(["Count"]);
    let constant = |(number, variant): (usize, &str)| {
        format!("const uint {}_{} = {number};\n", name.to_shouty_snake_case(), variant.to_shouty_snake_case())
    };
    Ok(variants.enumerate().map(constant).collect())
}

/// A struct of these fields, which are named with their types in Rust. The widest come first, which leaves few gaps.
pub fn struct_of(name: &str, fields: &[(&str, &str)]) -> Result<String> {
    const TYPES: [(&str, &str); 4] = [("Vec4", "vec4"), ("Vec3", "vec3"), ("Vec2", "vec2"), ("f32", "float")];
    let mut members = Vec::new();
    for (field, rust) in fields {
        let rank = TYPES.iter().position(|(known, _)| known == rust).ok_or(format!("GLSL has no `{rust}`"))?;
        members.push((rank, format!("    {} {field};\n", TYPES[rank].1)));
    }
    members.sort_by_key(|(rank, _)| *rank);
    Ok(format!("struct {name} {{\n{}}};\n", members.into_iter().map(|(_, member)| member).collect::<String>()))
}

/// With a guard, so that it can be included twice.
pub fn include_file(guard: &str, glsl: &str) -> String {
    format!("#ifndef {guard}\n#define {guard}\n{glsl}#endif\n")
}
