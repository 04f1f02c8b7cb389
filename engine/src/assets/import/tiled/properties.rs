//! Custom properties.

use super::Project;
use super::node::Node;
use crate::assets::import::json;
use crate::assets::{ObjectRef, Properties, Value};
use crate::base::math::Color;

impl Project {
    pub(super) fn properties(&self, owner: &Node<'_>) -> Result<Properties, String> {
        let holder = match owner.raw("properties") {
            None => return Ok(Properties::default()),
            Some(text) if text.starts_with('[') => None,
            Some(_) => owner.child("properties")?,
        };
        let named: Result<_, String> = match holder {
            // Before Tiled 1.2, JSON had a hash of values, and one of their types.
            Some(values) if !owner.is_xml => {
                let types = owner.child("propertytypes")?;
                let kind = |name| types.as_ref().and_then(|types| types.word(name));
                let value = |(name, text)| Ok((name, self.typed(&values, kind(name), text)?));
                values
                    .values()
                    .map(value)
                    .map(|found| found.map(|(name, value)| (name.to_owned(), value)))
                    .collect()
            }
            holder => (holder.as_ref().unwrap_or(owner).list(&["property"], "properties")?)
                .map(|node| {
                    node.and_then(|node| {
                        Ok((node.value("name").unwrap_or_default().into(), self.value(&node)?))
                    })
                })
                .collect(),
        };
        named.map(Properties)
    }

    /// Of a property, or of an item in a list.
    fn value(&self, node: &Node<'_>) -> Result<Value, String> {
        match (node.word("type"), node.value("value"), node.raw("value")) {
            (Some("list"), ..) => {
                let items = node.list(&["item"], "value")?.map(|item| self.value(&item?));
                items.collect::<Result<_, _>>().map(Value::List)
            }
            (Some("class"), ..) if node.is_xml => self.properties(node).map(Value::Class),
            // JSON does not give the types of a class's members.
            (_, _, Some(members)) if !node.is_xml => {
                Ok(Value::of_json(&json(members).map_err(|cause| node.fault(cause))?))
            }
            (kind, Some(text), _) => self.typed(node, kind, text),
            (kind, None, _) => self.typed(node, kind, &node.content()?),
        }
    }

    fn typed(&self, node: &Node<'_>, kind: Option<&str>, text: &str) -> Result<Value, String> {
        let number = || text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let whole = || text.trim().parse().ok().or_else(|| Some(number()? as i64));
        let value = match kind.unwrap_or("string") {
            "bool" | "int" | "float" | "color" | "file" | "object" if text.is_empty() => {
                Some(Value::Null)
            }
            "bool" => text.trim().parse().ok().or_else(|| Some(whole()? != 0)).map(Value::Bool),
            "int" => whole().map(Value::Int),
            "float" => number().map(Value::Float),
            "color" => Color::of_argb(text.trim_start_matches('#')).map(Value::Color),
            "file" => Some(Value::File(self.path_to(text))),
            "object" => whole().map(|id| {
                if id == 0 { Value::Null } else { Value::Object(ObjectRef(id.to_string())) }
            }),
            _ => Some(Value::Text(text.into())),
        };
        value.ok_or_else(|| {
            let (name, kind) = (node.value("name").unwrap_or_default(), kind.unwrap_or_default());
            node.fault(format_args!("the {kind} property {name:?} cannot be {text:?}"))
        })
    }
}
