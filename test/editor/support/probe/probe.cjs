const fs = require('node:fs');
const path = require('node:path');
const vscode = require('vscode');

const MODEL = {
  id: 'probe',
  name: 'Probe',
  family: 'probe',
  version: '1',
  maxInputTokens: 100000,
  maxOutputTokens: 1000,
  isDefault: true,
  isUserSelectable: true,
  capabilities: { toolCalling: true },
};

exports.activate = (context) => {
  let answered = 0;
  vscode.chat.createChatParticipant('probe.echo', (_request, _context, stream) => {
    stream.markdown(`Answer ${++answered}`);
  });
  vscode.lm.registerLanguageModelChatProvider?.('probe', {
    provideLanguageModelChatInformation: () => [MODEL],
    provideLanguageModelChatResponse: async () => {},
    provideTokenCount: async () => 1,
  });

  const calls = {
    command: (...args) => void vscode.commands.executeCommand(...args),
    awaitCommand: async (...args) => void (await vscode.commands.executeCommand(...args)),
    models: async () => (await vscode.lm.selectChatModels({ vendor: 'probe' })).length,
    answered: () => answered,
    marks: () => globalThis.MonacoPerformanceMarks.getMarks(),
    trusted: () => vscode.workspace.isTrusted,
    setting: (key) => vscode.workspace.getConfiguration().get(key),
    userSetting: (key) => vscode.workspace.getConfiguration().inspect(key).globalValue,
    supplyServer: ({ command, args }) =>
      void vscode.lm.registerMcpServerDefinitionProvider('probe', {
        provideMcpServerDefinitions: () => [new vscode.McpStdioServerDefinition('supplied', command, args)],
      }),
    read: async (uri) => Buffer.from(await vscode.workspace.fs.readFile(vscode.Uri.parse(uri))).toString(),
    write: (uri, text) => vscode.workspace.fs.writeFile(vscode.Uri.parse(uri), Buffer.from(text)),
    open: async (file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))),
    text: () => vscode.window.activeTextEditor?.document.getText(),
    tabs: () => vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label }) => label)),
    select: (text) => {
      const editor = vscode.window.activeTextEditor;
      const at = editor.document.positionAt(editor.document.getText().indexOf(text));
      editor.selection = new vscode.Selection(at, at);
    },
    type: (from, to) => {
      const editor = vscode.window.activeTextEditor;
      const at = editor.document.getText().indexOf(from);
      const range = new vscode.Range(editor.document.positionAt(at), editor.document.positionAt(at + from.length));
      return editor.edit((edit) => edit.replace(range, to));
    },
    diagnostics: () =>
      vscode.languages.getDiagnostics().flatMap(([uri, all]) =>
        all
          .filter(({ source }) => source === 'Pretrust')
          .map(({ code, severity, range }) => ({
            file: vscode.workspace.asRelativePath(uri),
            rule: code.value,
            link: code.target.fsPath,
            severity: vscode.DiagnosticSeverity[severity],
            text: vscode.workspace.textDocuments.find((document) => document.uri.fsPath === uri.fsPath)?.getText(range),
          })),
      ),
  };

  // Requests are files in a folder named after the window's first folder.
  const mailbox = path.join(process.env.PROBE_MAILBOX, path.basename(vscode.workspace.workspaceFolders[0].uri.fsPath));
  fs.mkdirSync(mailbox, { recursive: true });
  const self = `${process.pid}`;
  fs.writeFileSync(path.join(mailbox, 'owner'), self);
  const timer = setInterval(() => {
    // The extension host of a closed window can linger.
    if (!fs.existsSync(path.join(mailbox, 'owner')) || fs.readFileSync(path.join(mailbox, 'owner'), 'utf8') !== self)
      return;
    for (const name of fs.readdirSync(mailbox).filter((file) => file.endsWith('.request'))) {
      const file = path.join(mailbox, name);
      const [call, ...args] = JSON.parse(fs.readFileSync(file, 'utf8'));
      fs.rmSync(file);
      Promise.resolve()
        .then(() => calls[call](...args))
        .then(
          (result) => ({ result }),
          (error) => ({ error: String(error) }),
        )
        .then((answer) => fs.writeFileSync(`${file}.answer`, JSON.stringify(answer)));
    }
  }, 30);
  context.subscriptions.push({ dispose: () => clearInterval(timer) });
};
