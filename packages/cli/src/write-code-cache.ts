// Run by the build in a sample folder, and not shipped: the bytecode then holds the functions that the commands call.
import fs from 'node:fs';
import { cacheOf, load, loaded, run } from './code-cache.ts';

async function write(): Promise<void> {
  for (const command of process.argv.slice(2)) await run(command.split(' '));
  // The machine that builds may have no sandbox, so its runtime is only loaded.
  load('./lib/sandbox.cjs');
  for (const [file, { script }] of loaded) fs.writeFileSync(cacheOf(file), script.createCachedData());
  // What the commands found does not matter here.
  process.exitCode = 0;
}

void write();
