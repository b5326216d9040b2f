// JSON-RPC messages, one on each line.

import type { Readable } from 'node:stream';
import { isRecord, LIMITS, mebibytes } from '@pretrust/core/model';
import { orUndefined } from '@pretrust/system';

export type Fields = Readonly<Record<string, unknown>>;

export interface Message {
  readonly id?: unknown;
  readonly method?: string;
  readonly params?: unknown;
  readonly result?: unknown;
  readonly error?: unknown;
}

/** A message with its own text, which is passed on as it came: parsing and printing would round large numbers. */
export interface Received {
  readonly message: Message;
  readonly line: string;
}

/** The message completes "the server ...". */
export class ProtocolFault extends Error {
  /** `said` is the server's own text, kept whole so that a secret in it can still be recognised. */
  constructor(
    message: string,
    readonly said = '',
  ) {
    super(message);
  }
}

export const ERROR = { parse: -32700, methodNotFound: -32601, invalidParams: -32602, internal: -32603 } as const;

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});

export const serialized = (message: Message): string => JSON.stringify({ jsonrpc: '2.0', ...message });

const ENVELOPE = ['jsonrpc', 'id', 'method', 'params', 'result', 'error'];

function topLevelKeyCount(json: string): number {
  let [keys, depth, inString] = [0, 0, false];
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') inString = !inString;
    else if (inString) at += Number(char === '\\');
    else if (char === '{' || char === '[') depth++;
    else if (char === '}' || char === ']') depth--;
    else if (char === ':' && depth === 1) keys++;
  }
  return keys;
}

function isMessage(value: unknown): value is Message {
  if (!isRecord(value) || value.jsonrpc !== '2.0') return false;
  const roles = ['method', 'result', 'error'].filter((key) => key in value);
  return roles.length === 1 && (roles[0] !== 'method' || typeof value.method === 'string');
}

const parsed = (text: string): unknown => orUndefined(() => JSON.parse(text));

/** A line that does not claim to be a message: a greeting, or a log entry in text or JSON. */
export const isBanner = (text: string): boolean => ![parsed(text)].flat().some((value) => 'jsonrpc' in fieldsOf(value));

/** A batch is taken apart, so that each of its messages is judged. */
export function messagesIn(text: string): Received[] {
  const value = parsed(text);
  return (Array.isArray(value) ? value : [value]).map((message: unknown) => {
    if (!isMessage(message)) throw new ProtocolFault('sent a line that is not a JSON-RPC message', text);
    const keys = Object.keys(message);
    // Another reader could take a repeated `id`, or an `ID`, or the text after a carriage return, for another message.
    const isPlain =
      message === value && keys.every((key) => ENVELOPE.includes(key)) && keys.length === topLevelKeyCount(text);
    const { id, method, params, result, error } = message;
    return { message, line: isPlain ? text.replaceAll('\r', ' ') : serialized({ id, method, params, result, error }) };
  });
}

export const tooLong = (): ProtocolFault =>
  new ProtocolFault(`sent a message longer than the limit of ${mebibytes(LIMITS.messageBytes)}`);

/** Calls back with each line that is not blank. Nothing is read after a line that is past the limit. */
export function readLines(stream: Readable, onLine: (line: string) => void, onFault: (fault: Error) => void): void {
  let [chunks, length]: [Buffer[], number] = [[], 0];
  const flush = (): void => {
    const line = Buffer.concat(chunks).toString().trim();
    [chunks, length] = [[], 0];
    if (line) onLine(line);
  };
  stream.on('error', onFault).on('end', flush);
  stream.on('data', (chunk: Buffer) => {
    for (let start = 0; start < chunk.length && !stream.destroyed; ) {
      const lineEnd = chunk.indexOf('\n', start);
      const end = lineEnd < 0 ? chunk.length : lineEnd;
      chunks.push(chunk.subarray(start, end));
      length += end - start;
      if (length > LIMITS.messageBytes) stream.destroy(tooLong());
      else if (lineEnd >= 0) flush();
      start = end + 1;
    }
  });
}

/** The way to one server. */
export interface Transport {
  send(line: string): void;
  /** Resolves when nothing of the server is left. */
  close(): Promise<void>;
}

export interface Listener {
  received(received: Received): void;
  /** The server printed a line that is no message. It is for a person, and must never reach a client. */
  printed(line: string): void;
  /** The server is gone, or cannot be talked to any more. */
  failed(fault: Error): void;
}
