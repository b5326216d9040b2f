import { server } from './examples.ts';
import { firstWording } from './first-wording.ts';
import { hit, type Rule } from './rule.ts';

export const unknownEffect: Rule = {
  id: 'unknown-effect',
  severity: 'note',
  title: 'Does something that cannot be told in advance',
  reason: 'The program or script is chosen only when the command runs, so the other rules could not judge it.',
  remedy: 'Find out what the value will be on your machine.',
  flagged: server('sh', '-c', '$DOCS_SERVER --stdio'),
  clean: server('sh', '-c', 'docs-mcp --stdio'),
  *launch({ launch, effects }) {
    const [first] = effects('unknown');
    // One client may fill in a variable that another leaves as it is.
    const resolved = launch.resolutions.length > 1 && !first?.via && effects('script').length > 0;
    if (first && !launch.git && !resolved)
      yield hit(
        first,
        `cannot be judged in full, because ${firstWording(first.reason)}`,
        `cannot be judged in full, because ${first.explanation ?? first.reason}`,
      );
  },
};
