import type { Found, Project, Tool } from '../clients/shared/client.ts';
import { codeFile, helper, onStep } from '../clients/shared/helper-launches.ts';
import { filesAt } from '../clients/shared/referrals.ts';
import { uniqueBy } from '../model/collections.ts';
import { Node } from '../model/tree.ts';
import { parse, syntaxOfName } from '../syntax/parse.ts';

/** The tools whose popular extensions import the project's config when a file is opened or saved. */
const TOOLS =
  'eslint prettier stylelint tailwind postcss svelte astro vite vitest jest playwright graphql cspell uno'.split(' ');
const STEMS = [
  ...TOOLS.map((tool) => `${tool}.config`),
  'vitest.workspace',
  '.eslintrc',
  '.postcssrc',
  '.prettierrc',
  '.stylelintrc',
  '.markdownlint',
  '.markdownlint-cli2',
];

const ON_FILE = onStep('when you open a file that the tool handles, in the trusted folder');
const asCode = codeFile('javascript', ON_FILE, 'evaluated-config');

const LOADS = '(?:prettier|parser|plugins|extends|customSyntax)';
const LOADING_KEY = new RegExp(`^${LOADS}?$`);
const LOADING_MEMBER = new RegExp(String.raw`\b(${LOADS})["']?\s{0,20}:\s{0,20}(\[[^\]]{0,2000}|\S{1,500})`, 'g');

/** A config can name a module of the folder's as a parser or a plugin, and another config that does. */
function named(key: readonly string[], node: Node, project: Project): Found[] {
  const { folder, base } = project;
  const [path, directory] = [node.string ?? '', folder.paths.dirname(node.source.path)];
  if (!/^\.\.?\//.test(path)) return [];
  if (/\.(json|ya?ml)$|\/\.\w+rc$/.test(path))
    return filesAt(folder, directory, path, { syntax: 'text', read: inEitherForm }, 'extended');
  const text = directory === base ? path : `./${folder.relative(folder.paths.join(directory, path), base)}`;
  return /\.[cm]?[jt]s$|\/[\w-]+$/.test(path)
    ? helper([...key, path], node, { command: { text, span: node }, loads: 'javascript' }, ON_FILE, 'evaluated-config')
    : [];
}

function namedModules(node: Node, key: readonly string[], project: Project): Found[] {
  if (node.string !== undefined) return LOADING_KEY.test(key.at(-1) ?? '') ? named(key, node, project) : [];
  return node.entries.flatMap(([name, member]) => namedModules(member, node.isArray ? key : [...key, name], project));
}

const withoutTwins = (found: readonly Found[]): Found[] =>
  uniqueBy(found, (each) =>
    JSON.stringify(each.kind === 'referral' ? [each.directory, each.config.paths] : 'key' in each && each.key),
  );

/** The tool loads these itself, so no import leads to them. */
const namedInCode = ({ source }: Node, project: Project): Found[] =>
  withoutTwins(
    [...source.text.replace(/^[ \t]*\/\/.*/gm, (line) => ' '.repeat(line.length)).matchAll(LOADING_MEMBER)].flatMap(
      ({ 0: whole, 1: key = '', index }) =>
        [...whole.matchAll(/(?<=[:[,]\s{0,200}["'`])\.\.?\/[\w@./-]{1,500}/g)].flatMap(({ 0: path, index: at }) =>
          named([key], new Node(source.span(index + at, path.length), path), project),
        ),
    ),
  );

const DATA_STEMS = ['.eslintrc', '.prettierrc', '.stylelintrc'];

/** With no ending it is YAML or JSON, and ESLint takes JSON's comments out of either. */
function inEitherForm({ source }: Node, project: Project): Found[] {
  const json = parse(source, 'json');
  const forms =
    json.problems.length === 0 ? [json] : [parse(source, 'yaml'), ...(/^\s*#/.test(source.text) ? [] : [json])];
  return withoutTwins(forms.flatMap(({ root }) => namedModules(root, [], project)));
}

export const evaluatedConfigs: Tool = {
  id: 'editor-extensions',
  name: 'editor extensions',
  evidence: 'docs',
  files: [
    {
      paths: STEMS.flatMap((stem) => [`${stem}.*js`, `${stem}.*ts`]),
      syntax: 'text',
      read: (root, project) =>
        /\.[cm]?[jt]s$/i.test(root.source.path) && !/\.d\.[cm]?ts$/.test(root.source.path)
          ? [...asCode(root, project), ...namedInCode(root, project)]
          : [],
    },
    { paths: [...DATA_STEMS, '.prettierrc.json5'], syntax: 'text', onlyWith: /\.\//, read: inEitherForm },
    ...['.json', '.y*ml', '.toml'].map((ending) => ({
      paths: (ending === '.toml' ? ['.prettierrc'] : DATA_STEMS).map((stem) => stem + ending),
      syntax: syntaxOfName(ending),
      onlyWith: /\.\//,
      read: (root: Node, project: Project) => namedModules(root, [], project),
    })),
    {
      paths: ['package.json'],
      syntax: 'json',
      onlyWith: /"(prettier|eslintConfig|stylelint)"\s*:\s*(\{|"\.)/,
      read: (root, project) =>
        ['prettier', 'eslintConfig', 'stylelint'].flatMap((key) => namedModules(root.get(key), [key], project)),
    },
  ],
};
