// What a path in a command refers to.
import type { Folder } from '../model/folder.ts';
import { foldCase, memoize, memoizeFor } from '../model/helpers.ts';

const HOME =
  /^(~|\$HOME|\$\{(env:)?(HOME|USERPROFILE|userHome)\}|\$env:(USERPROFILE|HOME)|%(USERPROFILE|HOMEPATH)%)(?=$|[\\/])/i;
const SOMEONES_HOME = /^(\/root|\/(home|Users)\/[^/]+|[A-Za-z]:\/Users\/[^/]+)(?=$|\/)/i;
export const HAS_VARIABLE = /\$[{(\w]|%\w+%|\{(env|file):/;

/** What stands for a part of a path that is not known: a variable, a substitution or a wildcard. */
export const UNKNOWN_PART = /\$\{[^}]{0,200}\}|\$\([^)]{0,200}\)|\$[\w@*]+|%\w+%|\{[^}]{0,200}\}|\[[^\]]{1,99}\]|[*?]/;

/** The directory's own name may hold any of those characters. */
export const isPattern = (text: string, folder: Folder): boolean =>
  UNKNOWN_PART.test(text.replace(HOME, '').replace(folder.boundary, ''));

/** A longer text is seldom asked about twice, and would only fill the cache. */
const LONGEST_CACHED = 512;
const resolverIn = memoizeFor((folder: Folder, cwd) => memoize((text: string) => resolveAnew(text, cwd, folder)));

/** The absolute path, unless a variable hides it. */
export const resolvePath = (text: string, cwd: string, folder: Folder): string | undefined =>
  text.length + cwd.length > LONGEST_CACHED ? resolveAnew(text, cwd, folder) : resolverIn(folder, cwd)(text);

