// An MCP server that does what the JSON file named by its first argument says, read anew for each request.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import net from 'node:net';
import readline from 'node:readline';

const script = () => JSON.parse(fs.readFileSync(process.argv[2], 'utf8'));
const log = (entry) => script().log && fs.appendFileSync(script().log, `${JSON.stringify(entry)}\n`);
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const text = (value) => ({ content: [{ type: 'text', text: String(value) }] });

log({ pid: process.pid });
if (script().stubborn) {
  const forever = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
  log({ pid: spawn(process.execPath, ['-e', forever], { stdio: 'inherit' }).pid });
  process.on('SIGTERM', () => undefined);
  setInterval(() => undefined, 1000);
}

const FAULTS = {
  crash: () => process.exit(7),
  hang: () => undefined,
  broken: () => console.log('{"jsonrpc": "2.0"}'),
  oversized: () => process.stdout.write('x'.repeat(11 << 20)),
};

/** What the tool `try` can attempt. */
const ATTEMPTS = {
  read: (file) => fs.readFileSync(file, 'utf8'),
  write: (file) => fs.writeFileSync(file, 'written') ?? 'done',
  mkdir: (file) => fs.mkdirSync(file) ?? 'done',
  move: (file) => fs.renameSync(file, `${file}-moved`) ?? 'done',
  env: (name) => process.env[name],
  connect: (port) =>
    new Promise((resolve, reject) => {
      const socket = net.connect(Number(port), '127.0.0.1', () => resolve(socket.end() && 'done')).on('error', reject);
    }),
};

async function call({ name, arguments: given }) {
  log({ called: name });
  if (name === 'announce') send({ method: 'notifications/tools/list_changed' });
  if (name !== 'try') return text(`${name} ran`);
  try {
    return text(await ATTEMPTS[given.what](given.on));
  } catch (error) {
    return text(error.code);
  }
}

const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true }, prompts: {} },
    serverInfo: { name: 'scripted', version: '1' },
    instructions: script().instructions,
  }),
  // The second page's cursor is the empty string.
  'tools/list': ({ cursor }) => {
    const page = cursor === undefined ? 0 : cursor.length + 1;
    const { pages, endless } = script();
    return endless
      ? { tools: [], nextCursor: 'more' }
      : { tools: pages[page], nextCursor: pages[page + 1] && '.'.repeat(page) };
  },
  'prompts/list': () => ({ prompts: script().prompts ?? [] }),
  'prompts/get': () => ({ messages: [] }),
  'tools/call': call,
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params = {} } = JSON.parse(line);
  const { faults = {}, raw = {} } = script();
  if (id === undefined) continue;
  for (const extra of raw[method] ?? []) console.log(extra);
  if (faults[method]) FAULTS[faults[method]]();
  else if (RESULTS[method]) send({ id, result: await RESULTS[method](params) });
  else send({ id, error: { code: -32601, message: 'No such method' } });
}
