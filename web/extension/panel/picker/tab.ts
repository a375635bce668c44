// The panel's hold on one tab through the debugger, which needs no permission for the tab's site.
import { type FromLender, PICKER_PORT, type Picker, type PickerWords, type ToLender } from '../../shared/picker';
import { text } from '../../shared/text';

interface Answer {
  result: { value?: unknown; objectId?: string };
  exceptionDetails?: { text: string };
}

interface DomNode {
  backendNodeId: number;
  shadowRootType?: string;
  children?: DomNode[];
  shadowRoots?: DomNode[];
  contentDocument?: DomNode;
}

type Plain = Exclude<keyof Picker, 'element' | 'adoptRoot'>;

const GROUP = 'tabhand-picker';

export class PickedTab {
  /** An agent began to work in the tab. */
  needed = false;
  readonly #tabId: number;
  readonly #port = chrome.runtime.connect({ name: PICKER_PORT });
  readonly #abandoned = Promise.withResolvers<never>();
  #world = 0;
  #picker = '';

  constructor(tabId: number) {
    this.#tabId = tabId;
    this.#abandoned.promise.catch(() => {});
  }

  async start(): Promise<void> {
    await new Promise<void>((resolve, reject) => {
      this.#abandoned.promise.catch(reject);
      this.#port.onDisconnect.addListener(() => {
        // The worker is gone, and cannot take the picker out of the page.
        this.ask('stop').catch(() => {});
        this.release();
      });
      this.#port.onMessage.addListener((message: FromLender) => {
        if (message.type === 'lent') resolve();
        else if (message.type === 'refused') reject(new Error(text('pickRefused', message.message)));
        else this.needed = true;
      });
      this.#tell({ type: 'borrow', tab: this.#tabId });
    });
    const { frameTree } = await this.#send<{ frameTree: { frame: { id: string } } }>('Page.getFrameTree');
    const world = { frameId: frameTree.frame.id, worldName: GROUP };
    this.#world = (
      await this.#send<{ executionContextId: number }>('Page.createIsolatedWorld', world)
    ).executionContextId;
    const words: PickerWords = {
      title: text('pickElements'),
      help: text('pickHelp'),
      keys: text('pickKeys'),
      picked: text('picked'),
      wholeFrame: text('pickWholeFrame'),
    };
    const { objectId = '' } = await this.#call({
      executionContextId: this.#world,
      functionDeclaration: `function (words) { ${await script('picker')}; return script.run(words) }`,
      arguments: [{ value: words }],
    });
    this.#picker = objectId;
    this.#tell({ type: 'started', picker: objectId });
    // The keys must go to the page, not the panel.
    await this.#send('Page.bringToFront');
  }

  /** The worker then removes the picker, as it does when the panel closes. Whatever still waits for the page fails. */
  release(): void {
    this.#send('Runtime.releaseObjectGroup', { objectGroup: `${GROUP}-nodes` }).catch(() => {});
    this.#port.disconnect();
    this.#abandoned.reject(new Error(text('pickLost')));
  }

  async ask<Name extends Plain>(
    name: Name,
    ...values: Parameters<Picker[Name]>
  ): Promise<Awaited<ReturnType<Picker[Name]>>> {
    const { value } = await this.#call({
      objectId: this.#picker,
      functionDeclaration: `function (...values) { return this.${name}(...values) }`,
      arguments: values.map((value) => ({ value })),
      returnByValue: true,
    });
    return value as Awaited<ReturnType<Picker[Name]>>;
  }

  /** No script can see into a closed shadow root, and a card field may be in one. */
  async openClosedRoots(): Promise<void> {
    const { objectId } = await this.#call({ objectId: this.#picker, functionDeclaration: '() => document' }, 'nodes');
    const { node } = await this.#send<{ node: DomNode }>('DOM.describeNode', { objectId, depth: -1, pierce: true });
    const closed = ({ children = [], shadowRoots = [], contentDocument, ...own }: DomNode): number[] => [
      ...(own.shadowRootType === 'closed' ? [own.backendNodeId] : []),
      ...[...shadowRoots, ...children, ...(contentDocument ? [contentDocument] : [])].flatMap(closed),
    ];
    const adopt = async (id: number) =>
      this.#call({
        objectId: this.#picker,
        functionDeclaration: 'function (root) { this.adoptRoot(root) }',
        arguments: [{ objectId: await this.#resolve(id, this.#world) }],
      });
    await Promise.all(closed(node).map(adopt));
  }

  /** What the page's own world says of the picked element's source. It may be anything. */
  async sourceClue(): Promise<unknown> {
    const asked = { objectId: this.#picker, functionDeclaration: 'function () { return this.element() }' };
    const { objectId } = await this.#call(asked, 'nodes');
    const { node } = await this.#send<{ node: DomNode }>('DOM.describeNode', { objectId });
    const { value } = await this.#call({
      objectId: await this.#resolve(node.backendNodeId),
      functionDeclaration: `function () { ${await script('picker-source')}; return script.run(this) }`,
      returnByValue: true,
      awaitPromise: false,
    });
    return value;
  }

  /** The whole window: a clipped screenshot would make the page jump. */
  async screenshot(): Promise<string> {
    return (await this.#send<{ data: string }>('Page.captureScreenshot', { optimizeForSpeed: true })).data;
  }

  async #resolve(backendNodeId: number, executionContextId?: number): Promise<string> {
    const params = { backendNodeId, executionContextId, objectGroup: `${GROUP}-nodes` };
    return (await this.#send<{ object: { objectId: string } }>('DOM.resolveNode', params)).object.objectId;
  }

  async #call(params: Record<string, unknown>, group?: 'nodes'): Promise<Answer['result']> {
    const all = { awaitPromise: true, objectGroup: group ? `${GROUP}-${group}` : GROUP, ...params };
    const { result, exceptionDetails } = await this.#send<Answer>('Runtime.callFunctionOn', all);
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return result;
  }

  async #send<Result>(method: string, params?: Record<string, unknown>): Promise<Result> {
    const answer = chrome.debugger.sendCommand({ tabId: this.#tabId }, method, params).catch((cause) => {
      throw new Error(text('pickLost'), { cause });
    });
    return (await Promise.race([answer, this.#abandoned.promise])) as Result;
  }

  #tell(message: ToLender): void {
    this.#port.postMessage(message);
  }
}

async function script(name: string): Promise<string> {
  return (await fetch(`/${name}.js`)).text();
}
