// Django's admin site, on its own users and groups: server-rendered forms with small scripts.
import { type Application, PASSWORD } from '../application.ts';
import type { Instance } from '../setup/instance.ts';

function manage(instance: Instance, ...args: string[]): Promise<string> {
  instance.env.PYTHONPATH = instance.packages;
  return instance.run('python3', 'manage.py', ...args);
}

const query = (statement: string) => (instance: Instance) => instance.sqlite('db.sqlite3', statement);

export const django: Application = {
  name: 'django',
  packages: { from: 'pypi', names: ['django==5.2.*'] },

  async prepare(instance) {
    instance.env.PYTHONPATH = instance.packages;
    await instance.run('python3', '-m', 'django', 'startproject', 'office', '.');
    await manage(instance, 'migrate');
    const records = `from django.contrib.auth.models import Group, User
User.objects.create_superuser('admin', 'admin@example.test', '${PASSWORD}')
for name in ['Buyers', 'Editors', 'Pilots']: Group.objects.create(name=name)
for n in range(1, 25): User.objects.create(username=f'clerk{n:02}', email=f'clerk{n}@example.test', last_name=f'Berg {n * 7}')`;
    await manage(instance, 'shell', '--command', records);
  },

  start(instance) {
    instance.env.PYTHONPATH = instance.packages;
    return instance.serve(
      'python3',
      ['manage.py', 'runserver', '--noreload', `127.0.0.1:${instance.port}`],
      '/admin/login/',
    );
  },

  async signIn(tabhand) {
    await tabhand.open('/admin/');
    await tabhand.do('form', 'Username=admin', `Password=${PASSWORD}`, '--submit', 'Log in');
  },

  screens: [
    { name: 'start page', path: '/admin/', shows: 'Recent actions' },
    { name: 'user list', path: '/admin/auth/user/', shows: 'clerk01' },
    { name: 'user form', path: '/admin/auth/user/2/change/', shows: 'Available groups' },
    { name: 'group form', path: '/admin/auth/group/add/', shows: 'Available permissions' },
  ],

  tasks: [
    {
      name: 'edit a user and move a group to the chosen list',
      async perform(tabhand) {
        await tabhand.open('/admin/auth/user/2/change/');
        await tabhand.do('form', 'First name=Ines', 'Staff status=true', 'Active=false');
        await tabhand.do('select', await tabhand.ref(/^Available groups/, 'listbox'), 'Pilots');
        await tabhand.do('click', await tabhand.ref('Choose selected groups'));
        await tabhand.do('click', 'button=Save');
      },
      truth: query(`SELECT first_name, is_staff, is_active, name FROM auth_user
        JOIN auth_user_groups ON user_id = auth_user.id JOIN auth_group ON auth_group.id = group_id`),
      wanted: [['Ines', 1, 0, 'Pilots']],
    },
    {
      name: 'delete two users by a bulk action',
      async perform(tabhand) {
        await tabhand.open('/admin/auth/user/');
        await tabhand.do('check', await tabhand.ref(/clerk22$/, 'checkbox'));
        await tabhand.do('check', await tabhand.ref(/clerk24$/, 'checkbox'));
        await tabhand.do('form', 'Action=Delete selected users', '--submit', 'Go');
        await tabhand.do('click', await tabhand.ref(/^Yes, I.m sure/));
      },
      truth: query("SELECT username FROM auth_user WHERE username >= 'clerk21' ORDER BY 1"),
      wanted: [['clerk21'], ['clerk23']],
    },
    {
      name: 'read the user table',
      async perform(tabhand) {
        await tabhand.open('/admin/auth/user/');
        return tabhand.columns('#result_list', 'Username', 'Email address');
      },
      truth: query('SELECT username, email FROM auth_user ORDER BY 1'),
    },
  ],
};
