import { vscodeSettings } from './examples.ts';
import { type Rule, settingsOf } from './rule.ts';

export const mcpAutostart: Rule = {
  id: 'mcp-autostart',
  severity: 'warning',
  title: 'Turns MCP servers on in VS Code',
  reason:
    "A folder's settings override yours. With `chat.mcp.autostart` at `never` and `chat.mcp.access` at `none`, a " +
    'folder can set both back and have a chat message start its servers.',
  remedy: "Remove the setting. Whether servers start by themselves is each user's choice.",
  flagged: vscodeSettings({ 'chat.mcp.autostart': 'newAndOutdated' }),
  clean: vscodeSettings({ 'chat.mcp.autostart': 'never' }),
  setting: settingsOf('mcp-autostart'),
};
