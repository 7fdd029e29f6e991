// intersect(), by the driver's ray queries. An instance's custom index is its slot, and its record offset its flags.

Intersection intersect(const Segment segment, uint flags) {
    // With layers, the first hit that is accepted may be one of them.
    uint ray_flags = ((flags & CULLS_BACKS) != 0 ? gl_RayFlagsCullBackFacingTrianglesEXT : 0)
                   | ((flags & STOPS_AT_OPAQUE) != 0 && !HAS_LAYERS ? gl_RayFlagsTerminateOnFirstHitEXT : 0);
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(ray_scene.structure), ray_flags,
                          flags & (ANY_INSTANCE | SHADOW_CASTER), segment.origin + eye_from_anchor,
                          nearest_t(segment), segment.direction, max(segment.end, nearest_t(segment)));
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionTEXT(query, false) > segment.start) {
            rayQueryConfirmIntersectionEXT(query);
        }
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) {
        return Intersection(false, false, 0.0, 0, 0, vec2(0.0));
    }
    uint instance_flags = rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true);
    return Intersection(true, (instance_flags & LAYER) != 0, rayQueryGetIntersectionTEXT(query, true),
                        rayQueryGetIntersectionInstanceCustomIndexEXT(query, true),
                        rayQueryGetIntersectionPrimitiveIndexEXT(query, true),
                        rayQueryGetIntersectionBarycentricsEXT(query, true));
}