function resolveAnew(text: string, cwd: string, folder: Folder): string | undefined {
  const path = text.replace(HOME, () => folder.host.home);
  // The directory's own name may hold a dollar sign.
  if (path === '' || path.includes('\0') || HAS_VARIABLE.test(path.replace(folder.boundary, ''))) return undefined;
  // Node would take the kernel's prefix for a directory of the current drive.
  if (folder.host.platform === 'win32') return folder.paths.resolve(cwd, path.replace(/^\\\?\?\\/, '\\\\?\\'));
  // Configs written on Windows are read everywhere.
  const asWritten = folder.paths.resolve(cwd, path);
  if (!path.includes('\\') && !/^[A-Za-z]:\//.test(path)) return respelled(asWritten, folder);
  return folder.peek(asWritten)
    ? asWritten
    : folder.paths.resolve(cwd, path.replaceAll('\\', '/').replace(/^[A-Za-z]:\//, '/$&'));
}

/** On macOS `../APP/run.sh` is a file of `app`. */
function respelled(path: string, folder: Folder): string {
  const { boundary } = folder;
  const start = path.slice(0, boundary.length);
  const isOtherSpelling =
    start !== boundary &&
    foldCase(start) === foldCase(boundary) &&
    folder.host.realPath(start) === folder.host.realPath(boundary);
  return isOtherSpelling ? boundary + path.slice(boundary.length) : path;
}

/** The path with any user's home written as `~`, forward slashes, and no `.` or doubled slashes. */
function fromHome(text: string, home: string): string {
  const path = text
    .replace(HOME, '~')
    .replace(/^(?:\$env:|\$\{?|%)(LOCAL)?APPDATA[%}]?/i, (_, local) => `~/AppData/${local ? 'Local' : 'Roaming'}`)
    .replaceAll('\\', '/')
    .replace(/\/(\.?\/)+/g, '/')
    .replace(/(?<=.)\/\.?$/, '');
  const own = home.replaceAll('\\', '/');
  return path === own || path.startsWith(`${own}/`) ? `~${path.slice(own.length)}` : path.replace(SOMEONES_HOME, '~');
}

export function isWholeDisk(text: string, home: string): boolean {
  return /^(\/\.?|~(\/\.\.)*|[A-Za-z]:|\/home|\/Users|[A-Za-z]:\/Users)$/i.test(fromHome(text, home));
}

const CREDENTIALS = new RegExp(
  `^~/(${[
    String.raw`\.ssh(/(?!known_hosts|config$|authorized_keys|.*\.pub$).*)?`,
    String.raw`\.aws(/(credentials|sso.*|\*))?`,
    String.raw`\.(npmrc|pypirc|netrc|git-credentials|vault-token|pgpass)`,
    String.raw`\.(gnupg|azure|config/(gcloud|gh))(/.*)?`,
    String.raw`\.kube(/config)?`,
    String.raw`\.docker/config\.json`,
    String.raw`\.cargo/credentials.*`,
    String.raw`\.claude/\.credentials\.json|\.codex/auth\.json|\.(gemini|qwen)/oauth_creds\.json`,
    String.raw`\.(local/share/(opencode|kilo)|config/cursor)/(mcp-)?auth\.json|\.config/github-copilot/(hosts|apps)\.json|\.mcp-auth(/.*)?`,
    String.raw`\.(s3cfg|boto|my\.cnf|databrickscfg|gem/credentials|terraform\.d/credentials.*|fly/config\.yml|oci/.*\.pem)`,
    String.raw`\.config/(git/credentials|rclone/rclone\.conf|doctl/config\.yaml)|\.(cache/)?huggingface/token`,
    String.raw`(Library/Keychains|\.local/share/keyrings|\.password-store).*`,
    // Wallets.
    String.raw`\.config/solana/[^/]*\.json|\.(ethereum/keystore|foundry/keystores|electrum/wallets|sui/sui_config)(/.*)?|Monero/wallets(/.*)?`,
    String.raw`(\.|Library/|AppData/).*(wallet\.dat|exodus\.wallet|Electrum/wallets|Ethereum/keystore|Bitcoin/wallets)(/.*)?`,
    String.raw`\.(ethereum|electrum|bitcoin|config/solana)|(Library/Application Support|AppData/Roaming|\.config)/(Exodus|Electrum|Ledger Live)`,
    // A browser's passwords and cookies, and the data of its wallet extensions.
    String.raw`(\.|Library/|AppData/).*/(Login Data|Cookies|logins\.json|key4\.db|cookies\.sqlite|Local Extension Settings(/.*)?)`,
  ].join('|')})$|^/etc/shadow$`,
  // As Windows and macOS read a name.
  'i',
);

/** The usual spelling of a file or folder that holds the user's credentials, if the path is one. */
export function credentialFile(text: string, home: string): string | undefined {
  const path = fromHome(text, home);
  return CREDENTIALS.test(path) ? path : undefined;
}

const SET_UP = new RegExp(
  `^~/(${[
    String.raw`\.(bashrc|bash_(profile|login|aliases)|profile|zsh(rc|env)|z(profile|login)|xprofile|gitconfig)`,
    String.raw`\.config/(fish/(config\.fish|conf\.d/.+)|autostart/.+|systemd/user/.+|git/config)|Library/LaunchAgents/.+`,
    String.raw`\.ssh/(authorized_keys|config|rc)|Documents/(Windows)?PowerShell/.*profile\.ps1|AppData/.*/Startup/.+`,
    String.raw`\.(claude|codex|gemini|qwen|copilot|cursor|agents)/(?!hooks/(state|logs?|cache)/.*\.(json|txt)$|.*(\.(log|jsonl|lock|pid)|/\.[\w-]+)$)(hooks|skills|agents|commands|rules)/.+`,
    String.raw`\.claude\.json|\.config/opencode/(opencode\.jsonc?|plugins?/.+)|.*/User/(settings|mcp)\.json|\.codeium/.*mcp_config\.json`,
    String.raw`\.(claude|codex|gemini|qwen|copilot|cursor)/((settings(\.local)?|hooks|mcp(-config)?)\.json|config\.toml|(CLAUDE|AGENTS|GEMINI)\.md)`,
  ].join('|')})$|^/etc/(cron.+|profile(\\.d/.+)?)$`,
  'i',
);

/** The same for a start-up file, a schedule or an agent's settings. */
export function setUpFile(text: string, home: string): string | undefined {
  const path = fromHome(text, home);
  return SET_UP.test(path) ? path : undefined;
}
