import { unique } from '../model/collections.ts';
import type { Launch, Secret } from '../model/launch.ts';
import type { Fix } from '../model/report.ts';
import { Source } from '../model/source.ts';
import { parseJson } from '../syntax/json.ts';
import { prependItems, setMember } from '../syntax/json-edit.ts';
import { listOf } from '../text/visible.ts';

const upperSnake = (text: string): string =>
  text
    .replace(/[^A-Za-z\d]+/g, '_')
    .replace(/^[_\d]+|_$/g, '')
    .toUpperCase();

/** A variable that the file already uses stands for another value, so it is never used again. */
function variableFor(launch: Launch, { name = '', value, span }: Secret): string {
  const isVariable = launch.declared.env?.some((pair) => pair.span === span && pair.text === value);
  const header = launch.declared.headers?.find((pair) => pair.span === span && !/^authorization$/i.test(pair.name));
  const purpose = header?.name.replace(/^x-/i, '') ?? (name.startsWith('-') ? name : 'token');
  const wanted = upperSnake(isVariable ? name : `${launch.name}_${purpose}`) || 'TOKEN';
  const used = new Set(span.source.text.match(/(?<=[$%{:]|"id"\s{0,9}:\s{0,9}")\w+/g));
  let variable = wanted;
  for (let number = 2; used.has(variable); number++) variable = `${wanted}_${number}`;
  return variable;
}

/** Replaces a literal credential by a variable, in the spelling that the file's clients expand. */
export function moveCredential(launch: Launch, secret: Secret): Fix[] {
  const { source, offset, length } = secret.span;
  const written = source.text.slice(offset, offset + length);
  // The user name in an address may hold the password too.
  const at = written.indexOf(`:${secret.value}@`) + 1 || written.indexOf(secret.value);
  if (launch.kind !== 'mcp-server' || at < 0) return [];
  const [before, after] = [source.text.slice(0, offset + at), source.text.slice(offset + at + secret.value.length)];
  if (written.slice(0, at).endsWith(':-') && after.startsWith('}'))
    return [{ title: 'Remove the credential, and keep its variable', text: before.slice(0, -2) + after }];
  // In YAML, braces end a value that stands in a list without quotes.
  const isBare =
    /\.(ya?ml|md)$/i.test(source.path) &&
    !/^["'|>]/.test(written) &&
    /^ *[,\]}]/.test(source.text.slice(offset + length));
  const replacedBy = (text: string): string =>
    isBare
      ? source.text.slice(0, offset) +
        JSON.stringify(written.slice(0, at) + text + written.slice(at + secret.value.length)) +
        source.text.slice(offset + length)
      : before + text + after;
  const name = variableFor(launch, secret);
  const form = launch.resolutions.map(({ variableForm }) => variableForm?.()).find(Boolean);
  const left = unique(
    launch.resolutions
      .filter(({ variableForm, ignored }) => !ignored && !variableForm?.())
      .map(({ client }) => client.name),
  );
  const caveat = left.length > 0 ? ` (${listOf(left)} will not expand it)` : '';
  const fixes = form
    ? [
        {
          title: `Take the credential from the variable ${name}${caveat}`,
          text: replacedBy(form.replace('NAME', name)),
        },
      ]
    : [];
  if (!/[\\/]\.vscode[\\/]mcp\.json$/.test(source.path)) return fixes;

  const { root, problems } = parseJson(new Source(source.path, replacedBy(`\${input:${name}}`)));
  const inputs = root.get('inputs');
  if (problems.length > 0 || (inputs.exists && !inputs.isArray)) return fixes;
  const input = { id: name, type: 'promptString', description: name, password: true };
  return [
    {
      title: 'Have VS Code ask for the credential',
      text: inputs.exists ? prependItems(inputs, [input]) : setMember(root, 'inputs', [input]),
    },
    ...fixes,
  ];
}
