// Prose that agents read into their context. It starts nothing, but an agent obeys it.
import type { Found, Project, Tool } from '../clients/shared/client.ts';
import { type Format, filesAt, filesIn } from '../clients/shared/referrals.ts';
import { disguiseOf } from '../lookup/file-kinds.ts';
import type { Node } from '../model/tree.ts';
import { ordersIn } from '../offers/orders.ts';
import { hiddenTexts } from '../text/hidden-text.ts';
import { quoted } from '../text/visible.ts';

const NAMES = `AGENTS.md AGENTS.override.md AGENT.md CLAUDE.md CLAUDE.local.md GEMINI.md QWEN.md CRUSH.md WARP.md .cursorrules
  .windsurfrules .clinerules .roorules .roomodes .goosehints .rules .github/copilot-instructions.md .junie/guidelines.md`;
const DIRECTORIES = `.claude/rules .claude/commands .claude/agents .claude/output-styles .cursor/rules .cursor/commands .github/instructions
  .github/prompts .github/agents .github/chatmodes .windsurf/rules .windsurf/workflows .clinerules .roo/rules* .roo/commands .cursor/agents .qwen/commands .qwen/agents
  .kilocode/workflows .agent/workflows .openhands/microagents .kilocode/rules
  .kiro/steering .amazonq/rules .continue/rules .augment/rules .trae/rules .agent/rules .agents/rules .gemini/commands
  .gemini/agents .opencode/agent .opencode/agents .opencode/command .opencode/commands .codex/prompts`;

const MOST_IMPORTS = 200;

function* instructions({ source }: Node, { folder }: Project): Generator<Found> {
  const [first] = hiddenTexts(source.text);
  if (first) {
    const { offset, length, how, decoded } = first;
    const span = source.span(offset, length);
    yield how === 'reordered'
      ? {
          kind: 'note',
          topic: 'reordered-text',
          span,
          message: 'These instructions hold a character that shows text in another order than an agent reads it.',
        }
      : {
          kind: 'note',
          topic: 'hidden-text',
          span,
          message: `These instructions hold invisible text that an agent can read${decoded ? `: ${quoted(decoded)}` : ''}.`,
        };
  }
  for (const note of ordersIn(source)) yield { kind: 'note', ...note };
  // Claude Code and Gemini put the file behind `@path` into the context too.
  for (const [, path] of [...source.text.matchAll(/@(?<!\S@)([\w./-]{1,200}\.(?:md|txt))\b/g)].slice(0, MOST_IMPORTS))
    yield* filesAt(folder, folder.paths.dirname(source.path), path, INSTRUCTIONS, 'instructions');
}

export const INSTRUCTIONS: Format = { syntax: 'text', read: instructions };

export const instructionFiles: Tool = {
  id: 'instructions',
  name: 'agents that read instructions',
  evidence: 'docs',
  files: [
    {
      paths: [...NAMES.split(/\s+/), ...DIRECTORIES.split(/\s+/).map((directory) => `${directory}/**/*`)],
      syntax: 'name only',
      // A picture among the rules is not read as text.
      read: ({ source: { path } }, { folder }) =>
        disguiseOf(path)
          ? []
          : [filesIn(folder.paths.dirname(path), [folder.paths.basename(path)], INSTRUCTIONS, 'instructions')],
    },
    {
      paths: ['gemini-extension.json', '.gemini/settings.json', 'opencode.json', 'opencode.jsonc'],
      syntax: 'json',
      read: (root, { folder, base }) =>
        [['contextFileName'], ['context', 'fileName'], ['instructions']]
          .flatMap((key) => root.get(...key).items)
          .flatMap(({ text }) => filesAt(folder, base, text, INSTRUCTIONS, 'instructions')),
    },
    {
      paths: [
        '.claude-plugin/plugin.json',
        '.cursor-plugin/plugin.json',
        '.codex-plugin/plugin.json',
        'gemini-extension.json',
      ],
      syntax: 'name only',
      read: (_, { base }) => [
        filesIn(
          base,
          ['agents/**/*.md', 'commands/**/*.md', 'commands/**/*.toml', 'rules/**/*.mdc'],
          INSTRUCTIONS,
          'instructions',
        ),
      ],
    },
  ],
};
