// The judges' own connection to the tab that Tabhand drives.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';

interface Reply {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

interface Evaluated<Value> {
  result: { value: Value };
  exceptionDetails?: { text: string; exception?: { description?: string } };
}

export class DevTools {
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private sent = 0;

  private constructor(private readonly socket: WebSocket) {
    socket.onmessage = ({ data }) => {
      const reply: Reply = JSON.parse(data);
      this.waiting.get(reply.id ?? 0)?.(reply);
      this.waiting.delete(reply.id ?? 0);
    };
    socket.onclose = () => {
      for (const answer of this.waiting.values()) answer({ error: { message: 'the tab has closed' } });
    };
  }

  static async attach(portFile: string, origin: string): Promise<DevTools> {
    const [port] = (await readFile(portFile, 'utf8')).split('\n');
    const listing = await fetch(`http://127.0.0.1:${port}/json/list`);
    const targets: { type: string; url: string; webSocketDebuggerUrl: string }[] = await listing.json();
    const tab = targets.find(({ type, url }) => type === 'page' && url.startsWith(origin));
    if (!tab) throw new Error(`no tab shows ${origin}`);
    const socket = new WebSocket(tab.webSocketDebuggerUrl);
    await once(socket, 'open', { signal: AbortSignal.timeout(30_000) });
    return new DevTools(socket);
  }

  close(): void {
    this.socket.close();
  }

  async send<Result>(method: string, params: object = {}): Promise<Result> {
    const id = ++this.sent;
    const { result, error } = await new Promise<Reply>((resolve) => {
      this.waiting.set(id, resolve);
      this.socket.send(JSON.stringify({ id, method, params }));
    });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result as Result;
  }

  /** Runs a function in the page. It travels as its source, so it can use nothing around it. */
  async run<Args extends unknown[], Value>(code: (...args: Args) => Value, ...args: Args): Promise<Awaited<Value>> {
    const expression = `(${code})(...${JSON.stringify(args)})`;
    return valueIn<Awaited<Value>>(
      await this.send('Runtime.evaluate', { expression, awaitPromise: true, returnByValue: true }),
    );
  }

  /** The same, with an element as its first argument. */
  async runOn<Args extends unknown[], Value>(
    backendNodeId: number,
    code: (element: HTMLElement, ...args: Args) => Value,
    ...args: Args
  ): Promise<Awaited<Value>> {
    const { object } = await this.send<{ object: { objectId: string } }>('DOM.resolveNode', { backendNodeId });
    const functionDeclaration = `function () { return (${code})(this, ...${JSON.stringify(args)}) }`;
    const call = { objectId: object.objectId, functionDeclaration, awaitPromise: true, returnByValue: true };
    return valueIn<Awaited<Value>>(await this.send('Runtime.callFunctionOn', call));
  }

  /** The viewport as a PNG, in base64. */
  async picture(): Promise<string> {
    return (await this.send<{ data: string }>('Page.captureScreenshot', { optimizeForSpeed: true })).data;
  }
}

function valueIn<Value>({ result, exceptionDetails }: Evaluated<Value>): Value {
  if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
  return result.value;
}
