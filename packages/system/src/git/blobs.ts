// Reads objects one at a time from a running `git cat-file`. A scan is synchronous and a pipe is not, so a worker
// talks to git while this thread waits.
import path from 'node:path';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { GitCommand } from './git.ts';

/** `length` is how much of the content to keep. Without it only the size is asked for. */
export interface Request {
  readonly id: string;
  readonly length?: number;
}
export type Answer = { readonly size: number; readonly bytes: Uint8Array } | undefined;

export interface WorkerData {
  readonly git: GitCommand;
  readonly port: MessagePort;
  readonly answered: Int32Array;
}

/** The build defines this as the path from the bundle to the files that all bundles share. */
declare const SHARED_FILES: string;

const PATIENCE_MS = 60_000;

export class Blobs {
  private readonly answered = new Int32Array(new SharedArrayBuffer(4));
  private port: MessagePort | undefined;
  /** A large file is hashed in pieces, and must not be inflated for each. */
  private last: { readonly id: string; readonly bytes: Uint8Array } | undefined;

  constructor(private readonly git: GitCommand) {}

  sizeOf(id: string): number {
    return this.ask({ id }).size;
  }

  read(id: string, length?: number): Uint8Array {
    if (length !== undefined) return this.ask({ id, length }).bytes;
    if (this.last?.id !== id) this.last = { id, bytes: this.ask({ id, length: Number.POSITIVE_INFINITY }).bytes };
    return this.last.bytes;
  }

  close(): void {
    this.port?.close();
    this.port = undefined;
  }

  private ask(request: Request): NonNullable<Answer> {
    const port = (this.port ??= this.startWorker());
    Atomics.store(this.answered, 0, 0);
    port.postMessage(request);
    // The notice of the previous answer can come late, and must not be taken for that of this one.
    while (Atomics.load(this.answered, 0) === 0)
      if (Atomics.wait(this.answered, 0, 0, PATIENCE_MS) === 'timed-out') {
        this.close();
        throw new Error('git did not answer');
      }
    const answer: Answer = receiveMessageOnPort(port)?.message;
    if (!answer) throw new Error('its content is not in this clone, and Pretrust fetches nothing');
    return answer;
  }

  private startWorker(): MessagePort {
    const { port1, port2 } = new MessageChannel();
    const workerData: WorkerData = { git: this.git, port: port2, answered: this.answered };
    new Worker(path.join(__dirname, SHARED_FILES, 'blob-worker.cjs'), {
      workerData,
      transferList: [port2],
      execArgv: [],
    }).unref();
    return port1;
  }
}
