// WordPress: list tables on jQuery, and a block editor in React.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Application, PASSWORD } from '../application.ts';
import type { Instance } from '../setup/instance.ts';
import { setUpPhp } from '../setup/php.ts';
import type { Tabhand } from '../tabhand.ts';

const rootOf = (instance: Instance) => join(instance.packages, 'usr/share/wordpress');

async function query(instance: Instance, statement: string, database = 'wordpress'): Promise<string[][]> {
  const client = join(instance.packages, 'usr/bin/mariadb');
  const options = ['--no-defaults', `--socket=${instance.data}/mariadb.sock`, '--user=root', '--skip-column-names'];
  const lines = await instance.run(client, ...options, `--execute=${statement}`, database);
  return lines.split('\n').flatMap((line) => (line ? [line.split('\t')] : []));
}

function databaseOptions(instance: Instance): string[] {
  return [
    '--no-defaults',
    `--basedir=${instance.packages}/usr`,
    `--datadir=${instance.data}/db`,
    `--user=${instance.env.USER}`,
  ];
}

/** Starts the database, points WordPress at it, and answers with the path of PHP. */
async function startDatabase(instance: Instance): Promise<string> {
  const php = await setUpPhp(instance);
  const args = [...databaseOptions(instance), '--skip-networking', `--socket=${instance.data}/mariadb.sock`];
  const answers = () => query(instance, 'SELECT 1', 'mysql').then(Boolean, () => false);
  await instance.serve(join(instance.packages, 'usr/sbin/mariadbd'), args, answers);
  const constants = {
    DB_NAME: 'wordpress',
    DB_USER: 'root',
    DB_PASSWORD: '',
    DB_HOST: 'localhost',
    DB_CHARSET: 'utf8mb4',
    WP_HOME: instance.origin,
    WP_SITEURL: instance.origin,
    WP_DEFAULT_THEME: 'twentytwentyone',
    WP_HTTP_BLOCK_EXTERNAL: true,
    DISABLE_WP_CRON: true,
  };
  const definitions = Object.entries(constants).map(([name, value]) => `define('${name}', ${JSON.stringify(value)});`);
  const config = `<?php ${definitions.join(' ')} $table_prefix = 'wp_'; require ABSPATH . 'wp-settings.php';`;
  await writeFile(join(rootOf(instance), 'wp-config.php'), config);
  return php;
}

async function addBlock(tabhand: Tabhand, name: string): Promise<void> {
  await tabhand.do('click', await tabhand.ref('Toggle block inserter'));
  await tabhand.do('click', await tabhand.ref(name, 'option'));
}

