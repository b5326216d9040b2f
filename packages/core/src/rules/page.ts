import { visibleJson } from '../text/visible.ts';
import type { Example, Rule } from './rule.ts';

function example(files: Example | string): string {
  if (typeof files === 'string') return files;
  const block = (content: Example[string]): string =>
    typeof content === 'string'
      ? `\`\`\`\n${content}\`\`\``
      : `\`\`\`json\n${compactLists(visibleJson(content))}\n\`\`\``;
  return Object.entries(files)
    .map(([name, content]) => `\`${name}\`\n\n${block(content)}`)
    .join('\n\n');
}

const compactLists = (json: string): string =>
  json.replace(/\[\n((?:\s+".*",?\n)+)\s*\]/g, (_, items: string) => `[${items.trim().replace(/\n\s*/g, ' ')}]`);

/** A rule's page, in Markdown. */
export function rulePage({ id, title, severity, reason, remedy, flagged, clean }: Rule): string {
  return `${[
    `# ${id}`,
    `${title}. Severity: ${severity}.`,
    reason,
    '## What to do',
    remedy,
    '## Flagged',
    example(flagged),
    '## Not flagged',
    example(clean),
  ].join('\n\n')}\n`;
}
