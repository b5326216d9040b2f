// The first tier: a call has the arguments that its tool declares, and no others. Types are the server's business.
import { isRecord, LIMITS } from '@pretrust/core/model';
import { quoted } from '@pretrust/core/text';

type Schema = Readonly<Record<string, unknown>>;

const listAt = (schema: Schema, key: string): readonly unknown[] => (Array.isArray(schema[key]) ? schema[key] : []);

const memberOf = (node: unknown, step: string): unknown =>
  typeof node === 'object' && node ? Reflect.get(node, step.replaceAll('~1', '/').replaceAll('~0', '~')) : undefined;

/** Only a pointer into the schema itself is followed. Nothing is ever fetched. */
function referent({ $ref }: Schema, root: unknown): unknown {
  if (typeof $ref !== 'string' || !/^#(\/|$)/.test($ref)) return undefined;
  return $ref.split('/').slice(1).reduce(memberOf, root);
}

/** The schemas, and those that they bring in through references and these keywords. */
function partsOf(schemas: readonly unknown[], root: unknown, keywords: readonly string[]): Schema[] {
  const parts = new Set(schemas.filter(isRecord));
  for (const part of parts)
    for (const inner of [referent(part, root), ...keywords.flatMap((keyword) => part[keyword])])
      if (isRecord(inner)) parts.add(inner);
  return [...parts];
}

const isAnyObject = (schema: unknown): boolean =>
  isRecord(schema) && Object.keys(schema).join() === 'type' && schema.type === 'object';

/** `schemas` are alternatives: a name that any of them declares is declared. */
function faultIn(value: unknown, schemas: readonly unknown[], root: unknown, path: string[]): string | undefined {
  if (typeof value !== 'object' || value === null || schemas.length === 0) return undefined;
  if (path.length > LIMITS.depth) return `its arguments are nested deeper than ${LIMITS.depth} levels`;
  const parts = partsOf(schemas, root, ['allOf', 'anyOf', 'oneOf', 'then', 'else']);
  const named = (key: string): string => quoted([...path, key].join('.'));
  const maps = parts.map(({ properties }) => properties).filter(isRecord);
  // A nested object with no properties is a free-form map. Patterns are the server's regular expressions, and are not run.
  const isOpen =
    (path.length > 0 && maps.every((map) => Object.keys(map).length === 0)) ||
    parts.some((part) => part.additionalProperties || part.patternProperties) ||
    (path.length > 0 &&
      parts.flatMap((part) => [...listAt(part, 'anyOf'), ...listAt(part, 'oneOf')]).some(isAnyObject));
  const isRequired = (key: string): boolean => parts.some((part) => listAt(part, 'required').includes(key));

  if (isRecord(value)) {
    const missing = schemas.map((schema) =>
      partsOf([schema], root, ['allOf'])
        .flatMap((part) => listAt(part, 'required'))
        .find((key) => !Object.hasOwn(value, String(key))),
    );
    if (missing.every((key) => key !== undefined))
      return `the required argument ${named(String(missing[0]))} is missing`;
  }
  for (const [key, member] of Object.entries(value)) {
    const declared = isRecord(value)
      ? maps.filter((map) => Object.hasOwn(map, key)).map((map) => map[key])
      : parts.map(({ items }) => items).filter(isRecord);
    if (isRecord(value) && declared.length === 0 && !isOpen && !isRequired(key))
      return `the tool declares no argument ${named(key)}`;
    const fault = faultIn(member, declared, root, [...path, key]);
    if (fault) return fault;
  }
  return undefined;
}

/** Gemini CLI adds this to every tool's schema, and hands on what the model gives for it. */
const ADDED_BY_GEMINI = { properties: { wait_for_previous: {} } };

/** Why the arguments do not fit the tool's input schema, if they do not. */
export function argumentFault(given: unknown, schema: unknown): string | undefined {
  const value = given ?? {};
  if (!isRecord(value)) return 'its arguments are not an object';
  const isScheduled = typeof value.wait_for_previous === 'boolean';
  return faultIn(value, [isScheduled ? { allOf: [schema, ADDED_BY_GEMINI] } : schema], schema, []);
}
