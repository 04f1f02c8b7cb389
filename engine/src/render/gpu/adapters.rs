//! Choosing the adapter to draw with.

use wgpu::{Adapter, Backends, DeviceType, Instance, Surface};

use super::Gpu;
use super::bind_groups::BindGroupLayouts;
use super::sprite_pipelines::SpritePipelines;
use crate::base::error::{Error, Result};
use crate::platform::IS_WEB;

const VULKAN_ADVICE: &str = "On Debian and Ubuntu, `apt install mesa-vulkan-drivers libvulkan1` gives Vulkan, with or without a card";

/// The graphics interface to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Graphics {
    /// Vulkan, Metal or DirectX 12, and failing those GL. The environment variable `WGPU_BACKEND`
    /// (`vulkan`, `metal`, `dx12` or `gl`) chooses one. A graphics card on any of them comes before a driver that draws on the
    /// CPU. In a browser it is WebGPU, and failing that WebGL2.
    #[default]
    Auto,
    /// Vulkan only.
    Vulkan,
    /// OpenGL only, from 4.2 or ES 3.0 on, or in a browser WebGL2.
    Gl,
    /// A device that takes every upload and draw call and makes no pixels, for measuring the engine
    /// alone. It needs no driver, and never opens a window.
    Null,
}

impl Graphics {
    /// The sets of back ends to try, in turn. GL is slow to start, so it waits until it is needed.
    fn backends_to_try(self) -> Vec<Backends> {
        match self {
            Self::Auto if IS_WEB => vec![Backends::BROWSER_WEBGPU, Backends::GL],
            Self::Auto => Backends::from_env()
                .map_or(vec![Backends::PRIMARY, Backends::GL], |chosen| vec![chosen]),
            Self::Vulkan => vec![Backends::VULKAN],
            Self::Gl => vec![Backends::GL],
            Self::Null => vec![Backends::NOOP],
        }
    }
}

impl Gpu {
    /// Opens the best device that opens, and that can draw to `window` if there is one.
    pub(crate) async fn open(
        graphics: Graphics,
        window: Option<impl wgpu::WindowHandle + Clone + 'static>,
    ) -> Result<(Self, Option<Surface<'static>>)> {
        let attempts = graphics.backends_to_try();
        let (mut instances, mut failure) = (Vec::new(), None);
        for (index, wants_software) in search_order(attempts.len()) {
            if index == instances.len() {
                instances.push(new_instance(attempts[index]));
            }
            let instance = &instances[index];
            let create_surface =
                || window.clone().map(|window| instance.create_surface(window)).transpose();
            // A canvas that has been given to WebGPU cannot fall back on WebGL, so that waits until the device is open.
            let is_webgpu = attempts[index] == Backends::BROWSER_WEBGPU;
            let Ok(surface) = (if is_webgpu { Ok(None) } else { create_surface() }) else {
                continue;
            };
            for adapter in adapters_of(instance, surface.as_ref()).await {
                if is_software(&adapter) != wants_software {
                    continue;
                }
                let opened = match validate(&adapter.get_info()) {
                    Ok(()) => Self::from_adapter(adapter).await.and_then(check_shader_compiler),
                    Err(error) => Err(error),
                };
                if let (Ok(_), Some(passed_over)) = (&opened, &failure) {
                    log::warn!("{passed_over}");
                }
                match opened {
                    Ok(gpu) if !is_webgpu => return Ok((gpu, surface)),
                    Ok(gpu) => {
                        if let Ok(surface) = create_surface() {
                            return Ok((gpu, surface));
                        }
                    }
                    Err(error) => _ = failure.get_or_insert(error),
                }
            }
        }
        Err(failure.unwrap_or_else(|| no_adapter_error(&attempts)))
    }
}

/// Each set of back ends by its index, and whether to look there for drivers that draw on the CPU. wgpu puts those last only
/// within one set.
fn search_order(count: usize) -> impl Iterator<Item = (usize, bool)> {
    [false, true]
        .into_iter()
        .flat_map(move |software| (0..count).map(move |index| (index, software)))
}

