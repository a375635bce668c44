// Fetches an application's packages into a folder of its own. Nothing is installed on the system.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { outputOf } from './programs.ts';

export interface Packages {
  from: keyof typeof FETCHERS;
  names: string[];
}

const FETCHERS = {
  'conda-forge': (folder: string, names: string[]) =>
    outputOf('micromamba', [
      'create',
      '--yes',
      '--quiet',
      '--override-channels',
      '-c',
      'conda-forge',
      '-p',
      folder,
      ...names,
    ]),
  npm: (folder: string, names: string[]) =>
    outputOf('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', folder, ...names]),
  pypi: (folder: string, names: string[]) =>
    outputOf('python3', ['-m', 'pip', 'install', '--quiet', '--only-binary=:all:', '--target', folder, ...names]),
  debian: unpackDebian,
};

/** These are found by their place beside the application, so the system's own copies would not do. */
const ALWAYS_UNPACKED = /^(php|libjs-|mariadb-|mediawiki|wordpress)/;
const WEB_SERVER = /apache|^libapr/;

async function unpackDebian(folder: string, names: string[]): Promise<void> {
  const missingOn = async (system: string[]) => {
    const plan = await outputOf('apt-get', [...system, '--simulate', '--no-install-recommends', 'install', ...names]);
    return plan.match(/(?<=^Inst )\S+/gm) ?? [];
  };
  const onEmptySystem = await missingOn(['-o', 'Dir::State::status=/dev/null']);
  const needed = new Set([...(await missingOn([])), ...onEmptySystem.filter((name) => ALWAYS_UNPACKED.test(name))]);
  const archives = join(folder, 'archives');
  await mkdir(archives, { recursive: true });
  await outputOf('apt-get', ['download', ...[...needed].filter((name) => !WEB_SERVER.test(name))], { cwd: archives });
  for (const archive of await readdir(archives)) await outputOf('dpkg', ['--extract', join(archives, archive), folder]);
  await rm(archives, { recursive: true });
}

export async function fetchPackages(packages: Packages, folder: string): Promise<void> {
  const stamp = `${folder}.json`;
  const wanted = JSON.stringify(packages);
  if (existsSync(stamp) && (await readFile(stamp, 'utf8')) === wanted) return;
  console.error(`Fetching ${packages.names.join(', ')} from ${packages.from} into ${folder}`);
  await rm(stamp, { force: true });
  await rm(folder, { recursive: true, force: true });
  await FETCHERS[packages.from](folder, packages.names);
  await writeFile(stamp, wanted);
}
