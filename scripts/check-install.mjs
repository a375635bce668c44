// node scripts/check-install.mjs PROGRAM|ARCHIVE
//
// Does a new user's first hour with an installed Tabhand: an empty home, no Node.js or Rust on PATH, `setup`, and a
// task in the user's own browser. The model is a script and the site is local, so it needs no key and no network.
// The browser is TABHAND_CHROME or `chromium`; branded Chrome does not load an extension from a flag.
// On Windows, `setup` takes over this user's registration of the native host, and removes it at the end.

import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const WINDOWS = process.platform === 'win32';
const PATIENCE_MS = 120_000;
const SHOP = `<title>Shop</title>
  <button onclick="fetch('/order', { method: 'POST' }).then(() => { result.textContent = 'Order placed' })">Buy</button>
  <p id="result"></p><input id="note" aria-label="Note">`;

function unpacked(given, scratch) {
  if (!/\.(tar\.gz|zip)$/.test(given)) return given;
  const folder = join(scratch, 'unpacked');
  mkdirSync(folder);
  // Windows' own tar reads zip files, unlike the one that comes with Git.
  execFileSync(WINDOWS ? join(process.env.SystemRoot, 'System32', 'tar.exe') : 'tar', ['-xf', given], { cwd: folder });
  const inside = join(folder, readdirSync(folder)[0]);
  for (const name of ['LICENSE', 'README.md', 'completions/tabhand.bash']) assert(existsSync(join(inside, name)), name);
  return join(inside, WINDOWS ? 'tabhand.exe' : 'tabhand');
}

/** The system's programs, which a browser's launcher needs, without the tools that build Tabhand. */
function barePath(scratch) {
  if (WINDOWS) return join(process.env.SystemRoot, 'System32');
  const folder = join(scratch, 'bin');
  mkdirSync(folder);
  const programs = ['/bin', '/usr/bin'].flatMap((from) => readdirSync(from).map((name) => [name, join(from, name)]));
  for (const [name, path] of new Map(programs)) {
    if (!/^(node|np[mx]|cargo|rust)/.test(name)) symlinkSync(path, join(folder, name));
  }
  return folder;
}

function newUser(scratch) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  const chrome = process.env.TABHAND_CHROME || onPath.find(existsSync);
  assert(chrome, 'put chromium on PATH, or set TABHAND_CHROME');
  const home = join(scratch, 'home');
  mkdirSync(home);
  const env = { HOME: home, TMPDIR: scratch, PATH: barePath(scratch), TABHAND_CHROME: chrome, TABHAND_KEYCHAIN: 'off' };
  // There, the data folder does not follow the environment.
  // Chrome starts a native host through ComSpec.
  const { SystemRoot, PATHEXT, ComSpec } = process.env;
  if (WINDOWS) Object.assign(env, { SystemRoot, PATHEXT, ComSpec, TEMP: scratch, TABHAND_HOME: join(home, 'tabhand') });
  return { cwd: home, env };
}

