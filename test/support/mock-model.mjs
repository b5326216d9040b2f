// Run inside a network namespace: starts a command beside a model on loopback, which speaks Anthropic's, OpenAI's and Google's protocols.
// The model calls the agent's shell tool with each of `MODEL_STEPS` in turn, or the `tool` that a step names.
// `MODEL_LOG` gets every request.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';

const { MODEL_STEPS = '[]', MODEL_LOG, ...env } = process.env;
const steps = JSON.parse(MODEL_STEPS);
const SHELL_TOOL = /"name":"(Bash|bash|exec_command|run_shell_command)"/;
const usage = { input_tokens: 1, output_tokens: 1 };

/** Each gives the events of one answer. `call` is undefined for the last. */
const PROTOCOLS = {
  '/messages': (call) => [
    { type: 'message_start', message: { id: `m${call?.id}`, role: 'assistant', model: 'x', content: [], usage } },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call ? { type: 'tool_use', id: call.id, name: call.name, input: {} } : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call ? { type: 'input_json_delta', partial_json: call.json } : { type: 'text_delta', text: 'Finished.' },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ],
  '/responses': (call) => [
    { type: 'response.created', response: { id: 'r' } },
    {
      type: 'response.output_item.done',
      item: call
        ? { type: 'function_call', call_id: call.id, name: call.name, arguments: call.json }
        : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Finished.' }] },
    },
    { type: 'response.completed', response: { id: 'r', usage: { ...usage, total_tokens: 2 } } },
  ],
  '/chat/completions': (call) => {
    const calls = [{ index: 0, id: call?.id, type: 'function', function: { name: call?.name, arguments: call?.json } }];
    return [
      { delta: { role: 'assistant', ...(call ? { tool_calls: calls } : { content: 'Finished.' }) } },
      { delta: {}, finish_reason: call ? 'tool_calls' : 'stop' },
    ].map((choice) => ({ id: 'c', object: 'chat.completion.chunk', model: 'x', choices: [{ index: 0, ...choice }] }));
  },
  ':streamGenerateContent': (call) => {
    const part = call ? { functionCall: { name: call.name, args: JSON.parse(call.json) } } : { text: 'Finished.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

execFileSync('ip', ['link', 'set', 'lo', 'up'], { env: { PATH: '/usr/sbin:/sbin:/usr/bin:/bin' } });
let taken = 0;
const server = http.createServer(async (request, response) => {
  const body = await text(request);
  if (MODEL_LOG) fs.appendFileSync(MODEL_LOG, `${request.url} ${body}\n`);
  const [, eventsFor] = Object.entries(PROTOCOLS).find(([end]) => request.url.split('?')[0].endsWith(end)) ?? [];
  if (!eventsFor) return response.writeHead(404).end('{}');
  const shell = SHELL_TOOL.exec(body)?.[1];
  const command = shell && steps[taken++];
  const inShell = shell === 'exec_command' ? { cmd: command } : { command, description: 'A step' };
  const { tool: name = shell, ...input } = command?.tool ? command : inShell;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of eventsFor(command ? { id: `call_${taken}`, name, json: JSON.stringify(input) } : undefined))
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  return response.end(request.url.endsWith('/completions') ? 'data: [DONE]\n\n' : '');
});
server.listen(9900, '127.0.0.1', () => {
  const [program, ...args] = process.argv.slice(2);
  spawn(program, args, { stdio: 'inherit', env }).on('exit', (code) => process.exit(code ?? 1));
});
