// The life of the relay on standard input and output, from the server's start to the end of both.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type Outcome } from '@pretrust/core/model';
import { exitCodeOf, orUndefined, STOP_SIGNALS } from '@pretrust/system';
import { ERROR, type Listener, type Message, messagesIn, readLines, serialized } from '../mcp/messages.ts';
import { type Program, startServer } from '../mcp/stdio.ts';
import type { OfferFilter } from './filter.ts';
import { regulate } from './flow.ts';
import { Relay, type Timeouts } from './relay.ts';

/** How long answers are awaited once the client has said all, and how long a refused client's first request is. */
const LINGER_MS = 5000;
const POLL_MS = 20;
const toClient = (line: string): void => void process.stdout.write(`${line}\n`);
const answer = (id: Message['id'], code: number, message: string): void =>
  toClient(serialized({ id, error: { code, message } }));

/** Clients show the error that answers their first request, and hide standard error in a log. */
export function refuseClient(text: string): void {
  if (process.stdin.isTTY) return;
  const stop = (): void => void process.stdin.destroy();
  const onLine = (line: string): void => {
    const id = orUndefined(() => messagesIn(line))?.[0]?.message.id;
    if (id === undefined) return;
    answer(id, ERROR.internal, text);
    stop();
  };
  readLines(process.stdin, onLine, stop);
  setTimeout(stop, LINGER_MS).unref();
}

export interface Reporter extends Pick<Listener, 'printed'> {
  /** Makes a sentence for the user out of what the server did wrong. */
  explain(fault: unknown): string;
}

/** After a signal it gives an exit code. */
export function relaySession(
  program: Program,
  filter: OfferFilter,
  flags: Timeouts,
  { explain, printed }: Reporter,
): Promise<Outcome | number> {
  return new Promise((resolve) => {
    let isOver = false;
    let clientIsDone = false;
    const end = (code: Outcome | number, text: string): void => {
      if (isOver) return;
      isOver = true;
      if (code === 'incomplete') console.error(`pretrust: ${text}`);
      relay.abandon(`Pretrust: ${text}`);
      process.stdin.destroy();
      resolve(server.close().then(() => code));
    };
    const failed = (fault: unknown): void => end(clientIsDone && relay.isIdle ? 'clean' : 'incomplete', explain(fault));
    const regulated =
      (write: (line: string) => void) =>
      (line: string): void => {
        write(line);
        adjustFlow();
      };
    const ends = { toClient: regulated(toClient), toServer: regulated((line) => server.send(line)), failed };
    const relay = new Relay(filter, ends, flags);
    const server = startServer(program, 'inherit', {
      received: (received) => relay.fromServer(received),
      printed,
      failed,
    });

    const onLine = (line: string): void => {
      const messages = orUndefined(() => messagesIn(line));
      if (!messages) return answer(null, ERROR.parse, 'Pretrust: that line is not a JSON-RPC message.');
      for (const received of messages) relay.fromClient(received);
    };
    readLines(process.stdin, onLine, (fault) => end('incomplete', `the client ${messageOf(fault)}`));
    const adjustFlow = regulate({ from: process.stdin, to: process.stdout }, server, relay);
    process.stdin.on('end', async () => {
      clientIsDone = true;
      // The time for which a slow reader holds the server back is not the server's.
      for (
        let waited = 0;
        !relay.isIdle && waited < LINGER_MS;
        waited += process.stdout.writableNeedDrain ? 0 : POLL_MS
      )
        await sleep(POLL_MS);
      end(
        relay.isIdle ? 'clean' : 'incomplete',
        'the client has left, and the server had not answered all of its requests',
      );
    });
    process.stdout.on('error', () => end('incomplete', 'the client has stopped reading'));
    for (const signal of STOP_SIGNALS) process.on(signal, () => end(exitCodeOf(signal), 'the relay was stopped'));
  });
}
