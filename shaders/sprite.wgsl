// Draws every quad. Colours stay in sRGB and texels are premultiplied, so art looks as it does in
// its editor.

struct View {
    // The point of the world in the middle of the view.
    center: vec2f,
    // Where one world pixel along x, and along y, leads in clip space.
    x_axis: vec2f,
    y_axis: vec2f,
    // The middle of the view, in clip space.
    middle: vec2f,
    // Physical pixels per world pixel, in x. WebGL2 wants a uniform's size to be a multiple of 16 bytes.
    scale: vec4f,
}

struct Instance {
    @location(0) origin: vec2f,
    @location(1) x_side: vec2f,
    @location(2) y_side: vec2f,
    // x, y, width and height, in texels. For a rounded box, the bits of its radius and its stroke.
    @location(3) frame: vec4u,
    @location(4) tint: vec4f,
    // The flags below, and the atlas page.
    @location(5) source: vec2u,
}

const LINEAR = 1u;
const ADDITIVE = 2u;
const ALONE = 4u;
const TRIANGLE = 8u;
const ROUNDED = 16u;

// A pixel centre that falls exactly between two texels takes the later one, whatever the rounding.
const TIE_BREAK = 1.0 / 512.0;

struct Fragment {
    @builtin(position) clip: vec4f,
    // In texels from the frame's corner. A rounded box has physical pixels from its middle here, and
    // its half size, radius and stroke in `frame`.
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) frame: vec4f,
    @location(2) @interpolate(flat, either) tint: vec4f,
    @location(3) @interpolate(flat, either) source: vec2u,
}

@group(0) @binding(0) var<uniform> view: View;
// GL allows one sampler for a texture, so this one is linear and `fragment` does the rest.
@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(2) var atlas: texture_2d_array<f32>;
// An image too large for the atlas.
@group(1) @binding(0) var alone: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32, instance: Instance) -> Fragment {
    var corner = vec2f(f32(index & 1u), f32(index >> 1u));
    var frame = vec4f(instance.frame);
    if (instance.source.x & TRIANGLE) != 0u && index == 3u {
        corner.x = 0.0;
    }
    var texel = corner * frame.zw;
    if (instance.source.x & ROUNDED) != 0u {
        let size = vec2f(length(instance.x_side), length(instance.y_side)) * view.scale.x;
        frame = vec4f(size / 2.0, bitcast<vec2f>(instance.frame.xz | (instance.frame.yw << vec2u(16u))) * view.scale.x);
        // One more pixel on every side, for the soft edge.
        corner += (corner * 2.0 - 1.0) / size;
        texel = (corner - 0.5) * size;
    }
    // The centre comes off first, while the numbers still have their precision.
    let offset = (instance.origin - view.center) + corner.x * instance.x_side + corner.y * instance.y_side;
    // With premultiplied blending, a colour that covers nothing is simply added.
    let cover = select(instance.tint.a, 0.0, (instance.source.x & ADDITIVE) != 0u);
    return Fragment(
        vec4f(view.middle + offset.x * view.x_axis + offset.y * view.y_axis, 0.0, 1.0),
        texel,
        frame,
        vec4f(instance.tint.rgb * instance.tint.a, cover),
        instance.source,
    );
}

// How much of a pixel at `point` a rounded box covers.
fn coverage(point: vec2f, half_size: vec2f, radius: f32, stroke: f32) -> f32 {
    let beyond = abs(point) - half_size + radius;
    let outside = length(max(beyond, vec2f(0.0))) + min(max(beyond.x, beyond.y), 0.0) - radius;
    // The second term is the hole, or for a filled box, whose stroke is its thickness, its far edge.
    return saturate(0.5 - outside) - saturate(0.5 - outside - stroke);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    if (in.source.x & ROUNDED) != 0u {
        return in.tint * coverage(in.texel, in.frame.xy, in.frame.z, in.frame.w);
    }
    let chosen = select(floor(in.texel + TIE_BREAK) + 0.5, in.texel, (in.source.x & LINEAR) != 0u);
    // Half a texel inside the frame, so that its neighbours never bleed in.
    let texel = in.frame.xy + clamp(chosen, vec2f(0.5), in.frame.zw - 0.5);
    if (in.source.x & ALONE) != 0u {
        return in.tint * textureSampleLevel(alone, smooth_sampler, texel / vec2f(textureDimensions(alone)), 0.0);
    }
    return in.tint * textureSampleLevel(atlas, smooth_sampler, texel / vec2f(textureDimensions(atlas)), in.source.y, 0.0);
}
