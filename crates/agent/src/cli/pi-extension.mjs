// Loaded by Pi. It relays each call of a Tabhand tool to the daemon, as a dialog on Pi's RPC pipe.
import { readFileSync } from "node:fs";

export default function (pi) {
  for (const tool of JSON.parse(readFileSync("pi-tools.json", "utf8"))) {
    pi.registerTool({
      ...tool,
      label: tool.name,
      executionMode: "sequential",
      async execute(_id, input, signal, _onUpdate, context) {
        const answer = await context.ui.input("tabhand", JSON.stringify({ name: tool.name, input }), { signal });
        if (answer === undefined) throw new Error("The reply was stopped.");
        return { ...JSON.parse(answer), details: {} };
      },
    });
  }
}
