// Compiling the bundles takes longer than a small scan does, so the build leaves V8's bytecode beside each.
import { isAscii } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';

/** Only the build writes these files. Any other Node finds none, and compiles the source. */
export const cacheOf = (file: string): string => `${file}.${process.version}-${process.platform}-${process.arch}.cache`;

export const loaded = new Map<string, { script: Script; module: { exports: unknown } }>();

/** Like `require`. A relative name is that of a bundle beside this one. */
export function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name);
  const filename = path.join(__dirname, name);
  if (!loaded.has(filename)) {
    const bytes = fs.readFileSync(filename);
    const text = bytes.toString(isAscii(bytes) ? 'latin1' : 'utf8');
    const source = `(function (module, exports, require, __dirname) {${text}\n})`;
    const cachedData = fs.existsSync(cacheOf(filename)) ? fs.readFileSync(cacheOf(filename)) : undefined;
    const bundle = { script: new Script(source, { filename, cachedData }), module: { exports: {} } };
    bundle.script.runInThisContext()(bundle.module, bundle.module.exports, load, __dirname);
    loaded.set(filename, bundle);
  }
  return loaded.get(filename)?.module.exports;
}

/** `guard` delays each start of an agent, so its usual forms have a bundle without the other commands. */
export function run(args: readonly string[]): Promise<void> {
  const isGuard = /^check\0[^\0]*[\da-f]{16}(\0|$)|^guard\0(--(ask|skip-refused|shim)\0)*--\0/.test(args.join('\0'));
  return (load(isGuard ? './guard.cjs' : './main.cjs') as typeof import('./index.ts')).main(args);
}
