import { type DocumentNode, type GraphQLSchema, type OperationDefinitionNode, OperationTypeNode } from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';
import { fieldCount } from '../access/limits.js';

/** A valid operation. */
export interface Operation {
  readonly source: string;
  /** As the request gave it. */
  readonly operationName?: string | null;
  readonly document: DocumentNode;
  readonly operation: OperationDefinitionNode;
}

interface Usage extends Operation {
  runs: number;
  compiled?: CompiledQuery;
}

/** Compiling takes as long as dozens of runs, so it is for the short queries that keep coming. */
const RUNS_BEFORE_COMPILING = 3;
const MAX_LENGTH = 5000;
const MAX_FIELDS_KEPT = 10_000;
/** A text's tokens take about as much memory as a compiled field for each of these. */
const CHARACTERS_A_FIELD = 50;

const keyOf = (source: string, operationName?: string | null) => JSON.stringify(operationName ?? null) + source;

/** The queries that have lately been run on a schema. */
export class CompiledQueries {
  readonly #usages = new LRUCache<string, Usage>({ maxSize: MAX_FIELDS_KEPT });

  constructor(
    readonly schema: GraphQLSchema,
    private readonly maxFields: number,
  ) {}

  find(source: string, operationName?: string | null): Usage | undefined {
    return source.length <= MAX_LENGTH ? this.#usages.get(keyOf(source, operationName)) : undefined;
  }

  /** Counts a run, and gives the query's code once it has been compiled. */
  compiledFor({ source, operationName, document, operation }: Operation): CompiledQuery | undefined {
    if (operation.operation !== OperationTypeNode.QUERY || source.length > MAX_LENGTH) return undefined;
    let usage = this.find(source, operationName);
    if (!usage) {
      const fields = fieldCount(document, operation);
      if (fields > this.maxFields) return undefined;
      usage = { source, operationName, document, operation, runs: 0 };
      this.#usages.set(keyOf(source, operationName), usage, {
        size: fields + Math.ceil(source.length / CHARACTERS_A_FIELD),
      });
    }
    if (usage.runs++ === RUNS_BEFORE_COMPILING) {
      const result = compileQuery(this.schema, document, operation.name?.value);
      if (isCompiledQuery(result)) usage.compiled = result;
    }
    return usage.compiled;
  }
}
