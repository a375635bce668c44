// The official MCP client, for the Rust tests to drive: `node mcp-client.mjs COMMAND ARGS…`.
// Each line of stdin is a request, and each is answered by a line of stdout, in the order in which they finish.
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: process.env.MCP_CLIENT_NAME ?? 'test', version: '1' });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
let lastCall;

const requests = {
  list: async () => ({ ...(await client.listTools()), instructions: client.getInstructions() }),
  listed: async () => JSON.stringify(await client.listTools()),
  // Answers with the call's first report of progress, and leaves the call running.
  progress: (call) =>
    new Promise((onprogress, reject) => client.callTool(call, undefined, { onprogress }).catch(reject)),
  call(call) {
    lastCall = new AbortController();
    return client.callTool(call, undefined, { signal: lastCall.signal });
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [request, params] = JSON.parse(line);
  if (request === 'cancel') {
    lastCall.abort();
    continue;
  }
  requests[request](params)
    .catch((error) => ({ thrown: String(error) }))
    .then((answer) => console.log(JSON.stringify(answer)));
}
await client.close();
