// Follows an import or `require`.

import {
  importTargets,
  isPathSpecifier,
  javascriptFiles,
  libraryName,
  plainSpecifier,
} from '../../lookup/javascript-modules.ts';
import { hostOf } from '../../text/hosts.ts';
import { DECODED, literal, NOTHING, optionsOf, type Payload, withText } from '../process/values.ts';
import { importFile } from './import-file.ts';
import type { LibraryCall, Thing } from './program-values.ts';

export function importJavaScript(call: LibraryCall): Thing {
  const [first] = optionsOf(call.args[0] ?? NOTHING).map((option) => importOne(call, withText(option, plainSpecifier)));
  return first ?? NOTHING;
}

function importOne(call: LibraryCall, specifier: Thing): Thing {
  const { directory } = call.module;
  const process = call.process();
  const { text: name, known } = specifier;
  const isRemote = /^https?:\/\/(?!(deno\.land|jsr\.io|esm\.sh)\/)/.test(name);
  if (isRemote || name.startsWith('data:')) {
    const payload: Payload = isRemote ? { kind: 'download', host: hostOf(name) } : (specifier.payload ?? DECODED);
    process.emit({ type: 'runs-payload', payload });
    return NOTHING;
  }
  // A `file:` address with a host is a path on that host.
  if (/^(file:|[\\/])/i.test(name))
    process.noteShare(literal(name.replace(/^file:(\/\/localhost(?=\/)|\/\/(?=\/\/))?/i, '')));
  const { folder, trace } = process;
  const isPath = isPathSpecifier(name) && !name.includes('\0');
  const path = known && isPath ? folder.paths.resolve(directory, name) : name;
  const written = [path, `${path}.js`].map(literal).find((file) => process.writtenTo(file));
  if (written && !path.endsWith('.json')) process.runFile(written, { language: 'javascript' });
  if (!known) return NOTHING;

  // Only a TypeScript runner reads tsconfig.json. A gated launch may be under one without showing it.
  const isTyped = !trace.isListed || /\.[cm]?tsx?$/.test(trace.running.at(-1) ?? '');
  const roots = process.variables.get('NODE_PATH')?.text.split(/[:;]/) ?? [];
  const searched = roots.flatMap((root) => process.path(root) ?? []);
  const { targets } = importTargets(folder, name, directory, { isTyped, searched });
  const files = targets.flatMap((target) => javascriptFiles(folder, target));
  const [exports] = files.map((file) => importFile(call.module, process, file));
  return exports ?? { ...NOTHING, api: isPath ? undefined : libraryName(name) };
}

/** The path that an import would lead to. */
export function resolveJavaScript({ args: [specifier = NOTHING, options], module }: LibraryCall): Thing {
  const { process, directory } = module;
  if (!specifier.known || options) return NOTHING;
  const isPath = specifier.text.startsWith('.');
  const path = process.folder.paths.resolve(directory, isPath ? '' : 'node_modules', specifier.text);
  return literal(isPath ? (javascriptFiles(process.folder, path)[0] ?? path) : path);
}
