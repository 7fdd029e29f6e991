// Depth of field, step 2: the widest foreground blur in each tile.
#version 460

layout(set = 0, binding = 0) uniform sampler2D near;

layout(push_constant) uniform Tiling {
    int side;
};

layout(location = 0) out float reach;

void main() {
    reach = 0.0;
    for (int i = 0; i < side * side; i++) {
        ivec2 place = min(ivec2(gl_FragCoord.xy) * side + ivec2(i % side, i / side), textureSize(near, 0) - 1);
        reach = max(reach, texelFetch(near, place, 0).a);
    }
}
