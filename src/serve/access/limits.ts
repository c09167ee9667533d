import {
  type ArgumentNode,
  type DocumentNode,
  type FieldNode,
  GraphQLError,
  Kind,
  Lexer,
  type OperationDefinitionNode,
  parse,
  type SelectionSetNode,
  Source,
  TokenKind,
  valueFromASTUntyped,
} from 'graphql';
import { SemrecError } from '../../common/errors.js';

// Limits on the shape and size of a request, which bound what is done before and beside what its budget covers.

export const MAX_TOKENS = 50_000;
/** Of brackets, fragments and variables, for every caller. Deeper ones would overflow the stack. */
const MAX_NESTING = 50;

/** For users and the public. */
const LIMITS = {
  characters: 50_000,
  lines: 1000,
  tokens: 1500,
  repeats: 100,
  nameLength: 100,
  fields: 1000,
  depth: 12,
  aliases: 20,
  first: 100,
  listLength: 1000,
  textLength: 1000,
  /** Of what we gave them ourselves. */
  tokenLength: 20_000,
  values: 20_000,
  writtenValues: 8000,
};
const MAX_FIELDS_WITH_KEY = 100_000;

const OPENING: readonly TokenKind[] = [TokenKind.BRACE_L, TokenKind.BRACKET_L];
const CLOSING: readonly TokenKind[] = [TokenKind.BRACE_R, TokenKind.BRACKET_R];

function atMost(limit: number, what: string, count: number): void {
  if (count > limit)
    throw new SemrecError('LIMIT_EXCEEDED', `A request can have at most ${limit.toLocaleString('en')} ${what}.`);
}

/** Validation takes time with the square of a repeated field, and each error is placed by counting lines. */
function checkTokens(query: string, isLimited: boolean): void {
  const lexer = new Lexer(new Source(query));
  const repeats = new Map<string, number>();
  for (let count = 1, nesting = 0; count <= MAX_TOKENS && lexer.advance().kind !== TokenKind.EOF; count++) {
    const { kind, value } = lexer.token;
    nesting += Number(OPENING.includes(kind)) - Number(CLOSING.includes(kind));
    atMost(MAX_NESTING, 'levels of brackets', nesting);
    if (!isLimited) continue;
    atMost(LIMITS.tokens, 'tokens', count);
    if (kind !== TokenKind.NAME) continue;
    const uses = (repeats.get(value) ?? 0) + 1;
    repeats.set(value, uses);
    atMost(LIMITS.repeats, 'uses of one name', uses);
    atMost(LIMITS.nameLength, 'characters in a name', value.length);
  }
}

/** Calls `meet` with each field, as often as fragments spread it, and with the fields that it lies in. */
function walkFields(
  document: DocumentNode,
  roots: readonly { selectionSet: SelectionSetNode }[],
  limit: number,
  meet?: (field: FieldNode, above: readonly FieldNode[]) => unknown,
): void {
  const fragments = new Map(
    document.definitions.flatMap((one) => (one.kind === Kind.FRAGMENT_DEFINITION ? [[one.name.value, one]] : [])),
  );
  let count = 0;
  function walk({ selections }: SelectionSetNode, above: readonly FieldNode[], around: readonly SelectionSetNode[]) {
    atMost(MAX_NESTING, 'levels of fields and fragments', around.length);
    for (const selection of selections) {
      atMost(limit, 'fields, with its fragments spread', ++count);
      const isField = selection.kind === Kind.FIELD;
      if (isField) meet?.(selection, above);
      const inner = (selection.kind === Kind.FRAGMENT_SPREAD ? fragments.get(selection.name.value) : selection)
        ?.selectionSet;
      // Validation reports a cycle, and a fragment that is missing.
      if (inner && !around.includes(inner)) walk(inner, isField ? [...above, selection] : above, [...around, inner]);
    }
  }
  for (const { selectionSet } of roots) walk(selectionSet, [], [selectionSet]);
}