/** A shop, and a model that buys from it. */
async function startServer() {
  const seen = { orders: 0, keys: new Set(), url: '' };
  const calls = () => [
    ['open', { url: seen.url }],
    ['click', { target: 'text=Buy' }],
    ['expect', { text: 'Order placed' }],
    ['conclude', { requirements: [{ text: 'It is ordered', checks: ['c1'] }] }],
  ];
  const server = createServer(async (request, response) => {
    if (request.url === '/order') seen.orders += 1;
    if (request.url !== '/v1/chat/completions') return response.setHeader('content-type', 'text/html').end(SHOP);
    seen.keys.add(request.headers.authorization);
    const step = JSON.parse(await text(request)).messages.filter(({ role }) => role === 'tool').length;
    const [name, input] = calls()[step] ?? [];
    const call = { index: 0, id: `call${step}`, type: 'function', function: { name, arguments: JSON.stringify(input) } };
    const delta = name ? { tool_calls: [call] } : { content: 'Ordered.' };
    const chunk = JSON.stringify({ choices: [{ index: 0, delta, finish_reason: name ? 'tool_calls' : 'stop' }] });
    response.setHeader('content-type', 'text/event-stream').end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  seen.url = `http://127.0.0.1:${server.address().port}`;
  return seen;
}

function startBrowser(user, profile, extension) {
  const flags = ['--headless', '--no-first-run', '--disable-background-networking', '--disable-component-update'];
  flags.push('--use-mock-keychain', '--password-store=basic');
  flags.push(`--user-data-dir=${profile}`, `--load-extension=${extension}`);
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  // Like a browser started from the desktop, it knows none of Tabhand's variables.
  const env = Object.fromEntries(Object.entries(user.env).filter(([name]) => !name.startsWith('TABHAND_')));
  return spawn(user.env.TABHAND_CHROME, [...flags, 'about:blank'], { env, stdio: 'ignore', detached: !WINDOWS });
}

async function stopBrowser(browser) {
  if (!browser?.pid || browser.exitCode !== null || browser.signalCode !== null) return;
  const exited = once(browser, 'exit');
  process.kill(WINDOWS ? browser.pid : -browser.pid, 'SIGKILL');
  await exited;
}

async function check(program, user) {
  const run = (words, input = '') =>
    new Promise((done, fail) => {
      const options = { ...user, timeout: PATIENCE_MS };
      const report = (error, out, err) => (error ? fail(new Error(`${error.message}\n${out}${err}`)) : done(out));
      execFile(program, words, options, report).stdin.on('error', () => {}).end(input);
    });
  const data = async (words, input) => JSON.parse(await run(['--json', ...words], input)).data;
  const server = await startServer();
  let browser;
  try {
    console.log(`checking ${(await run(['--version'])).trim()}`);
    assert.equal((await data(['status'])).daemon, null);
    assert.match(await run(['open', server.url]), /button "Buy" @e1/);
    assert.match(await run(['click', '@e1']), /Order placed/);
    // The editing keys differ on a Mac.
    await run(['fill', '#note', 'old']);
    await run(['press', 'Control+a']);
    await run(['press', 'Backspace']);
    assert.equal((await data(['get', 'value', '#note'])).value, '');
    await run(['close']);
    console.log('ok  a page in a launched browser');

    const profile = join(user.cwd, 'profile');
    browser = startBrowser(user, profile, (await data(['setup', '--user-data-dir', profile])).extension_path);
    const deadline = Date.now() + PATIENCE_MS;
    while (!(await data(['browsers'])).browsers.some(({ kind }) => kind === 'user')) {
      assert(Date.now() < deadline, 'the extension did not connect');
      await sleep(200);
    }
    console.log('ok  setup, and the extension connected');

    await run(['provider', 'add', 'scripted', '--base-url', `${server.url}/v1`], 'made-up-key');
    await run(['config', 'set', 'model', 'scripted']);
    const { state, answer, verdict } = await data(['run', `Buy it at ${server.url}`]);
    assert.deepEqual([state, answer, verdict], ['completed', 'Ordered.', 'checks_passed']);
    assert.deepEqual([server.orders, [...server.keys]], [2, ['Bearer made-up-key']]);
    const [session] = (await data(['status'])).sessions;
    assert.notEqual(session.browser, 'launch');
    console.log("ok  a task in the user's browser, with its check passed");

    await run(['doctor']);
    assert.equal((await data(['setup', '--remove'])).removed.length > 0, true);
    console.log('ok  doctor, and setup --remove');
  } catch (error) {
    console.error(await run(['logs']).catch(String));
    throw error;
  } finally {
    await stopBrowser(browser);
    await run(['daemon', 'stop']).catch(console.error);
  }
}

if (process.argv.length !== 3) {
  console.error('usage: node scripts/check-install.mjs PROGRAM|ARCHIVE');
  process.exit(2);
}
const scratch = mkdtempSync(join(tmpdir(), 'tabhand-'));
try {
  await check(unpacked(resolve(process.argv[2]), scratch), newUser(scratch));
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
