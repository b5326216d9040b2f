// JavaScript and TypeScript, from Babel's tree to the shared one.
import { type ParserPlugin, parse } from '@babel/parser';
import type * as Babel from '@babel/types';
import { type Entry, type Expression, type Place, type ProgramTree, TreeBuilder } from './program-tree.ts';

type Node = Babel.Node;

/** The extension says little, since `tsx` and Bun take any dialect from any file. `f<a>(b)` is a comparison in plain JavaScript. */
const PLAIN: ParserPlugin[] = ['jsx'];
const TYPED: ParserPlugin[][] = [['typescript'], ['typescript', 'jsx']];

function babelTree(text: string, extension: string): Babel.Program | undefined {
  for (const dialect of /\.[cm]?tsx?$/i.test(extension) ? TYPED : [PLAIN, ...TYPED]) {
    try {
      return parse(text, {
        sourceType: 'unambiguous',
        errorRecovery: true,
        attachComment: false,
        allowReturnOutsideFunction: true,
        allowAwaitOutsideFunction: true,
        createImportExpressions: true,
        plugins: [...dialect, 'decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'],
      }).program;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  return undefined;
}

export function parseJavaScript(text: string, extension: string): ProgramTree {
  const builder = new JavaScriptBuilder();
  const program = babelTree(text, extension);
  builder.isPartial = program === undefined;
  return builder.program(builder.statements(program?.body ?? []));
}

const placeOf = ({ start, end }: Node): Place => ({ from: start ?? 0, to: end ?? 0 });
const isNode = (value: unknown): value is Node => typeof value === 'object' && value !== null && 'type' in value;
const nameOf = (node: Babel.Identifier | Babel.StringLiteral): string => ('name' in node ? node.name : node.value);

/** These exist before the first statement runs. */
const isHoisted = (node: Node | null | undefined): boolean =>
  node?.type === 'FunctionDeclaration' ||
  node?.type === 'ImportDeclaration' ||
  (node?.type === 'ExportNamedDeclaration' && isHoisted(node.declaration));

/** The terms of a sum, without recursion: generated code has thousands. */
function termsOf(sum: Node): Node[] {
  const terms: Node[] = [];
  let rest = sum;
  for (; rest.type === 'BinaryExpression' && rest.operator === '+'; rest = rest.left) terms.push(rest.right);
  return [rest, ...terms.toReversed()];
}

const ONLY_TYPES = /^TS(Type(Annotation|Alias|Parameter)|Interface|Declare)/;

class JavaScriptBuilder extends TreeBuilder {
  statements(nodes: readonly Node[]): Expression[] {
    return [...nodes.filter(isHoisted), ...nodes.filter((node) => !isHoisted(node))].map((node) => this.lower(node));
  }

  private lower(node: Node): Expression {
    const place = placeOf(node);
    switch (node.type) {
      case 'StringLiteral':
        return this.text(place, node.value);
      case 'NumericLiteral':
      case 'BooleanLiteral':
        return this.node(place, { kind: 'number', value: String(Number(node.value)) });
      case 'TemplateLiteral':
        return this.join(
          place,
          node.quasis.flatMap(({ value }, index) => [
            this.text(place, value.cooked ?? value.raw),
            ...this.all([node.expressions[index]]),
          ]),
        );
      case 'Identifier':
        return this.name(place, node.name);
      case 'NullLiteral':
        return this.name(place, 'null');
      case 'ThisExpression':
        return this.name(place, 'this');
      case 'MetaProperty':
        return this.name(place, `${node.meta.name}.${node.property.name}`);
      case 'MemberExpression':
      case 'OptionalMemberExpression':
        return this.member(
          place,
          this.lower(node.object),
          this.keyOf(node.property, node.computed) ?? this.lower(node.property),
        );
      case 'CallExpression':
      case 'OptionalCallExpression':
      case 'NewExpression':
        return this.call(place, this.lower(node.callee), this.all(node.arguments));
      case 'TaggedTemplateExpression':
        return this.call(place, this.lower(node.tag), [this.lower(node.quasi)]);
      case 'ImportExpression':
        return this.call(place, 'import', [this.lower(node.source)]);
      case 'BinaryExpression':
        return node.operator === '+'
          ? this.join(place, this.all(termsOf(node)))
          : this.other(place, this.all([node.left, node.right]), /^([!=]==?|[<>]=?|in\w*)$/.test(node.operator));
      case 'UnaryExpression':
        return this.other(place, [this.lower(node.argument)], /^(!|typeof)$/.test(node.operator));
      case 'LogicalExpression':
        return this.logical(place, node.operator === '&&', this.all([node.left, node.right]));
      case 'ConditionalExpression':
        return this.after(
          [node.test],
          this.node(place, { kind: 'either', parts: this.all([node.consequent, node.alternate]) }),
        );
      case 'SequenceExpression':
        return this.after(node.expressions.slice(0, -1), this.lower(node.expressions.at(-1) ?? node));
      case 'ArrayExpression':
      case 'ArrayPattern':
        return this.node(place, {
          kind: 'list',
          parts: node.elements.map((item) => (item ? this.lower(item) : this.other(place, []))),
        });
      case 'ObjectExpression':
      case 'ObjectPattern':
        return this.node(place, { kind: 'record', entries: node.properties.map((member) => this.entry(member)) });
      case 'SpreadElement':
      case 'RestElement':
        return this.node(place, { kind: 'spread', value: this.lower(node.argument) });
      case 'AwaitExpression':
        return this.lower(node.argument);
      case 'ExpressionStatement':
      case 'TSAsExpression':
      case 'TSSatisfiesExpression':
      case 'TSNonNullExpression':
      case 'TSTypeAssertion':
        return this.lower(node.expression);
      case 'TSParameterProperty':
        return this.lower(node.parameter);
      case 'AssignmentPattern':
        return this.node(place, { kind: 'assign', target: this.lower(node.left), value: this.lower(node.right) });
      case 'AssignmentExpression':
        return this.assignment(node);
      case 'UpdateExpression':
        return this.assign(place, this.lower(node.argument), this.other(place, []), 'reassigns');
      case 'VariableDeclaration': {
        // `var a;` leaves the value that the name already has.
        const isBare = ({ init }: Babel.VariableDeclarator): boolean => node.kind === 'var' && !init;
        for (const { id } of node.declarations.filter(isBare)) this.declare(this.lower(id));
        return this.other(place, this.all(node.declarations.filter((each) => !isBare(each))));
      }
      case 'VariableDeclarator':
        return this.assign(
          place,
          this.lower(node.id),
          node.init ? this.lower(node.init) : this.name(place, 'undefined'),
          'declares',
        );
      case 'ForOfStatement':
      case 'ForInStatement':
        return this.loop(node);
      case 'ThrowStatement':
        return this.thrown(place, this.all([node.argument]));
      case 'CatchClause':
        return this.other(place, [
          ...(node.param ? [this.assign(place, this.lower(node.param), this.caught(place), 'declares')] : []),
          this.lower(node.body),
        ]);
      case 'BlockStatement':
        return this.other(place, this.statements(node.body));
      case 'ReturnStatement':
      case 'YieldExpression':
        return this.node(place, {
          kind: 'return',
          value: node.argument ? this.lower(node.argument) : this.name(place, 'undefined'),
        });
      case 'FunctionDeclaration':
      case 'ClassDeclaration': {
        const value = node.type === 'ClassDeclaration' ? this.class(node) : this.closure(node);
        return node.id ? this.assign(place, this.lower(node.id), value, 'declares') : value;
      }
      case 'FunctionExpression':
      case 'ArrowFunctionExpression':
        return this.closure(node);
      case 'ClassExpression':
        return this.class(node);
      case 'ImportDeclaration':
        return this.import(node);
      case 'TSImportEqualsDeclaration':
        return this.assign(place, this.lower(node.id), this.lower(node.moduleReference), 'declares');
      case 'TSExternalModuleReference':
        return this.call(place, 'import', [this.lower(node.expression)]);
      case 'ExportNamedDeclaration':
        return this.exports(node);
      case 'ExportDefaultDeclaration': {
        const value = this.lower(node.declaration);
        const names = value.kind === 'assign' ? this.namesIn(value.target) : [];
        return this.other(place, [
          ...(names.length > 0 ? [value] : []),
          this.export(place, 'default', names[0] ? this.name(place, names[0]) : value),
        ]);
      }
      case 'ExportAllDeclaration':
        return this.call(place, this.member(place, this.name(place, 'Object'), 'assign'), [
          this.name(place, 'exports'),
          this.call(place, 'import', [this.lower(node.source)]),
        ]);
      default:
        return this.other(place, ONLY_TYPES.test(node.type) ? [] : this.all(Object.values(node).flat()));
    }
  }

  private all(nodes: readonly unknown[]): Expression[] {
    return nodes.filter(isNode).map((node) => this.lower(node));
  }

  /** Runs the nodes, and has the value of the last expression alone. */
  private after(nodes: readonly Node[], last: Expression): Expression {
    return this.call(last, ',', [this.other(last, this.all(nodes)), last]);
  }

  private keyOf(key: Node, computed: boolean | undefined): string | undefined {
    if (key.type === 'PrivateName') return `#${key.id.name}`;
    return key.type === 'StringLiteral' || (key.type === 'Identifier' && !computed) ? nameOf(key) : undefined;
  }

  private entry(node: Node): Entry {
    if (!('key' in node) || !isNode(node.key)) return [undefined, this.lower(node)];
    const key = this.keyOf(node.key, 'computed' in node && node.computed);
    const values = [
      ...('body' in node && 'params' in node && node.body
        ? [this.closure(node)]
        : this.all(['value' in node && node.value])),
      ...this.all('decorators' in node ? (node.decorators ?? []) : []),
      ...(key === undefined ? [this.lower(node.key)] : []),
    ];
    return [key, values.length === 1 && values[0] ? values[0] : this.other(placeOf(node), values)];
  }

  private class(node: Babel.Class): Expression {
    const entries = [node.superClass ?? [], node.body.body, node.decorators ?? []].flat();
    return this.node(placeOf(node), {
      kind: 'record',
      role: 'class',
      entries: entries.map((member) => this.entry(member)),
    });
  }

  private closure(node: Babel.Function): Expression {
    return this.function(placeOf(node), () => ({
      parameters: this.all(node.params),
      statements:
        node.body.type === 'BlockStatement'
          ? this.statements(node.body.body)
          : [this.node(placeOf(node.body), { kind: 'return', value: this.lower(node.body) })],
    }));
  }

  private assignment(node: Babel.AssignmentExpression): Expression {
    const place = placeOf(node);
    const [target, given] = [this.lower(node.left), this.lower(node.right)];
    const parts = [target, given];
    const value =
      node.operator === '=' ? given : this.node(place, { kind: node.operator === '+=' ? 'join' : 'either', parts });
    return this.assign(place, target, value, 'reassigns');
  }

  private loop({ left, right, body }: Babel.ForXStatement): Expression {
    const place = placeOf(left);
    const declared = left.type === 'VariableDeclaration' ? left.declarations[0]?.id : undefined;
    const element = this.node(place, { kind: 'element', value: this.lower(right) });
    const each = this.assign(place, this.lower(declared ?? left), element, declared ? 'declares' : 'reassigns');
    return this.other(place, [each, this.lower(body)]);
  }

  private import(node: Babel.ImportDeclaration): Expression {
    const place = placeOf(node);
    const module = this.call(place, 'import', [this.lower(node.source)]);
    const names = node.specifiers.map((specifier) => {
      const key = specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : 'default';
      const value = specifier.type === 'ImportNamespaceSpecifier' ? module : this.member(place, module, key);
      return this.assign(place, this.lower(specifier.local), value, 'declares');
    });
    return names.length > 0 ? this.other(place, names) : module;
  }

  private exports(node: Babel.ExportNamedDeclaration): Expression {
    const place = placeOf(node);
    const module = node.source && this.call(place, 'import', [this.lower(node.source)]);
    const declaration = node.declaration && this.lower(node.declaration);
    const declared = (declaration?.kind === 'other' ? declaration.parts : [declaration]).flatMap((part) =>
      part?.kind === 'assign' ? this.namesIn(part.target) : [],
    );
    const listed = node.specifiers.map((specifier) => {
      const local = 'local' in specifier ? nameOf(specifier.local) : 'default';
      return this.export(
        place,
        nameOf(specifier.exported),
        module ? this.member(place, module, local) : this.name(place, local),
      );
    });
    return this.other(place, [
      ...[declaration ?? [], module ?? []].flat(),
      ...declared.map((name) => this.export(place, name, this.name(place, name))),
      ...listed,
    ]);
  }

  private export(place: Place, name: string, value: Expression): Expression {
    return this.assign(place, this.member(place, this.name(place, 'exports'), name), value, 'reassigns');
  }
}
