// All of the scene's shading. `light` runs for each vertex on the lowest quality and for each
// pixel above it.

struct Uniforms {
    clip_from_world: mat4x4f,
    shadow_from_world: mat4x4f,
    // w: the width of the shadow map, in metres.
    eye: vec4f,
    // w: the side of a shadow map texel, from 0 to 1.
    to_sun: vec4f,
    sun: vec4f,
    ambient: vec4f,
    haze: vec4f,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

// Metres from the middle of the arena, which so stays clear from any viewpoint.
const HAZE_START = 34.0;
const HAZE_END = 300.0;
// A surface looks for its shadow this many texel widths above itself, so as not to find itself.
const SHADOW_LIFT = 1.5;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) color: vec4f,
    @location(3) tinted_and_gloss: vec2f,
    // The instance: three rows of a matrix, and a tint.
    @location(4) x: vec4f,
    @location(5) y: vec4f,
    @location(6) z: vec4f,
    @location(7) tint: vec4f,
}

fn place(vertex: Vertex, local: vec4f) -> vec3f {
    return vec3(dot(vertex.x, local), dot(vertex.y, local), dot(vertex.z, local));
}

fn paint(vertex: Vertex) -> vec4f {
    return vertex.color * mix(vec4(1.0), vertex.tint, vertex.tinted_and_gloss.x);
}

// Warm sun over cool shade, with a soft edge between them as in a cartoon.
fn light(color: vec3f, gloss: f32, position: vec3f, raw_normal: vec3f, sunlit: f32) -> vec3f {
    let size = dot(raw_normal, raw_normal);
    let normal = raw_normal * inverseSqrt(max(size, 1e-12));
    let to_eye = normalize(uniforms.eye.xyz - position);

    let facing = dot(normal, uniforms.to_sun.xyz);
    let sun = smoothstep(0.0, 0.22, facing) * (0.72 + 0.36 * facing) * sunlit;
    // Upright faces get light thrown back by the ground, so the view into the sun is not gloomy.
    let bounce = uniforms.sun.rgb * 0.42 * (1.0 - abs(normal.y)) * (1.0 - 0.8 * sun);
    let ambient = uniforms.ambient.rgb * (0.95 + 0.14 * normal.y + 0.06 * normal.z) + bounce;
    let glint = smoothstep(0.975, 0.985, dot(normal, normalize(to_eye + uniforms.to_sun.xyz)));
    let rim = 1.0 - smoothstep(0.2, 0.45, dot(normal, to_eye));
    let shine = gloss * (0.55 * glint * sunlit + 0.14 * rim);

    let lit = color * (ambient + uniforms.sun.rgb * sun) + shine * uniforms.haze.rgb;
    let haze = saturate((length(position) - HAZE_START) / (HAZE_END - HAZE_START));
    return select(color, mix(lit, uniforms.haze.rgb, haze), size > 1e-12);
}

struct Painted {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn lit_vertex(vertex: Vertex) -> Painted {
    let position = place(vertex, vec4(vertex.position, 1.0));
    let normal = place(vertex, vec4(vertex.normal, 0.0));
    let color = paint(vertex);
    let lit = light(color.rgb, 0.0, position, normal, 1.0);
    return Painted(uniforms.clip_from_world * vec4(position, 1.0), vec4(lit, color.a));
}

@vertex
fn unlit_vertex(vertex: Vertex) -> Painted {
    let position = place(vertex, vec4(vertex.position, 1.0));
    return Painted(uniforms.clip_from_world * vec4(position, 1.0), paint(vertex));
}

@fragment
fn painted_pixel(painted: Painted) -> @location(0) vec4f {
    return painted.color;
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) color_and_gloss: vec4f,
    @location(1) position: vec3f,
    @location(2) normal: vec3f,
    @location(3) in_shadow_map: vec3f,
}

@vertex
fn surface_vertex(vertex: Vertex) -> Surface {
    let position = place(vertex, vec4(vertex.position, 1.0));
    let normal = place(vertex, vec4(vertex.normal, 0.0));
    let lift = normal / max(length(normal), 1e-6) * uniforms.to_sun.w * uniforms.eye.w * SHADOW_LIFT;
    let shadow = uniforms.shadow_from_world * vec4(position + lift, 1.0);
    return Surface(
        uniforms.clip_from_world * vec4(position, 1.0),
        vec4(paint(vertex).rgb, vertex.tinted_and_gloss.y),
        position,
        normal,
        vec3(shadow.xy * vec2(0.5, -0.5) + 0.5, shadow.z),
    );
}

fn shadow_tap(at: vec3f, texels: vec2f) -> f32 {
    let uv = at.xy + texels * uniforms.to_sun.w;
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, at.z);
}

@fragment
fn lit_pixel(surface: Surface) -> @location(0) vec4f {
    let at = surface.in_shadow_map;
    let taps = shadow_tap(at, vec2(-0.3, -0.8)) + shadow_tap(at, vec2(0.8, -0.3))
        + shadow_tap(at, vec2(0.3, 0.8)) + shadow_tap(at, vec2(-0.8, 0.3));
    let sunlit = select(1.0, taps / 4.0, all(abs(at - 0.5) < vec3(0.5)));
    let color = surface.color_and_gloss;
    return vec4(light(color.rgb, color.a, surface.position, surface.normal, sunlit), 1.0);
}

@vertex
fn shadow_vertex(vertex: Vertex) -> @builtin(position) vec4f {
    return uniforms.shadow_from_world * vec4(place(vertex, vec4(vertex.position, 1.0)), 1.0);
}
