// For a batch that is lit, and has no material.

fn material(in: Surface) -> vec4f {
    return in.color;
}
