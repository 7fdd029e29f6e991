// The ground as a shadow catcher: it has no light of its own, and lets the background show by the share of the light
// that still reaches it (Debevec, "Rendering Synthetic Objects into Real Scenes", 1998).
#version 460
#pragma vertex_shader(geometry/position.vert)

#include "lib/gbuffer_read.glsl"
#include "lib/shade.glsl"

layout(location = 0) out vec4 radiance;
layout(location = 1) out vec4 matte;

void main() {
    uint model;
    Surface s = stored_surface(ivec2(gl_FragCoord.xy), gl_FragCoord.xy / vec2(textureSize(depths, 0)), model);
    s.base_color = vec3(1.0);
    s.dielectric_f0 = vec3(0.0);
    s.dielectric_f90 = 0.0;
    Response r = respond(s, to_viewer(s.position));
    vec3 open = diffuse_sky(s.normal);
    vec3 lit = with_sky(surroundings_of(s, r.v).diffuse, open) * screen_occlusion();
    vec3 shared_shadow = shared_visibility();
    uvec2 cluster = cluster_at(gl_FragCoord.xy, s.position);
    for (uint place = 0; place < unclustered_end() + cluster.y; place++) {
        bool is_shadowed = place < shadowed_end();
        uint light = is_shadowed ? place : light_at(cluster, place);
        vec3 l;
        vec3 amount = unshadowed(s, r, light, is_shadowed, l);
        open += amount;
        lit += max_of(amount) > 0.0 ? amount * visibility(light, is_shadowed, s, l, shared_shadow) : vec3(0.0);
    }
    radiance = vec4(0.0);
    matte = vec4(luminance(open) > 0.0 ? saturate(luminance(lit) / luminance(open)) : 1.0);
}
