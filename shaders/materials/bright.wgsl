// Shrinks the picture to a quarter, and keeps what is brighter than values.x.

fn material(in: Surface) -> vec4f {
    var sum = vec3f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let color = sample(in.uv + (vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) / in.size).rgb;
        let brightness = max(color.r, max(color.g, color.b));
        sum += color * saturate((brightness - in.values.x) / max(1.0 - in.values.x, 1e-3));
    }
    return vec4f(sum / 4.0, 1.0);
}
