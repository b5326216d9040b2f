#!/usr/bin/env node
// Stays small: the commands and the language server are bundles of their own.
import path from 'node:path';
import { run } from './code-cache.ts';

if (process.argv[2] === 'lsp' && !process.argv.includes('--help')) {
  void import('@pretrust/server').then(({ serve }) => serve(path.join(__dirname, 'rules')));
} else {
  void run(process.argv.slice(2));
}
