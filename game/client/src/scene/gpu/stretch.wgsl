// Stretches a scene that was drawn small over the window, with one triangle that covers it.

@group(0) @binding(0) var scene: texture_2d<f32>;
@group(0) @binding(1) var scene_sampler: sampler;

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn stretch_vertex(@builtin(vertex_index) index: u32) -> Vertex {
    let uv = vec2(f32(index >> 1u), f32(index & 1u)) * 2.0;
    return Vertex(vec4(uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), uv);
}

@fragment
fn stretch_pixel(vertex: Vertex) -> @location(0) vec4f {
    return textureSampleLevel(scene, scene_sampler, vertex.uv, 0.0);
}
