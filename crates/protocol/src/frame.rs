//! The three frames. On a byte stream, each is one line of JSON.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::{Context, Error, ErrorCode, Event, Method, Result};

/// The longest request that the daemon reads. It holds five images, or any text a page could take.
pub const MAX_REQUEST_BYTES: usize = 32 << 20;

/// Chosen by the client, and unique among its requests in flight.
pub type RequestId = u64;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "a frame is taken apart at once; paths are larger on Windows")]
pub enum Frame {
    Request(Request),
    Response(Response),
    Event(EventFrame),
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub id: RequestId,
    pub method: String,
    #[serde(default)]
    pub params: Value,
    #[serde(default)]
    pub context: Context,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Response {
    Success {
        id: RequestId,
        result: Value,
    },
    Failure {
        /// Null when the request was too broken to have one.
        id: Option<RequestId>,
        error: Error,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EventFrame {
    pub event: Event,
    /// The request that is streaming it. Absent for news of the whole daemon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestId>,
}

impl Request {
    pub fn new<M: Method>(id: RequestId, params: &M, context: Context) -> Self {
        Self { id, method: M::NAME.to_owned(), params: serde_json::json!(params), context }
    }
}

impl Response {
    pub fn new(id: RequestId, outcome: Result<Value>) -> Self {
        match outcome {
            Ok(result) => Self::Success { id, result },
            Err(error) => Self::Failure { id: Some(id), error },
        }
    }

    pub fn id(&self) -> Option<RequestId> {
        match self {
            Self::Success { id, .. } => Some(*id),
            Self::Failure { id, .. } => *id,
        }
    }

    pub fn into_result(self) -> Result<Value> {
        match self {
            Self::Success { result, .. } => Ok(result),
            Self::Failure { error, .. } => Err(error),
        }
    }
}

impl Frame {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let fields: Fields = serde_json::from_slice(bytes).map_err(bad_frame)?;
        fields.into_frame()
    }

    /// JSON without a line break.
    pub fn encode(&self) -> String {
        serde_json::to_string(self).expect("frames have only string keys")
    }

    /// The id of a frame that did not decode, so that its sender is not left waiting.
    pub fn salvage_id(bytes: &[u8]) -> Option<RequestId> {
        #[derive(Deserialize)]
        struct OnlyId {
            id: RequestId,
        }
        serde_json::from_slice::<OnlyId>(bytes).ok().map(|frame| frame.id)
    }

    pub fn too_large() -> Error {
        Error::new(ErrorCode::FrameTooLarge, format!("a request may be at most {} MiB", MAX_REQUEST_BYTES >> 20))
    }
}

impl<'de> Deserialize<'de> for Frame {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Fields::deserialize(deserializer)?.into_frame().map_err(serde::de::Error::custom)
    }
}

fn bad_frame(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::BadFrame, format!("malformed frame: {cause}"))
}

/// Every field of every frame. The outer `Option` tells an absent field from a null one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    #[serde(default, deserialize_with = "present")]
    id: Option<Option<RequestId>>,
    #[serde(default, deserialize_with = "present")]
    method: Option<String>,
    #[serde(default, deserialize_with = "present")]
    params: Option<Value>,
    #[serde(default, deserialize_with = "present")]
    context: Option<Context>,
    #[serde(default, deserialize_with = "present")]
    result: Option<Value>,
    #[serde(default, deserialize_with = "present")]
    error: Option<Error>,
    #[serde(default, deserialize_with = "present")]
    event: Option<Event>,
    #[serde(default)]
    request: Option<RequestId>,
    // Flattening makes serde insist on an object; it would otherwise take an array too.
    #[serde(flatten)]
    _object: Object,
}

#[derive(Deserialize)]
struct Object {}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

