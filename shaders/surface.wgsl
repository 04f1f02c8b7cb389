// Draws the quads of a batch that is lit, or has a material.

// What a game's `fn material(in: Surface) -> vec4f` is given. This and `sample` are all that it may rely on.
struct Surface {
    // What would be drawn with no material: the image times the tint, with premultiplied alpha.
    color: vec4f,
    // The tint alone, also premultiplied.
    tint: vec4f,
    // From (0, 0) at the top left of the image to (1, 1).
    uv: vec2f,
    // The image's size in texels.
    size: vec2f,
    // Where the pixel is in the world; on the screen, for what is drawn there and for effects.
    position: vec2f,
    // The scene's, in seconds.
    time: f32,
    // The object's own four numbers, and the material's sixteen.
    values: vec4f,
    params: array<vec4f, 4>,
}

// The image at another point, without the tint. Beyond its edges it gives those.
fn sample(uv: vec2f) -> vec4f {
    if (q_fragment.source.x & Q_ROUNDED) != 0u {
        return vec4f(1.0);
    }
    return q_texture_at(q_fragment, uv * q_fragment.frame.zw);
}

struct QFull {
    @builtin(position) clip: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) frame: vec4f,
    @location(2) @interpolate(flat, either) tint: vec4f,
    @location(3) @interpolate(flat, either) source: vec2u,
    // From the middle of the view, in the world.
    @location(4) offset: vec2f,
    @location(5) @interpolate(flat, either) values: vec4f,
}

@group(2) @binding(0) var<uniform> q_params: array<vec4f, 4>;
// Half of the light that falls on each point of the view.
@group(3) @binding(0) var q_light_map: texture_2d<f32>;

var<private> q_fragment: QFragment;

@vertex
fn q_full_vertex(@builtin(vertex_index) index: u32, instance: QInstance, @location(6) values: vec4f) -> QFull {
    let plain = q_quad_vertex(index, instance);
    let rounded = (instance.source.x & Q_ROUNDED) != 0u;
    let corner = select(plain.texel / max(plain.frame.zw, vec2f(1.0)), plain.texel / plain.frame.xy * 0.5 + 0.5, rounded);
    let offset = (instance.origin - q_view.center) + corner.x * instance.x_side + corner.y * instance.y_side;
    return QFull(plain.clip, plain.texel, plain.frame, vec4f(plain.tint.rgb, instance.tint.a), plain.source, offset, values);
}

@fragment
fn q_full_fragment(in: QFull) -> @location(0) vec4f {
    q_fragment = QFragment(in.clip, in.texel, in.frame, in.tint, in.source);
    var color = q_color(q_fragment);
    if (in.source.x & Q_HAS_MATERIAL) != 0u {
        let rounded = (in.source.x & Q_ROUNDED) != 0u;
        let size = select(in.frame.zw, in.frame.xy * 2.0, rounded);
        let uv = in.texel / size + select(0.0, 0.5, rounded);
        color = material(Surface(color, in.tint, uv, size, q_view.center + in.offset, q_view.time, in.values, q_params));
    }
    if (in.source.x & Q_LIT) != 0u {
        let uv = q_to_clip(in.offset) / q_view.size * vec2f(0.5, -0.5) + 0.5;
        let light = textureSampleLevel(q_light_map, q_smooth_sampler, uv, 0.0).rgb * 2.0;
        color = vec4f(min(color.rgb * light, vec3f(color.a)), color.a);
    }
    return vec4f(color.rgb, select(color.a, 0.0, (in.source.x & Q_ADDITIVE) != 0u));
}
