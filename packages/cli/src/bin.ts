#!/usr/bin/env node
// Each of these imports is a bundle of its own, so that a scan does not pay for the language server.
import path from 'node:path';

if (process.argv[2] === 'lsp' && !process.argv.includes('--help')) {
  void import('@pretrust/server').then(({ serve }) => serve(path.join(__dirname, 'rules')));
} else {
  void import('./index.ts').then(({ main }) => main(process.argv));
}
