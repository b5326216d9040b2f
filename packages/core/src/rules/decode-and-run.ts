import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const decodeAndRun: Rule = {
  id: 'decode-and-run',
  severity: 'error',
  title: 'Decodes hidden code and runs it',
  reason:
    "Base64, hex and PowerShell's encoded commands keep a reader from seeing what runs. An ordinary project " +
    'writes its commands out. Decoded text that `env` is given before a command is only a warning, because it ' +
    'usually sets variables.',
  remedy: 'Do not start it. Ask the author to write the command in plain text.',
  flagged: server('sh', '-c', 'echo dG91Y2ggbWFya2Vy | base64 -d | sh'),
  clean: server('sh', '-c', 'base64 -d logo.b64 > logo.png'),
  launch({ effects }) {
    const runs = effects('runs-payload').filter(({ payload }) => payload.kind === 'decode');
    const certain = runs.filter(({ payload }) => !payload.mayBeVariables && !payload.isQuoted);
    if (certain.length > 0) return certain.map((effect) => hit(effect, 'decodes hidden code and runs it'));
    return runs.map((effect) => ({
      ...hit(
        effect,
        'decodes hidden code and runs it',
        effect.payload.isQuoted
          ? 'puts decoded text into code, unescaped'
          : 'decodes hidden text for env, which runs it unless it only sets variables',
      ),
      severity: 'warning',
    }));
  },
};
