// What a launch would start, in the form that a report shows.
import { findExecutable } from '../lookup/executables.ts';
import { resolvePath } from '../lookup/paths.ts';
import { groupBy, unique, uniqueBy } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { Invocation, Launch, Pair, Resolution } from '../model/launch.ts';
import { invocationKey, shownResolutions } from '../model/launch.ts';
import { memoize } from '../model/memoize.ts';
import type { Received, Resolved, Target } from '../model/report.ts';
import { type Hide } from '../text/masking.ts';
import { isPlain } from '../text/secrets.ts';

export const clientsOf = (resolutions: readonly Resolution[]): string[] =>
  unique(resolutions.filter(({ ignored }) => !ignored).map(({ client }) => client.name));

export function targetOf({ command, args = [], shell, url }: Invocation, hide: Hide): Target {
  return {
    command: command && hide(command.text),
    args: command && args.map(({ text }) => hide(text)),
    shell: shell ? true : undefined,
    url: url && hide(url.text),
  };
}

export function resolvedForms(folder: Folder, launch: Launch, hide: Hide): Resolved[] {
  // Most of a file's readers agree, so each distinct resolution is described once.
  const inputs = ({ invocation, cwd, borrowed, client }: Resolution): string =>
    [invocationKey(invocation), borrowed?.length && invocationKey({ env: borrowed }), client.id === 'vscode', cwd].join(
      '\0',
    );
  const known = new Map<string, Omit<Resolved, 'clients'>>();
  const printed = memoize((form: Omit<Resolved, 'clients'>) => JSON.stringify(form));
  const forms = shownResolutions(launch).map((resolution) => {
    const key = inputs(resolution);
    const form = known.get(key) ?? resolvedForm(folder, launch.base, resolution, hide);
    known.set(key, form);
    return { resolution, form };
  });
  return groupBy(forms, ({ form }) => printed(form)).map((group) => ({
    ...group[0].form,
    clients: clientsOf(group.map(({ resolution }) => resolution)),
  }));
}

function resolvedForm(
  folder: Folder,
  base: string,
  { invocation, cwd, client, borrowed = [] }: Resolution,
  hide: Hide,
): Omit<Resolved, 'clients'> {
  const { command, shell, loads, env = [], envFile, headers = [] } = invocation;
  const path = env.findLast(({ name }) => name.toUpperCase() === 'PATH')?.text;
  // VS Code appends a declared PATH to its own.
  const search = path !== undefined && client.id === 'vscode' ? `$PATH${folder.paths.delimiter}${path}` : path;
  const received =
    (as: Received['as']) =>
    ({ name, text, file, variables = [] }: Pair): Received => {
      if (file) return { name, as, value: isPlain(name, text) ? text : undefined, from: folder.relative(file) };
      const whole = variables.length > 0 && [`\${${name}}`, `\${env:${name}}`, `$${name}`].includes(text);
      return {
        name,
        as,
        value: whole ? undefined : hide(text),
        from: variables.length > 0 ? 'your environment' : undefined,
      };
    };
  const variables = uniqueBy([...borrowed, ...env].toReversed(), ({ name }) => name).toReversed();
  // Only the folder's own env files are read.
  const outside = envFile && (resolvePath(envFile.text, base, folder) ?? '');
  const isUnread = outside !== undefined && !(outside && folder.owns(outside) && folder.reallyOwns(outside));
  const unread =
    envFile && isUnread ? [{ name: 'every variable', as: 'variable', from: hide(envFile.text) } as const] : [];
  return {
    ...targetOf(invocation, hide),
    executable: command && !shell && !loads ? findExecutable(folder, command.text, cwd, search) : undefined,
    cwd,
    receives: [...unread, ...variables.map(received('variable')), ...headers.map(received('header'))],
  };
}
