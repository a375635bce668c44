// Gitea: Fomantic UI's dropdowns, a board on SortableJS, and Monaco.
import { type Application, PASSWORD } from '../application.ts';
import type { Instance } from '../setup/instance.ts';

const REPOSITORY = '/ines/harbour';
const RATES = Array.from({ length: 900 }, (_, line) => `berth_${line + 1} = ${(line * 37) % 1000}\n`).join('');

interface Issue {
  title: string;
  body: string;
  labels: { name: string }[];
  milestone: { title: string } | null;
  assignees: { login: string }[] | null;
  assets: { name: string }[];
}

function api<Answer>(instance: Instance, method: string, path: string, body?: unknown): Promise<Answer> {
  return instance.request(method, `/api/v1${path}`, { authorization: `Basic ${btoa(`ines:${PASSWORD}`)}` }, body);
}

function query(instance: Instance, statement: string): Promise<unknown[][]> {
  return instance.sqlite('data/gitea.db', statement);
}

async function configure(instance: Instance): Promise<void> {
  instance.env.GITEA_WORK_DIR = instance.data;
  const sections = {
    DEFAULT: { RUN_USER: instance.env.USER, I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: true },
    server: {
      HTTP_ADDR: '127.0.0.1',
      HTTP_PORT: instance.port,
      ROOT_URL: instance.origin,
      DISABLE_SSH: true,
      OFFLINE_MODE: true,
      GRACEFUL_HAMMER_TIME: '1s',
    },
    database: { DB_TYPE: 'sqlite3' },
    // The API checks the password at each call, and the default hash takes most of a second.
    security: { INSTALL_LOCK: true, PASSWORD_HASH_ALGO: 'pbkdf2$1000$50' },
    'cron.update_checker': { ENABLED: false },
  };
  const lines = Object.entries(sections).flatMap(([section, settings]) => [
    `[${section}]`,
    ...Object.entries(settings).map(([name, value]) => `${name} = ${value}`),
  ]);
  await instance.write('custom/conf/app.ini', lines.join('\n'));
}

