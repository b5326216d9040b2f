import * as v from 'valibot';
import { compare } from '../model/collections.ts';
import { Folder } from '../model/folder.ts';
import type { Host } from '../model/host.ts';
import type { Node } from '../model/tree.ts';
import { parse } from '../syntax/parse.ts';
import { type Acceptance, DropIn, type Matcher, type Policy, PolicyFile } from './schema.ts';

/** Fixed, since a user controls every variable that could move it. */
export function policyFolder(platform: string): string {
  if (platform === 'win32') return 'C:\\Program Files\\Pretrust';
  return platform === 'darwin' ? '/Library/Application Support/Pretrust' : '/etc/pretrust';
}

class Broken extends Error {
  constructor(
    readonly file: string,
    reason: string,
  ) {
    super(reason);
  }
}

const keysIn = (node: Node): number =>
  node.entries.reduce((sum, [, member]) => sum + Number(node.isObject) + keysIn(member), 0);

/** A second key would silently replace the first. The tree keeps only one, so the text then has more. */
function hasDuplicateKey(root: Node): boolean {
  const tokens = root.source.text.match(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\/|:/g) ?? [];
  return tokens.filter((token) => token === ':').length > keysIn(root);
}

function whyMissing(folder: Folder, file: string): string {
  if (folder.isDirectory(file)) return 'it is a folder';
  return folder.host.readLink(file) === undefined ? 'it is not there' : 'it is a link that leads nowhere';
}

function read<T>(folder: Folder, file: string, schema: v.GenericSchema<unknown, T>): T {
  const source = folder.read(file);
  const document = source && parse(source, 'json');
  const [[unread], [problem] = []] = [folder.problems, document?.problems];
  if (unread) throw new Broken(file, `it cannot be read (${unread.message.replace(`${file}: `, '')})`);
  if (!document) throw new Broken(file, whyMissing(folder, file));
  if (problem) throw new Broken(file, `${problem.message} at line ${source.position(problem.span.offset).line}`);
  if (!source.text.trim()) throw new Broken(file, 'it is empty');
  if (hasDuplicateKey(document.root)) throw new Broken(file, 'it has the same key twice in one object');
  const result = v.safeParse(schema, document.root.toJson());
  if (result.success) return result.output;
  throw new Broken(file, faultIn(result.issues[0]));
}

const FIELDS_OF_RULES = ['command', 'url', 'package', 'digests', 'definitions'];

/** A union says only that nothing fits. The key that no form of it knows, or the value that is wrong, says more. */
function faultIn(issue: v.BaseIssue<unknown>, above = ''): string {
  const path = above + (v.getDotPath(issue) ?? '');
  const isUnknown = (each: v.BaseIssue<unknown>): boolean => each.expected === 'never';
  const inner = (issue.issues ?? []).filter((each) => each.path && each.input !== undefined);
  const closer =
    inner.find((each) => isUnknown(each) && !FIELDS_OF_RULES.includes(String(each.input))) ??
    inner.find((each) => !isUnknown(each));
  if (closer) return faultIn(closer, `${path}.`);
  return `at ${path || 'its top'}: ${isUnknown(issue) ? 'There is no such field' : issue.message}`;
}

function withoutExpired(policy: Omit<Policy, 'expired'>): Policy {
  const today = new Date().toISOString().slice(0, 10);
  const isOver = (item: Matcher | Acceptance): boolean =>
    typeof item !== 'string' && item.expires !== undefined && item.expires < today;
  const lists = (over: boolean): Policy['expired'] => ({
    allow: policy.allow.filter((item) => isOver(item) === over),
    deny: policy.deny.filter((item) => isOver(item) === over),
    acceptFindings: policy.acceptFindings.filter((item) => isOver(item) === over),
  });
  return { ...policy, ...lists(false), expired: lists(true) };
}

function orBroken(scope: Policy['scope'], load: () => Omit<Policy, 'expired'>): Policy {
  try {
    return withoutExpired(load());
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    return withoutExpired({
      ...v.parse(PolicyFile, { version: 1, userApprovals: false }),
      scope,
      files: [error.file],
      broken: { file: error.file, reason: error.message },
    });
  }
}

/** A policy that is trusted as given. */
export function policyFromFile(host: Host, file: string): Policy {
  return orBroken('file', () => ({ ...read(new Folder(host, file), file, PolicyFile), scope: 'file', files: [file] }));
}

/** Also gives the paths to watch. */
export function machinePolicy(host: Host): { policy: Policy | undefined; inputs: string[] } {
  const folder = new Folder(host, policyFolder(host.platform));
  const main = folder.paths.join(folder.root, 'policy.json');
  const extras = folder.paths.join(folder.root, 'policy.d');
  const names = folder.isDirectory(extras)
    ? folder
        .list(extras)
        .map(({ name }) => name)
        // An archive from macOS leaves a file of attributes beside each real one.
        .filter((name) => name.endsWith('.json') && !name.startsWith('._'))
    : [];
  const dropIns = names.toSorted(compare).map((name) => folder.paths.join(extras, name));
  const hasMain = folder.stat(main) !== undefined || host.readLink(main) !== undefined;
  const files = hasMain ? [main, ...dropIns] : dropIns;
  const inputs = [folder.root, main, extras, ...dropIns];
  if (files.length + folder.problems.length === 0) return { policy: undefined, inputs };

  const policy = orBroken('machine', () => {
    const [problem] = folder.problems;
    if (problem) throw new Broken(problem.span.source.path, problem.message);
    // Whoever can write to a directory on the way can swap the file, or add a drop-in.
    const chain = [...files, extras]
      .flatMap((file) => [file, host.realPath(file) ?? file])
      .flatMap((file) => folder.ancestors(file));
    const open = chain.find((path) => folder.peek(path)?.openToUsers);
    if (open) throw new Broken(open, 'it is not owned by root, or others can write to it');
    const base = hasMain ? read(folder, main, PolicyFile) : v.parse(PolicyFile, { version: 1 });
    const all = [base, ...dropIns.map((file) => read(folder, file, DropIn))];
    return {
      ...base,
      allow: all.flatMap(({ allow }) => allow),
      deny: all.flatMap(({ deny }) => deny),
      acceptFindings: all.flatMap(({ acceptFindings }) => acceptFindings),
      scope: 'machine',
      files,
    };
  });
  return { policy, inputs };
}
