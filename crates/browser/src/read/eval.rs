//! Runs the caller's script in the page's own world.

use serde_json::{Value, json};
use tabhand_protocol::ErrorCode;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{Eval, Reading};

use crate::act::outline;
use crate::call::Call;
use crate::cdp::answers::Evaluated;
use crate::cdp::objects::RemoteObject;
use crate::fault::{EngineResult, Fault};

const GROUP: &str = "tabhand-eval";
/// Awaits a promise, and turns what JSON would show as `{}` into something readable.
/// A value that JSON cannot hold, such as `window`, is no failure of the script, which has run by then.
const TO_JSON: &str = "async function () {
    const plain = (_, value) => value instanceof Element ? value.cloneNode().outerHTML
        : value instanceof Error || value instanceof RegExp || typeof value === 'bigint' || typeof value === 'function' ? String(value)
        : value instanceof Map || value instanceof Set || value instanceof NodeList || value instanceof HTMLCollection ? [...value]
        : value;
    const result = await this;
    try { return JSON.stringify(result, plain) } catch { return JSON.stringify(Object.prototype.toString.call(result)) }
}";

impl Call<'_> {
    pub async fn eval(&self, Eval { script }: Eval) -> EngineResult<Reading> {
        // Looking first teaches us the secrets that the script may return.
        outline(&self.tab, None).await?;
        self.context.mark_input_sent();
        let params = json!({"expression": script, "replMode": true, "awaitPromise": true, "objectGroup": GROUP});
        let result = thrown_or_result(self.tab.ask("Runtime.evaluate", params).await?)?;
        let value = if let Some(object) = result.object_id {
            let params = json!({"objectId": object, "functionDeclaration": TO_JSON, "awaitPromise": true, "returnByValue": true});
            let written = self.tab.ask("Runtime.callFunctionOn", params).await;
            self.tab.post("Runtime.releaseObjectGroup", json!({"objectGroup": GROUP}));
            match thrown_or_result(written?)?.into_string() {
                // What is nested too deeply to be read comes as its JSON text.
                Some(json) => serde_json::from_str(&json).unwrap_or(Value::String(json)),
                None => Value::Null,
            }
        } else {
            result.value.or(result.unserializable_value.map(Value::String)).unwrap_or(Value::Null)
        };
        Ok(Reading::of(value))
    }
}

fn thrown_or_result(answer: Evaluated) -> EngineResult<RemoteObject> {
    let Some(details) = answer.exception_details else { return Ok(answer.result) };
    let describe =
        |thrown: RemoteObject| thrown.description.or(thrown.value.as_ref().map(Value::to_string)).or(thrown.subtype);
    let thrown = details.exception.and_then(describe).unwrap_or(details.text);
    Err(Fault::new(ErrorCode::ScriptFailed, format!("the script threw {}", clip(&thrown, 600))))
}
