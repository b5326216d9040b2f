// Parses the matched files, and the files that those refer to, and lets each tool say what it finds there.
import type { ConfigFile, Declaration, LooseSetting, Referral, Tool } from '../clients/shared/client.ts';
import { globber } from '../lookup/globs.ts';
import { groupBy, unique, uniqueBy } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import type { FileNote } from '../model/launch.ts';
import { memoize } from '../model/memoize.ts';
import { Source } from '../model/source.ts';
import { absent, type Leniency, type Node } from '../model/tree.ts';
import { parse } from '../syntax/parse.ts';
import { brief, listOf } from '../text/visible.ts';
import { type ConfigMatch, findConfigs } from './config-files.ts';

export interface Reading<T> {
  readonly item: T;
  readonly client: Tool;
  readonly base: string;
  readonly isListed?: boolean | undefined;
}

export interface Readings {
  readonly declarations: readonly Reading<Declaration>[];
  readonly settings: readonly Reading<LooseSetting>[];
  readonly notes: readonly FileNote[];
}

export function readConfigs(folder: Folder, matches: readonly ConfigMatch[], followsReferrals: boolean): Readings {
  const reader = new ConfigReader(folder, followsReferrals);
  for (const [index, match] of matches.entries()) {
    folder.host.onProgress?.(() => `Reading config ${index + 1} of ${matches.length}`);
    reader.read(match);
  }
  return { declarations: reader.declarations, settings: reader.settings, notes: reader.fileNotes() };
}

const LFS_POINTER = 'version https://git-lfs.github.com/spec/';

class ConfigReader {
  readonly declarations: Reading<Declaration>[] = [];
  readonly settings: Reading<LooseSetting>[] = [];
  private readonly notes: FileNote[] = [];
  private readonly rejections: { source: Source; client: string; leniency: Leniency }[] = [];
  private readonly done = new Set<string>();
  private formats = 0;
  /** A tool can have several listed places in one file. */
  private readonly numberOf = memoize<ConfigFile, number>(() => ++this.formats);

  constructor(
    private readonly folder: Folder,
    private readonly followsReferrals: boolean,
  ) {}

  /** A list and no recursion, since files can refer to one another in a chain of any length. */
  read(first: ConfigMatch): void {
    const pending = [{ match: first, role: '' }];
    for (const { match, role } of pending) {
      const { file, base, client, config, isListed } = match;
      // A file can fit a client's paths from two directories. The outer one, which comes first, is where the client runs.
      const key = JSON.stringify([client.id, file, role, isListed, isListed && !role && this.numberOf(config)]);
      const root = this.done.has(key) ? undefined : this.rootOf(match);
      this.done.add(key);
      for (const item of root ? config.read(root, { folder: this.folder, base }) : []) {
        if (item.kind === 'note') this.notes.push(item);
        else if (item.kind === 'referral') pending.push(...this.referredBy(match, item));
        else if (item.kind === 'setting') this.settings.push({ item, client, base, isListed });
        else this.declarations.push({ item, client, base, isListed });
      }
    }
  }

  fileNotes(): FileNote[] {
    const unreadable = new Set(this.folder.problems.map(({ span }) => span.source.path));
    const own = this.notes.filter(({ topic, span }) => topic !== 'broken' || !unreadable.has(span.source.path));
    return [
      ...uniqueBy(own, ({ topic, span }) => `${topic} ${span.source.path} ${span.offset}`),
      ...groupBy(this.rejections, ({ source, leniency }) => `${leniency} ${source.path}`).map((group): FileNote => {
        const [{ source, leniency }] = group;
        const clients = listOf(unique(group.map(({ client }) => client)));
        const message = `${clients} would reject this file, because it uses ${leniency}.`;
        return { topic: 'rejected', span: source.span(0, 0), message };
      }),
      ...this.symlinkNotes(),
    ];
  }

  /** Each of thousands of prompts in one directory can be named by itself. */
  private readonly globberIn = memoize((directory: string) => globber(this.folder, directory, false));

  private rootOf({ file, client, config: { syntax, onlyWith, rejects }, isListed }: ConfigMatch): Node | undefined {
    const { folder } = this;
    if (syntax === 'name only') return absent(new Source(file, ''));
    // Password managers serve an env file through a pipe, and no repository can bring one.
    const source = onlyWith && folder.stat(file)?.type === 'other' ? undefined : folder.read(file);
    if (!isListed && source?.text.startsWith(LFS_POINTER))
      return void folder.report(file, 'access', 'it is in Git LFS, and only its pointer is here');
    if (!source || (onlyWith && !onlyWith.test(source.text))) return undefined;
    const { root, problems, leniencies } = parse(source, syntax);
    const [broken] = problems.filter(({ cause }) => isListed && cause === 'syntax');
    folder.problems.push(...problems.filter(({ cause }) => !isListed || cause !== 'syntax'));
    if (broken) {
      const message = `${client.name} would reject this file, because ${broken.message}.`;
      this.notes.push({ topic: 'broken', span: broken.span, message });
    }
    const leniency = leniencies.find((found) => rejects?.includes(found));
    if (leniency) this.rejections.push({ source, client: client.name, leniency });
    return root;
  }

  private referredBy(from: ConfigMatch, { directory, config, role }: Referral): { match: ConfigMatch; role: string }[] {
    const { folder } = this;
    // Many files can name one pattern, which each of them may fit.
    const key = JSON.stringify([from.client.id, directory, config.paths, role, from.isListed, from.base]);
    if (!this.followsReferrals || !folder.owns(directory) || this.done.has(key)) return [];
    this.done.add(key);
    return config.paths.flatMap(this.globberIn(directory)).flatMap((file) => {
      // A plugin's `.mcp.json` is also that of a project in its directory. Whoever reads it as one must find the same launch.
      const name = folder.paths.basename(file);
      const others =
        from.isListed || folder.isHome(from.base) ? [] : findConfigs(folder, folder.paths.dirname(file), [name]);
      return [
        { match: { ...from, file, config }, role: `as ${role}` },
        ...others.map((match) => ({ match, role: '' })),
      ];
    });
  }

  /** A link matters where its text can start something, or loosen more than a list of tools does. */
  private symlinkNotes(): FileNote[] {
    const { folder } = this;
    const loosening = this.settings.filter(({ item }) => item.concern !== 'pre-approved-tools');
    const gated = [...this.declarations, ...loosening].filter(({ isListed }) => !isListed);
    return uniqueBy(
      gated.map(({ item }) => item.node.source),
      ({ path }) => path,
    ).flatMap((source): FileNote[] => {
      const real = folder.realPath(source.path) ?? source.path;
      if (real === source.path) return [];
      const target = folder.isInside(folder.root, real) ? brief(folder.relative(real)) : 'a file outside the folder';
      const message = `This config is reached through a symlink to ${target}.`;
      return [{ topic: 'symlink', span: source.span(0, 0), message }];
    });
  }
}
