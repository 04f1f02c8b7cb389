// Water that mirrors its image. values.x is the height of the ripples in texels, and params[0] the water's colour.

fn material(in: Surface) -> vec4f {
    let sway = sin(in.position.y * 0.6 - in.time * 3.0) * in.values.x * in.uv.y / in.size.x;
    return mix(sample(vec2f(in.uv.x + sway, 1.0 - in.uv.y)), in.params[0], 0.3 + 0.5 * in.uv.y);
}
