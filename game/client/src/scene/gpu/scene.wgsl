// All of the scene's shading. `light` runs for each corner on the lowest quality and for each
// pixel above it.

struct Frame {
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

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

// Metres from the middle of the arena, which so stays clear from any viewpoint.
const HAZE_START = 34.0;
const HAZE_END = 300.0;
// A surface looks for its shadow this many texel widths above itself, so as not to find itself.
const SHADOW_LIFT = 1.5;

struct Corner {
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

fn place(corner: Corner, local: vec4f) -> vec3f {
    return vec3(dot(corner.x, local), dot(corner.y, local), dot(corner.z, local));
}

fn paint(corner: Corner) -> vec4f {
    return corner.color * mix(vec4(1.0), corner.tint, corner.tinted_and_gloss.x);
}

// Warm sun over cool shade, with a soft edge between them as in a cartoon.
fn light(color: vec3f, gloss: f32, position: vec3f, raw_normal: vec3f, sunlit: f32) -> vec3f {
    let size = dot(raw_normal, raw_normal);
    let normal = raw_normal * inverseSqrt(max(size, 1e-12));
    let to_eye = normalize(frame.eye.xyz - position);

    let facing = dot(normal, frame.to_sun.xyz);
    let sun = smoothstep(0.0, 0.22, facing) * (0.72 + 0.36 * facing) * sunlit;
    // Upright faces get light thrown back by the ground, so the view into the sun is not gloomy.
    let bounce = frame.sun.rgb * 0.42 * (1.0 - abs(normal.y)) * (1.0 - 0.8 * sun);
    let ambient = frame.ambient.rgb * (0.95 + 0.14 * normal.y + 0.06 * normal.z) + bounce;
    let glint = smoothstep(0.975, 0.985, dot(normal, normalize(to_eye + frame.to_sun.xyz)));
    let rim = 1.0 - smoothstep(0.2, 0.45, dot(normal, to_eye));
    let shine = gloss * (0.55 * glint * sunlit + 0.14 * rim);

    let lit = color * (ambient + frame.sun.rgb * sun) + shine * frame.haze.rgb;
    let haze = saturate((length(position) - HAZE_START) / (HAZE_END - HAZE_START));
    return select(color, mix(lit, frame.haze.rgb, haze), size > 1e-12);
}

struct Painted {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn lit_corner(corner: Corner) -> Painted {
    let position = place(corner, vec4(corner.position, 1.0));
    let normal = place(corner, vec4(corner.normal, 0.0));
    let color = paint(corner);
    let lit = light(color.rgb, 0.0, position, normal, 1.0);
    return Painted(frame.clip_from_world * vec4(position, 1.0), vec4(lit, color.a));
}

@vertex
fn unlit_corner(corner: Corner) -> Painted {
    let position = place(corner, vec4(corner.position, 1.0));
    return Painted(frame.clip_from_world * vec4(position, 1.0), paint(corner));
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
fn surface_corner(corner: Corner) -> Surface {
    let position = place(corner, vec4(corner.position, 1.0));
    let normal = place(corner, vec4(corner.normal, 0.0));
    let lift = normal / max(length(normal), 1e-6) * frame.to_sun.w * frame.eye.w * SHADOW_LIFT;
    let shadow = frame.shadow_from_world * vec4(position + lift, 1.0);
    return Surface(
        frame.clip_from_world * vec4(position, 1.0),
        vec4(paint(corner).rgb, corner.tinted_and_gloss.y),
        position,
        normal,
        vec3(shadow.xy * vec2(0.5, -0.5) + 0.5, shadow.z),
    );
}

fn shadow_tap(at: vec3f, texels: vec2f) -> f32 {
    let uv = at.xy + texels * frame.to_sun.w;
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
fn shadow_corner(corner: Corner) -> @builtin(position) vec4f {
    return frame.shadow_from_world * vec4(place(corner, vec4(corner.position, 1.0)), 1.0);
}
