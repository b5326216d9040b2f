// VS Code's policy values, in the form that each system deploys.
import { sha256 } from '../model/sha256.ts';

export function vscodeFiles(values: Readonly<Record<string, string | boolean>>): Record<string, string> {
  const xml = (text: string): string => text.replace(/[&<>]/g, (char) => `&#${char.charCodeAt(0)};`);
  const plist = (members: Readonly<Record<string, string | boolean | number>>): string[] =>
    Object.entries(members).map(([key, value]) => {
      const tag = typeof value === 'number' ? 'integer' : 'string';
      return `<key>${key}</key>${typeof value === 'boolean' ? `<${value}/>` : `<${tag}>${xml(String(value))}</${tag}>`}`;
    });
  const payload = (type: string, id: string): string[] =>
    plist({
      PayloadType: type,
      PayloadIdentifier: id,
      PayloadVersion: 1,
      PayloadUUID: sha256(id).replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5'),
    });
  const registry = Object.entries(values).map(
    ([key, value]) =>
      `"${key}"=${typeof value === 'boolean' ? `dword:0000000${Number(value)}` : `"${value.replace(/[\\"]/g, '\\$&')}"`}`,
  );
  return {
    'vscode/policy.json': `${JSON.stringify(values, undefined, 2)}\n`,
    'vscode/vscode.mobileconfig': [
      '<?xml version="1.0" encoding="UTF-8"?>',
      '<plist version="1.0"><dict>',
      ...payload('Configuration', 'pretrust.vscode'),
      ...plist({ PayloadDisplayName: 'VS Code MCP policy', PayloadScope: 'System' }),
      '<key>PayloadContent</key><array><dict>',
      ...payload('com.microsoft.VSCode', 'pretrust.vscode.settings'),
      ...plist(values),
      '</dict></array></dict></plist>\n',
    ].join('\n'),
    'vscode/vscode.reg': [
      'Windows Registry Editor Version 5.00',
      '',
      String.raw`[HKEY_LOCAL_MACHINE\SOFTWARE\Policies\Microsoft\VSCode]`,
      ...registry,
      '',
    ].join('\r\n'),
  };
}
