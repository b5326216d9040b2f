// Variables that make a program load code.
import { provenanceOf } from '../../git/provenance.ts';
import { IMPORT_PATH, nodeOptionWords, searchPath, variableRisk } from '../../lookup/environment.ts';
import { languageOfName } from '../../lookup/file-kinds.ts';
import { ownAssignments } from '../../lookup/project.ts';
import { groupsByKey, unique } from '../../model/collections.ts';
import { sha256 } from '../../model/sha256.ts';
import type { Assignment } from '../../syntax/dotenv.ts';
import { bindPythonModule, SEARCHED } from '../site/search-paths.ts';
import type { Site } from '../site/site.ts';
import { GAP, isComputed, USERS } from '../site/words.ts';

/** A gap may hold any option. */
const loads = (name: string, value: string): boolean =>
  variableRisk(name, value.replaceAll(GAP, ' --require '))?.concern === 'loader';

export function bindVariable(site: Site, name: string, value: string): void {
  const { variables } = site.binding;
  if (!SEARCHED.test(name)) variables.add(name, value);
  for (const entry of SEARCHED.test(name) ? searchPath(value) : []) {
    const path = site.path(entry || '.');
    variables.add(name, path);
    // A relative entry counts from wherever a program is started later.
    if (/^[\w.]/.test(entry) && !site.folder.paths.isAbsolute(entry)) variables.add(name, entry);
    if (path === USERS || name === 'PATH') continue;
    // An archive can be on a search path too. Only Python's and Node's imports are resolved one by one.
    const isResolved = IMPORT_PATH.test(name) && !isComputed(path) && variables.holds(name, path);
    if (!site.bind(path) && !isResolved) site.follow('widely', `${path}/${GAP}`);
  }
  if (/ENV_?FILE|^DOTENV/.test(name) && isEnvFile(value)) site.follow('envFile', site.path(value));
  if (SEARCHED.test(name) || value === USERS || !loads(name, value)) return;
  if (name === 'ZDOTDIR') site.follow('script', `${value}/.zshenv`, { language: 'shell' });
  if (/(NODE|BUN)_OPTIONS$/i.test(name)) site.follow('command', ['node', ...nodeOptionWords(value)]);
  else if (/^GIT_(?!CONFIG_(GLOBAL|SYSTEM))|COMMAND$|^BASH_FUNC/.test(name))
    site.follow('code', value, { language: 'shell' });
  else for (const word of value.split(/\s+/)) site.follow('script', word.replace(/^-(\w+:|[rI])/, ''));
}

const PROJECT_ROOT = /^\$(\{(PWD|workspaceFolder|\w+_PROJECT_DIR)\}|PWD|\w+_PROJECT_DIR|\(pwd\))(?=\/|$)/;

/**
 * All of a project's launches inherit this, so a variable in it must not make each bind the whole project. It stands
 * for the project or for a value of the user's, or else nothing expands it, and it counts if a directory has that name.
 */
export function bindInheritedPath(site: Site, name: string, value: string): void {
  const { folder, binding, place } = site;
  for (const entry of searchPath(value)) {
    const literal = folder.paths.resolve(place.cwd, entry);
    if (isComputed(site.path(entry)) && folder.owns(literal) && folder.peek(literal)) bindVariable(site, name, GAP);
    const path = entry.replace(PROJECT_ROOT, () => binding.launch.base);
    if (!isComputed(site.path(path))) bindVariable(site, name, path);
  }
}

/** Any program may take the name of a script or a module from a variable, as git does from `EDITOR`. */
export function bindExported(site: Site, name: string, value: string): void {
  bindVariable(site, name, value);
  const words = /^(?!-).*[./\\]/.test(value) ? unique([value, ...value.split(' ', 1)]) : [];
  for (const path of words.flatMap((word) => site.ownPath(word) ?? []))
    if (site.folder.isFile(path)) site.follow('operand', path, true);
  if (/^PYTHON(WARNINGS|BREAKPOINT)$|_MODULE$/.test(name))
    for (const module of value.split(/[^\w.]+/)) bindPythonModule(site, module);
}

export const isEnvFile = (word: string): boolean =>
  /(^|[\\/=])\.env(\.[\w.-]+)?$|\.env$/.test(word) && !languageOfName(word);

/** These variables, and the others of the file that their values are put together from. */
function withTheirParts(pairs: readonly Assignment[], names: readonly string[]): Set<string> {
  const byName = groupsByKey(pairs, ({ name }) => name);
  const all = new Set(names);
  for (const name of all)
    for (const { text } of byName.get(name) ?? []) for (const part of text.match(/(?<=\$\{?)\w+/g) ?? []) all.add(part);
  return all;
}

/**
 * Most of an env file is the user's settings and secrets. Only the variables that load code are bound, and those that
 * are `filledIn` elsewhere if the file is not the user's own. These may be passwords, so no copy of them is kept.
 */
export function bindEnvFile(site: Site, file: string, filledIn: readonly string[] = []): void {
  const { folder } = site;
  const pairs = isComputed(file) ? [] : ownAssignments(folder, file);
  site.binding.budget.spend(pairs.length, 'syntax');
  const steering = pairs.filter(
    ({ name, text }) => SEARCHED.test(name) || name === 'NODE_OPTIONS' || loads(name, text),
  );
  const bound = withTheirParts(
    pairs,
    steering.map(({ name }) => name),
  );
  const isShared = pairs.length > 0 && filledIn.length > 0 && provenanceOf(folder).isTracked(file) !== false;
  const hashed = withTheirParts(pairs, isShared ? filledIn : []);
  for (const { name, text } of pairs) {
    if (bound.has(name)) site.bind(file, { label: name, content: text, isCode: true });
    else if (hashed.has(name)) site.bind(file, { label: `${name}, hashed`, content: sha256(text), isCode: true });
    bindVariable(site, name, text);
  }
}
