// Runs the PHP that was unpacked from Debian's packages.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Instance } from './instance.ts';

/** Those that others need come first. */
const EXTENSIONS =
  'ctype iconv fileinfo tokenizer mbstring intl xml dom simplexml xmlreader xmlwriter gd pdo pdo_sqlite sqlite3 mysqlnd mysqli';

async function entryIn(folder: string, pattern: RegExp): Promise<string> {
  const entry = (await readdir(folder)).find((name) => pattern.test(name));
  if (!entry) throw new Error(`${folder} has nothing like ${pattern}`);
  return join(folder, entry);
}

/** Writes its settings, and answers with the program's path. */
export async function setUpPhp(instance: Instance): Promise<string> {
  const usr = join(instance.packages, 'usr');
  const modules = await entryIn(join(usr, 'lib/php'), /^\d{8}$/);
  const present = await readdir(modules);
  const settings = [
    `extension_dir=${modules}`,
    ...EXTENSIONS.split(' ').flatMap((name) => (present.includes(`${name}.so`) ? `extension=${name}` : [])),
    'zend_extension=opcache',
    'opcache.enable_cli=1',
    'display_errors=0',
    `include_path=.:${usr}/share/php`,
    `sys_temp_dir=${instance.data}`,
    `mysqli.default_socket=${instance.data}/mariadb.sock`,
  ];
  instance.env.PHPRC = await instance.write('php.ini', settings.join('\n'));
  instance.env.PHP_INI_SCAN_DIR = '';
  instance.env.PHP_CLI_SERVER_WORKERS = '3';
  instance.env.LD_LIBRARY_PATH = await entryIn(join(usr, 'lib'), /-linux-gnu$/).catch(() => '');
  return entryIn(join(usr, 'bin'), /^php\d/);
}
