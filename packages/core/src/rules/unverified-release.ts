import { brief } from '../text/visible.ts';
import { server } from './examples.ts';
import { hit, type Rule } from './rule.ts';

const FETCH = 'curl -fsSLO https://example.invalid/docs.tgz';
const UNPACK_AND_RUN = 'tar -xzf docs.tgz -C /tmp/docs && /tmp/docs/server';

export const unverifiedRelease: Rule = {
  id: 'unverified-release',
  severity: 'warning',
  title: 'Unpacks a download and runs it, with no checksum',
  reason:
    'Projects do fetch their tools this way, but whoever controls the address can replace the archive after you have ' +
    'looked. Pretrust sees whether the launch computes a checksum or checks a signature, not whether it does so correctly.',
  remedy: 'Check the archive against a checksum that is kept in the repository, or install the tool yourself.',
  flagged: server('sh', '-c', `${FETCH} && ${UNPACK_AND_RUN}`),
  clean: server('sh', '-c', `${FETCH} && sha256sum -c docs.sha256 && ${UNPACK_AND_RUN}`),
  launch: ({ effects }) =>
    effects('runs-payload')
      .filter(({ payload }) => payload.kind === 'release' && effects('verifies').length === 0)
      .map((effect) => {
        const host = brief(effect.payload.host ?? '');
        return hit(
          effect,
          `runs a release from ${host}`,
          `unpacks a download${host && ` from ${host}`} and runs it, with no checksum`,
        );
      }),
};
