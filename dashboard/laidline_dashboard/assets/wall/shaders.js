// How a graphics card draws a tile: as a picture, or as the glyph of `figures/glyph.py`.
//
// Small tiles are points and large ones are pairs of triangles. Neither is instanced, since
// software WebGL draws instances one at a time.
export const VEILS = { failing: 0.88, aside: 0.55 };

const BLOCK = `
layout(std140) uniform wallUniforms {
  vec4 ground;
  vec2 middle;
  vec2 halfWindow;
  vec2 cellShare;
  float scale;
  float tilePx;
  float cellPx;
  float pixelRatio;
  float petals;
  float isReal;
} wall;
`;

export const UNIFORMS = {
  name: "wall",
  vs: BLOCK,
  fs: BLOCK,
  uniformTypes: {
    ground: "vec4<f32>",
    middle: "vec2<f32>",
    halfWindow: "vec2<f32>",
    cellShare: "vec2<f32>",
    scale: "f32",
    tilePx: "f32",
    cellPx: "f32",
    pixelRatio: "f32",
    petals: "f32",
    isReal: "f32",
  },
};

// `look` holds how far a tile is veiled, whether it is selected, its least size, and whether it is
// ringed. For a picture, `first` is its cell. For a glyph, it and `second` are the petals.
const VARYINGS = `
flat INOUT vec4 vColour;
flat INOUT vec4 vLook;
flat INOUT vec4 vFirst;
#ifdef GLYPHS
flat INOUT vec4 vSecond;
flat INOUT vec4 vPaper;
#endif
#ifndef POINTS
INOUT vec2 vWithin;
#endif
`;

export const VERTEX = `#version 300 es
in vec3 position;
in vec4 colour;
in vec4 look;
in vec4 first;
#ifdef GLYPHS
in vec4 second;
in vec4 paper;
#endif
${VARYINGS.replaceAll("INOUT", "out")}
void main() {
  float size = max(wall.tilePx, look.z * 255.0);
  vec2 fromMiddle = (position.xy - wall.middle) * wall.scale;
#ifdef POINTS
  gl_PointSize = size * wall.pixelRatio;
#else
  int corner = gl_VertexID % 6;
  vWithin = vec2(corner % 2, corner >= 2 && corner != 3);
  fromMiddle += (vWithin - 0.5) * size;
#endif
  gl_Position = vec4(fromMiddle / wall.halfWindow * vec2(1.0, -1.0), position.z, 1.0);
  vColour = colour;
  // Whoever zooms in wants to compare the pictures, so only those that fail a filter stay veiled.
  bool isAside = look.x < ${(VEILS.failing + VEILS.aside) / 2};
  float veil = isAside ? look.x * (1.0 - smoothstep(50.0, 120.0, size)) : look.x;
  vLook = vec4(veil, look.y, size, look.w);
#ifdef GLYPHS
  vFirst = first;
  vSecond = second;
  vPaper = paper;
#else
  vFirst = vec4(round(first.xz * 255.0) + 256.0 * round(first.yw * 255.0), first.w, 0.0);
#endif
}
`;

export const FRAGMENT = `#version 300 es
precision highp float;
${VARYINGS.replaceAll("INOUT", "in")}
out vec4 shown;
const vec3 SELECTED = vec3(0.04, 0.42, 0.92);

#ifdef GLYPHS
const float TURN = 6.2831853;
const float HUB = 0.16;

// It lies on a disc of the paper's own colour. Too small to be read, it is a dot.
vec3 tile(vec2 within, float size, out float fromEdge) {
  vec2 spot = 2.0 * within - 1.0;
  float radius = length(spot);
  fromEdge = (1.0 - radius) * size / 2.0;
  if (fromEdge < 0.0 && size > 5.5) discard;
  vec3 ink = vColour.a > 0.0 ? vColour.rgb : vec3(0.62);
  float along = fract(atan(spot.x, -spot.y) / TURN + 0.5 / wall.petals) * wall.petals;
  int number = int(along);
  float percentile = 255.0 * (number < 4 ? vFirst[number] : vSecond[number - 4]);
  float reach = percentile > 100.5 ? 0.0 : mix(HUB + 0.06, 0.92, percentile / 100.0);
  float toSide = (0.5 - abs(fract(along) - 0.5)) * TURN / wall.petals * radius - 0.015;
  float inside = min(min(reach - radius, radius - HUB), toSide) * size * wall.pixelRatio / 2.0;
  vec3 disc = mix(ink, vPaper.rgb, mix(0.45, 1.0, smoothstep(0.6, 1.6, fromEdge)));
  vec3 rose = mix(disc, ink, clamp(inside + 0.5, 0.0, 1.0));
  return mix(ink, rose, smoothstep(3.0, 22.0, size));
}
#else
uniform sampler2D atlas;

// A small picture is tinted by its colour. A large one is left as it is, and framed.
vec3 tile(vec2 within, float size, out float fromEdge) {
  vec2 toEdges = min(within, 1.0 - within) * size;
  fromEdge = min(toEdges.x, toEdges.y);
  vec2 pixel = clamp(within * wall.cellPx, 0.5, wall.cellPx - 0.5);
  if (size > 4.0 * wall.cellPx && wall.isReal > 0.5) pixel = floor(pixel) + 0.5;
  float grey = textureLod(atlas, (vFirst.xy + pixel / wall.cellPx) * wall.cellShare, 0.0).r;
  if (vFirst.z > 0.99) grey = 0.62;
  vec3 tinted = vColour.rgb + (grey - 0.5) * 0.9;
  float isFrame = step(fromEdge, clamp(size * 0.045, 1.5, 4.0));
  vec3 picture = mix(tinted, vec3(grey), smoothstep(9.0, 30.0, size));
  // Plain pictures that overlap would run together without an edge.
  vec3 plain = mix(vec3(grey), wall.ground.rgb, 0.7 * step(fromEdge, 1.0) * step(20.0, size));
  return mix(plain, mix(picture, vColour.rgb, isFrame * step(14.0, size)), vColour.a);
}
#endif

void main() {
#ifdef POINTS
  vec2 within = gl_PointCoord;
#else
  vec2 within = vWithin;
#endif
  float size = vLook.z;
  float fromEdge;
  vec3 colour = tile(within, size, fromEdge);
  float rim = clamp(size * 0.08, 1.5, 4.0);
  if (vLook.y + vLook.w > 0.5 && fromEdge < rim + 1.0 && size > 24.0) colour = wall.ground.rgb;
  if (vLook.w > 0.5 && fromEdge < 2.5) colour = 1.0 - wall.ground.rgb;
  if (vLook.y > 0.5 && fromEdge < rim) colour = SELECTED;
  shown = vec4(mix(colour, wall.ground.rgb, vLook.x), 1.0);
}
`;
