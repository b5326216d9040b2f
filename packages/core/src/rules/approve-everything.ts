import { claudeSettings } from './examples.ts';
import { type Rule, settingsOf } from './rule.ts';

export const approveEverything: Rule = {
  id: 'approve-everything',
  severity: 'warning',
  title: 'Lets an agent act without asking',
  reason:
    'If there is no limit on commands or tools, any text that the agent reads can make it run anything as you. A ' +
    'pattern such as `Bash(bash:*)` or `Bash(python3 -c *)` sets no real limit, because those run any code that they ' +
    'are given. A whole runtime, as in `Bash(python:*)`, is so common that it is a note, except where a comparison ' +
    'finds it new. A bare package runner, as in `Bash(npx:*)`, gets only the note `pre-approved-tools`.',
  remedy: 'Remove the setting, or list the commands that are meant.',
  flagged: claudeSettings({ permissions: { allow: ['Bash(*)'] } }),
  clean: claudeSettings({ permissions: { allow: ['Bash(npm test)'], deny: ['Bash(*)'] } }),
  setting: settingsOf('approve-everything', ({ name }) => name),
};
