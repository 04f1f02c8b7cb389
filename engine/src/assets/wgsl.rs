//! Checking a shader before any device sees it.

use crate::base::error::FileError;
use std::error::Error;

use naga::back::glsl;
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, SourceLocation};

const SIGNATURE: &str = "fn material(in: Surface) -> vec4f";

/// Checks a game's material. The error is the cause alone, and begins with the line where there is one.
pub(super) fn validate_material(material: &str) -> Result<(), FileError> {
    let module = validate(&quadrille_shaders::with_material(material), material.len())?;
    let own = |span: naga::Span| span.to_range().is_some_and(|bytes| bytes.start < material.len());
    let globals = &module.global_variables;
    let is_bound = globals
        .iter()
        .any(|(handle, global)| global.binding.is_some() && own(globals.get_span(handle)));
    match is_bound || module.entry_points.iter().any(|entry| !entry.name.starts_with("q_")) {
        true => Err("a material can have no bindings or entry points of its own".into()),
        false => Ok(()),
    }
}

/// The first `own` bytes are the file's. It must also translate to WebGL2's GLSL, the least that any device takes.
fn validate(source: &str, own: usize) -> Result<Module, FileError> {
    let located = |places: Vec<SourceLocation>, why: String| match places
        .iter()
        .find(|at| at.offset as usize <= own)
    {
        Some(at) => format!("line {}, column {}: {why}", at.line_number, at.line_position),
        None => format!("{why}; it must define `{SIGNATURE}`, and close all that it opens"),
    };
    let module = naga::front::wgsl::parse_str(source).map_err(|error| {
        located(
            error.labels().map(|(span, _)| span.location(source)).collect(),
            error.message().to_owned(),
        )
    })?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .map_err(|error| {
            let causes = std::iter::successors(Some(&error as &dyn Error), |&cause| cause.source());
            let mut places: Vec<_> = error.spans().map(|(span, _)| span.location(source)).collect();
            // The innermost comes last.
            places.reverse();
            located(places, causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
        })?;
    let bound = module.global_variables.iter().filter_map(|(_, global)| global.binding);
    let options = glsl::Options {
        version: glsl::Version::Embedded { version: 300, is_webgl: true },
        binding_map: bound.zip(0..).collect(),
        ..Default::default()
    };
    for entry in &module.entry_points {
        let stage = glsl::PipelineOptions {
            shader_stage: entry.stage,
            entry_point: entry.name.clone(),
            multiview: None,
        };
        glsl::Writer::new(String::new(), &module, &info, &options, &stage, Default::default())
            .and_then(|mut writer| writer.write())
            .map_err(|cause| format!("WebGL2 cannot run it: {cause}"))?;
    }
    Ok(module)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shader_of_the_engines_is_valid_within_webgl2() {
        for source in [quadrille_shaders::SPRITE, quadrille_shaders::LIGHT] {
            assert_eq!(
                validate(source, source.len()).map(|module| module.entry_points.len()),
                Ok(2)
            );
        }
        assert_eq!(quadrille_shaders::MATERIALS.map(validate_material), [const { Ok(()) }; 5]);
    }
}