export const gitea: Application = {
  name: 'gitea',
  packages: { from: 'conda-forge', names: ['gitea=1.25'] },

  async prepare(instance) {
    await configure(instance);
    await instance.run('gitea', 'migrate');
    for (const user of ['ines', 'olav']) {
      const account = [`--username=${user}`, `--password=${PASSWORD}`, `--email=${user}@example.test`];
      await instance.run('gitea', 'admin', 'user', 'create', ...account, '--must-change-password=false');
    }
    await gitea.start(instance);
    await api(instance, 'POST', '/user/repos', { name: 'harbour', auto_init: true, issue_labels: 'Default' });
    const add = (method: string, path: string, body: unknown) =>
      api(instance, method, `/repos${REPOSITORY}/${path}`, body);
    await add('PUT', 'collaborators/olav', { permission: 'write' });
    for (const title of ['Spring', 'Autumn']) await add('POST', 'milestones', { title });
    for (let number = 1; number <= 60; number++)
      await add('POST', 'issues', { title: `Buoy ${(number * 17) % 97} is adrift`, labels: [1 + (number % 7)] });
    await add('POST', 'contents/rates.py', { content: btoa(RATES) });
    // The API has no boards.
    await query(
      instance,
      "INSERT INTO project (id, title, repo_id, creator_id, type, board_type, card_type, is_closed) VALUES (1, 'Repairs', 1, 1, 2, 0, 0, 0)",
    );
    await query(
      instance,
      `INSERT INTO project_board (id, title, "default", sorting, project_id, creator_id)
      VALUES (1, 'Reported', 1, 0, 1, 1), (2, 'Planned', 0, 1, 1, 1), (3, 'Under way', 0, 2, 1, 1), (4, 'Checked', 0, 3, 1, 1), (5, 'Repaired', 0, 4, 1, 1)`,
    );
    await query(
      instance,
      'INSERT INTO project_issue (issue_id, project_id, project_board_id, sorting) VALUES (1, 1, 1, 0), (2, 1, 1, 1), (3, 1, 1, 2)',
    );
  },

  async start(instance) {
    await configure(instance);
    await instance.serve('gitea', ['web'], '/api/v1/version');
  },

  async signIn(tabhand) {
    await tabhand.open('/user/login');
    await tabhand.do('form', 'Username or Email Address=ines', `Password=${PASSWORD}`, '--submit', 'Sign In');
  },

  screens: [
    { name: 'repository', path: REPOSITORY, shows: 'rates py' },
    { name: 'issue list', path: `${REPOSITORY}/issues`, shows: 'is adrift' },
    { name: 'issue page', path: `${REPOSITORY}/issues/1`, shows: 'Milestone' },
    { name: 'board', path: `${REPOSITORY}/projects/1`, shows: 'Under way' },
  ],

  tasks: [
    {
      name: 'open an issue with labels, milestone, assignee and a file',
      async perform(tabhand, instance) {
        await tabhand.open(`${REPOSITORY}/issues/new`);
        await tabhand.do('form', 'Title=Crane 4 is stuck', 'Leave a comment=It stopped at noon.');
        await tabhand.do('select', await tabhand.ref(/^Labels/), 'bug', 'help wanted');
        await tabhand.do('select', await tabhand.ref(/^Milestone(?!s)/), 'Autumn');
        await tabhand.do('select', await tabhand.ref(/^Assignees/), 'olav');
        await tabhand.do('upload', await tabhand.ref(/^Drop files/), await instance.write('crane.txt', 'Error 12'));
        await tabhand.do('click', 'button=Create Issue');
      },
      async truth(instance) {
        const [issue] = await api<Issue[]>(instance, 'GET', `/repos${REPOSITORY}/issues?limit=1`);
        const names = (things: { name: string }[] = []) => things.map(({ name }) => name);
        return [
          issue?.title,
          issue?.body,
          names(issue?.labels),
          issue?.milestone?.title,
          issue?.assignees?.map(({ login }) => login),
          names(issue?.assets),
        ];
      },
      wanted: ['Crane 4 is stuck', 'It stopped at noon.', ['bug', 'help wanted'], 'Autumn', ['olav'], ['crane.txt']],
    },
    {
      name: 'add a label, and ask for it again',
      async perform(tabhand) {
        await tabhand.open(`${REPOSITORY}/issues/7`);
        await tabhand.do('select', await tabhand.ref(/^Labels/), 'question');
        await tabhand.open(`${REPOSITORY}/issues/7`);
        await tabhand.do('select', await tabhand.ref(/^Labels/), 'question');
      },
      truth: async (instance) =>
        (await api<Issue>(instance, 'GET', `/repos${REPOSITORY}/issues/7`)).labels.map(({ name }) => name),
      wanted: ['bug', 'question'],
    },
    {
      name: 'read every issue, page by page',
      async perform(tabhand) {
        await tabhand.open(`${REPOSITORY}/issues?q=adrift&sort=oldest`);
        const titles = [];
        for (let page = 1; page <= 3; page++) {
          if (page > 1) await tabhand.do('click', 'text=Next');
          titles.push(...((await tabhand.do('get', 'text')).match(/Buoy \d+ is adrift/g) ?? []));
        }
        return titles.sort();
      },
      truth: async (instance) => (await query(instance, 'SELECT name FROM issue WHERE id <= 60')).flat().sort(),
    },
    {
      name: 'move cards on a board',
      async perform(tabhand) {
        await tabhand.open(`${REPOSITORY}/projects/1`);
        const column = (id: number) => `.project-column[data-id="${id}"] .cards`;
        await tabhand.do('drag', '.issue-card[data-issue="1"]', column(2));
        await tabhand.do('drag', '.issue-card[data-issue="3"]', column(5));
      },
      truth: async (instance) =>
        (await query(instance, 'SELECT project_board_id FROM project_issue ORDER BY issue_id')).flat(),
      wanted: [2, 1, 5],
    },
    {
      name: 'change one line of 900, with Find and Replace',
      async perform(tabhand) {
        await tabhand.open(`${REPOSITORY}/_edit/main/rates.py`);
        await tabhand.do('wait', '.monaco-editor .view-line:first-child');
        await tabhand.do('wait', '--gone', '.editor-loading');
        await tabhand.do('focus', await tabhand.ref(/^Editor content/));
        await tabhand.do('press', 'Control+f');
        await tabhand.do('fill', await tabhand.ref('Find', 'textbox'), 'berth_700 = 863');
        await tabhand.do('click', await tabhand.ref('Toggle Replace'));
        await tabhand.do('fill', await tabhand.ref('Replace', 'textbox'), 'berth_700 = 5');
        await tabhand.do('click', await tabhand.ref(/^Replace All/));
        await tabhand.do('click', 'button=Commit Changes');
      },
      async truth(instance) {
        const { content } = await api<{ content: string }>(instance, 'GET', `/repos${REPOSITORY}/contents/rates.py`);
        const lines = atob(content).split('\n');
        const before = RATES.split('\n');
        return [lines.length, lines.filter((line, index) => line !== before[index]).slice(0, 3)];
      },
      wanted: [901, ['berth_700 = 5']],
    },
  ],
};