impl Fields {
    fn into_frame(self) -> Result<Frame> {
        let Self { id, method, params, context, result, error, event, request, _object } = self;
        let stray =
            (method.is_none() && (params.is_some() || context.is_some())) || (event.is_none() && request.is_some());
        match (id, method, result, error, event) {
            (Some(Some(id)), Some(method), None, None, None) if !stray => Ok(Frame::Request(Request {
                id,
                method,
                params: params.unwrap_or_default(),
                context: context.unwrap_or_default(),
            })),
            (Some(Some(id)), None, Some(result), None, None) if !stray => {
                Ok(Frame::Response(Response::Success { id, result }))
            }
            (Some(id), None, None, Some(error), None) if !stray => Ok(Frame::Response(Response::Failure { id, error })),
            (None, None, None, None, Some(event)) if !stray => Ok(Frame::Event(EventFrame { event, request })),
            _ => Err(bad_frame("expected an id with exactly one of method, result and error, or else an event")),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn decode(frame: Value) -> Result<Frame> {
        Frame::decode(frame.to_string().as_bytes())
    }

    #[test]
    fn a_null_result_is_a_result() {
        assert_eq!(decode(json!({"id": 1, "result": null})), Ok(Frame::Response(Response::new(1, Ok(Value::Null)))));
    }

    #[test]
    fn other_shapes_fail() {
        for frame in [
            json!([1, "daemon.status"]),
            json!({"id": 1, "error": null}),
            json!({"id": -1, "method": "a"}),
            json!({"id": null, "method": "a"}),
            json!({"id": 1, "method": "a", "parms": {}}),
            json!({"event": {"type": "made_up"}}),
        ] {
            assert_eq!(decode(frame.clone()).map_err(|error| error.code), Err(ErrorCode::BadFrame), "{frame}");
        }
    }

    #[test]
    fn only_the_listed_sets_of_fields_decode() {
        let fields = [
            ("id", json!(1)),
            ("method", json!("a")),
            ("params", json!({})),
            ("result", json!(null)),
            ("error", json!(Error::new(ErrorCode::Usage, "no"))),
            ("event", json!(Event::Heartbeat)),
            ("request", json!(1)),
        ];
        let valid = ["id method", "id method params", "id result", "id error", "event", "event request"];
        for mask in 0..1 << fields.len() {
            let chosen = fields.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, field)| field);
            let names = chosen.clone().map(|(name, _)| *name).collect::<Vec<_>>().join(" ");
            assert_eq!(decode(chosen.cloned().collect()).is_ok(), valid.contains(&names.as_str()), "{names}");
        }
    }

    fn json_values() -> impl Strategy<Value = Value> {
        let leaf =
            prop_oneof![Just(Value::Null), any::<i64>().prop_map(Value::from), "(?s).{0,8}".prop_map(Value::from)];
        leaf.prop_recursive(3, 16, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((".{0,4}", inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    fn frames() -> impl Strategy<Value = Frame> {
        let error = (prop::sample::select(ErrorCode::ALL), "(?s).*").prop_map(|(code, text)| Error::new(code, text));
        prop_oneof![
            (any::<u64>(), ".*", json_values()).prop_map(|(id, method, params)| Frame::Request(Request {
                id,
                method,
                params,
                context: Context::default()
            })),
            (any::<u64>(), json_values()).prop_map(|(id, result)| Frame::Response(Response::Success { id, result })),
            (any::<Option<u64>>(), error).prop_map(|(id, error)| Frame::Response(Response::Failure { id, error })),
            (any::<Option<u64>>(), ".*").prop_map(|(request, session)| Frame::Event(EventFrame {
                event: Event::UserInterrupt { session },
                request
            })),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_frame_is_one_line_that_decodes_to_itself(frame in frames()) {
            let line = frame.encode();
            prop_assert!(!line.contains('\n'));
            prop_assert_eq!(Frame::decode(line.as_bytes()), Ok(frame));
        }

        #[test]
        fn a_cut_frame_is_refused(frame in frames(), cut in any::<prop::sample::Index>()) {
            let line = frame.encode().into_bytes();
            let refusal = Frame::decode(&line[..cut.index(line.len())]).map_err(|error| error.code);
            prop_assert_eq!(refusal, Err(ErrorCode::BadFrame));
        }
    }
}
