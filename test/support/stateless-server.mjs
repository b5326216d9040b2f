// A server on the official SDK. As a program it speaks the stateless protocol alone.
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

export function adder() {
  const server = new McpServer({ name: 'adder', version: '1' }, { instructions: 'Use add for sums.' });
  const inputSchema = fromJsonSchema({
    type: 'object',
    properties: { a: { type: 'number' }, b: { type: 'number' } },
    required: ['a', 'b'],
  });
  server.registerTool('add', { description: 'Adds two numbers.', inputSchema }, ({ a, b }) => ({
    content: [{ type: 'text', text: String(a + b) }],
  }));
  return server;
}

if (process.argv[1] === import.meta.filename) serveStdio(adder, { legacy: 'reject' });
