// Lays the tint over the picture, from values.x of the way to its corners.

fn material(in: Surface) -> vec4f {
    let shade = in.tint * smoothstep(in.values.x, 1.0, length(in.uv - 0.5) * sqrt(2.0));
    return shade + sample(in.uv) * (1.0 - shade.a);
}
