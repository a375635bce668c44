// One application's folders, port and servers.
import { type ChildProcess, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { homedir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import type { Application } from '../application.ts';
import { outputOf, waitUntil } from './programs.ts';

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'tabhand', 'apps');

export function packagesOf(application: Application): string {
  return join(CACHE, application.name, 'packages');
}

async function freePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const address = listener.address();
  await once(listener.close(), 'close');
  if (address === null || typeof address === 'string') throw new Error('no port is free');
  return address.port;
}

/** Two runs would replace each other's data. A socket is a lock that ends with its process. */
async function claim(name: string): Promise<void> {
  const path = join(CACHE, name, 'in-use');
  const other = connect(path);
  const isInUse = await once(other, 'connect').then(Boolean, () => false);
  other.destroy();
  if (isInUse) throw new Error(`another run is using ${name}: try again when it has ended`);
  await rm(path, { force: true });
  await once(
    createServer((asker) => asker.destroy())
      .listen(path)
      .unref(),
    'listening',
  );
}

export class Instance {
  readonly packages: string;
  /** At the same path in every run, since applications store it. */
  readonly data: string;
  readonly origin: string;
  /** All that its programs get of an environment. */
  readonly env: NodeJS.ProcessEnv;
  private readonly servers: ChildProcess[] = [];

  private constructor(
    private readonly application: Application,
    readonly port: number,
    private readonly log: string,
  ) {
    this.packages = packagesOf(application);
    this.data = join(CACHE, application.name, 'data');
    this.origin = `http://127.0.0.1:${port}`;
    const PATH = `${this.packages}/bin:${process.env.PATH}`;
    this.env = { PATH, HOME: this.data, USER: userInfo().username, LANG: 'C.UTF-8' };
  }

  static async of(application: Application, log: string): Promise<Instance> {
    return new Instance(application, await freePort(), log);
  }

  /** Starts it on a fresh copy of the prepared data, which is made anew when its recipe has changed. */
  async start(): Promise<void> {
    await claim(this.application.name);
    const { packages, prepare } = this.application;
    const recipe = createHash('sha256').update(JSON.stringify(packages) + prepare.toString());
    const prepared = `${this.data}-${recipe.digest('hex').slice(0, 12)}`;
    await rm(this.data, { recursive: true, force: true });
    if (!existsSync(prepared)) {
      await mkdir(this.data, { recursive: true });
      await this.application.prepare(this);
      await this.stop();
      await rename(this.data, prepared);
    }
    await outputOf('cp', ['-a', prepared, this.data]);
    await this.application.start(this);
  }

  async stop(): Promise<void> {
    for (const server of this.servers.splice(0).reverse()) {
      if (server.pid === undefined || hasEnded(server)) continue;
      const ended = once(server, 'exit');
      // The whole group, since PHP and Jupyter have workers of their own.
      const group = -server.pid;
      process.kill(group, 'SIGTERM');
      const impatience = setTimeout(() => process.kill(group, 'SIGKILL'), 20_000);
      await ended;
      clearTimeout(impatience);
    }
  }

  run(program: string, ...args: string[]): Promise<string> {
    return outputOf(program, args, { cwd: this.data, env: this.env });
  }

  /** `ready` is a path that answers once the server is up, or a test of that. */
  async serve(program: string, args: string[], ready: string | (() => Promise<boolean>)): Promise<void> {
    const log = openSync(this.log, 'a');
    const server = spawn(program, args, { cwd: this.data, env: this.env, detached: true, stdio: ['ignore', log, log] });
    closeSync(log);
    await once(server, 'spawn');
    this.servers.push(server);
    await waitUntil(`${program} to start`, async () => {
      if (hasEnded(server)) throw new Error(`${program} ended: see ${this.log}`);
      if (typeof ready !== 'string') return ready();
      return fetch(this.origin + ready).then(
        (answer) => answer.ok,
        () => false,
      );
    });
  }

  async write(name: string, content: string): Promise<string> {
    const path = join(this.data, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content);
    return path;
  }

  read(name: string): Promise<string> {
    return readFile(join(this.data, name), 'utf8');
  }

  /** Calls the application's own API. */
  async request<Answer>(
    method: string,
    path: string,
    headers: Record<string, string> = {},
    body?: unknown,
  ): Promise<Answer> {
    const answer = await fetch(this.origin + path, {
      method,
      headers: { 'content-type': 'application/json', ...headers },
      body: body === undefined ? null : JSON.stringify(body),
    });
    const text = await answer.text();
    if (!answer.ok) throw new Error(`${method} ${path} answered ${answer.status}: ${text.slice(0, 300)}`);
    return JSON.parse(text || 'null');
  }

  /** Node 20 has no SQLite, and Python has. */
  async sqlite(file: string, statement: string): Promise<unknown[][]> {
    const script = `import json, sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db: print(json.dumps(db.execute(sys.argv[2]).fetchall()))`;
    return JSON.parse(await this.run('python3', '-c', script, file, statement));
  }
}

function hasEnded(server: ChildProcess): boolean {
  return server.exitCode !== null || server.signalCode !== null;
}
