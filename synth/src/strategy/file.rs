//! `strategy.toml`: the form in which people read, keep and edit a strategy.

use std::path::Path;

use multitac_solver::{Schema, ValueRule, VariableRule};
use multitac_syntax::{Diagnostic, SourceMap, Span};
use serde::de::{DeserializeOwned, Error, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Method, Rule, Strategy};

const FORMAT: u32 = 1;
const HEADER: &str = "\
# A multitac strategy. The methods take turns, each for its share of the work.
# In each order, a later rule breaks the ties of the earlier ones.
";

/// Read first and alone, so that a newer file is refused for its version, not for a field.
#[derive(Deserialize)]
struct Version {
    format: toml::Spanned<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<Entry> {
    format: u32,
    method: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    schema: String,
    share: Option<u32>,
    variable_order: Option<Vec<Rule<VariableRule>>>,
    value_order: Option<Vec<Rule<ValueRule>>>,
    #[serde(default)]
    settings: toml::Table,
}

impl<'de, Generic: DeserializeOwned> Deserialize<'de> for Rule<Generic> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        if text.trim_start().starts_with("prefer") {
            return Ok(Self::Learned(text));
        }
        let generic = Generic::deserialize(text.into_deserializer());
        generic
            .map(Self::Generic)
            .map_err(|error: serde::de::value::Error| {
                D::Error::custom(format!("{error}, or a rule that starts with `prefer`"))
            })
    }
}

pub(super) fn settings_table(schema: Schema) -> toml::Table {
    let mut table = toml::Table::try_from(schema).expect("settings are plain values");
    table.remove("schema");
    table
}

impl From<&Method> for Entry {
    fn from(method: &Method) -> Self {
        Self {
            schema: method.schema.name().to_owned(),
            share: Some(method.share),
            variable_order: Some(method.variable_order.clone()),
            value_order: Some(method.value_order.clone()),
            settings: settings_table(method.schema),
        }
    }
}

impl TryFrom<Entry> for Method {
    type Error = toml::de::Error;

    fn try_from(mut entry: Entry) -> Result<Self, Self::Error> {
        if entry
            .settings
            .insert("schema".into(), entry.schema.into())
            .is_some()
        {
            return Err(Error::custom(
                "`schema` belongs above the settings, not among them",
            ));
        }
        let untuned = Self::untuned(entry.settings.try_into()?);
        Ok(Self {
            schema: untuned.schema,
            share: entry.share.unwrap_or(untuned.share),
            variable_order: entry.variable_order.unwrap_or(untuned.variable_order),
            value_order: entry.value_order.unwrap_or(untuned.value_order),
        })
    }
}

impl Strategy {
    pub fn to_toml(&self) -> String {
        let method = self.methods.iter().map(Entry::from).collect();
        let file = File {
            format: FORMAT,
            method,
        };
        HEADER.to_owned() + &toml::to_string_pretty(&file).expect("a strategy holds plain values")
    }

    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let mut sources = SourceMap::new();
        let id = sources.load(path)?;
        let text = sources.text(id);
        let error_at = |bytes, message: &str| sources.error(Span::new(id, bytes), message.trim());
        let syntax_error =
            |error: toml::de::Error| error_at(error.span().unwrap_or(0..0), error.message());

        let version: Version = toml::from_str(text).map_err(syntax_error)?;
        if *version.format.get_ref() != FORMAT {
            let message = format!("this release of multitac reads strategy format {FORMAT} only");
            return Err(error_at(version.format.span(), &message));
        }
        let file: File<toml::Spanned<Entry>> = toml::from_str(text).map_err(syntax_error)?;
        let mut methods = Vec::new();
        for entry in file.method {
            let bytes = entry.span();
            let method = Method::try_from(entry.into_inner());
            methods.push(method.map_err(|error| error_at(bytes, error.message()))?);
        }
        let message = "a strategy needs at least one method, and every share must be positive";
        Self::new(methods).ok_or_else(|| error_at(0..0, message))
    }
}
