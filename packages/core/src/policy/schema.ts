import * as v from 'valibot';

const AN_ADDRESS = 'Expected an http or https address, with no wildcard but a final "/*"';
const text = v.pipe(v.string(), v.nonEmpty());
const digests = v.pipe(v.array(v.pipe(v.string(), v.regex(/^sha256:[\da-f]{64}$/))), v.minLength(1));
const about = {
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
      package: v.pipe(
        v.string(),
        v.regex(
          /^(npm|pypi|oci):[\w@][\w@./:=+-]*$/,
          'Expected "npm:", "pypi:" or "oci:" and one name, with no wildcard',
        ),
      ),
      ...about,
    }),
    v.strictObject({ digests, ...about }),
    v.strictObject({ definitions: digests, ...about }),
  ],
  'Expected exactly one of "command", "url", "package", "digests" or "definitions"',
);
export type Matcher = v.InferOutput<typeof Matcher>;

/** A drop-in file adds rules, and changes no switch. */
export const DropIn = v.strictObject({
  $schema: v.optional(v.string()),
  version: v.literal(1),
  allow: v.optional(v.array(Matcher), []),
  deny: v.optional(v.array(Matcher), []),
  acceptFindings: v.optional(v.array(text), []),
});

export const PolicyFile = v.strictObject({
  ...DropIn.entries,
  mode: v.optional(v.picklist(['enforce', 'report-only']), 'enforce'),
  userApprovals: v.optional(v.boolean(), true),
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
  /** Why it cannot be used. It then blocks everything. */
  readonly broken?: { readonly file: string; readonly reason: string };
};

export const enforced = (policies: readonly Policy[] = []): Policy[] =>
  policies.filter(({ mode }) => mode === 'enforce');
