// A policy's package rule against the package that a command names.
import {
  ECOSYSTEMS,
  type Ecosystem,
  type Package,
  packageIn,
  packageText,
  pythonName,
  splitSpec,
} from '../packages/names.ts';
import { compareVersions, isInRange, isRange } from '../packages/versions.ts';

const ecosystemOf = (rule: string): Ecosystem => ECOSYSTEMS.find((each) => rule.startsWith(`${each}:`)) ?? 'npm';
const specOf = (rule: string): string => rule.slice(rule.indexOf(':') + 1);

/** Version 0.1 took just these, and compared their versions as text. They keep that meaning. */
const PLAIN_RULE = /^(npm|pypi|oci):[\w@][\w@./:=+-]*$/;

/** The rule's name and its range of versions, if it has one. */
export function rangeOf(rule: string): { name: string; range: string } | undefined {
  const [, name, range] =
    (!PLAIN_RULE.test(rule) && /^(@?\w[\w./-]*(?::\d+\/[\w./-]+)?)(?:[@:]|(?=[<>=!~]))(.+)$/.exec(specOf(rule))) || [];
  return name && range ? { name: splitSpec(ecosystemOf(rule), name).name, range } : undefined;
}

export function isPackageRule(rule: string): boolean {
  const { range } = rangeOf(rule) ?? {};
  return (
    PLAIN_RULE.test(rule) || (/^(npm|pypi|oci):/.test(rule) && range !== undefined && isRange(ecosystemOf(rule), range))
  );
}

const RUNNERS: Readonly<Record<string, string>> = {
  npx: 'npm',
  bunx: 'npm',
  pnpx: 'npm',
  uvx: 'pypi',
  docker: 'oci',
  podman: 'oci',
};

/** A version or a tag. A path, an archive, an alias or an address in its place would be another package. */
const VERSION = /^(@|==|:|@sha256:)[\w^~][\w.^~+-]*(?<!\.(tgz|tar|gz|bz2|xz|whl|zip))$/i;

/** After `@`, uv takes anything but a version or `latest` for a path. */
const AT_VERSION = /@(?=v?\d+(\.\d+)*((a|b|rc|\.post|\.dev)\d+)*$)/;

/** PyPI takes `A_docs` for `a-docs`, and uv takes `@1.2` for `==1.2`. */
const inOneSpelling = (rule: string, spec: string): string =>
  ecosystemOf(rule) === 'pypi' ? spec.replace(/^[\w-]+/, pythonName).replace(AT_VERSION, '==') : spec;

function isExactly(rule: string, written = ''): boolean {
  const spec = inOneSpelling(rule, written);
  if (ecosystemOf(rule) === 'pypi' && /@(?!latest$)/.test(spec)) return false;
  const ranged = rangeOf(rule);
  if (ranged) {
    const { ecosystem, name, version } = packageIn(ecosystemOf(rule), spec) ?? {};
    const isPlain =
      VERSION.test(spec.replace(/^@?[\w./-]+(:\d+\/[\w./-]+)?/, '')) && spec.split(/@sha256:/).length === 1;
    return (
      isPlain &&
      name === ranged.name &&
      ecosystem !== undefined &&
      version !== undefined &&
      isInRange(ecosystem, version, ranged.range) === true
    );
  }
  const wanted = inOneSpelling(rule, specOf(rule));
  // Nothing may follow a version. Beside a tag, for example, a digest alone decides what runs.
  const hasVersion = splitSpec(ecosystemOf(rule), wanted).version !== '';
  return spec === wanted || (!hasVersion && spec.startsWith(wanted) && VERSION.test(spec.slice(wanted.length)));
}

/** What follows the options that give a container nothing more. */
function afterHarmlessOptions([first = '', ...rest]: readonly string[]): string[] {
  if (/^(-i|--rm|--init)$/.test(first)) return afterHarmlessOptions(rest);
  return first === '-e' && /^\w+$/.test(rest[0] ?? '') ? afterHarmlessOptions(rest.slice(1)) : [first, ...rest];
}

/** The command is a runner and that one package, with no option that adds another program or gives a container more. */
export function runsOnlyPackage(rule: string, [command = '', ...args]: readonly string[]): boolean {
  const ecosystem = RUNNERS[command];
  if (ecosystem !== ecosystemOf(rule)) return false;
  if (ecosystem !== 'oci')
    return isExactly(
      rule,
      args.find((arg) => !/^(-y|--yes|-q|--quiet)$/.test(arg)),
    );
  if (args[0] !== 'run' || args.length > 200) return false;
  const [image, ...more] = afterHarmlessOptions(args.slice(1));
  return more.length === 0 && isExactly(rule, image);
}

/** For a deny rule: any spelling of the name. A launch with no exact version may run any, so it fits every version. */
export function namesSpec(rule: string, spec: string): boolean {
  const ecosystem = ecosystemOf(rule);
  const given = splitSpec(ecosystem, spec);
  const exact = packageIn(ecosystem, spec)?.version;
  const ranged = rangeOf(rule);
  if (ranged)
    return ranged.name === given.name && (exact === undefined || isInRange(ecosystem, exact, ranged.range) !== false);
  const wanted = splitSpec(ecosystem, specOf(rule));
  if (wanted.name !== given.name) return false;
  if (exact === undefined || ['', given.version, exact].includes(wanted.version)) return true;
  if (ecosystem === 'oci') return wanted.digest !== undefined && wanted.digest === given.digest;
  // One release can be spelled in several ways, such as `1.2` and `1.2.0` on PyPI.
  const release = packageIn(ecosystem, specOf(rule))?.version;
  return release !== undefined && compareVersions(ecosystem, exact, release) === 0;
}

export const namesPackage = (rule: string, each: Package): boolean =>
  each.ecosystem === ecosystemOf(rule) && namesSpec(rule, specOf(packageText(each)));

/** A command as Windows needs it, such as `cmd /c npx.cmd`, in the spelling of other systems. */
export function withoutWindowsSpelling(argv: readonly string[]): readonly string[] {
  const start = /^cmd(\.exe)?$/i.test(argv[0] ?? '')
    ? argv.findIndex((word, index) => index > 0 && !/^\/[ds]$/i.test(word))
    : -1;
  // cmd reads these marks itself, so a line that has one is more than the command that it shows.
  const isPlain = /^\/c$/i.test(argv[start] ?? '') && !argv.some((word) => /[&|<>^%!"()\r\n]/.test(word));
  const [program = '', ...args] = isPlain ? argv.slice(start + 1) : argv;
  return [program.replace(/^([\w-]+)\.(cmd|exe)$/i, '$1'), ...args];
}
