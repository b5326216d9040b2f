// The places in a home that hold credentials, or that the user's shell, system and agents obey.
import { HOME } from './paths.ts';

const SOMEONES_HOME = /^(\/root|\/(home|Users)\/[^/]+|[A-Za-z]:\/Users\/[^/]+)(?=$|\/)/i;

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
