import fc from 'fast-check';
import { joined, textOf } from '../../../../test/support/properties.ts';

export const space = textOf([' ', '\t', '\n', '\r\n'], 2);
export const gap = textOf([' ', '\t', '\n', '\r\n', '// c,"\n', '/* }, */'], 3);

const escaped = (text) =>
  `"${text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)}"`;

/** Any way to write this value. `strict` leaves out comments and trailing commas. */
export function spelled(value, strict = false) {
  if (typeof value === 'string') return fc.constantFrom(JSON.stringify(value), escaped(value));
  if (typeof value !== 'object' || value === null) return fc.constant(JSON.stringify(value));
  const between = strict ? space : gap;
  const isList = Array.isArray(value);
  const members = Object.entries(value).map(([key, item]) =>
    joined(
      between,
      isList ? '' : joined(fc.constant(JSON.stringify(key)), between, ':', between),
      spelled(item, strict),
      between,
    ),
  );
  const ordered = fc
    .tuple(...members)
    .chain((texts) => (isList ? fc.constant(texts) : fc.shuffledSubarray(texts, { minLength: texts.length })));
  const comma = textOf([','], strict || members.length === 0 ? 0 : 1);
  return joined(
    isList ? '[' : '{',
    ordered.map((texts) => texts.join(',')),
    comma,
    between,
    isList ? ']' : '}',
  );
}
