//! The stream parsers, against what real servers send and against any split or cut of it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tabhand_testkit::fuzz;
use tabhand_testkit::model::{self, Reply};

use super::*;

const WIRES: [(Wire, model::Wire); 5] = [
    (Wire::Chat, model::Wire::Chat),
    (Wire::Anthropic, model::Wire::Anthropic),
    (Wire::Responses, model::Wire::Responses),
    (Wire::Gemini, model::Wire::Gemini),
    (Wire::Ollama, model::Wire::Ollama),
];

#[derive(Debug, Default)]
struct Read {
    text: String,
    thinks: bool,
    draft: Draft,
}

impl Read {
    fn calls(&self) -> Vec<(&str, &str)> {
        let calls =
            self.draft.parts.iter().filter_map(|part| if let Part::Call(call) = part { Some(call) } else { None });
        calls.map(|call| (call.name.as_str(), call.arguments.as_str())).collect()
    }

    /// The next request's body, after this reply by `author` to a model whose origin is "own".
    fn replayed(&self, wire: Wire, author: &str) -> Value {
        let items = [Item::Assistant { origin: author.into(), parts: self.draft.parts.clone() }];
        wire.body(&Request {
            provider: Provider::named("openai-compatible").unwrap(),
            model: "m",
            window: 1000,
            conversation: "c",
            origin: "own",
            instructions: "i",
            tools: &[],
            items: &items,
            options: &Options::default(),
        })
    }
}

fn read_chunks<'a>(wire: Wire, chunks: impl IntoIterator<Item = &'a [u8]>) -> Result<Read, Failure> {
    let (mut reader, mut deltas) = (Reader::new(wire, &Value::Null), Vec::new());
    for chunk in chunks {
        deltas.extend(reader.push(chunk)?);
    }
    let (last, draft) = reader.finish()?;
    let mut read = Read { draft, ..Read::default() };
    for delta in deltas.into_iter().chain(last) {
        match delta {
            Event::Text(text) => read.text += &text,
            Event::Thinking => read.thinks = true,
            other => panic!("{other:?} is no delta"),
        }
    }
    Ok(read)
}

fn framed(wire: Wire, data: &str) -> String {
    if wire == Wire::Ollama { format!("{data}\n") } else { format!("data: {data}\n\n") }
}

/// `events` is a JSON array, and a string in it is sent as it is.
fn read(wire: Wire, events: Value) -> Result<Read, Failure> {
    let data = |event: &Value| event.as_str().map_or_else(|| event.to_string(), str::to_owned);
    let stream: String = events.as_array().unwrap().iter().map(|event| framed(wire, &data(event))).collect();
    read_chunks(wire, [stream.as_bytes()])
}

/// Ends with a bare `[DONE]`: no finish reason ever comes.
fn read_deltas(deltas: impl IntoIterator<Item = Value>) -> Read {
    let chunks = deltas.into_iter().map(|delta| json!({"choices": [{"delta": delta}]}));
    read(Wire::Chat, chunks.chain([json!("[DONE]")]).collect()).unwrap()
}

fn fragment(index: Option<u64>, id: Option<&str>, name: Option<&str>, arguments: &str) -> Value {
    json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]})
}

