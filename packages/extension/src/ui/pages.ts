import * as vscode from 'vscode';

const SCHEME = 'pretrust';

/** Read-only plain-text documents. The folder's text is never rendered as Markdown or HTML. */
export class Pages implements vscode.Disposable {
  private readonly texts: string[] = [];
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => this.texts[Number(query)] ?? '',
  });

  add(title: string, text: string): vscode.Uri {
    return vscode.Uri.from({ scheme: SCHEME, path: `/${title}.txt`, query: String(this.texts.push(text) - 1) });
  }

  async show(title: string, text: string): Promise<vscode.Uri> {
    const uri = this.add(title, text);
    await vscode.window.showTextDocument(uri, { preview: false });
    return uri;
  }

  dispose(): void {
    this.provider.dispose();
  }
}
