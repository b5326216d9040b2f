// Turns a declaration into what its client would really start.
import type { Declaration, Expansion, Project } from '../clients/shared/client.ts';
import { IMPORT_PATH, variableRisk } from '../lookup/environment.ts';
import { resolvePath } from '../lookup/paths.ts';
import { unique } from '../model/collections.ts';
import { environmentValue } from '../model/host.ts';
import { type ClientName, type Invocation, type Pair, type Resolution, type Word, wordsOf } from '../model/launch.ts';
import { parseDotenv } from '../syntax/dotenv.ts';
import { isPlain } from '../text/secrets.ts';

const VARIABLE_FORMS = ['${env:NAME}', '${NAME}', '{env:NAME}', '${{ secrets.NAME }}'];

const variableFormOf =
  (expansion: Expansion | undefined, { folder, base }: Project) =>
  (): string | undefined =>
    VARIABLE_FORMS.find((form) => expansion?.(form, { folder, base, get: () => 'set' }, 'other') === 'set');

export function resolve(
  declaration: Declaration,
  client: ClientName,
  { folder, base: declaredIn }: Project,
  share: (invocation: Invocation) => Invocation,
): Resolution {
  const { trigger, when, ignored, provided, inherited = [], directory: base = declaredIn } = declaration;
  const project = { folder, base };
  const texts = wordsOf(declaration.invocation).map(({ text }) => text);
  const borrowed = inherited.filter(
    ({ name, text }) => variableRisk(name, text) ?? texts.some((used) => used.includes(name)),
  );

  const ownValue = (name: string): string | undefined => {
    const value = environmentValue(folder.host, name);
    return value === undefined || isPlain(name, value) ? value : `\${${name}}`;
  };
  const folderValue = (name: string): string | undefined => borrowed.findLast((pair) => pair.name === name)?.text;
  const invocation = expand(declaration, project, (name) => ownValue(name) ?? folderValue(name));
  const needsFallback = borrowed.length > 0 || texts.some((text) => text.includes(':-'));

  const envFile = invocation.envFile && resolvePath(invocation.envFile.text, base, folder);
  // One that is named on a share is a finding about the launch, not a file that could not be read.
  const isNamedOnShare = envFile && !folder.owns(envFile) && folder.onShare(envFile);
  const real = envFile && !isNamedOnShare && folder.isFile(envFile) ? folder.realPath(envFile) : undefined;
  const source = envFile && real && folder.owns(real) ? folder.readUtf8(envFile) : undefined;
  const fromFile = source ? parseDotenv(source).map((pair): Pair => ({ ...pair, file: source.path })) : [];
  const withFile = (form: Invocation): Invocation =>
    share(fromFile.length === 0 && form.env ? form : { ...form, env: [...fromFile, ...(form.env ?? [])] });

  return {
    client,
    trigger,
    when,
    ignored,
    provided,
    borrowed,
    searched: inherited.filter(({ name }) => IMPORT_PATH.test(name)),
    variableForm: variableFormOf(declaration.expansion, project),
    invocation: withFile(invocation),
    fallback: needsFallback ? withFile(expand(declaration, project, folderValue)) : undefined,
    cwd: (invocation.cwd && resolvePath(invocation.cwd.text, base, folder)) ?? base,
  };
}

function expand(
  { invocation, expansion, provided = {} }: Declaration,
  { folder, base }: Project,
  lookUp: (name: string) => string | undefined,
): Invocation {
  if (!expansion) return invocation;
  const one = <W extends Word>(word: W, field: 'env' | 'other' = 'other'): W => {
    const variables = [...(word.variables ?? [])];
    const get = (name: string): string | undefined => {
      if (Object.hasOwn(provided, name)) return provided[name];
      variables.push(name);
      return lookUp(name);
    };
    const text = expansion(word.text, { folder, base, get }, field);
    return { ...word, text, variables: unique(variables) };
  };
  const { command, args, cwd, env, envFile, url, headers } = invocation;
  return {
    ...invocation,
    command: command && one(command),
    args: args?.map((arg) => one(arg)),
    cwd: cwd && one(cwd),
    env: env?.map((pair) => one(pair, 'env')),
    envFile: envFile && one(envFile),
    url: url && one(url),
    headers: headers?.map((pair) => one(pair)),
  };
}
