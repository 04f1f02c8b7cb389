// A Gaussian blur along values.xy, which is its reach in texels, times values.z.

fn material(in: Surface) -> vec4f {
    let taps = clamp(i32(length(in.values.xy)), 1, 48);
    var sum = vec4f(0.0);
    for (var tap = -taps; tap <= taps; tap++) {
        let t = f32(tap) / f32(taps);
        sum += vec4f(sample(in.uv + in.values.xy * t / in.size).rgb, 1.0) * exp(-4.0 * t * t);
    }
    return vec4f(sum.rgb / sum.a * in.values.z, 1.0);
}
