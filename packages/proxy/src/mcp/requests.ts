// Pretrust's own requests to a server.
import { randomUUID } from 'node:crypto';
import { LIMITS, mebibytes } from '@pretrust/core/model';
import { type Fields, fieldsOf, type Message, ProtocolFault, serialized } from './messages.ts';

/** In the stateless protocol each request carries its version under this key of `_meta`. */
export const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

export type ListName = 'tools' | 'prompts';

/** The server answered, with an error. */
export class Declined extends ProtocolFault {}

export const silence = (method: string, seconds: number): ProtocolFault =>
  new ProtocolFault(`did not answer ${method} within ${seconds} s`);

export class Requests {
  /** No client's ids look like this. */
  private readonly prefix = `pretrust-${randomUUID()}-`;
  private sent = 0;
  private readonly waiting = new Map<unknown, (outcome: Message | Error) => void>();
  private fault: Error | undefined;

  constructor(
    private readonly send: (line: string) => void,
    private readonly timeoutSeconds: number,
  ) {}

  async ask(method: string, params: Fields, deadline = this.deadline()): Promise<Fields> {
    if (this.fault) throw this.fault;
    const id = this.prefix + this.sent++;
    const timer = setTimeout(() => this.waiting.get(id)?.(silence(method, this.timeoutSeconds)), deadline - Date.now());
    const outcome = await new Promise<Message | Error>((resolve) => {
      this.waiting.set(id, resolve);
      this.send(serialized({ id, method, params }));
    });
    clearTimeout(timer);
    this.waiting.delete(id);
    if (outcome instanceof Error) throw outcome;
    if (outcome.error !== undefined) throw new Declined(`refused ${method}`, String(fieldsOf(outcome.error).message));
    return fieldsOf(outcome.result);
  }

  /** Every page. A cursor is opaque, and an empty one is a cursor too. */
  async list(name: ListName, params: Fields): Promise<unknown[]> {
    const deadline = this.deadline();
    const pages: unknown[] = [];
    let [cursor, size]: [unknown, number] = [undefined, 0];
    while (pages.length < LIMITS.pages) {
      const page = await this.ask(`${name}/list`, { ...params, cursor }, deadline);
      if (!Array.isArray(page[name])) throw new ProtocolFault(`answered ${name}/list without a list`);
      size += JSON.stringify(page).length;
      if (size > LIMITS.fileBytes)
        throw new ProtocolFault(`lists more ${name} than the limit of ${mebibytes(LIMITS.fileBytes)}`);
      // Some servers end their list with an empty cursor, and start again when they are given it.
      if (cursor === '' && JSON.stringify(page[name]) === JSON.stringify(pages[0])) return pages.flat();
      pages.push(page[name]);
      cursor = page.nextCursor;
      if (cursor === undefined || cursor === null) return pages.flat();
    }
    throw new ProtocolFault(`lists its ${name} on more than the limit of ${LIMITS.pages} pages`);
  }

  /** False when the response is to someone else's request. */
  settle(response: Message): boolean {
    const resolve = this.waiting.get(response.id);
    resolve?.(response);
    return resolve !== undefined;
  }

  /** Ends what is waiting, and whatever is asked later. */
  fail(fault: Error): void {
    this.fault ??= fault;
    for (const resolve of this.waiting.values()) resolve(this.fault);
  }

  private deadline(): number {
    return Date.now() + this.timeoutSeconds * 1000;
  }
}
