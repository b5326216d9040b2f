const docs = (host) => ({ type: 'http', url: `https://docs.${host}/mcp` });
const issues = { command: 'npx', args: ['issues-mcp@2.1.0'], env: { GITHUB_TOKEN: '${GITHUB_TOKEN}' } };

/** Adds a server, repoints another and deletes a hook. */
export const PULL_REQUEST = {
  base: {
    '.cursor/mcp.json': { mcpServers: { docs: docs('example.com') } },
    '.claude/settings.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'npm run format' }] }] } },
  },
  change: { '.cursor/mcp.json': { mcpServers: { docs: docs('example.net'), issues } }, '.claude/settings.json': {} },
};
