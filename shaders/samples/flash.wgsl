// Whitens a sprite at the time values.x, and lets it go back over values.y seconds.

fn material(in: Surface) -> vec4f {
    let fresh = saturate(1.0 - (in.time - in.values.x) / in.values.y);
    return mix(in.color, vec4f(in.color.a), fresh);
}
