// opencode takes a last layer of its config from a variable. Nothing switches a project's plugin off.

import { groupBy, setOf } from '../../model/collections.ts';
import { Source } from '../../model/source.ts';
import { type Json } from '../../model/tree.ts';
import { parseOptions } from '../../syntax/options.ts';
import { parse } from '../../syntax/parse.ts';
import { merged, namedServers, refused } from '../shared/holding.ts';
import { type Start } from '../shared/start.ts';

const GRAMMAR = {
  valued:
    setOf(`--dir --attach --log-level --port --hostname --mdns-domain --cors -m --model -s --session --prompt --agent
    --replay-limit --command --format -f --file --title -p --password -u --username --variant`),
  mixed: true,
};
const SUBCOMMANDS =
  setOf(`completion acp mcp attach run debug providers auth agent upgrade uninstall serve web models stats export
  import github pr session plugin plug db`);

export const opencodeStart: Start = {
  startsNothing: /^(-v|upgrade( v?[\d.]+)?|auth list|completion)$/,
  marks: ['OPENCODE'],
  placeOf: (args, { host: { env } }) => {
    const flags = parseOptions(args, GRAMMAR);
    const [first] = flags.operands;
    // A server opens whichever folder a client names.
    const isElsewhere = /^(pr|attach|serve|web)$/.test(first ?? '');
    return {
      directory: flags.last('--dir', '--cwd') ?? (first === undefined || SUBCOMMANDS.has(first) ? undefined : first),
      files: [env.OPENCODE_CONFIG, env.OPENCODE_CONFIG_DIR && `${env.OPENCODE_CONFIG_DIR}/opencode.json`].flatMap(
        (file) => (file ? [[file, 'opencode.json'] as const] : []),
      ),
      unknown: isElsewhere ? first : ['--attach', '--project', '--cwd'].find((flag) => flags.has(flag)),
    };
  },
  hold: (session) => {
    // The last layer is not known to reach a server that is nested as `mcp.servers.NAME`.
    const servers = namedServers(session).filter(({ subject }) => subject.key.length === 2);
    const mcp = groupBy(servers, ({ subject }) => subject.name).flatMap((layers): [string, Json][] => {
      const [{ subject }, other] = layers;
      const words = subject.node?.get('command').items.map(({ text = '' }) => text) ?? [];
      // A file's path starts at the config that names it.
      const isMovable = !other && words.length > 0 && !subject.declared.cwd && !words.join().includes('{file:');
      if (refused(layers).length > 0) return [[subject.name, { enabled: false }]];
      return isMovable ? [[subject.name, { type: 'local', command: session.checkedWords(subject, words) }]] : [];
    });
    const own = parse(new Source('', session.here.host.env.OPENCODE_CONFIG_CONTENT ?? '{}'), 'json').root.toJson();
    const content = JSON.stringify(merged(own, { mcp: Object.fromEntries(mcp) }));
    return { without: refused(servers), ...(mcp.length > 0 && { env: { OPENCODE_CONFIG_CONTENT: content } }) };
  },
};