#[test]
fn chat_keeps_parallel_calls_apart_whatever_their_index() {
    let expected = [("a", r#"{"x":1}"#), ("b", r#"{"y":2}"#)];
    for index in [Some(0), None] {
        let by_id = [
            fragment(index, Some("1"), Some("a"), r#"{"x":1}"#),
            fragment(index, Some("2"), Some("b"), r#"{"y""#),
            fragment(index, Some(""), None, ":2}"),
        ];
        assert_eq!(read_deltas(by_id).calls(), expected);
        let without_ids = expected.map(|(name, arguments)| fragment(index, None, Some(name), arguments));
        assert_eq!(read_deltas(without_ids).calls(), expected);
    }
    let interleaved = [
        fragment(Some(0), Some("1"), Some("a"), r#"{"x""#),
        fragment(Some(1), Some("2"), Some("b"), r#"{"y""#),
        fragment(Some(0), Some("1"), Some("a"), ":1}"),
        fragment(Some(1), None, None, ":2}"),
    ];
    assert_eq!(read_deltas(interleaved).calls(), expected);
}

#[test]
fn chat_keeps_pending_calls_at_stop_and_reads_a_usage_only_chunk() {
    let stop = json!({"choices": [{"delta": fragment(Some(0), Some("1"), Some("a"), "{}"), "finish_reason": "stop"}]});
    let read = read(Wire::Chat, json!([stop, {"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}]))
        .unwrap();
    assert_eq!(read.calls(), [("a", "{}")]);
    assert_eq!(read.draft.usage, Some(Usage { input: 7, output: 2, ..Usage::default() }));
}

#[test]
fn chat_reasoning_goes_back_on_a_tool_call_turn_the_way_it_came() {
    let call = || fragment(Some(0), Some("1"), Some("a"), "{}");
    for (field, other) in [("reasoning_content", "reasoning"), ("reasoning", "reasoning_content")] {
        let read = read_deltas([json!({field: "hm"}), json!({field: "m"}), call()]);
        let message = &read.replayed(Wire::Chat, "own")["messages"][1];
        assert_eq!((read.thinks, &message[field], message.get(other)), (true, &json!("hmm"), None));
        assert_eq!(read.replayed(Wire::Chat, "another")["messages"][1].get(field), None);
    }
    let tagged = read_deltas([json!({"content": "<think>hmm</think>ok"}), call()]);
    assert_eq!(tagged.replayed(Wire::Chat, "own")["messages"][1]["content"], "<think>hmm</think>ok");

    let detail = |text: &str, signature: &str| json!({"type": "reasoning.text", "index": 0, "text": text, "signature": signature});
    let signed = read_deltas([
        json!({"reasoning_details": [detail("hm", "")]}),
        json!({"reasoning_details": [detail("m", "sig")]}),
        call(),
    ]);
    assert_eq!(signed.replayed(Wire::Chat, "own")["messages"][1]["reasoning_details"], json!([detail("hmm", "sig")]));
}

#[test]
fn anthropic_thinking_goes_back_unchanged_and_usage_may_come_last() {
    let redacted = json!({"type": "redacted_thinking", "data": "b3BhcXVl"});
    let start =
        |index: u8, block: &Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let delta = |delta: Value| json!({"type": "content_block_delta", "index": 0, "delta": delta});
    let call = json!({"type": "tool_use", "id": "t1", "name": "a", "input": {}});
    let read = read(Wire::Anthropic, json!([
        {"type": "message_start", "message": {"usage": {"input_tokens": 0, "output_tokens": 0}}},
        start(0, &json!({"type": "thinking", "thinking": ""})),
        delta(json!({"type": "thinking_delta", "thinking": " é\n"})),
        delta(json!({"type": "signature_delta", "signature": "c2ln"})),
        {"type": "content_block_stop", "index": 0},
        {"type": "ping"},
        start(1, &redacted),
        start(2, &call),
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"},
         "usage": {"input_tokens": 5, "cache_read_input_tokens": 90, "cache_creation_input_tokens": 4, "output_tokens": 3}},
    ])).unwrap();
    assert_eq!(read.draft.usage, Some(Usage { input: 99, output: 3, cache_read: 90 }));
    let thinking = json!({"type": "thinking", "thinking": " é\n", "signature": "c2ln"});
    assert_eq!(read.replayed(Wire::Anthropic, "own")["messages"][0]["content"], json!([thinking, redacted, call]));
    assert_eq!(read.replayed(Wire::Anthropic, "another")["messages"][0]["content"], json!([call]));
}

#[test]
fn responses_keys_deltas_by_item_and_replays_by_call() {
    let added = |id: &str, name: &str| json!({"type": "response.output_item.added", "item": {"type": "function_call", "id": id, "call_id": format!("call-{name}"), "name": name}});
    let delta =
        |id: &str, text: &str| json!({"type": "response.function_call_arguments.delta", "item_id": id, "delta": text});
    let message = json!({"type": "message", "id": "m", "phase": "commentary", "content": [{"type": "output_text", "text": "On it"}]});
    let read = read(
        Wire::Responses,
        json!([
            {"type": "response.output_item.done", "item": message},
            added("i1", "a"), added("i2", "b"), delta("i2", "{\"y\":"), delta("i1", "{}"), delta("i2", "2}"),
            {"type": "response.completed", "response": {}},
        ]),
    )
    .unwrap();
    assert_eq!(
        read.replayed(Wire::Responses, "own")["input"],
        json!([
            {"role": "assistant", "content": "On it", "phase": "commentary"},
            {"type": "function_call", "call_id": "call-a", "name": "a", "arguments": "{}"},
            {"type": "function_call", "call_id": "call-b", "name": "b", "arguments": "{\"y\":2}"},
        ])
    );
}

#[test]
fn gemini_signatures_go_back_on_their_own_parts_and_ids_only_if_given() {
    let parts = json!([
        {"text": "Sure"},
        {"functionCall": {"name": "a", "args": {"x": 1}}, "thoughtSignature": "c2ln"},
        {"functionCall": {"name": "b", "args": {}, "id": "g2"}},
        {"text": "", "thoughtSignature": "bGFzdA=="},
    ]);
    let read =
        read(Wire::Gemini, json!([{"candidates": [{"content": {"parts": parts}, "finishReason": "STOP"}]}])).unwrap();
    assert_eq!(read.calls(), [("a", r#"{"x":1}"#), ("b", "{}")]);
    assert_eq!(read.replayed(Wire::Gemini, "own")["contents"][0]["parts"], parts);
}

#[test]
fn gemini_schemas_stay_inside_its_subset() {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema", "type": "object", "additionalProperties": false,
        "required": ["format", "gone"],
        "$defs": {"Way": {"oneOf": [{"const": "up", "type": "string"}, {"enum": ["down"], "type": "string"}]}},
        "properties": {
            "format": {"type": ["integer", "null"], "format": "uint32", "minimum": 0, "default": 1},
            "way": {"description": "Where", "anyOf": [{"$ref": "#/$defs/Way"}, {"type": "null"}]},
            "list": {"type": "array", "uniqueItems": true, "items": true},
        },
    });
    let properties = json!({
        "format": {"type": "integer", "minimum": 0},
        "way": {"type": "string", "enum": ["up", "down"], "description": "Where"},
        "list": {"type": "array", "items": {"type": "string"}},
    });
    assert_eq!(
        gemini_schema::parameters(&schema),
        Some(json!({"type": "object", "properties": properties, "required": ["format"]}))
    );
    assert_eq!(gemini_schema::parameters(&json!({"type": "object", "properties": {}})), None);
    assert!(gemini_schema::parameters(&json!({"type": "object", "properties": {"again": {"$ref": "#"}}})).is_some());
}

#[test]
fn each_wire_tells_a_limit_or_a_filter_from_an_answer() {
    let blocked = |reason: &str| Stop::Blocked(reason.into());
    let incomplete =
        |reason| json!({"type": "response.incomplete", "response": {"incomplete_details": {"reason": reason}}});
    for (wire, event, stop) in [
        (Wire::Chat, json!({"choices": [{"finish_reason": "length"}]}), Stop::Length),
        (Wire::Chat, json!({"choices": [{"finish_reason": "content_filter"}]}), blocked("content_filter")),
        (Wire::Anthropic, json!({"type": "message_delta", "delta": {"stop_reason": "max_tokens"}}), Stop::Length),
        (Wire::Anthropic, json!({"type": "message_delta", "delta": {"stop_reason": "refusal"}}), blocked("refusal")),
        (Wire::Responses, incomplete("max_output_tokens"), Stop::Length),
        (Wire::Responses, incomplete("content_filter"), blocked("content_filter")),
        (Wire::Gemini, json!({"candidates": [{"finishReason": "MAX_TOKENS"}]}), Stop::Length),
        (Wire::Gemini, json!({"promptFeedback": {"blockReason": "SAFETY"}}), blocked("SAFETY")),
        (Wire::Gemini, json!({"promptFeedback": {"blockReason": "OTHER"}}), blocked("OTHER")),
        (Wire::Ollama, json!({"done": true, "done_reason": "length"}), Stop::Length),
    ] {
        assert_eq!(read(wire, json!([event, {"type": "message_stop"}, "[DONE]"])).unwrap().draft.stop, Some(stop));
    }
}

#[test]
fn an_error_inside_a_200_stream_is_sorted_like_any_other() {
    let passing = FailureKind::Passing { retry_after: None };
    let failed = |code| json!({"type": "response.failed", "response": {"error": {"code": code, "message": "why"}}});
    let quota = json!({"error": {"code": 429, "message": "why", "details": [{"retryDelay": "7s"}]}});
    for (wire, event, kind) in [
        (Wire::Chat, json!({"error": {"code": 502, "message": "why"}}), passing),
        (Wire::Chat, json!({"error": {"code": "insufficient_quota", "message": "why"}}), FailureKind::OutOfCredit),
        (Wire::Anthropic, json!({"type": "error", "error": {"type": "overloaded_error", "message": "why"}}), passing),
        (
            Wire::Anthropic,
            json!({"type": "error", "error": {"type": "invalid_request_error", "message": "why"}}),
            FailureKind::Refused,
        ),
        (Wire::Responses, failed("server_error"), passing),
        (Wire::Responses, failed("image_too_large"), FailureKind::BadImage),
        (Wire::Ollama, json!({"error": "why"}), passing),
        (Wire::Responses, failed("context_length_exceeded"), FailureKind::Overflow),
        (Wire::Responses, json!({"type": "error", "code": "rate_limit_exceeded", "message": "why"}), passing),
        (Wire::Gemini, quota, FailureKind::Passing { retry_after: Some(std::time::Duration::from_secs(7)) }),
    ] {
        assert_eq!(read(wire, json!([event])).unwrap_err(), Failure::new(kind, "why"), "{event}");
    }
}

#[test]
fn a_reply_past_its_limit_fails() {
    let mut reader = Reader { bytes: MAX_REPLY_BYTES - 1, ..Reader::new(Wire::Chat, &Value::Null) };
    assert!(reader.push(b"\n").is_ok());
    assert_eq!(reader.push(b"\n").unwrap_err().kind, FailureKind::WrongAddress);
}

#[test]
fn fuzzed_streams_read_the_same_whole_and_in_pieces() {
    let reply = Reply::reasoning("Hm").and_text("é").and_call("a", json!({"x": "字"})).and_call("b", json!({}));
    for (wire, scripted) in WIRES {
        let check = |stream: &[u8]| {
            let read = |size| read_chunks(wire, stream.chunks(size)).ok();
            let (whole, pieces) = (read(stream.len().max(1)), read(7));
            assert_eq!(
                whole.as_ref().map(|it| (&it.text, it.calls())),
                pieces.as_ref().map(|it| (&it.text, it.calls()))
            );
            whole.inspect(|read| drop(read.replayed(wire, "own")));
        };
        let stream = reply.events(scripted);
        fuzz::bytes(&[&stream], 200, check);
        let events = stream.lines().filter_map(|line| serde_json::from_str(line.trim_start_matches("data:")).ok());
        fuzz::json(&[Value::Array(events.collect())], 200, |_, events| {
            let lines = events.as_array().into_iter().flatten().map(|event| framed(wire, &event.to_string()));
            check(lines.chain(["data: [DONE]\n\n".to_owned()]).collect::<String>().as_bytes());
        });
    }
}

fn any_event() -> impl Strategy<Value = Value> {
    let words = "type|index|delta|choices|tool_calls|function|id|name|arguments|content|usage|item|candidates|parts|\
        functionCall|reasoning_details|content_block|content_block_start|content_block_delta|tool_use|thinking|response\\.output_item\\.done";
    let leaf = prop_oneof![Just(Value::Null), any::<u64>().prop_map(Value::from), words.prop_map(Value::from)];
    leaf.prop_recursive(5, 40, 4, move |inner| {
        let object =
            prop::collection::vec((words, inner.clone()), 0..5).prop_map(|fields| fields.into_iter().collect());
        prop_oneof![prop::collection::vec(inner, 0..3).prop_map(Value::from), object]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_reply_reads_the_same_however_it_is_split(
        text in "[a-zé字🙂][a-zé字🙂\"\\\\\r\n\u{2028} ]{0,20}",
        newline in "\n|\r\n|\r",
        opening in "|\u{feff}|: keep-alive\n\n",
        size in 1..40_usize,
    ) {
        let arguments = json!({"text": text});
        let reply = Reply::reasoning(&text).and_text(&text).and_call("fill", arguments.clone()).and_call("close", json!({}));
        for (wire, scripted) in WIRES {
            let stream = (opening.clone() + &reply.events(scripted)).replace('\n', &newline);
            let read = read_chunks(wire, stream.trim_end().as_bytes().chunks(size)).unwrap();
            prop_assert_eq!((&read.text, read.thinks), (&text, !text.is_empty()));
            let arguments = arguments.to_string();
            prop_assert_eq!(read.calls(), [("fill", arguments.as_str()), ("close", "{}")]);
            let cache_read = if wire == Wire::Ollama { 0 } else { 40 };
            prop_assert_eq!(read.draft.usage, Some(Usage { input: 100, output: 10, cache_read }));
        }
    }

    #[test]
    fn a_cut_stream_gives_whole_calls_or_none(cut in any::<prop::sample::Index>()) {
        let reply = Reply::text("é").and_call("a", json!({"x": "字"})).and_call("b", json!({"y": 2}));
        for (wire, scripted) in WIRES {
            let stream = reply.events(scripted);
            match read_chunks(wire, [&stream.as_bytes()[..cut.index(stream.len())]]) {
                Ok(read) => prop_assert_eq!(read.calls(), [("a", r#"{"x":"字"}"#), ("b", r#"{"y":2}"#)]),
                Err(failure) => prop_assert_eq!(failure.kind, FailureKind::Passing { retry_after: None }),
            }
        }
    }

    #[test]
    fn think_tags_are_found_across_chunks(thought in "(a|<|</|</thin|字){0,6}", text in "b(<think>|</think>|<| ){0,4}", size in 1..9_usize) {
        for (content, reasoning) in [(format!("\n<think>{thought}</think>\n\n{text}"), thought.as_str()), (text.clone(), "")] {
            let characters: Vec<_> = content.chars().collect();
            let read = read_deltas(characters.chunks(size).map(|chunk| json!({"content": chunk.iter().collect::<String>()})));
            let kept = read.draft.parts.iter().find_map(|part| if let Part::Reasoning { text } = part { Some(text.as_str()) } else { None });
            prop_assert_eq!((kept.unwrap_or_default(), &read.text), (reasoning, &text));
        }
    }

    #[test]
    fn no_events_make_a_parser_panic(events in prop::collection::vec(any_event(), 0..8)) {
        for (wire, _) in WIRES {
            read(wire, json!(events)).map(|read| read.replayed(wire, "own")).ok();
        }
        read_deltas(events).replayed(Wire::Chat, "own");
    }
}
