//! Gives Rust the shaders' plain numbers, so that none is written twice. SPIR-V has lost their names.

/// A module named after the file, as `deform_glsl`, with each global `uint` or `float` that is one literal.
/// A file without any gets none.
pub fn module(file: &str, glsl: &str) -> String {
    let name = file.rsplit('/').next().unwrap_or(file).replace('.', "_");
    let constants: String = glsl.lines().filter_map(constant).collect();
    if constants.is_empty() {
        return constants;
    }
    format!("#[allow(dead_code, clippy::approx_constant)]\npub mod {name} {{\n{constants}}}\n")
}

fn constant(line: &str) -> Option<String> {
    let words: Vec<_> = line.strip_prefix("const ")?.split(';').next()?.split_whitespace().collect();
    let (name, rest) = match words[..] {
        ["uint", name, "=", literal] => (name, format!("u32 = {}", unsigned(literal.trim_end_matches('u'))?)),
        ["float", name, "=", literal] => (name, format!("f32 = {:?}", literal.parse::<f32>().ok()?)),
        _ => return None,
    };
    Some(format!("    pub const {name}: {rest};\n"))
}

fn unsigned(digits: &str) -> Option<u32> {
    digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16)).ok()
}
