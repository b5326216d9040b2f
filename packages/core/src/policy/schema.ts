import * as v from 'valibot';
import { isPackageRule } from './packages.ts';

const AN_ADDRESS = 'Expected an http or https address, with no wildcard but a final "/*"';
const A_PACKAGE = 'Expected "npm:", "pypi:" or "oci:" and one name with no wildcard, perhaps with a version or a range';
const text = v.pipe(v.string(), v.nonEmpty());
const digests = v.pipe(v.array(v.pipe(v.string(), v.regex(/^sha256:[\da-f]{64}$/))), v.minLength(1));
const A_DATE = 'Expected a date as YYYY-MM-DD';
const isRealDate = (date: string): boolean => new Date(Date.parse(date) || 0).toISOString().startsWith(date);

/** What makes a rule or an accepted finding an exception. */
const terms = {
  reason: v.optional(v.string()),
  /** The last day on which it counts, in UTC. */
  expires: v.optional(v.pipe(v.string(), v.isoDate(A_DATE), v.check(isRealDate, A_DATE))),
  /** Absolute paths, or the names that CI passes as `--repository`. Never a git remote, which the folder could forge. */
  repositories: v.optional(v.pipe(v.array(text), v.minLength(1))),
};
export type Terms = v.InferOutput<v.ObjectSchema<typeof terms, undefined>>;

const about = {
  ...terms,
  comment: v.optional(v.string()),
  /** Never matched on. Codex and Gemini CLI can allow a server only under a name. */
  exportAs: v.optional(v.pipe(v.string(), v.regex(/^[\w-]+$/))),
};

const Matcher = v.union(
  [
    v.strictObject({ command: v.pipe(v.array(v.string()), v.minLength(1)), ...about }),
    v.strictObject({
      url: v.pipe(
        v.string(),
        v.regex(/^https?:\/\/[^/*@?#\s]+(\/[^*\s]*|\/([^*\s]*\/)?\*)?$/, AN_ADDRESS),
        v.url(AN_ADDRESS),
      ),
      ...about,
    }),
    v.strictObject({
      package: v.pipe(v.string(), v.regex(/^(npm|pypi|oci):[\w@]/, A_PACKAGE), v.check(isPackageRule, A_PACKAGE)),
      ...about,
    }),
    v.strictObject({ digests, ...about }),
    v.pipe(
      v.strictObject({
        definitions: digests,
        follow: v.optional(v.strictObject({ branch: text, remote: text })),
        ...about,
      }),
      // Every stranger's clone has an `origin/main`, and an archive can claim any address for it.
      v.check(
        ({ follow, repositories }) => !follow || repositories !== undefined,
        'Expected "repositories" beside "follow"',
      ),
    ),
  ],
  'Expected exactly one of "command", "url", "package", "digests" or "definitions"',
);
export type Matcher = v.InferOutput<typeof Matcher>;

const Acceptance = v.union(
  [text, v.strictObject({ fingerprint: text, ...terms })],
  'Expected a fingerprint, or an object with one',
);
export type Acceptance = v.InferOutput<typeof Acceptance>;

export const APPROVAL_KINDS = ['mcp-server', 'hook', 'helper', 'task', 'git', 'setting'] as const;
const ByKind = v.strictObject(v.entriesFromList(APPROVAL_KINDS, v.optional(v.boolean())));

/** A drop-in file adds rules, and changes no switch. */
export const DropIn = v.strictObject({
  $schema: v.optional(v.string()),
  version: v.literal(1),
  allow: v.optional(v.array(Matcher), []),
  deny: v.optional(v.array(Matcher), []),
  acceptFindings: v.optional(v.array(Acceptance), []),
});

export const PolicyFile = v.strictObject({
  ...DropIn.entries,
  mode: v.optional(v.picklist(['enforce', 'report-only']), 'enforce'),
  userApprovals: v.optional(
    v.union([v.boolean(), ByKind], 'Expected true or false, or one of those for each kind'),
    true,
  ),
  /** OSV records, or an index of them. A relative path starts at the policy's folder. */
  advisories: v.optional(text),
  requireAutostartNever: v.optional(v.boolean(), false),
  requireStrictMode: v.optional(v.boolean(), false),
  failOn: v.optional(v.picklist(['error', 'warning', 'note', 'launch'])),
  helpUrl: v.optional(v.pipe(v.string(), v.regex(/^https:\/\/\S+$/))),
  /** Only for the export to VS Code. */
  allowedExtensions: v.optional(v.array(text)),
});

export type Policy = v.InferOutput<typeof PolicyFile> & {
  readonly scope: 'machine' | 'file';
  readonly files: readonly string[];
  /** What has been taken out of its lists, because its last day is over. */
  readonly expired: Pick<v.InferOutput<typeof DropIn>, 'allow' | 'deny' | 'acceptFindings'>;
  /** Why it cannot be used. It then blocks everything. */
  readonly broken?: { readonly file: string; readonly reason: string };
};

export const enforced = (policies: readonly Policy[] = []): Policy[] =>
  policies.filter(({ mode }) => mode === 'enforce');

/** Whether users may approve this kind of launch. With no kind, whether they may approve all kinds. */
export function leavesToUsers({ userApprovals }: Policy, kind?: string): boolean {
  if (typeof userApprovals === 'boolean') return userApprovals;
  return Object.entries(userApprovals).every(([each, may]) => may !== false || (kind !== undefined && each !== kind));
}
