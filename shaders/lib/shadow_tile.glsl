// A tile of the shadow atlas, in one word. A page is cut into 2^level cells a side, whatever its size.
#ifndef SHADOW_TILE_GLSL
#define SHADOW_TILE_GLSL

const uint CELL_BITS = 9; // For the column, and then for the row.
const uint LEVEL_SHIFT = 18;
const uint PAGE_SHIFT = 22;
const uint HAS_DEPTH = 0x40000000; // Otherwise nothing is in it, and its texels are undefined.
const uint HAS_TINT = 0x80000000;

// In texels.
struct TileArea {
    vec2 corner;
    float side;
    float page;
};

TileArea area_of(uint tile, uint page_side) {
    uint level = tile >> LEVEL_SHIFT & 0xf;
    uvec2 cell = uvec2(tile, tile >> CELL_BITS) & (1 << CELL_BITS) - 1;
    return TileArea(vec2(cell * page_side >> level), float(page_side >> level), float(tile >> PAGE_SHIFT & 0xff));
}

// In the texels of its page, and its page. No filter reaches the next tile from there.
vec3 place_in(const TileArea area, vec2 uv, vec2 texels_off) {
    return vec3(area.corner + clamp(uv * area.side + texels_off, 0.51, area.side - 0.51), area.page);
}

#endif
