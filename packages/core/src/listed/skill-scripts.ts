import type { Found, Project, Tool } from '../clients/shared/client.ts';
import { codeFile, onStep } from '../clients/shared/helper-launches.ts';
import { hooks, projectVariables } from '../clients/shared/hooks.ts';
import { bangCommands } from '../clients/shared/prompts.ts';
import { filesIn } from '../clients/shared/referrals.ts';
import { hasShebang, languageOfName } from '../lookup/file-kinds.ts';
import type { Node } from '../model/tree.ts';
import { parse } from '../syntax/parse.ts';
import { INSTRUCTIONS } from './instruction-files.ts';

const asScript = codeFile('executable', onStep('when an agent follows the skill'), 'skill-script');

/** Material for the model to copy from, and the skill's own tests. Such a file counts only if the skill names it. */
const NOT_FOR_RUNNING = /(^|\/)(assets|templates?|examples?|references?|tests?|__tests__|fixtures|evals)\//i;

const PLUGIN_SIGNS = ['.claude-plugin', '.codex-plugin', '.cursor-plugin', '.plugin', 'gemini-extension.json'];

function* skill({ source }: Node, { folder, base }: Project): Generator<Found> {
  // A skill at the top of a repository or a package has that whole project beside it.
  const isProject =
    base === folder.root ||
    ['.git', 'package.json', 'pyproject.toml'].some((name) => folder.peek(folder.paths.join(base, name)));
  const read = (root: Node, project: Project): Found[] => {
    const { path } = root.source;
    const name = folder.relative(path, base);
    const isNamed = source.text.includes(name);
    if (!isNamed && (NOT_FOR_RUNNING.test(name) || (isProject && !name.startsWith('scripts/')))) return [];
    const isScript = languageOfName(path) ?? (!/\.\w+$/.test(name) && hasShebang(folder.head(path, 2)));
    return isScript ? asScript(root, project) : [];
  };
  // Such a file runs these wherever it is copied to. A plugin's are read with the plugin's variables.
  const isOfPlugin = PLUGIN_SIGNS.some((name) => folder.peek(folder.paths.join(base, '../..', name)));
  if (!isOfPlugin && /!`|```!|hooks/.test(source.text)) {
    const project = { folder, base };
    const found = [
      ...hooks(parse(source, 'front-matter').root, project),
      ...bangCommands(source, projectVariables(project)),
    ];
    yield* found.map((each) => ({ ...each, when: `${each.when}, once the skill is installed` }));
  }
  yield filesIn(base, ['**/*'], { syntax: 'name only', read }, `script of ${base}`);
  yield filesIn(base, [isProject ? '*.md' : '**/*.md'], INSTRUCTIONS, 'instructions');
}

export const skillScripts: Tool = {
  id: 'skills',
  name: 'agents with skills',
  evidence: 'docs',
  files: [{ paths: ['SKILL.md'], syntax: 'text', read: skill }],
};
