// Calls a user's surface() with plain types, since its struct has a name of the snippet's own.
void run_surface_snippet(mat3 places, vec3 uv_and_time, inout vec3 normal, inout vec4 color, inout vec3 finish,
                         inout vec3 emissive) {
    Surface s = Surface(places[0], places[1], places[2], uv_and_time.xy, uv_and_time.z, normal, color.rgb, color.a,
                        finish.x, finish.y, finish.z, emissive);
    surface(s);
    normal = s.normal;
    color = vec4(s.color, s.alpha);
    finish = vec3(s.metallic, s.roughness, s.occlusion);
    emissive = s.emissive;
}