pub(super) fn is_software(adapter: &Adapter) -> bool {
    adapter.get_info().device_type == DeviceType::Cpu
}

/// Refuses desktop OpenGL before 4.2, on which wgpu 27 draws wrongly. It makes every texture as high as it is wide. If the driver
/// lists compute shaders, as NVIDIA's does, it also binds them all to one unit. The version of OpenGL ES or WebGL begins with its name.
fn validate(info: &wgpu::AdapterInfo) -> Result {
    let version = ["3.3", "4.0", "4.1"].into_iter().find(|old| info.driver_info.starts_with(old));
    match version.filter(|_| !IS_WEB && info.backend == wgpu::Backend::Gl) {
        Some(version) => Err(Error::Gpu(format!(
            "cannot draw with {}: it gives OpenGL {version}, and 4.2 is needed. Vulkan will do instead. {VULKAN_ADVICE}",
            info.name
        ))),
        None => Ok(()),
    }
}

/// Refuses a DirectX device for which the sprite shaders do not compile. Its compiler is a library apart from the driver, so the
/// device opens even if that does not work, as Wine 8's does not.
fn check_shader_compiler(gpu: Gpu) -> Result<Gpu> {
    if cfg!(windows) && gpu.adapter.get_info().backend == wgpu::Backend::Dx12 {
        SpritePipelines::new(&gpu, &BindGroupLayouts::new(&gpu), wgpu::TextureFormat::Rgba8Unorm);
        let refusal = |cause| Error::Gpu(format!("cannot draw with {}: {cause}", gpu.name()));
        gpu.check().map_err(refusal)?;
    }
    Ok(gpu)
}

fn new_instance(backends: Backends) -> Instance {
    let mut descriptor = wgpu::InstanceDescriptor::from_env_or_default();
    descriptor.backends = backends;
    // The engine makes no indirect draws, and the shader that checks them does not compile on OpenGL 4.2.
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    descriptor.backend_options.noop.enable = backends == Backends::NOOP;
    Instance::new(&descriptor)
}

/// The preferred one first.
async fn adapters_of(instance: &Instance, surface: Option<&Surface<'_>>) -> Vec<Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env()
            .unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        force_fallback_adapter: false,
    };
    let Ok(preferred) = instance.request_adapter(&options).await else { return Vec::new() };
    // A browser offers only one.
    #[cfg(target_arch = "wasm32")]
    let others = [];
    #[cfg(not(target_arch = "wasm32"))]
    let others = {
        let (all, first) = (instance.enumerate_adapters(Backends::all()), preferred.get_info());
        let can_draw =
            move |other: &Adapter| surface.is_none_or(|own| other.is_surface_supported(own));
        all.into_iter().filter(move |other| other.get_info() != first && can_draw(other))
    };
    std::iter::once(preferred).chain(others).collect()
}

fn no_adapter_error(attempts: &[Backends]) -> Error {
    if IS_WEB {
        let advice = "this game needs WebGPU or WebGL2, and the browser offers neither. Turn on its hardware acceleration, or try another browser";
        return Error::Gpu(advice.into());
    }
    let tried = attempts.iter().fold(Backends::empty(), |all, &more| all | more)
        & wgpu::Instance::enabled_backend_features();
    let names: Vec<_> = tried.iter_names().map(|(name, _)| name.to_lowercase()).collect();
    let cause = match names.is_empty() {
        true => "WGPU_BACKEND names no interface that this system has; unset it".to_owned(),
        false => format!("no driver answered for {}", names.join(" or ")),
    };
    Error::Gpu(format!(
        "no graphics adapter was found: {cause}. Install your graphics card's driver. {VULKAN_ADVICE}, and \
         `apt install libegl1 libgl1-mesa-dri` gives GL"
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_card_on_the_last_interface_comes_before_software_on_the_first() {
        assert!(super::search_order(2).eq([(0, false), (1, false), (0, true), (1, true)]));
    }
}
