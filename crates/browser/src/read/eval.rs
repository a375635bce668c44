//! Runs the caller's script in the page's own world.

use serde_json::{Value, json};
use tabhand_protocol::ErrorCode;
use tabhand_protocol::text::clip;
use tabhand_protocol::tools::page::{Eval, Reading};

use crate::act::outline;
use crate::call::Call;
use crate::fault::{Fault, Step};
use crate::tab::text;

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
    pub async fn eval(&self, Eval { script }: Eval) -> Step<Reading> {
        // Looking first teaches us the secrets that the script may return.
        outline(&self.tab, None).await?;
        self.context.mark_input_sent();
        let params = json!({"expression": script, "replMode": true, "awaitPromise": true, "objectGroup": GROUP});
        let result = thrown_or_result(self.tab.send("Runtime.evaluate", params).await?)?;
        let value = if result["objectId"].is_string() {
            let params = json!({"objectId": result["objectId"], "functionDeclaration": TO_JSON, "awaitPromise": true, "returnByValue": true});
            let written = self.tab.send("Runtime.callFunctionOn", params).await;
            self.tab.post("Runtime.releaseObjectGroup", json!({"objectGroup": GROUP}));
            let json = thrown_or_result(written?)?["value"].take();
            // What is nested too deeply to be read comes as its JSON text.
            serde_json::from_str(text(&json)).unwrap_or(json)
        } else {
            result.get("value").or(result.get("unserializableValue")).cloned().unwrap_or(Value::Null)
        };
        Ok(Reading { value, csv: false })
    }
}

fn thrown_or_result(mut answer: Value) -> Step<Value> {
    let Some(details) = answer.get("exceptionDetails") else { return Ok(answer["result"].take()) };
    let exception = &details["exception"];
    let thrown =
        exception["description"].as_str().map(str::to_owned).or_else(|| exception.get("value").map(Value::to_string));
    let thrown = thrown.unwrap_or_else(|| text(&details["text"]).to_owned());
    Err(Fault::new(ErrorCode::ScriptFailed, format!("the script threw {}", clip(&thrown, 600))))
}
