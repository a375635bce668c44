// Runs other programs, and waits for conditions.
import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Place {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
}

export interface Exit {
  succeeded: boolean;
  stdout: string;
  stderr: string;
}

export function attempt(program: string, args: string[], place: Place = {}): Promise<Exit> {
  return new Promise((resolve) => {
    const child = execFile(program, args, { ...place, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ succeeded: error === null, stdout, stderr: stderr || (stdout ? '' : (error?.message ?? '')) }),
    );
    child.stdin?.end();
  });
}

export async function outputOf(program: string, args: string[], place: Place = {}): Promise<string> {
  const { succeeded, stdout, stderr } = await attempt(program, args, place);
  if (!succeeded) throw new Error(`${program} failed: ${(stdout + stderr).trim().slice(-2000)}`);
  return stdout;
}

export async function waitUntil(what: string, isSo: () => Promise<boolean>, seconds = 120): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!(await isSo())) {
    if (Date.now() > deadline) throw new Error(`waited ${seconds} s for ${what}`);
    await sleep(300);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
