// Python, from Lezer's tree to the shared one.
import type { SyntaxNode as Node } from '@lezer/common';
import { parser } from '@lezer/python';
import { type Entry, type Expression, type Place, type ProgramTree, TreeBuilder } from './program-tree.ts';

/** Valid Python that the grammar lacks, and what stands in for it while parsing. Every offset stays as it is. */
const STAND_INS: readonly [RegExp, (gap: string) => string][] = [
  [/\r(?!\n)/g, () => '\n'],
  [/(?<=\b\d{1,20})\.(?![\w.])/g, () => '0'],
  [/\byield(?=[ \t]*[\r\n)#])/g, () => 'False'],
  [/\(\)(?<=^[ \t]{0,99}case [^#\n]{1,99}\(\))/gm, () => '  '],
  // After `with`, a bracket is always taken for a list of items, as it is not in `with (folder / name).open()`.
  [/ (?=\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\)){1,400}\)\.)(?<=^[ \t]{0,99}(?:async )?with )/gm, () => '+'],
  // The items of a `with` in brackets go on one line, unless a comment or a long string makes its lines matter.
  [
    /(?<=^[ \t]{0,99}(?:async )?with )\(\r?\n(?:(?!"""|''')[^#\\]){1,2000}?\n[ \t]*\)(?=:)/gm,
    (items) => items.replace(/^\(|,?(?<!\s)\s*\)$|[\r\n]/g, (part) => ' '.repeat(part.length)),
  ],
  [
    /(?<= as )\([\w\s,]{1,200}\)(?=[ ]*[:,])(?<=^[ \t]{0,99}(?:async )?with [^#]{1,2000})/gm,
    (names) => '_'.padEnd(names.length),
  ],
];
/** Under another encoding, what looks like a comment can be code. */
const OTHER_ENCODING = /^(.*\n)?[ \t]*#.*coding[:=][ \t]*(?!utf-?8|(us-)?ascii|latin|iso-?8859|cp125)\w/i;

export function parsePython(text: string): ProgramTree {
  const builder = new PythonBuilder(text);
  const tree = parser.parse(STAND_INS.reduce((parsed, [gap, standIn]) => parsed.replace(gap, standIn), text));
  builder.isPartial = OTHER_ENCODING.test(text.slice(0, 1000));
  tree.iterate({ enter: ({ type }) => void (builder.isPartial ||= type.isError) });
  return builder.program(builder.all(childrenOf(tree.topNode)));
}

function childrenOf(node: Node | null | undefined): Node[] {
  const children: Node[] = [];
  for (let child = node?.firstChild; child; child = child.nextSibling)
    if (child.name !== 'Comment') children.push(child);
  return children;
}

/** The runs of nodes between those of these names. */
function split(nodes: readonly Node[], ...separators: readonly string[]): Node[][] {
  const runs: Node[][] = [[]];
  for (const node of nodes) {
    if (separators.includes(node.name)) runs.push([]);
    else runs.at(-1)?.push(node);
  }
  return runs.filter((run) => run.length > 0);
}

const inBrackets = (node: Node | null | undefined): Node[] =>
  childrenOf(node).filter(({ name }) => !/^[()[\]{}]$/.test(name));

/** Keywords, punctuation, operators and annotations have no value. */
const hasValue = ({ name }: Node): boolean =>
  /^[A-Z\u26a0]/.test(name) && !/Op$|^(TypeDef|TypeParamList|At)$/.test(name);

const ESCAPES: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  '\n': '',
  '\\': '\\',
  '"': '"',
  "'": "'",
};

const unescaped = (text: string): string =>
  text.replace(
    /\\(?:x([\da-f]{2})|u([\da-f]{4})|([0-7]{1,3})|([^]))/gi,
    (whole, byte?: string, unit?: string, octal?: string, char?: string) =>
      char === undefined
        ? String.fromCharCode(Number.parseInt(byte ?? unit ?? octal ?? '', octal ? 8 : 16))
        : (ESCAPES[char] ?? whole),
  );

class PythonBuilder extends TreeBuilder {
  /** The name by which the method that is being lowered knows its object. */
  private self: string | undefined;

  constructor(private readonly source: string) {
    super();
  }

  all(nodes: readonly Node[]): Expression[] {
    return nodes.filter(hasValue).map((node) => this.lower(node));
  }

  private lower(node: Node): Expression {
    const children = childrenOf(node);
    const values = children.filter(hasValue);
    switch (node.name) {
      case 'String':
      case 'FormatString':
        return this.string(node);
      case 'ContinuedString':
        return this.join(node, this.all(values));
      case 'Number':
        return this.node(node, { kind: 'number', value: this.textOf(node) });
      case 'Boolean':
        return this.node(node, { kind: 'number', value: this.textOf(node) === 'True' ? '1' : '0' });
      case 'None':
      case 'VariableName':
        return this.name(node, this.textOf(node) === this.self ? 'this' : this.textOf(node));
      case 'MemberExpression': {
        const key =
          values[1]?.name === 'PropertyName' ? this.textOf(values[1]) : this.sequence(node, inBrackets(values[1]));
        return this.member(node, this.sequence(node, values.slice(0, 1)), key);
      }
      case 'CallExpression':
        return this.call(node, this.sequence(node, values.slice(0, 1)), this.arguments(values[1]));
      case 'Decorator': {
        const [first = '', ...keys] = values
          .filter(({ name }) => name === 'VariableName')
          .map((name) => this.textOf(name));
        const callee = keys.reduce((object, key) => this.member(node, object, key), this.name(node, first));
        return this.call(node, callee, this.arguments(node.getChild('ArgList')));
      }
      case 'BinaryExpression':
        return this.binary(node, this.textOf(children[1]), this.all(values));
      case 'ConditionalExpression': {
        const [first, test, second] = this.all(values);
        const either = this.node(node, { kind: 'either', parts: [first ?? [], second ?? []].flat() });
        return this.call(node, ',', [test ?? either, either]);
      }
      case 'UnaryExpression':
        // One that has no operator in the source is a stand-in.
        return this.source[node.from] === ' '
          ? this.sequence(node, values)
          : this.other(node, this.all(values), this.textOf(children[0]) === 'not');
      case 'ExpressionStatement':
      case 'ParenthesizedExpression':
      case 'AwaitExpression':
        return this.sequence(node, values);
      case 'ArrayExpression':
      case 'TupleExpression':
      case 'SetExpression':
        return this.node(node, { kind: 'list', parts: this.items(inBrackets(node)) });
      case 'DictionaryExpression':
        return this.node(node, {
          kind: 'record',
          entries: split(inBrackets(node), ',').map((run) => this.entry(node, run)),
        });
      case 'ComprehensionExpression':
      case 'ArrayComprehensionExpression':
      case 'SetComprehensionExpression':
      case 'DictionaryComprehensionExpression':
        return this.comprehension(node, inBrackets(node));
      case 'AssignStatement':
      case 'NamedExpression':
        return this.assignment(node, children);
      case 'UpdateStatement':
        return this.update(node, children);
      case 'ForStatement': {
        const body = children.findIndex(({ name }) => name === 'Body');
        return this.other(node, [this.each(node, children.slice(0, body)), ...this.all(children.slice(body))]);
      }
      case 'WithStatement':
      case 'TryStatement':
        return this.other(node, this.withAliases(children));
      case 'ReturnStatement':
      case 'YieldStatement':
      case 'YieldExpression':
        return this.node(node, { kind: 'return', value: this.sequence(node, children.slice(1)) });
      case 'ScopeStatement':
        for (const name of values) this.undeclare(this.textOf(name));
        return this.other(node, []);
      case 'CapturePattern':
        return this.assign(node, this.sequence(node, values), this.other(node, []), 'declares');
      case 'LambdaExpression':
        return this.closure(node, false);
      case 'FunctionDefinition':
      case 'ClassDefinition': {
        const value = node.name === 'ClassDefinition' ? this.class(node) : this.closure(node, false);
        const declared = this.assign(node, this.sequence(node, values.slice(0, 1)), value, 'declares');
        // A decorator is handed the function, and may call it with anything.
        const isDecorated = node.parent?.name === 'DecoratedStatement';
        return isDecorated ? this.other(node, [declared, this.name(node, this.textOf(values[0]))]) : declared;
      }
      case 'ImportStatement':
        return this.other(node, this.imports(node, children));
      case 'RaiseStatement':
        return this.thrown(node, this.all(values));
      default:
        return this.other(node, this.all(values));
    }
  }

  /** Python normalises its names. */
  private textOf(node: Place | null | undefined): string {
    return node ? this.source.slice(node.from, node.to).normalize('NFKC') : '';
  }

  private items(nodes: readonly Node[]): Expression[] {
    return split(nodes, ',').flatMap((run) => {
      const values = this.all(run);
      return run[0]?.name === '*' ? values.map((value) => this.node(value, { kind: 'spread', value })) : values;
    });
  }

  /** One value, or a tuple without its brackets. */
  private sequence(place: Place, nodes: readonly Node[]): Expression {
    const parts = this.items(nodes);
    return parts.length === 1 && parts[0] ? parts[0] : this.node(place, { kind: 'list', parts });
  }

  private string(node: Node): Expression {
    const [opening = '', prefix = '', quote = ''] =
      /^(\w*)("""|'''|"|')/.exec(this.source.slice(node.from, node.from + 6)) ?? [];
    const literal = (from: number, to: number): Expression => {
      const written = this.source.slice(from, to);
      const text = node.name === 'FormatString' ? written.replace(/([{}])\1/g, '$1') : written;
      return this.text(node, /r/i.test(prefix) ? text : unescaped(text));
    };
    let from = node.from + opening.length;
    const parts = node.getChildren('FormatReplacement').flatMap((field) => {
      const before = literal(from, field.from);
      from = field.to;
      const values = inBrackets(field);
      return [before, values.length === 1 ? this.sequence(field, values) : this.other(field, this.all(values))];
    });
    const rest = literal(from, node.to - quote.length);
    return parts.length > 0 ? this.join(node, [...parts, rest]) : rest;
  }

  private binary(place: Place, operator: string, parts: Expression[]): Expression {
    if (operator === '+') return this.join(place, parts);
    if (operator === '/' || operator === '%') return this.call(place, operator, parts);
    if (operator === 'or' || operator === 'and') return this.logical(place, operator === 'and', parts);
    return this.other(place, parts, /^([!=]=|[<>]=?|in|is|not)$/.test(operator));
  }

  private arguments(list: Node | null | undefined): Expression[] {
    const nodes = inBrackets(list);
    if (!list || nodes.some(({ name }) => name === 'for')) return list ? [this.comprehension(list, nodes)] : [];
    const runs = split(nodes, ',');
    const isKeyword = (run: Node[]): boolean => run[0]?.name === '**' || this.textOf(run[1]) === '=';
    const entries = runs.filter(isKeyword).map((run): Entry => {
      const value = this.sequence(list, run.slice(-1));
      return run[0]?.name === '**'
        ? [undefined, this.node(value, { kind: 'spread', value })]
        : [this.textOf(run[0]), value];
    });
    const positional = runs.filter((run) => !isKeyword(run)).flatMap((run) => this.items(run));
    return entries.length > 0
      ? [...positional, this.node(list, { kind: 'record', role: 'keywords', entries })]
      : positional;
  }

  private entry(place: Place, run: readonly Node[]): Entry {
    const [key, value] = this.all(run);
    if (key && !value) return [undefined, this.node(key, { kind: 'spread', value: key })];
    return key?.kind === 'text' && value
      ? [key.value, value]
      : [undefined, this.other(place, [key ?? [], value ?? []].flat())];
  }

  /** `for TARGETS in VALUES`, with any conditions that follow. */
  private each(place: Place, nodes: readonly Node[]): Expression {
    const [targets = [], ...rest] = split(
      nodes.filter(({ name }) => name !== 'for' && name !== 'async'),
      'in',
      'if',
    );
    const [source = [], ...conditions] = rest;
    const element = this.node(place, { kind: 'element', value: this.sequence(place, source) });
    return this.other(place, [
      this.assign(place, this.sequence(place, targets), element, 'declares'),
      ...this.all(conditions.flat()),
    ]);
  }

  private comprehension(place: Place, nodes: readonly Node[]): Expression {
    const [result = [], ...loops] = split(nodes, 'for');
    const header = this.other(
      place,
      loops.map((loop) => this.each(place, loop)),
    );
    return this.call(place, ',', [header, this.other(place, this.all(result))]);
  }

  private assignment(place: Place, children: readonly Node[]): Expression {
    const sides = split(children, 'AssignOp').map((side) => this.sequence(place, side));
    return sides.reduceRight((value, target) => this.assign(place, target, value, 'declares'));
  }

  private update(place: Place, children: readonly Node[]): Expression {
    const [target, added] = split(children, 'UpdateOp').map((side) => this.sequence(place, side));
    if (!target || !added) return this.other(place, []);
    const operator = this.textOf(children.find(({ name }) => name === 'UpdateOp')).slice(0, -1);
    // Adding a list is as common for a command line as `append` is, and leaves its start as it was.
    if (operator === '+' && target.kind === 'name' && added.kind === 'list')
      return this.call(place, this.member(place, target, 'extend'), [added]);
    return this.assign(place, target, this.binary(place, operator, [target, added]), 'declares');
  }

  private withAliases(nodes: readonly Node[]): Expression[] {
    return nodes.flatMap((node, index) => {
      if (!hasValue(node) || nodes[index - 1]?.name === 'as') return [];
      const alias = nodes[index + 1]?.name === 'as' ? nodes[index + 2] : undefined;
      if (alias && nodes[index - 1]?.name === 'except')
        return [this.lower(node), this.assign(node, this.lower(alias), this.caught(node), 'declares')];
      return alias ? this.assign(node, this.lower(alias), this.lower(node), 'declares') : this.lower(node);
    });
  }

  private closure(node: Node, isMethod: boolean): Expression {
    const outer = this.self;
    const runs = split(inBrackets(node.getChild('ParamList')), ',');
    if (isMethod && runs[0]?.[0]?.name === 'VariableName' && !this.textOf(node.prevSibling).startsWith('@staticmethod'))
      this.self = this.textOf(runs.shift()?.[0]);
    const closure = this.function(node, () => ({
      parameters: runs.flatMap((run) => {
        const [target, value] = this.all(run);
        if (!target) return [];
        if (value) return this.node(target, { kind: 'assign', target, value });
        return run[0]?.name.startsWith('*') ? this.node(target, { kind: 'spread', value: target }) : target;
      }),
      statements:
        node.name === 'LambdaExpression'
          ? [this.node(node, { kind: 'return', value: this.sequence(node, childrenOf(node).slice(-1)) })]
          : this.all(childrenOf(node.getChild('Body'))),
    }));
    this.self = outer;
    return closure;
  }

  private class(node: Node): Expression {
    const members = childrenOf(node.getChild('Body')).flatMap((member) =>
      member.name === 'DecoratedStatement' ? childrenOf(member) : member,
    );
    const entries = members.filter(hasValue).map((member): Entry => {
      if (member.name === 'FunctionDefinition')
        return [this.textOf(member.getChild('VariableName')), this.closure(member, true)];
      const statement = this.lower(member);
      return [
        statement.kind === 'assign' && statement.target.kind === 'name' ? statement.target.name : undefined,
        statement,
      ];
    });
    const bases = this.arguments(node.getChild('ArgList')).map((base): Entry => [undefined, base]);
    return this.node(node, { kind: 'record', role: 'class', entries: [...bases, ...entries] });
  }

  /** `import` is called with a module, and with the name that is taken from it, if any. */
  private imports(place: Place, children: readonly Node[]): Expression[] {
    const keyword = children.findIndex(({ name }) => name === 'import');
    const dotted = (nodes: readonly Node[]): string => nodes.map((node) => this.textOf(node)).join('');
    const from = dotted(children.slice(1, Math.max(1, keyword)));
    const load = (...names: string[]): Expression =>
      this.call(
        place,
        'import',
        names.map((name) => this.text(place, name)),
      );
    return split(children.slice(keyword + 1), ',', '(', ')').flatMap((run) => {
      const [name = '', alias] = split(run, 'as').map(dotted);
      const [top = ''] = name.split('.');
      const target = this.name(place, alias ?? top);
      this.declare(target);
      const value = from ? load(from, name) : load(alias ? name : top);
      return [
        ...(from || alias || top === name ? [] : [load(name)]),
        this.node(place, { kind: 'assign', target, value }),
      ];
    });
  }
}
