// Programs that a folder puts in the place of Rust's tools. rust-analyzer reaches the compiler and its wrappers through
// `cargo metadata` as soon as a file is opened, and rustup starts a toolchain's `cargo` for any command at all.
import type { Declaration, Found, Project, Tool } from '../clients/shared/client.ts';
import { helper, onStep } from '../clients/shared/helper-launches.ts';
import { filesAt } from '../clients/shared/referrals.ts';
import { word, words } from '../clients/shared/words.ts';
import type { Word } from '../model/launch.ts';
import type { Node } from '../model/tree.ts';

const ON_CARGO = onStep('when you or your editor run Cargo');
const COMPILERS = ['rustc', 'rustc-wrapper', 'rustc-workspace-wrapper', 'rustdoc'];

/** Cargo splits a string at white space, and hands it to no shell. */
function listAt(node: Node): Word[] {
  return node.string?.match(/\S+/g)?.map((text) => ({ text, span: node })) ?? words(node);
}

function* programsIn(root: Node, { folder, base }: Project): Generator<Found> {
  const directory = folder.paths.dirname(root.source.path);
  // A path starts two levels above its file, which for an included file need not be the project.
  const from = folder.paths.dirname(directory);
  const cwd = from === base ? undefined : { text: from, span: root };
  const program = (key: string[], [command, ...args]: readonly Word[]): Declaration[] =>
    helper(key, root.get(...key), { command, args, cwd }, ON_CARGO, 'editor-tool');
  const targets = root.get('target').entries.map(([name]) => ['target', name]);

  for (const key of [...COMPILERS.map((name) => ['build', name]), ...targets.map((target) => [...target, 'linker'])])
    yield* program(key, words(root.get(...key)));
  for (const key of targets.map((target) => [...target, 'runner'])) yield* program(key, listAt(root.get(...key)));
  for (const key of [['build'], ...targets].map((table) => [...table, 'rustflags']))
    for (const { text, span } of listAt(root.get(...key)))
      yield* program(key, [{ text: /^(?:-C|--codegen=)?linker=(.+)/.exec(text)?.[1] ?? '', span }]);

  for (const entry of root.get('include').items) {
    const path = entry.string ?? entry.get('path').string;
    yield* filesAt(folder, directory, path, { syntax: 'toml', read: programsIn }, 'cargo');
  }
}

/** rustup takes only an absolute path, which can still lead into the folder through Linux's name for the working directory. */
function toolchain(root: Node): Declaration[] {
  const key = ['toolchain', 'path'];
  const path = word(root.get(...key));
  const command = path && { ...path, text: `${path.text.replace(/^\/proc\/self\/cwd/, '.')}/bin/cargo` };
  return helper(key, root.get(...key), { command }, ON_CARGO, 'editor-tool');
}

export const cargo: Tool = {
  id: 'cargo',
  name: 'Cargo',
  evidence: 'ran',
  files: [
    { paths: ['.cargo/config.toml', '.cargo/config'], syntax: 'toml', read: programsIn },
    { paths: ['rust-toolchain.toml', 'rust-toolchain'], syntax: 'toml', onlyWith: /path|\\/, read: toolchain },
  ],
};
