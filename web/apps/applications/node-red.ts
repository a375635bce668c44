// Node-RED: a flow editor drawn in SVG, with jQuery UI trays and widgets of its own.
import { join } from 'node:path';
import type { Application } from '../application.ts';
import type { Instance } from '../setup/instance.ts';
import type { Tabhand } from '../tabhand.ts';

interface FlowNode {
  id: string;
  type: string;
  name?: string;
  func?: string;
  payload?: string;
  payloadType?: string;
  once?: boolean;
}

const CODE = 'if (msg.payload > 3) {\n  msg.topic = "high";\n}\nreturn msg;';

function deployed(instance: Instance): Promise<FlowNode[]> {
  return instance.request('GET', '/flows');
}

async function editNode(tabhand: Tabhand, name: string): Promise<void> {
  await tabhand.do('wait', '--text', name);
  await tabhand.do('dblclick', `text=${name}`);
  await tabhand.do('wait', 'button=Done');
}

async function finishAndDeploy(tabhand: Tabhand): Promise<void> {
  await tabhand.do('click', 'button=Done');
  await tabhand.do('click', 'text=Deploy');
}

export const nodeRed: Application = {
  name: 'node-red',
  packages: { from: 'npm', names: ['node-red@4.1'] },

  async prepare(instance) {
    const settings = {
      uiHost: '127.0.0.1',
      flowFile: 'flows.json',
      credentialSecret: false,
      telemetry: { enabled: false, updateNotification: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { tours: false },
    };
    await instance.write('settings.js', `module.exports = ${JSON.stringify(settings)}`);
    const place = (x: number) => ({ z: 'tides', x, y: 100 });
    const flows = [
      { id: 'tides', type: 'tab', label: 'Tides' },
      {
        id: 'gauge',
        type: 'inject',
        name: 'Gauge',
        ...place(110),
        props: [{ p: 'payload' }],
        payload: 'low',
        payloadType: 'str',
        repeat: '',
        wires: [['rate']],
      },
      {
        id: 'rate',
        type: 'function',
        name: 'Classify',
        ...place(290),
        func: 'return msg;',
        outputs: 1,
        wires: [['log']],
      },
      { id: 'log', type: 'debug', name: 'Logbook', ...place(470), active: true, wires: [] },
    ];
    await instance.write('flows.json', JSON.stringify(flows));
  },

  start(instance) {
    const program = join(instance.packages, 'node_modules/node-red/red.js');
    return instance.serve(
      process.execPath,
      [program, '--userDir', instance.data, '--port', `${instance.port}`],
      '/flows',
    );
  },

  screens: [
    { name: 'flow', path: '/', shows: 'Logbook' },
    { name: 'inject form', path: '/', shows: 'Inject once after', reach: (tabhand) => editNode(tabhand, 'Gauge') },
    { name: 'function form', path: '/', shows: 'return msg', reach: (tabhand) => editNode(tabhand, 'Classify') },
  ],

  tasks: [
    {
      name: 'change a node and deploy',
      async perform(tabhand) {
        await tabhand.open('/');
        await editNode(tabhand, 'Gauge');
        await tabhand.do('form', 'Name=Harbour gauge', 'Inject once after=true');
        await finishAndDeploy(tabhand);
      },
      truth: async (instance) =>
        (await deployed(instance)).filter(({ id }) => id === 'gauge').map(({ name, once }) => [name, once]),
      wanted: [['Harbour gauge', true]],
    },
    {
      name: 'write a function in the code editor',
      async perform(tabhand) {
        await tabhand.open('/');
        await editNode(tabhand, 'Classify');
        await tabhand.do('fill', await tabhand.ref(/^Editor content/), CODE);
        await finishAndDeploy(tabhand);
      },
      truth: async (instance) => (await deployed(instance)).find(({ id }) => id === 'rate')?.func,
      wanted: CODE,
    },
    {
      name: 'drag a node from the palette',
      async perform(tabhand) {
        await tabhand.open('/', 'Logbook');
        await tabhand.do('drag', 'text=comment', '#red-ui-workspace-chart');
        await tabhand.do('click', 'text=Deploy');
      },
      truth: async (instance) => (await deployed(instance)).map(({ type }) => type).sort(),
      wanted: ['comment', 'debug', 'function', 'inject', 'tab'],
    },
  ],
};
