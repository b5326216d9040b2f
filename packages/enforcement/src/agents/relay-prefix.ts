// Puts the relay in front of a server in one of the user's own configs, and takes it away again.
// A string is spelled alike in JSON and TOML, so one splice serves both and leaves every other byte alone.

import { parse, relayPrefixLength } from '@pretrust/core';
import { type Launch, leftAlone, type Node, Source } from '@pretrust/core/model';
import { mayHoldSecret } from '@pretrust/core/text';
import { editText, Store, WrapRecord, wrapKey } from '@pretrust/system';

type Target = Pick<WrapRecord, 'file' | 'key'>;

type Edit = readonly [start: number, end: number, text: string];

const endOf = ({ offset, length }: Node): number => offset + length;
const textOf = (node: Node): string => node.source.text.slice(node.offset, endOf(node));
const isToml = (file: string): boolean => file.endsWith('.toml');
function applied(text: string, edits: readonly Edit[]): string {
  return edits
    .toSorted(([a], [b]) => b - a)
    .reduce((edited, [start, end, insert]) => edited.slice(0, start) + insert + edited.slice(end), text);
}

function entryIn({ file, key }: Target, text: string): { command: Node; args: Node; words: Node[]; argv: string[] } {
  if (/\.ya?ml$/.test(file))
    throw leftAlone(file, 'Pretrust does not edit YAML; put "pretrust run --" in front by hand');
  const { root, problems } = parse(new Source(file, text), isToml(file) ? 'toml' : 'json');
  if (problems[0]) throw leftAlone(file, problems[0].message);
  // Zed once took the whole entry under `command`.
  const entry = root.get(...key, 'command').isObject ? root.get(...key, 'command') : root.get(...key);
  const [command, args] = [entry.get(entry.get('command').exists ? 'command' : 'path'), entry.get('args')];
  const words = [...command.items, ...args.items];
  return { command, args, words, argv: words.map((word) => word.text ?? '') };
}

/** An edit counts only if the file then says exactly what was meant. */
function checked(target: Target, text: string, wanted: readonly string[]): string {
  if (JSON.stringify(entryIn(target, text).argv) === JSON.stringify(wanted)) return text;
  throw leftAlone(target.file, 'the entry is written in a form that Pretrust cannot edit; change it by hand');
}

/** `wrapper` is the words up to and with `--`. */
export function wrapped(
  target: Target,
  text: string,
  wrapper: readonly string[],
): { text: string; addedArgs: boolean } {
  const { command, args, argv } = entryIn(target, text);
  const [program = '', ...rest] = wrapper.map((word) => JSON.stringify(word));
  const prepend = (list: Node, words: readonly string[]): Edit => {
    const at = list.items[0]?.offset ?? list.offset + 1;
    return [at, at, words.join(', ') + (list.items.length > 0 ? ', ' : '')];
  };
  const leading = [...rest, textOf(command)];
  const isInline = /^[ \t]*[,}]/.test(text.slice(endOf(command)));
  const newArgs = isToml(target.file)
    ? `${isInline ? ', ' : text.includes('\r\n') ? '\r\n' : '\n'}args = `
    : ', "args": ';
  const edits: Edit[] = command.isArray
    ? [prepend(command, [program, ...rest])]
    : args.exists
      ? [[command.offset, endOf(command), program], prepend(args, leading)]
      : [[command.offset, endOf(command), `${program}${newArgs}[${leading.join(', ')}]`]];
  return {
    text: checked(target, applied(text, edits), [...wrapper, ...argv]),
    addedArgs: !command.isArray && !args.exists,
  };
}

/** Goes by what the entry says now, so that the user's later edits stay. One that is gone or not wrapped is left. */
export function unwrapped(target: Target & Pick<WrapRecord, 'addedArgs'>, text: string): string {
  const { command, args, words, argv } = entryIn(target, text);
  const length = relayPrefixLength(argv);
  const [first, second] = words;
  const [inner, next] = words.slice(length);
  if (length === 0 || !first || !second || !inner) return text;
  const isAdded =
    target.addedArgs && !next && /^\s*(,\s*)?"?args"?\s*[:=]\s*$/.test(text.slice(endOf(command), args.offset));
  const edits: Edit[] = command.isArray
    ? [[first.offset, inner.offset, '']]
    : isAdded
      ? [[command.offset, endOf(args), textOf(inner)]]
      : [
          [command.offset, endOf(command), textOf(inner)],
          [second.offset, next?.offset ?? endOf(inner) + (/^\s*,/.exec(text.slice(endOf(inner)))?.[0].length ?? 0), ''],
        ];
  return checked(target, applied(text, edits), argv.slice(length));
}

/** The pins stay. The approval goes, as it was for the wrapped form. */
export async function unwrap(store: Store, { file, key }: Pick<Launch, 'file' | 'key'>): Promise<void> {
  const record: WrapRecord | undefined = store.wraps.find(wrapKey({ file, key }));
  const approved = (record && store.decisions.find(record.place)?.definition) ?? '';
  const wasApproved = (word: string): boolean =>
    approved.includes(JSON.stringify(word)) || (approved.includes('***') && mayHoldSecret([word]));
  /** One that the user has renamed since is known by its words. One that they wrapped by hand is theirs. */
  const keysIn = (text: string): string[][] => {
    const table = parse(new Source(file, text), isToml(file) ? 'toml' : 'json').root.get(...key.slice(0, -1));
    const all = table.entries.map(([name]) => [...key.slice(0, -1), name]);
    const isThere = !table.exists || table.get(key.at(-1) ?? '').exists;
    const isRenamed = (other: string[]): boolean =>
      !store.wraps.find(wrapKey({ file, key: other })) && entryIn({ file, key: other }, text).argv.every(wasApproved);
    return isThere ? [[...key]] : all.filter(isRenamed);
  };
  const addedArgs = record?.addedArgs ?? false;
  await editText(
    file,
    (text) => text && keysIn(text).reduce((edited, each) => unwrapped({ file, key: each, addedArgs }, edited), text),
  );
  if (record) store.revoke(record.place);
  store.wraps.delete(wrapKey({ file, key }));
}
