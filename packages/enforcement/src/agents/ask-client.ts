// Puts a question to an installed agent client, away from any project.

import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { ClientQuestion } from '@pretrust/core';
import { sha256 } from '@pretrust/core/model';
import { readText } from '@pretrust/system';
import { HoldFailed } from './hold-failed.ts';
import { put } from './mirror.ts';

const TIMEOUT_MS = 30_000;

/** A good answer is kept in `directory` for as long as the client's program stays the same. */
export async function askClient(executable: string, directory: string, question: ClientQuestion): Promise<string> {
  const { size, mtimeMs } = fs.statSync(executable);
  const file = path.join(directory, sha256(JSON.stringify([fs.realpathSync(executable), size, mtimeMs, question])));
  const kept = readText(file);
  if (kept !== undefined) return kept;
  fs.mkdirSync(directory, { recursive: true, mode: 0o700 });
  const cwd = fs.mkdtempSync(`${file}-`);
  try {
    for (const [name, text] of Object.entries(question.home?.[1] ?? {})) put(path.join(cwd, name), text);
    const answer = await outputOf(executable, cwd, question);
    if (question.isGood(answer)) put(file, answer);
    return answer;
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

function outputOf(executable: string, cwd: string, { args, home, request, isGood }: ClientQuestion): Promise<string> {
  const env = { ...process.env, ...(home && { [home[0]]: cwd }) };
  return new Promise((resolve, reject) => {
    const options = { cwd, env, timeout: TIMEOUT_MS, killSignal: 'SIGKILL' } as const;
    const child = execFile(executable, args, options, (error, stdout, stderr) => {
      const answer = `${stdout}${stderr}`;
      // A wrapper passes on the signal that ended its program as an exit code of 128 plus its number.
      const wasKilled = error && (error.signal || (Number(error.code) > 128 && Number(error.code) < 160));
      if (!wasKilled || isGood(answer) || request?.isAnswered(stdout)) return resolve(answer);
      const why = error.killed
        ? `did not answer within ${TIMEOUT_MS / 1000} seconds`
        : `ended with ${error.signal ?? error.code}`;
      reject(new HoldFailed(executable, `it ${why} when Pretrust asked how to hold it`));
    });
    // It may have ended without reading.
    const input = child.stdin?.on('error', () => undefined);
    if (!request) return void input?.end();
    input?.write(request.text);
    let output = '';
    child.stdout?.on('data', (chunk: string) => {
      output += chunk;
      if (request.isAnswered(output)) input?.end();
    });
  });
}
