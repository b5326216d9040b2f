// A repository's configuration, with its includes spliced in.
import type { Folder } from '../model/folder.ts';
import { LIMITS } from '../model/limits.ts';
import type { Span } from '../model/source.ts';
import { type GitEntry, parseGitConfig } from '../syntax/git-config.ts';
import { child, configuredPaths } from './paths.ts';

export interface ConfigEntry extends GitEntry {
  /** It holds only under a condition, or only on this machine, and so cannot cancel an earlier value. */
  readonly conditional: boolean;
  /** The includes that lead to its file, the nearest first. */
  readonly includes: readonly Span[];
}

export function isBoolean(value: string | null): boolean {
  return (
    value === null ||
    /^(true|yes|on|false|no|off|[+-]?(0|[1-9]\d{0,8}|0[0-7]{1,9}|0x[\da-f]{1,7})|\d{1,6}k|\d{1,3}m|[01]g|)$/i.test(
      value,
    )
  );
}

export const isTrue = (value: string | null): boolean => value === null || !/^(false|no|off|0|)$/i.test(value);

export const isInclude = (name: string): boolean => /^include(if\..*)?\.path$/s.test(name);

/** A path that is optional, or that leads into a directory and out again, may lead nowhere. */
const MAY_BE_MISSING = /^:\(optional\)|(^|\/)(?!\.\.?\/)[^/]+\/(\.?\/)*\.\.\//;

/** Git passes over such a path, and switching a pager on keeps the command that it had. */
const mayNotCancel = ({ name, value }: GitEntry): boolean =>
  MAY_BE_MISSING.test(value ?? '') || (name.startsWith('pager.') && isBoolean(value) && isTrue(value));

export function readConfig(
  folder: Folder,
  { gitDirectory, commonDirectory }: Record<'gitDirectory' | 'commonDirectory', string>,
): ConfigEntry[] {
  const entries = readConfigFile(folder, child(folder, commonDirectory, 'config'));
  const hasOwn = entries.some(({ name, value }) => name === 'extensions.worktreeconfig' && isTrue(value));
  return hasOwn
    ? [...entries, ...readConfigFile(folder, child(folder, gitDirectory, 'config.worktree'), true)]
    : entries;
}

export function readConfigFile(folder: Folder, first: string, isConditional = false): ConfigEntry[] {
  const entries: ConfigEntry[] = [];
  let files = 0;

  const splice = (file: string, conditional: boolean, includes: readonly Span[]): void => {
    const source = folder.readUtf8(file);
    if (!source) return;
    const parsed = parseGitConfig(source);
    if (parsed.problem) folder.problems.push(parsed.problem);
    for (const entry of parsed.entries) {
      const isUnsure = conditional || mayNotCancel(entry);
      entries.push({ ...entry, conditional: isUnsure, includes });
      if (!entry.value || !isInclude(entry.name)) continue;
      for (const target of configuredPaths(folder, folder.paths.dirname(file), entry.value, entry.span)) {
        const refusal = whyNotInclude(target, [file, ...includes.map(({ source }) => source.path)], ++files);
        if (refusal && folder.isFile(target))
          folder.problems.push({ span: entry.span, cause: 'limit', message: refusal });
        else
          splice(target, isUnsure || entry.name !== 'include.path' || !folder.owns(target), [entry.whole, ...includes]);
      }
    }
  };

  splice(first, isConditional, []);
  return entries;
}

function whyNotInclude(target: string, chain: readonly string[], files: number): string | undefined {
  if (chain.includes(target)) return 'its includes form a cycle';
  if (chain.length > LIMITS.includeDepth) return `its includes go deeper than git's limit of ${LIMITS.includeDepth}`;
  return files > LIMITS.includedFiles ? `it includes more than the limit of ${LIMITS.includedFiles} files` : undefined;
}

/** The values of a last-one-wins key that can take effect. */
export function live(entries: readonly ConfigEntry[]): ConfigEntry[] {
  const lastCertain = entries.findLastIndex(({ conditional }) => !conditional);
  return entries.slice(Math.max(0, lastCertain));
}
