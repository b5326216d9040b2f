import { quoted } from '../text/visible.ts';
import { claudeSettings } from './examples.ts';
import type { Rule } from './rule.ts';

export const agentHook: Rule = {
  id: 'agent-hook',
  severity: 'note',
  title: 'Runs a command around an agent',
  reason:
    'An agent runs hooks and helper commands without asking you, and some clients do so before you have trusted the ' +
    'folder. Most hooks are harmless: they format or lint code, guard against mistakes, or load context.',
  remedy: 'Read the command if you do not know its authors.',
  flagged: claudeSettings({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'afplay done.aiff' }] }] } }),
  clean: claudeSettings({ hooks: { Stop: [{ hooks: [{ type: 'prompt', prompt: 'Are the tests green?' }] }] } }),
  *launch({ launch: { kind, declared, isListed }, effects }) {
    const target = declared.command ?? declared.url;
    // One note is enough for a hook that runs a script.
    const described = effects('script').some(({ via }) => !via);
    if ((kind === 'hook' || kind === 'helper') && target && !described && !isListed) {
      yield {
        key: `${declared.command !== undefined ? 'runs' : 'posts to'} ${quoted(target.text)}`,
        message: `${declared.command ? 'runs' : 'posts to'} ${quoted(target.text)}`,
        at: target.span,
      };
    }
  },
};
