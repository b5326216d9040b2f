// Run by the build, and not shipped: scans a sample, so that the bytecode holds the functions that a scan calls.
import fs from 'node:fs';
import { cacheOf, loaded, loadMain } from './code-cache.ts';

void loadMain()
  .main(process.argv)
  .then(() => {
    for (const [file, { script }] of loaded) fs.writeFileSync(cacheOf(file), script.createCachedData());
    // What the scan found does not matter here.
    process.exitCode = 0;
  });
