// Draws every quad. Colours stay in sRGB and texels are premultiplied, so art looks as it does in
// its editor.

struct QInstance {
    @location(0) origin: vec2f,
    @location(1) x_side: vec2f,
    @location(2) y_side: vec2f,
    // x, y, width and height, in texels. For a rounded box, the bits of its radius and its stroke.
    @location(3) frame: vec4u,
    @location(4) tint: vec4f,
    // The flags below, and the atlas page.
    @location(5) source: vec2u,
}

// These match `InstanceFlags` in the engine's render/instance.rs.
const Q_LINEAR = 1u;
const Q_ADDITIVE = 2u;
const Q_STANDALONE = 4u;
const Q_TRIANGLE = 8u;
const Q_ROUNDED = 16u;
const Q_LIT = 32u;
const Q_HAS_MATERIAL = 128u;
const Q_HIDDEN = 512u;

// A pixel centre that falls exactly between two texels takes the later one, whatever the rounding.
const Q_TIE_BREAK = 1.0 / 512.0;

struct QFragment {
    @builtin(position) clip: vec4f,
    // In texels from the frame's corner. A rounded box has physical pixels from its middle here, and
    // its half size, radius and stroke in `frame`.
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) frame: vec4f,
    @location(2) @interpolate(flat, either) tint: vec4f,
    @location(3) @interpolate(flat, either) source: vec2u,
}

// GL allows one sampler for a texture, so this one is linear and `q_texture_at` does the rest.
@group(0) @binding(1) var q_smooth_sampler: sampler;
@group(0) @binding(2) var q_atlas: texture_2d_array<f32>;
// An image too large for the atlas, a render target, or the picture so far. A lean batch that is lit has its light map here.
@group(1) @binding(0) var q_standalone: texture_2d<f32>;

fn q_quad_vertex(index: u32, instance: QInstance) -> QFragment {
    var corner = vec2f(f32(index & 1u), f32(index >> 1u));
    var frame = vec4f(instance.frame);
    if (instance.source.x & Q_TRIANGLE) != 0u && index == 3u {
        corner.x = 0.0;
    }
    var texel = corner * frame.zw;
    if (instance.source.x & Q_ROUNDED) != 0u {
        let size = vec2f(length(instance.x_side), length(instance.y_side)) * q_view.scale;
        frame = vec4f(size / 2.0, bitcast<vec2f>(instance.frame.xz | (instance.frame.yw << vec2u(16u))) * q_view.scale);
        // One more pixel on every side, for the soft edge.
        corner += (corner * 2.0 - 1.0) / size;
        texel = (corner - 0.5) * size;
    }
    // The centre comes off first, while the numbers still have their precision.
    let offset = (instance.origin - q_view.center) + corner.x * instance.x_side + corner.y * instance.y_side;
    // With premultiplied blending, a colour that covers nothing is simply added.
    let cover = select(instance.tint.a, 0.0, (instance.source.x & Q_ADDITIVE) != 0u);
    return QFragment(
        vec4f(select(q_view.middle + q_to_clip(offset), vec2f(0.0), (instance.source.x & Q_HIDDEN) != 0u), 0.0, 1.0),
        texel,
        frame,
        vec4f(instance.tint.rgb * instance.tint.a, cover),
        instance.source,
    );
}

// How much of a pixel at `point` a rounded box covers.
fn q_coverage(point: vec2f, half_size: vec2f, radius: f32, stroke: f32) -> f32 {
    let beyond = abs(point) - half_size + radius;
    let outside = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    // The second term is the hole, or for a filled box, whose stroke is its thickness, its far edge.
    return saturate(0.5 - outside) - saturate(0.5 - outside - stroke);
}

// The image at a point of the frame, in texels.
fn q_texture_at(in: QFragment, point: vec2f) -> vec4f {
    let chosen = select(floor(point + Q_TIE_BREAK) + 0.5, point, (in.source.x & Q_LINEAR) != 0u);
    // Half a texel inside the frame, so that its neighbours never bleed in.
    let texel = in.frame.xy + clamp(chosen, vec2f(0.5), in.frame.zw - 0.5);
    if (in.source.x & Q_STANDALONE) != 0u {
        return textureSampleLevel(q_standalone, q_smooth_sampler, texel / vec2f(textureDimensions(q_standalone)), 0.0);
    }
    return textureSampleLevel(q_atlas, q_smooth_sampler, texel / vec2f(textureDimensions(q_atlas)), in.source.y, 0.0);
}

