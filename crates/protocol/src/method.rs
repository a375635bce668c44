//! How a method is declared: once, with its name, types and effect class.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode};

/// What a method can change, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Changes nothing, so it is safe to repeat.
    PassiveRead,
    /// Moves the pointer, focus or scroll position, and commits nothing.
    TransientInput,
    /// May change a page, a tab or what is behind them. Never repeated blindly.
    BrowserMutation,
    /// Changes Tabhand itself.
    Control,
}

/// The parameters of one method. The type's doc comment is the method's description.
pub trait Method: Serialize + DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    const EFFECT: Effect;
    type Output: Serialize + DeserializeOwned + JsonSchema;
}

/// One row of a method table, for whatever is derived from the declarations.
#[derive(Debug, Clone, Copy)]
pub struct MethodInfo {
    pub name: &'static str,
    pub effect: Effect,
    pub params: fn(&mut SchemaGenerator) -> Schema,
    pub result: fn(&mut SchemaGenerator) -> Schema,
}

impl MethodInfo {
    pub const fn of<M: Method>() -> Self {
        Self {
            name: M::NAME,
            effect: M::EFFECT,
            params: SchemaGenerator::subschema_for::<M>,
            result: SchemaGenerator::subschema_for::<M::Output>,
        }
    }
}

/// Absent parameters count as empty ones.
pub(crate) fn decode_params<M: Method>(params: &serde_json::Value) -> Result<M, Error> {
    let empty = serde_json::Value::Object(serde_json::Map::new());
    M::deserialize(if params.is_null() { &empty } else { params })
        .map_err(|cause| Error::new(ErrorCode::InvalidParams, format!("{}: {cause}", M::NAME)))
}

/// Declares a group of methods as an enum of their parameter types, which serializes as `{method, params}`.
macro_rules! methods {
    ($(#[$doc:meta])* pub enum $group:ident { $($name:literal: $effect:ident, $params:ident => $output:ty;)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(tag = "method", content = "params")]
        pub enum $group {
            $(#[serde(rename = $name)] $params($params),)+
        }

        impl $group {
            pub const TABLE: &[$crate::MethodInfo] = &[$($crate::MethodInfo::of::<$params>(),)+];

            /// `None` when the method is not in this group.
            pub fn decode(method: &str, params: &serde_json::Value) -> Option<$crate::Result<Self>> {
                match method {
                    $($name => Some($crate::method::decode_params(params).map(Self::$params)),)+
                    _ => None,
                }
            }

            pub fn name(&self) -> &'static str {
                match self { $(Self::$params(_) => $name,)+ }
            }

            pub fn effect(&self) -> $crate::Effect {
                match self { $(Self::$params(_) => $crate::Effect::$effect,)+ }
            }

            pub fn params(&self) -> serde_json::Value {
                match self { $(Self::$params(params) => serde_json::json!(params),)+ }
            }
        }

        $(
            impl $crate::Method for $params {
                const NAME: &'static str = $name;
                const EFFECT: $crate::Effect = $crate::Effect::$effect;
                type Output = $output;
            }

            impl From<$params> for $group {
                fn from(params: $params) -> Self {
                    Self::$params(params)
                }
            }
        )+
    };
}

/// Gives each item the derives that everything on the wire needs.
macro_rules! wire {
    ($($item:item)+) => {
        $(
            #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
            $item
        )+
    };
}

/// Like `wire!`, for parameters: a misspelt field is an error, never silently ignored.
macro_rules! params {
    ($($item:item)+) => {
        $(
            #[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
            #[serde(deny_unknown_fields)]
            $item
        )+
    };
}
