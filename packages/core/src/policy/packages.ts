// A policy's package rule against the package that a command names.

const ecosystemOf = (rule: string): string => rule.slice(0, rule.indexOf(':'));
const specOf = (rule: string): string => rule.slice(rule.indexOf(':') + 1);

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

function isExactly(rule: string, spec = ''): boolean {
  const wanted = specOf(rule);
  return spec === wanted || (spec.startsWith(wanted) && VERSION.test(spec.slice(wanted.length)));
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

/** The name as its registry compares it, and the version as written. */
function parts(ecosystem: string, written: string): { name: string; version: string } {
  const spec = written.toLowerCase().replace(/^(.*@)?npm:/, '');
  const pattern =
    ecosystem === 'oci' ? /^([^@]*?)(?::([^/@:]*))?(?:@(.*))?$/s : /^(@?[\w./-]*)(?:\[.*\])?[\s@=]*(.*)$/s;
  const [, name = '', version, digest] = pattern.exec(spec) ?? [];
  const canonical = {
    pypi: name.replace(/[-_.]+/g, '-'),
    oci: name.replace(/^((index\.|registry-1\.)?docker\.io\/)?(library\/)?/, ''),
  }[ecosystem];
  return { name: canonical ?? name, version: version ?? digest ?? '' };
}

/** For a deny rule: any spelling of the name, and any version unless the rule gives one. */
export function namesPackage(rule: string, spec: string): boolean {
  const wanted = parts(ecosystemOf(rule), specOf(rule));
  const given = parts(ecosystemOf(rule), spec);
  return wanted.name === given.name && ['', given.version].includes(wanted.version);
}
