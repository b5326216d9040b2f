import { notesOn, type Rule } from './rule.ts';

export const protectionRemoved: Rule = {
  id: 'protection-removed',
  severity: 'warning',
  title: 'Removes or weakens a protection',
  reason:
    'Deny and ask rules, hooks that can veto an action, and sandbox settings limit what an agent can be talked into. ' +
    'A change that takes one away adds nothing that runs, so it is easy to miss in a review. Only a comparison with a ' +
    'base reports this. A vetoing hook counts as removed if its command is replaced or its script is deleted.',
  remedy: 'Put it back, or have someone confirm that it is meant to go.',
  flagged: 'A pull request deletes `Read(./.env)` from `permissions.deny`, or moves it to `permissions.ask`.',
  clean: 'It moves the rule to another of the same settings files, or widens it to `Read(./.env*)`.',
  files: notesOn('protection-removed'),
};
