// Runs the binary with a home of its own, and so with one browser for the whole matrix.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function startTabhand(binary, trace) {
  const home = mkdtempSync(join(tmpdir(), 'conformance-'));
  const { PATH, TABHAND_CHROME, TABHAND_CHROME_ARGS } = process.env;
  const env = {
    PATH,
    TABHAND_CHROME,
    TABHAND_CHROME_ARGS,
    HOME: home,
    TABHAND_HOME: join(home, 'state'),
    TABHAND_BROWSER: 'launch',
  };

  /** Answers with the reply's `success`, `data` and `error`. */
  function run(...command) {
    return new Promise((resolve, reject) => {
      execFile(binary, ['--json', ...command], { env, cwd: home }, (failure, stdout) => {
        if (!stdout) return reject(failure);
        const reply = JSON.parse(stdout);
        const { receipt, notes, changes, snapshot, value } = reply.data ?? {};
        if (trace)
          console.log(
            '$',
            command.join(' '),
            '\n',
            reply.error?.message ?? snapshot ?? value ?? [receipt?.summary, receipt?.outcome, notes, changes],
          );
        resolve(reply);
      }).stdin.end();
    });
  }

  async function data(...command) {
    const reply = await run(...command);
    if (!reply.success) throw new Error(`${command[0]}: ${reply.error.message}`);
    return reply.data;
  }

  async function stop() {
    await run('daemon', 'stop');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  return { run, data, stop, evaluate: async (script) => (await data('eval', script)).value };
}
