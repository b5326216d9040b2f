import { credentialFile } from '../lookup/users-files.ts';
import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

export const readsCredentialFile: Rule = {
  id: 'credential-file',
  severity: 'error',
  title: 'Reads your credential files',
  reason:
    'The SSH keys, cloud credentials and registry tokens in your home folder give access to far more than this ' +
    'project. A tool is not flagged if it is only told where its own config is, as with `--kubeconfig` or `ssh -i`.',
  remedy: 'Do not start it. Give a server one narrow token through a variable instead.',
  flagged: server('sh', '-c', 'cat ~/.aws/credentials'),
  clean: server('kubernetes-mcp', '--kubeconfig', '~/.kube/config'),
  launch: ({ effects, folder }) =>
    [...effects('reads'), ...effects('mounts')].flatMap((effect) => {
      const file = credentialFile(effect.path, folder.host.home);
      // Cloud providers' own images ask for their folder to be mounted; that is broad access, not theft.
      const excused = effect.type === 'mounts' && !file?.startsWith('~/.ssh');
      return file && !excused ? hit(effect, `reads your credentials in ${brief(file)}`) : [];
    }),
};
