//! Layers, and what their groups hand down to them.

use super::cells::{Census, Data};
use super::node::Node;
use super::{Plan, Project, pair};
use crate::assets::import::{MOST_LAYERS, Reading};
use crate::assets::{Cells, Filling, LayerData};
use crate::base::math::{Color, Rect, Vec2};

const TAGS: &[&str] = &["layer", "objectgroup", "imagelayer", "group"];

pub(super) struct Layers<'a, 'b, 'c> {
    plan: &'b Plan,
    project: &'b mut Project,
    reading: &'b mut Reading<'c>,
    layers: Vec<LayerData>,
    /// The tile layers' cells, which are decoded only once all have been counted.
    data: Vec<(usize, Data<'a>)>,
    census: Census,
    /// Around all of the layers' offsets, and zero.
    offsets: Rect,
}

impl<'a, 'b, 'c> Layers<'a, 'b, 'c> {
    /// Also returns the range of their offsets.
    pub(super) fn read(
        map: &Node<'a>,
        plan: &'b Plan,
        project: &'b mut Project,
        reading: &'b mut Reading<'c>,
    ) -> Result<(Vec<LayerData>, Rect), String> {
        let (layers, data, census, offsets) = Default::default();
        let mut all = Self { plan, project, reading, layers, data, census, offsets };
        let parallax_origin = pair(map, ["parallaxoriginx", "parallaxoriginy"], Vec2::ZERO)?;
        all.add_group(map, &LayerData { parallax_origin, ..LayerData::default() }, 0)?;
        for (index, data) in all.data {
            let LayerData { name, filling, .. } = &mut all.layers[index];
            if let Filling::Tiles { cells, .. } = filling {
                *cells = data.decode(name)?;
            }
        }
        Ok((all.layers, all.offsets))
    }

    /// `weight` is how many bytes of the file each layer in the group inherits.
    fn add_group(
        &mut self,
        node: &Node<'a>,
        group: &LayerData,
        weight: usize,
    ) -> Result<(), String> {
        for node in node.list(TAGS, "layers")? {
            let node = node?;
            self.project.count_inherited(&node, weight)?;
            let mut layer = self.within(&node, group)?;
            let own = layer.offset;
            layer.filling = match if node.is_xml {
                &node.name
            } else {
                node.word("type").unwrap_or_default()
            } {
                "group" => {
                    let weight =
                        weight + layer.name.len() + node.raw("properties").map_or(0, str::len);
                    layer.groups.push(layer.name.clone());
                    self.add_group(&node, &layer, weight)?;
                    continue;
                }
                "objectgroup" => Filling::Objects {
                    objects: self.project.objects(&node, self.plan.projection, self.reading)?,
                    by_y: node.word("draworder") != Some("index"),
                },
                "imagelayer" => {
                    let named_by = || format!("its layer {:?}", layer.name);
                    Filling::Image {
                        image: self.project.image(&node, named_by, self.reading)?,
                        repeat: [
                            node.flag("repeatx")? == Some(true),
                            node.flag("repeaty")? == Some(true),
                        ],
                    }
                }
                "layer" | "tilelayer" => {
                    layer.offset += self.plan.origin;
                    self.data.push((self.layers.len(), Data::find(node, &mut self.census)?));
                    Filling::Tiles { tiling: self.plan.tiling, palette: 0, cells: Cells::default() }
                }
                _ => continue,
            };
            self.offsets = self.offsets.union(Rect { min: own, max: own });
            self.layers.push(layer);
            if self.layers.len() > MOST_LAYERS {
                return Err(format!("it has more layers than the limit of {MOST_LAYERS}"));
            }
        }
        Ok(())
    }

    /// All of a layer or a group but what fills it.
    fn within(&self, node: &Node<'_>, group: &LayerData) -> Result<LayerData, String> {
        let name = node.value("name").unwrap_or_default().to_owned();
        let Color { r, g, b, a } = node.color("tintcolor").unwrap_or(Color::WHITE);
        let mut tint = [r, g, b, a].map(|channel| f32::from(channel) / 255.0);
        tint[3] *= node.number("opacity")?.unwrap_or(1.0).clamp(0.0, 1.0);
        let mode = node.word("mode").unwrap_or("normal");
        if !matches!(mode, "normal" | "add") {
            log::warn!(
                "the layer {name:?} is drawn as normal: its blend mode {mode:?} is not supported"
            );
        }
        // Before Tiled 0.15, an image layer kept its offset here.
        let is_old = node.name == "imagelayer" && node.value("offsetx").is_none();
        let old_offset = if is_old { pair(node, ["x", "y"], Vec2::ZERO)? } else { Vec2::ZERO };
        let mut properties = self.project.properties(node)?;
        properties.inherit(&group.properties);
        Ok(LayerData {
            name,
            class: node.word("class").unwrap_or_default().into(),
            groups: group.groups.clone(),
            properties,
            visible: group.visible && node.flag("visible")? != Some(false),
            offset: group.offset + pair(node, ["offsetx", "offsety"], old_offset)?,
            tint: std::array::from_fn(|channel| tint[channel] * group.tint[channel]),
            additive: group.additive || mode == "add",
            parallax: group.parallax * pair(node, ["parallaxx", "parallaxy"], Vec2::ONE)?,
            parallax_origin: group.parallax_origin,
            ..LayerData::default()
        })
    }
}
