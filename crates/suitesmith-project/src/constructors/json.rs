//! `serde_json::Value`, written with `json!`.

use serde_json::Value as Json;
use suitesmith_core::sequence::Value;

use super::{Constructor, lasting};
use crate::library::Library;
use crate::model::{Alternative, Shape};
use crate::syntax::{Expr, Head, Node, Ty};

pub struct JsonValues;

impl Constructor for JsonValues {
    fn shape(&self, ty: &Ty, library: &Library) -> Option<Shape> {
        let path = library.surroundings.path("serde_json", "json")?;
        if library.known_as(ty)? != "serde_json::Value" {
            return None;
        }
        let written = |content: Expr, is_object: bool| {
            let path = path.as_str().into();
            Expr::new(Node::Json { path, is_object }, [content])
        };
        let is = |kind: &str| Expr::receiver().method(&format!("is_{kind}"), []);
        let content = |kind: &str| {
            Expr::receiver()
                .method(&format!("as_{kind}"), [])
                .method("unwrap", [])
        };
        let holding = |field: Ty| Alternative::new(written(Expr::argument(0), false), &[field]);
        let [narrow, wide] = ["i32", "i64"].map(Ty::primitive);
        let is_narrow = Expr::associated(&narrow, "try_from")
            .call([content("i64")])
            .method("is_ok", []);
        let entry = Ty::new(Head::Tuple, [Ty::str_ref(), ty.clone()]);
        let object = Alternative {
            stored: Some(Expr::associated(ty, "from_iter").call(Expr::arguments(1))),
            ..Alternative::new(written(Expr::argument(0), true), &[entry.vec()])
        };
        let cast = Expr::argument(0).under(Node::Cast(wide.clone()), []);
        // In the order that `sample` relies on.
        Some(Shape::Variants(vec![
            Alternative::new(written(Expr::token("null"), false), &[])
                .read_if(vec![is("null")], []),
            holding(Ty::primitive("bool"))
                .read_if(vec![is("boolean")], [content("bool").unary("&")]),
            holding(narrow.clone()).read_if(
                vec![is("i64"), is_narrow],
                [content("i64").under(Node::Cast(narrow), []).unary("&")],
            ),
            holding(Ty::primitive("f64")).read_if(vec![is("f64")], [content("f64").unary("&")]),
            holding(Ty::str_ref()).read_if(vec![is("string")], [lasting(content("str"))]),
            holding(ty.vec()).read_if(vec![is("array")], [content("array")]),
            object.read_if(
                vec![is("object")],
                [Expr::token("entries").call([content("object")]).unary("&")],
            ),
            Alternative::new(written(cast, false), &[wide])
                .read_if(vec![is("i64")], [content("i64").unary("&")]),
        ]))
    }

    fn samples(&self, _: &Ty, library: &Library) -> Vec<Value> {
        let plain = [
            serde_json::json!({"a": 1}),
            serde_json::json!([1, 2]),
            serde_json::json!({"a": {"b": [1]}}),
        ];
        let documents = library.surroundings.documents.iter().map(|(_, it)| it);
        plain.iter().chain(documents).map(sample).collect()
    }
}

fn sample(json: &Json) -> Value {
    let text = |text: &str| Value::Text(text.into());
    let entry = |(key, it): (&String, &Json)| Value::Variant(0, [text(key), sample(it)].into());
    let (position, content) = match json {
        Json::Null => return Value::Variant(0, [].into()),
        Json::Bool(truth) => (1, Value::Bool(*truth)),
        Json::Number(number) => match number.as_i64() {
            Some(integer) => (2, Value::Integer(integer.into())),
            None => (3, Value::float(number.as_f64().unwrap_or_default())),
        },
        Json::String(it) => (4, text(it)),
        Json::Array(items) => (5, Value::Sequence(items.iter().map(sample).collect())),
        Json::Object(entries) => (6, Value::Sequence(entries.iter().map(entry).collect())),
    };
    Value::Variant(position, [content].into())
}
