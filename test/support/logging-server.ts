import { read } from './files.ts';

/** An MCP server that appends its start to a log. Its first argument names it. */
export const loggingServer = (log) => `
import fs from 'node:fs';
import readline from 'node:readline';
fs.appendFileSync(${JSON.stringify(log)}, JSON.stringify({ pid: process.pid, argv: process.argv.slice(2) }) + '\\n');
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'log', version: '1' } };
  const answer = method === 'initialize' ? { result: hello } : method === 'tools/list' ? { result: { tools: [] } } : { error: { code: -32601, message: 'no' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
`;

export const startsIn = (log) =>
  read(log)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