/** Each as often as fragments spread it, with the number of fields that it lies in. */
export function fieldsIn(
  document: DocumentNode,
  operation: OperationDefinitionNode,
): { field: FieldNode; depth: number }[] {
  const fields: { field: FieldNode; depth: number }[] = [];
  walkFields(document, [operation], MAX_FIELDS_WITH_KEY, (field, above) => fields.push({ field, depth: above.length }));
  return fields;
}

const isIntrospection = ({ name }: FieldNode) => name.value === '__schema' || name.value === '__type';
const listsMembers = ({ name }: FieldNode) => name.value === 'fields' || name.value === 'inputFields';

/** No budget covers introspection, and it is deeper than other fields. Only aliases and nested lists can make it large. */
function checkFields(document: DocumentNode, roots: readonly { selectionSet: SelectionSetNode }[]): void {
  const aliases = new Set<FieldNode>();
  let introspects = false;
  walkFields(document, roots, LIMITS.fields, (field, above) => {
    const path = [...above, field];
    const root = path.find(isIntrospection);
    if (field.alias) aliases.add(field);
    introspects ||= root !== undefined;
    atMost(introspects ? 0 : LIMITS.aliases, introspects ? 'aliases beside introspection' : 'aliases', aliases.size);
    if (!root) atMost(LIMITS.depth, 'levels', path.length);
    else if (root.name.value === '__schema') atMost(1, 'level of fields in __schema', path.filter(listsMembers).length);
  });
}

/** Before validation, which a query of the wrong shape would stall. A syntax error is left for the server to report. */
export function checkQuery(query: string, isLimited: boolean): void {
  if (isLimited) {
    atMost(LIMITS.characters, 'characters in its query', query.length);
    atMost(LIMITS.lines, 'lines', query.split(/\r\n?|\n/).length);
  }
  try {
    checkTokens(query, isLimited);
    const document = parse(query, { noLocation: true, maxTokens: MAX_TOKENS });
    const definitions = document.definitions.filter((one) => 'selectionSet' in one);
    // Fragments that no operation uses are validated too.
    walkFields(document, definitions, isLimited ? 10 * LIMITS.fields : MAX_FIELDS_WITH_KEY);
    if (isLimited)
      checkFields(
        document,
        definitions.filter(({ kind }) => kind === Kind.OPERATION_DEFINITION),
      );
  } catch (error) {
    if (!(error instanceof GraphQLError)) throw error;
  }
}

export function checkNesting(value: unknown, level = 0): void {
  if (typeof value !== 'object' || value === null) return;
  atMost(MAX_NESTING, 'levels in variables', level);
  for (const part of Object.values(value)) checkNesting(part, level + 1);
}

/** The arguments of a user or the public. A variable counts once for each field that takes it. */
export function checkArguments(
  operation: { definition: OperationDefinitionNode; isMutation: boolean; arguments: readonly ArgumentNode[] },
  given: Record<string, unknown>,
): void {
  let values = 0;
  function check(value: unknown, name: string): void {
    atMost(operation.isMutation ? LIMITS.writtenValues : LIMITS.values, 'values in its arguments', ++values);
    const longest = ['after', 'relax', 'visitorToken'].includes(name) ? LIMITS.tokenLength : LIMITS.textLength;
    if (typeof value === 'string') atMost(longest, 'characters in a text', value.length);
    if (typeof value === 'number' && name === 'first') atMost(LIMITS.first, 'items a page', value);
    if (Array.isArray(value)) atMost(LIMITS.listLength, 'entries in a list', value.length);
    if (typeof value === 'object' && value !== null) for (const [key, part] of Object.entries(value)) check(part, key);
  }
  const variables = Object.fromEntries(
    (operation.definition.variableDefinitions ?? []).map(({ variable: { name }, defaultValue }) => [
      name.value,
      Object.hasOwn(given, name.value) ? given[name.value] : defaultValue && valueFromASTUntyped(defaultValue),
    ]),
  );
  for (const { name, value } of operation.arguments) check(valueFromASTUntyped(value, variables), name.value);
}
