// node scripts/check-wine.mjs tabhand.exe
//
// Tries the Windows program in a Wine prefix of its own: the command line, the daemon and its named pipe, a page in a
// Linux Chromium, a script, the registry, and the native host as a browser starts it.

import assert from 'node:assert/strict';
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 120_000;
const KEY = String.raw`HKCU\Software\Google\Chrome\NativeMessagingHosts\dev.tabhand.host`;
/** Rust takes its random numbers from a library that Wine 8 lacks. */
const RANDOM_SHIM = `#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return SystemFunction036(data, size); }`;

const scratch = mkdtempSync(join(tmpdir(), 'tabhand-wine-'));
const drive = join(scratch, 'prefix/drive_c');
const onLinux = (path) => join(drive, path.slice('C:\\'.length).replaceAll('\\', '/'));
/** A browser has only these. */
const desktop = { PATH: process.env.PATH, HOME: scratch, LANG: 'C.UTF-8', WINEPREFIX: join(scratch, 'prefix'), WINEDEBUG: '-all' };
const env = { ...desktop, TABHAND_HOME: String.raw`C:\Tabhand é 100%`, TABHAND_KEYCHAIN: 'off' };

/** Ends with the program, whether or not what it started still holds its output open. */
function wine(words, input = '') {
  const child = execFile('wine', words, { env, cwd: scratch, timeout: PATIENCE_MS });
  let out = '';
  child.stdout.on('data', (piece) => (out += piece));
  child.stdin.on('error', () => {}).end(input);
  return once(child, 'exit').then(async ([code]) => (await sleep(50), { code, out }));
}

async function data(words, input) {
  const { code, out } = await wine(['C:\\tabhand.exe', '--json', ...words], input);
  assert.equal(code, 0, `${words.join(' ')}: ${out}`);
  return JSON.parse(out).data;
}

async function until(what, look) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(100)) {
    const found = look();
    if (found) return found;
  }
  assert.fail(`gave up waiting for ${what}`);
}

async function install(program) {
  await wine(['wineboot', '--init']);
  await wine(['winecfg', '/v', 'win10']);
  copyFileSync(program, join(drive, 'tabhand.exe'));
  const shim = join(drive, 'windows/system32/bcryptprimitives.dll');
  const flags = ['-shared', '-x', 'c', '-', '-o', shim, '-ladvapi32'];
  if (!existsSync(shim)) execFileSync('x86_64-w64-mingw32-gcc', flags, { input: RANDOM_SHIM });
}

async function checkPage(browserProfile) {
  const page = '<title>Shop</title><input aria-label="Name"><button onclick="this.after(`Ordered`)">Buy</button>';
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end(page));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const portFile = join(browserProfile, 'DevToolsActivePort');
  const [port, path] = (await until('Chromium', () => existsSync(portFile) && readFileSync(portFile, 'utf8'))).split('\n');

  await data(['--browser', `ws://127.0.0.1:${port}${path}`, 'open', `http://127.0.0.1:${server.address().port}`]);
  await data(['fill', 'label=Name', 'Zoë 张']);
  assert.match((await data(['click', 'text=Buy'])).changes, /Ordered/);
  await data(['screenshot', 'C:\\shot.png']);
  assert.equal(readFileSync(onLinux('C:\\shot.png')).toString('latin1', 1, 4), 'PNG');
  console.log('ok  a page through ws://, and a file of it');

  const script = "return (await get({what: 'value', target: 'label=Name'})).value";
  assert.equal((await data(['script', '-'], script)).value, 'Zoë 张');
  writeFileSync(onLinux('C:\\people.csv'), 'name,city\r\nAda,London\r\n');
  assert.deepEqual((await data(['read', 'C:\\people.csv'])).rows, [['Ada', 'London']]);
  await data(['close']);
  console.log('ok  a script and a sheet, each in a process of its own');
}

async function checkHost() {
  await data(['setup', '--user-data-dir', 'C:\\profile']);
  assert.match((await wine(['reg', 'query', KEY])).out, /REG_SZ\s+C:\\Tabhand .*\\native-host\\manifest\.json/);
  const { path } = JSON.parse(readFileSync(onLinux(`${env.TABHAND_HOME}\\native-host\\manifest.json`), 'utf8'));
  console.log('ok  setup, and its registry key');

  await data(['daemon', 'stop']);
  const options = { env: desktop, cwd: join(onLinux(path), '..'), stdio: ['pipe', 'pipe', 'ignore'] };
  const host = spawn('wine', [path, 'chrome-extension://a/', '--parent-window=0'], options);
  const ended = once(host, 'exit');
  let heard = Buffer.alloc(0);
  host.stdout.on('data', (piece) => (heard = Buffer.concat([heard, piece])));
  const next = async () => {
    await until('the host', () => heard.length >= 4 && heard.length >= 4 + heard.readUInt32LE());
    const end = 4 + heard.readUInt32LE();
    const message = JSON.parse(heard.toString('utf8', 4, end));
    heard = heard.subarray(end);
    return message.type;
  };
  try {
    assert.equal(await next(), 'daemon_down');
    // 26 bytes: in text mode, Windows would take that length for the end of the input.
    host.stdin.write(Buffer.concat([Buffer.from([26, 0, 0, 0]), Buffer.from('{"type":"wake"}'.padEnd(26))]));
    assert.equal(await next(), 'daemon_up');
    console.log("ok  the launcher, the host's framing, and a daemon that the host starts");

    await data(['setup', '--remove']);
    assert.notEqual((await wine(['reg', 'query', KEY])).code, 0);
    assert(!existsSync(onLinux(`${env.TABHAND_HOME}\\setup.json`)));
    console.log('ok  setup --remove, while the host runs');
  } finally {
    host.stdin.end();
    await ended;
  }
}

const browserProfile = join(scratch, 'chromium');
mkdirSync(browserProfile);
const flags = ['--headless', '--disable-background-networking', '--remote-debugging-port=0', `--user-data-dir=${browserProfile}`];
if (process.getuid() === 0) flags.push('--no-sandbox');
const browser = spawn('chromium', flags, { env: desktop, stdio: 'ignore', detached: true });
try {
  await install(process.argv[2]);
  console.log(`checking ${(await wine(['C:\\tabhand.exe', '--version'])).out.trim()}`);
  await data(['daemon', 'start']);
  assert((await data(['status'])).daemon.pid > 0);
  await data(['secret', 'set', 'shop', '--site', 'shop.example'], 'made-up-secret');
  assert.deepEqual((await data(['secret', 'list'])).secrets.map(({ name }) => name), ['shop']);
  console.log('ok  the daemon, its named pipe and its database');
  await checkPage(browserProfile);
  await checkHost();
} finally {
  process.kill(-browser.pid, 'SIGKILL');
  // It ends the programs of this prefix alone.
  await once(spawn('wineserver', ['--kill'], { env, stdio: 'ignore' }), 'exit');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 10 });
}
process.exit();
