// JupyterLab: panels that a script lays out, with CodeMirror 6 editors and menus of its own.
import { type Application, PASSWORD } from '../application.ts';

export const jupyterlab: Application = {
  name: 'jupyterlab',
  packages: { from: 'conda-forge', names: ['jupyterlab=4'] },

  async prepare(instance) {
    const cells = [
      { id: 'title', cell_type: 'markdown', metadata: {}, source: '# Tide tables\nThe *spring* tide is the highest.' },
      {
        id: 'peak',
        cell_type: 'code',
        metadata: {},
        execution_count: 1,
        source: 'heights = [2.1, 3.4, 2.8]\nfor height in heights:\n    print("Metres", height)',
        outputs: [{ output_type: 'stream', name: 'stdout', text: 'Metres 2.1\nMetres 3.4\nMetres 2.8\n' }],
      },
    ];
    const kernelspec = { name: 'python3', display_name: 'Python 3', language: 'python' };
    await instance.write(
      'files/tides.ipynb',
      JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: { kernelspec }, cells }),
    );
    await instance.write('files/crew.txt', 'Skipper: Ines\nMate: Olav\nCook: Wen\n');
  },

  start(instance) {
    instance.env.JUPYTER_TOKEN = PASSWORD;
    const server = [
      '--no-browser',
      '--allow-root',
      '--ip=127.0.0.1',
      `--port=${instance.port}`,
      '--notebook-dir=files',
    ];
    const offline = [
      '--LabApp.news_url=None',
      '--LabApp.extension_manager=readonly',
      '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
    ];
    return instance.serve('jupyter-lab', [...server, ...offline], '/login');
  },

  async signIn(tabhand) {
    await tabhand.open('/login');
    await tabhand.do('form', `Password or token=${PASSWORD}`, '--submit', '#login_submit');
  },

  screens: [
    { name: 'launcher', path: '/lab', shows: 'Markdown File' },
    { name: 'notebook', path: '/lab/tree/tides.ipynb', shows: 'Metres 3 4' },
  ],

  tasks: [
    {
      name: 'change a line of a file and save it',
      async perform(tabhand) {
        await tabhand.open('/lab/workspaces/editing/tree/crew.txt', 'Ln 1, Col 1');
        await tabhand.do('fill', '.jp-FileEditor [role=textbox]', '--replace', 'Olav', 'Marit');
        await tabhand.do('click', await tabhand.ref('File', 'menuitem'));
        await tabhand.do('click', await tabhand.ref(/^Save Text(?! As)/, 'menuitem'));
      },
      truth: (instance) => instance.read('files/crew.txt'),
      wanted: 'Skipper: Ines\nMate: Marit\nCook: Wen\n',
    },
  ],
};
