import { getOperationAST, Kind, visit, type DocumentNode, type FieldNode } from 'graphql';
import { needsWriter } from '../../../resolvers/build-schema.js';
import { fieldsIn } from '../access/limits.js';

// A query that asks for the writer's own state beside other things is run in two parts, so that a slow list in it holds
// up a reader, and not the thread that takes every request.

export type Part = 'writer' | 'reader';

/** Costs nothing, and keeps the field's place in the answer. */
const placeholderFor = ({ alias, name, directives }: FieldNode): FieldNode => ({
  kind: Kind.FIELD,
  alias: alias ?? name,
  name: { kind: Kind.NAME, value: '__typename' },
  directives,
});

export function partOf(document: DocumentNode, part: Part, operationName?: string | null): DocumentNode {
  const operation = getOperationAST(document, operationName);
  const roots = operation ? fieldsIn(document, operation).filter(({ depth }) => depth === 0) : [];
  const others = new Set(
    roots.map(({ field }) => field).filter(({ name }) => needsWriter(name.value) !== (part === 'writer')),
  );
  return visit(document, {
    Field: (field) => (!others.has(field) ? undefined : part === 'reader' ? placeholderFor(field) : null),
  });
}

interface Result {
  readonly errors?: readonly unknown[];
  readonly data?: object | null;
}

/** The JSON of a whole query's result, from that of its parts. */
export function joined(json: Record<Part, string>): string {
  const [reader, writer] = [json.reader, json.writer].map((text) => JSON.parse(text) as Result);
  // Both have refused the same variables.
  if (reader.data === undefined) return json.reader;
  const errors = [...(reader.errors ?? []), ...(writer.errors ?? [])];
  const data = reader.data && writer.data && { ...reader.data, ...writer.data };
  return JSON.stringify({ errors: errors.length > 0 ? errors : undefined, data });
}
