// MediaWiki: server-rendered pages, with OOUI's widgets in its forms.
import { mkdir, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { type Application, PASSWORD } from '../application.ts';
import type { Instance } from '../setup/instance.ts';
import { setUpPhp } from '../setup/php.ts';

const ARTICLE = '== Berths ==\n{| class="wikitable"\n! Berth !! Depth\n|-\n| rowspan="2" | North || 12\n|-\n| 9\n|}';

const rootOf = (instance: Instance) => join(instance.packages, 'usr/share/mediawiki');

export const mediawiki: Application = {
  name: 'mediawiki',
  packages: { from: 'debian', names: ['mediawiki', 'php-cli', 'php-sqlite3', 'php-intl'] },

  async prepare(instance) {
    const root = rootOf(instance);
    // Debian links these into system folders.
    for (const name of ['LocalSettings.php', 'extensions', 'images']) await rm(join(root, name), { force: true });
    await symlink('extensions-core', join(root, 'extensions'));
    await mkdir(join(instance.data, 'db'));
    const database = ['--dbtype=sqlite', `--dbpath=${instance.data}/db`, '--dbname=wiki'];
    const site = [`--confpath=${instance.data}`, '--scriptpath=', '--skins=Vector', '--extensions=WikiEditor'];
    const installer = join(root, 'maintenance/install.php');
    await instance.run(
      await setUpPhp(instance),
      installer,
      ...database,
      ...site,
      `--pass=${PASSWORD}`,
      'Harbour',
      'Admin',
    );
  },

  async start(instance) {
    const settings = `<?php require '${instance.data}/LocalSettings.php';
      $wgServer = '${instance.origin}'; $wgPingback = false; $wgEnableEmail = false;`;
    instance.env.MW_CONFIG_FILE = await instance.write('settings.php', settings);
    const args = ['-S', `127.0.0.1:${instance.port}`, '-t', rootOf(instance)];
    await instance.serve(await setUpPhp(instance), args, '/index.php?title=Main_Page');
  },

  async signIn(tabhand) {
    await tabhand.open('/index.php?title=Special:UserLogin');
    await tabhand.do('form', 'Username=Admin', `Password=${PASSWORD}`, '--submit', 'Log in');
  },

  screens: [
    { name: 'article', path: '/index.php?title=Main_Page', shows: 'Getting started' },
    { name: 'editor', path: '/index.php?title=Main_Page&action=edit', shows: 'Special characters' },
    { name: 'preferences', path: '/index.php?title=Special:Preferences', shows: 'Basic information' },
    { name: 'recent changes', path: '/index.php?title=Special:RecentChanges', shows: 'Active filters' },
  ],

  tasks: [
    {
      name: 'write an article',
      async perform(tabhand) {
        await tabhand.open('/index.php?title=Berths&action=edit');
        await tabhand.do('fill', await tabhand.ref('Wikitext source editor'), ARTICLE);
        await tabhand.do('form', 'Summary=First survey', 'Watch this page=false', '--submit', 'Save page');
      },
      truth: (instance) =>
        instance.sqlite(
          'db/wiki.sqlite',
          `SELECT CAST(old_text AS TEXT), (SELECT count(*) FROM watchlist) FROM text ORDER BY old_id DESC LIMIT 1`,
        ),
      wanted: [[ARTICLE, 0]],
    },
    {
      name: 'set preferences on two tabs',
      async perform(tabhand) {
        await tabhand.open('/index.php?title=Special:Preferences');
        await tabhand.do('click', await tabhand.ref('Editing', 'tab'));
        await tabhand.do('select', 'label=Edit area font style', 'Serif font');
        await tabhand.do('click', await tabhand.ref('Recent changes', 'tab'));
        await tabhand.do(
          'form',
          'Days to show in recent changes=12',
          'Hide minor edits from recent changes=true',
          '--submit',
          'Save',
        );
      },
      truth: (instance) =>
        instance.sqlite(
          'db/wiki.sqlite',
          `SELECT CAST(up_value AS TEXT) FROM user_properties
          WHERE CAST(up_property AS TEXT) IN ('editfont', 'hideminor', 'rcdays') ORDER BY up_property`,
        ),
      wanted: [['serif'], ['1'], ['12']],
    },
  ],
};
