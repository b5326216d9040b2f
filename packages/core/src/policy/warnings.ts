// Rules that are valid, and that would not match what their author seems to mean.
import { unique } from '../model/collections.ts';
import { packageOfText } from '../packages/names.ts';
import { rangeOf } from './packages.ts';
import type { Matcher, Policy } from './schema.ts';

/** For a plain rule that looks like a range, such as `npm:docs@1.x`, the spelling that is one. */
export function rangeMeantBy(rule: string): string | undefined {
  const [, name, version] = /^(npm:@?[\w./-]+|oci:[\w./:-]+?)[@:]v?(\d+(?:\.(?:\d+|x))?(?:\.x)?)$/i.exec(rule) ?? [];
  // To an image's registry, `1.4` is a tag like any other.
  const isTag = rule.startsWith('oci:') && !/x$/i.test(rule);
  return name && !isTag ? `${name}${rule.startsWith('oci:') ? ':' : '@'}~${version}` : undefined;
}

function onPackage(rule: string): string | undefined {
  const range = rangeMeantBy(rule);
  if (range) return `The version in "${rule}" is compared as text. For a range, write "${range}".`;
  if (rangeOf(rule))
    return /@\d[\w.]* +\d/.test(rule) ? `No version is all of those in "${rule}". Put "||" between them.` : undefined;
  // npm takes these for a repository on GitHub.
  if (/^npm:(github:)?[\w-]+\/[\w.-]+$/.test(rule))
    return rule.includes('github:')
      ? undefined
      : `"${rule}" names a repository on GitHub. A package's scope starts with "@".`;
  if (!packageOfText(rule) || /:\/\/|\/$/.test(rule))
    return `"${rule}" names no package. Write it as "npm:@acme/docs@1.2.3", "pypi:docs==1.2.3" or "oci:ghcr.io/acme/docs:1.2.3".`;
  return /^pypi:.*\.x$/.test(rule) ? `PyPI has no version as in "${rule}". For a range, write ".*".` : undefined;
}

function onCommand([program = '', ...args]: readonly string[]): string | undefined {
  if (/^[^\\/]*\s/.test(program)) return `The command "${program}" needs each of its words as an item of its own.`;
  return args.includes('*') ? `A "*" in the command "${program}" is no wildcard.` : undefined;
}

const onRepository = (entry: string): string | undefined =>
  /\*|^[$%.]|:\/\/|^\w+@/.test(entry)
    ? `"${entry}" in "repositories" is compared as text. Give an absolute path, one that starts with "~", or a name such as "acme/app".`
    : undefined;

const onRule = (rule: Matcher): (string | undefined)[] => [
  'package' in rule ? onPackage(rule.package) : 'command' in rule ? onCommand(rule.command) : undefined,
  ...(rule.repositories ?? []).map(onRepository),
];

/** `latest` is as good as any other name in an allow rule. */
const onDenial = (rule: Matcher): string | undefined =>
  'package' in rule && /[@:]latest$/.test(rule.package)
    ? `"${rule.package}" denies no launch that names a version. Leave "latest" out to deny them all.`
    : undefined;

export const warningsOn = ({ allow, deny }: Policy): string[] =>
  unique([...[...allow, ...deny].flatMap(onRule), ...deny.map(onDenial)].flatMap((warning) => warning ?? []));
