// Talks to `git cat-file` for a thread that waits.
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { workerData } from 'node:worker_threads';
import type { Answer, Request, WorkerData } from './blobs.ts';

const { git, port, answered }: WorkerData = workerData;
const running = new Map<string, ChildProcessWithoutNullStreams>();
port.on('close', () => running.forEach((child) => child.kill()));
port.on('message', ({ id, length }: Request) => {
  const mode = length === undefined ? '--batch-check' : '--batch';
  const child = running.get(mode) ?? spawn(git.program, [...git.args, 'cat-file', mode], git.options);
  if (!running.has(mode))
    for (const part of [child, child.stdin, child.stderr.resume()]) part.on('error', () => undefined);
  running.set(mode, child);
  const kept: Buffer[] = [];
  let header = '';
  let received = 0;

  const finish = (answer: Answer): void => {
    child.off('close', onClose).stdout.off('data', onData);
    port.postMessage(answer);
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  };
  // Git ends at an object that it may not fetch.
  const onClose = (): void => finish(void running.delete(mode));
  const onData = (chunk: Buffer): void => {
    const end = header.endsWith('\n') ? 0 : chunk.indexOf(10) + 1 || chunk.length;
    header += chunk.toString('latin1', 0, end);
    if (!header.endsWith('\n')) return;
    if (received < (length ?? 0)) kept.push(chunk.subarray(end));
    received += chunk.length - end;
    const size = Number(header.split(' ')[2]);
    if (Number.isNaN(size)) finish(undefined);
    else if (length === undefined || received > size)
      finish({ size, bytes: new Uint8Array(Buffer.concat(kept, Math.min(size, length ?? 0))) });
  };
  child.on('close', onClose).stdout.on('data', onData);
  child.stdin.write(`${id}\n`);
});
