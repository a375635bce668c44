// Drives the binary through its command line, as an agent does.
import { appendFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Reading, Snapshot } from '../protocol/tools.ts';
import { attempt, type Exit } from './setup/programs.ts';

const PROFILE = 'apps';

export class Tabhand {
  /** The commands that failed. A task goes on after one, so that a failure that was none comes to light. */
  failures: string[] = [];
  commands = 0;

  private constructor(
    private readonly binary: string,
    private readonly home: string,
    private readonly origin: string,
    private readonly transcript: string,
  ) {}

  static async start(binary: string, origin: string, transcript: string): Promise<Tabhand> {
    return new Tabhand(binary, await mkdtemp(join(tmpdir(), 'tabhand-apps-')), origin, transcript);
  }

  /** Where the launched browser writes the port by which the judges reach it. */
  get portFile(): string {
    return join(this.home, 'state', 'profiles', PROFILE, 'DevToolsActivePort');
  }

  async stop(): Promise<void> {
    await this.send(['daemon', 'stop']);
    await rm(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  note(text: string): Promise<void> {
    return appendFile(this.transcript, `${text}\n`);
  }

  async do(...command: string[]): Promise<string> {
    const { succeeded, stdout, stderr } = await this.send(['--raw', ...command]);
    await this.note(`$ ${command.join(' ')}\n${stdout}${stderr}`);
    this.commands += 1;
    if (!succeeded) this.failures.push(`${command.join(' ')}: ${stderr.split('\n')[0]}`);
    return stdout;
  }

  /** Leaves the page, whatever the last trial left open or unsaved, and starts counting anew. */
  async beginTrial(name: string): Promise<void> {
    await this.send(['dialog', 'dismiss']);
    const { succeeded } = await this.send(['open', 'about:blank']);
    if (!succeeded) await this.send(['dialog', 'accept']);
    await this.note(`\n## ${name}`);
    this.failures = [];
    this.commands = 0;
  }

  /** Goes to a path of the application, and waits for words there. */
  async open(path: string, shows?: string): Promise<void> {
    await this.do('open', this.origin + path);
    if (shows) await this.do('wait', '--text', shows);
  }

  snapshot(...options: string[]): Promise<Snapshot> {
    return this.data<Snapshot>('snapshot', ...options);
  }

  /**
   * The ref of the first control that the view gives this name, and this role if one is named.
   * A nameless one goes by what it shows.
   */
  async ref(name: string | RegExp, role?: string): Promise<string> {
    const { refs, snapshot } = await this.snapshot('--all');
    const hasName = (own: string) => (typeof name === 'string' ? own === name : name.test(own));
    const shownBy = (ref: string) =>
      new RegExp(`@${ref}(?: \\([^)]*\\))? (?:=|shows) "([^"]*)`).exec(snapshot)?.[1] ?? '';
    const found = Object.entries(refs).find(
      ([ref, info]) => info && hasName(info.name || shownBy(ref)) && (role ?? info.role) === info.role,
    );
    if (found) return `@${found[0]}`;
    await this.note(snapshot);
    throw new Error(`the view has no ${role ?? 'control'} named ${name}`);
  }

  /** The named columns of a table. */
  async columns(target: string, ...names: string[]): Promise<string[][]> {
    const { value } = await this.data<Reading>('get', 'table', target, '--format', 'json');
    const { headers, rows } = value as { headers: string[]; rows: string[][] };
    await this.note(`$ get table ${target}\n${[headers, ...rows].map((row) => row.join(' | ')).join('\n')}`);
    const places = names.map((name) => headers.findIndex((header) => header.toLowerCase() === name.toLowerCase()));
    return rows.map((row) => places.map((place) => row[place] ?? ''));
  }

  private async data<Data>(...command: string[]): Promise<Data> {
    const { succeeded, stdout, stderr } = await this.send(['--json', ...command]);
    this.commands += 1;
    if (!succeeded) throw new Error(`${command.join(' ')}: ${(stdout + stderr).trim()}`);
    return JSON.parse(stdout).data;
  }

  private send(args: string[]): Promise<Exit> {
    const env = {
      PATH: process.env.PATH,
      HOME: this.home,
      LANG: 'C.UTF-8',
      TABHAND_HOME: join(this.home, 'state'),
      TABHAND_PROFILE: PROFILE,
      TABHAND_TIMEOUT: '30s',
      TABHAND_CHROME: process.env.TABHAND_CHROME,
      TABHAND_CHROME_ARGS: '--disable-gpu --remote-debugging-port=0',
    };
    return attempt(this.binary, args, { cwd: this.home, env });
  }
}
