// The lines that the manual gives for zsh, fish and PowerShell, in those shells. test/shims.test.ts covers bash's.
import { spawnSync } from 'node:child_process';
import { beforeAll, describe, expect, test } from 'vitest';
import { fish, powershell, zsh } from '../../scripts/tools/programs.mjs';
import { CLI, project } from '../support/cli.ts';
import { write } from '../support/files.ts';

const SHELLS = [
  {
    name: 'zsh',
    find: zsh,
    flags: ['-f', '-c'],
    init: 'eval "$(pretrust shell-init bash)"',
    // zsh completes only in a terminal, so this calls what it has registered for the command.
    complete:
      'eval "$(pretrust completions zsh)"; COMP_CWORD=1; COMP_WORDS=(pretrust pre); emulate ksh; ${_comps[pretrust]##* }; echo "${COMPREPLY[@]}"',
  },
  {
    name: 'fish',
    find: fish,
    flags: ['--no-config', '-c'],
    init: 'pretrust shell-init fish | source',
    complete: "pretrust completions fish | source; complete -C 'pretrust pre'",
  },
  {
    name: 'PowerShell',
    find: powershell,
    flags: ['-NoProfile', '-Command'],
    init: 'pretrust shell-init powershell | Invoke-Expression',
    complete:
      "pretrust completions powershell | Out-String | Invoke-Expression; (TabExpansion2 'pretrust pre' 12).CompletionMatches.CompletionText",
  },
];

describe.each(SHELLS)('in $name', ({ find, flags, init, complete }) => {
  beforeAll(() => void find());

  function shell() {
    const here = project({ '.mcp.json': { mcpServers: { docs: { command: 'docs' } } } });
    write(here.top, {
      'bin/claude': '#!/bin/sh\necho real "$@"\n',
      'bin/pretrust': `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`,
    });
    const env = {
      ...here.env,
      PATH: `${here.top}/bin:/usr/bin:/bin`,
      POWERSHELL_TELEMETRY_OPTOUT: '1',
      POWERSHELL_UPDATECHECK: 'Off',
      DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    };
    return { ...here, type: (line) => spawnSync(find(), [...flags, line], { cwd: here.root, env, encoding: 'utf8' }) };
  }

  test('an agent starts only once the folder is decided', () => {
    const { type, allow } = shell();
    expect(type(`${init}; claude -p hi`)).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('pretrust review'),
    });
    allow('docs');
    expect(type(`${init}; claude -p hi`)).toMatchObject({ status: 0, stdout: 'real -p hi\n' });
  });

  test('a command is completed', () => {
    expect(shell().type(complete)).toMatchObject({ stdout: expect.stringMatching(/\bpreview\b/), stderr: '' });
  });
});