fn q_color(in: QFragment) -> vec4f {
    if (in.source.x & Q_ROUNDED) != 0u {
        return in.tint * q_coverage(in.texel, in.frame.xy, in.frame.z, in.frame.w);
    }
    return in.tint * q_texture_at(in, in.texel);
}

// A `QFragment` with nothing declared flat. Mesa then draws an upright quad as one rectangle, which is
// half as fast again. Whole numbers are rounded on arrival, in case interpolation has disturbed them.
struct QPlain {
    @builtin(position) clip: vec4f,
    // The texel, and then the source.
    @location(0) place: vec4f,
    @location(1) frame: vec4f,
    @location(2) tint: vec4f,
}

@vertex
fn q_plain_vertex(@builtin(vertex_index) index: u32, instance: QInstance) -> QPlain {
    let quad = q_quad_vertex(index, instance);
    return QPlain(quad.clip, vec4f(quad.texel, vec2f(quad.source) + 0.5), quad.frame, quad.tint);
}

@fragment
fn q_plain_fragment(in: QPlain) -> @location(0) vec4f {
    let source = vec2u(vec2i(in.place.zw));
    let frame = select(round(in.frame), in.frame, (source.x & Q_ROUNDED) != 0u);
    return q_color(QFragment(in.clip, in.place.xy, frame, in.tint, source));
}

// For a batch in which every quad shows the nearest texels of the atlas. Its frame is the middle of
// the first texel, and the way from the frame's corner to the middle of the last.
fn q_lean(index: u32, instance: QInstance) -> QPlain {
    let quad = q_quad_vertex(index, instance);
    let place = vec4f(quad.texel + Q_TIE_BREAK, vec2f(quad.source) + 0.5);
    return QPlain(quad.clip, place, quad.frame + vec4f(0.5, 0.5, -0.5, -0.5), quad.tint);
}

fn q_lean_color(in: QPlain) -> vec4f {
    let within = max(min(in.place.xy, in.frame.zw), vec2f(0.0));
    return in.tint * textureLoad(q_atlas, vec2i(in.frame.xy) + vec2i(within), i32(in.place.w), 0);
}

@vertex
fn q_lean_vertex(@builtin(vertex_index) index: u32, instance: QInstance) -> QPlain {
    return q_lean(index, instance);
}

@fragment
fn q_lean_fragment(in: QPlain) -> @location(0) vec4f {
    return q_lean_color(in);
}

struct QLeanLit {
    @builtin(position) clip: vec4f,
    @location(0) place: vec4f,
    @location(1) frame: vec4f,
    @location(2) tint: vec4f,
    // Its point of the light map, and 1 if it is lit.
    @location(3) light: vec3f,
}

@vertex
fn q_lean_lit_vertex(@builtin(vertex_index) index: u32, instance: QInstance) -> QLeanLit {
    let lean = q_lean(index, instance);
    let uv = (lean.clip.xy - q_view.middle) / q_view.size * vec2f(0.5, -0.5) + 0.5;
    return QLeanLit(lean.clip, lean.place, lean.frame, lean.tint, vec3f(uv, f32((instance.source.x & Q_LIT) != 0u)));
}

@fragment
fn q_lean_lit_fragment(in: QLeanLit) -> @location(0) vec4f {
    let color = q_lean_color(QPlain(in.clip, in.place, in.frame, in.tint));
    let light = textureSampleLevel(q_standalone, q_smooth_sampler, in.light.xy, 0.0).rgb * 2.0;
    return vec4f(select(color.rgb, min(color.rgb * light, vec3f(color.a)), in.light.z > 0.5), color.a);
}

struct QEnlarged {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

// Covers the view with the nearest texels of `q_standalone`.
@vertex
fn q_enlarge_vertex(@builtin(vertex_index) index: u32) -> QEnlarged {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u));
    return QEnlarged(vec4f(q_view.middle + (uv - 0.5) * vec2f(2.0, -2.0) * q_view.size, 0.0, 1.0), uv);
}

@fragment
fn q_enlarge_fragment(in: QEnlarged) -> @location(0) vec4f {
    return textureLoad(q_standalone, vec2i(in.uv * vec2f(textureDimensions(q_standalone))), 0);
}
