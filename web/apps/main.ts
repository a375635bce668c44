// `cargo xtask apps` runs this twice: with `--fetch` and the network, and then with `--binary` and none.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Application } from './application.ts';
import { APPLICATIONS } from './applications/index.ts';
import { describeScreen, describeTask, passes, type Results, summary } from './report.ts';
import { Instance, packagesOf } from './setup/instance.ts';
import { fetchPackages } from './setup/packages.ts';
import { messageOf } from './setup/programs.ts';
import { Tabhand } from './tabhand.ts';
import { tryScreen, tryTask } from './trials.ts';

const { values: options, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    fetch: { type: 'boolean' },
    binary: { type: 'string' },
    out: { type: 'string' },
    only: { type: 'string' },
  },
});

function named(name: string): Application {
  const application = APPLICATIONS.find((known) => known.name === name);
  if (application) return application;
  throw new Error(
    `there is no application "${name}": name some of ${APPLICATIONS.map((known) => known.name).join(', ')}`,
  );
}

async function tryApplication(application: Application, binary: string, out: string): Promise<Results> {
  const results: Results = { name: application.name, screens: [], tasks: [] };
  const isChosen = ({ name }: { name: string }) => new RegExp(options.only ?? '').test(name);
  const screens = application.screens.filter(isChosen);
  const tasks = application.tasks.filter(isChosen);
  if (screens.length + tasks.length === 0) return results;

  const folder = join(out, application.name);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const instance = await Instance.of(application, join(folder, 'server.log'));
  const tabhand = await Tabhand.start(binary, instance.origin, join(folder, 'transcript.txt'));
  const stop = () => Promise.all([tabhand.stop(), instance.stop()]);
  // The servers are in process groups of their own, which Ctrl-C does not reach.
  const interrupt = () => stop().finally(() => process.exit(130));
  process.once('SIGINT', interrupt);
  console.log(application.name);
  try {
    await instance.start();
    await application.signIn?.(tabhand);
    if (tabhand.failures.length > 0) throw new Error(`signing in failed: ${tabhand.failures.join('; ')}`);
    for (const screen of screens) {
      const result = await tryScreen(screen, tabhand, instance, join(folder, screen.name.replaceAll(' ', '-')));
      results.screens.push(result);
      console.log(describeScreen(result));
    }
    for (const task of tasks) {
      const result = await tryTask(task, tabhand, instance);
      results.tasks.push(result);
      console.log(describeTask(result));
    }
  } catch (error) {
    results.error = messageOf(error);
    console.log(`  broke off: ${results.error}`);
  }
  process.off('SIGINT', interrupt);
  await stop();
  await writeFile(join(folder, 'results.json'), JSON.stringify(results, null, 2));
  return results;
}

async function main(): Promise<boolean> {
  const chosen = names.length > 0 ? names.map(named) : APPLICATIONS;
  if (options.fetch) {
    for (const application of chosen) await fetchPackages(application.packages, packagesOf(application));
    return true;
  }
  if (!options.binary || !options.out) throw new Error('give --fetch, or --binary and --out');
  const all: Results[] = [];
  for (const application of chosen) all.push(await tryApplication(application, options.binary, options.out));
  const tried = all.filter(({ screens, tasks, error }) => screens.length + tasks.length > 0 || error);
  if (tried.length === 0) throw new Error(`no screen or task has a name like "${options.only}"`);
  console.log(`\n${summary(tried)}\n\nViews, pictures and transcripts are in ${options.out}`);
  return tried.every(passes);
}

try {
  process.exitCode = (await main()) ? 0 : 1;
} catch (error) {
  console.error(`error: ${messageOf(error)}`);
  process.exitCode = 2;
}
