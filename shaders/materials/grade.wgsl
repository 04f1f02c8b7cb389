// Multiplies the picture by the tint. The values are its brightness, contrast and saturation.

fn material(in: Surface) -> vec4f {
    let bright = in.color.rgb * in.values.x;
    let sharp = mix(vec3f(0.5 * in.color.a), bright, in.values.y);
    let grey = dot(sharp, vec3f(0.2126, 0.7152, 0.0722));
    return vec4f(clamp(mix(vec3f(grey), sharp, in.values.z), vec3f(0.0), vec3f(in.color.a)), in.color.a);
}