export const wordpress: Application = {
  name: 'wordpress',
  packages: {
    from: 'debian',
    names: [
      'wordpress',
      'wordpress-theme-twentytwentyone',
      'mariadb-server',
      'php-cli',
      'php-mysql',
      'php-gd',
      'php-xml',
      'php-mbstring',
    ],
  },

  async prepare(instance) {
    await setUpPhp(instance);
    await mkdir(join(instance.data, 'db'));
    const installer = join(instance.packages, 'usr/bin/mariadb-install-db');
    await instance.run(installer, ...databaseOptions(instance), '--auth-root-authentication-method=normal');
    const php = await startDatabase(instance);
    await query(instance, 'CREATE DATABASE wordpress', 'mysql');
    const records = `<?php
      const WP_INSTALLING = true;
      function wp_mail() {}
      require '${rootOf(instance)}/wp-load.php';
      require ABSPATH . 'wp-admin/includes/upgrade.php';
      wp_install('Port News', 'admin', 'admin@example.test', false, '', '${PASSWORD}');
      update_option('show_avatars', 0);
      update_option('permalink_structure', '');
      for ($n = 1; $n <= 12; $n++) wp_insert_post(['post_title' => "Notice $n", 'post_status' => 'publish', 'post_author' => 1,
        'post_content' => "<!-- wp:paragraph --><p>Lock $n is closed today.</p><!-- /wp:paragraph -->"]);
      update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => date('c')]);
      imagepng(imagecreatetruecolor(320, 200), 'quay.png');`;
    await instance.run(php, await instance.write('records.php', records));
  },

  async start(instance) {
    const php = await startDatabase(instance);
    await instance.serve(php, ['-S', `127.0.0.1:${instance.port}`, '-t', rootOf(instance)], '/wp-login.php');
  },

  async signIn(tabhand) {
    await tabhand.open('/wp-login.php');
    await tabhand.do('form', 'Username or Email Address=admin', `Password=${PASSWORD}`, '--submit', 'Log In');
  },

  screens: [
    { name: 'dashboard', path: '/wp-admin/', shows: 'Quick Draft' },
    { name: 'post list', path: '/wp-admin/edit.php', shows: 'Notice 1' },
    { name: 'block editor', path: '/wp-admin/post.php?post=5&action=edit', shows: 'is closed today' },
    { name: 'settings', path: '/wp-admin/options-general.php', shows: 'Site Title' },
  ],

  tasks: [
    {
      name: 'publish a post with a list, a table, an image and tags',
      async perform(tabhand, instance) {
        await tabhand.open('/wp-admin/post-new.php', 'Publish');
        await tabhand.do('fill', await tabhand.ref('Add title'), 'Winter timetable');
        await tabhand.do('click', await tabhand.ref('Add default block'));
        await tabhand.do('fill', await tabhand.ref(/^Empty block/), 'Ferries leave earlier.');
        await addBlock(tabhand, 'List');
        await tabhand.do('fill', await tabhand.ref('List text'), 'Bring a coat');
        await tabhand.do('click', await tabhand.ref('Paragraph block'));
        await addBlock(tabhand, 'Table');
        await tabhand.do('form', 'Column count=1', 'Row count=1', '--submit', 'Create Table');
        await tabhand.do('fill', await tabhand.ref('Body cell text'), 'Pier 2');
        await addBlock(tabhand, 'Image');
        await tabhand.do('upload', 'button=Upload', join(instance.data, 'quay.png'));
        await tabhand.do('click', await tabhand.ref('Settings', 'button'));
        await tabhand.do('click', await tabhand.ref(/^Post( \(selected\))?$/, 'button'));
        await tabhand.do('click', await tabhand.ref('Tags', 'button'));
        await tabhand.do('fill', await tabhand.ref(/^Add New Tag$/i), 'ferry,winter,');
        await tabhand.do('click', await tabhand.ref('Publish', 'button'));
        await tabhand.do('click', '.editor-post-publish-panel .editor-post-publish-button');
        await tabhand.do('wait', '--text', 'is now live');
      },
      async truth(instance) {
        const post = "FROM wp_posts WHERE post_title = 'Winter timetable' AND post_status = 'publish'";
        const content = (await query(instance, `SELECT post_content ${post}`)).join();
        const tags = await query(
          instance,
          `SELECT name FROM wp_terms JOIN wp_term_taxonomy USING (term_id) JOIN wp_term_relationships USING (term_taxonomy_id)
          WHERE taxonomy = 'post_tag' AND object_id IN (SELECT ID ${post}) ORDER BY name`,
        );
        return [content.match(/<(p|li|td)>[^<]+|<img(?= src="[^"]*quay)/g)?.sort(), tags.flat()];
      },
      wanted: [
        ['<img', '<li>Bring a coat', '<p>Ferries leave earlier.', '<td>Pier 2'],
        ['ferry', 'winter'],
      ],
    },
    {
      name: 'add a user',
      async perform(tabhand) {
        await tabhand.open('/wp-admin/user-new.php');
        const fields = [
          'Username (required)=marit',
          'Email (required)=marit@example.test',
          'Role=Editor',
          '#send_user_notification=false',
        ];
        await tabhand.do('form', ...fields, '--submit', 'Add New User');
      },
      truth: (instance) =>
        query(
          instance,
          `SELECT user_login, user_email, meta_value LIKE '%"editor"%' FROM wp_users JOIN wp_usermeta ON user_id = ID
          WHERE ID > 1 AND meta_key = 'wp_capabilities'`,
        ),
      wanted: [['marit', 'marit@example.test', '1']],
    },
    {
      name: 'read the user table',
      async perform(tabhand) {
        await tabhand.open('/wp-admin/users.php');
        return tabhand.columns('.wp-list-table', 'Username', 'Email');
      },
      truth: (instance) => query(instance, 'SELECT user_login, user_email FROM wp_users ORDER BY 1'),
    },
  ],
};
