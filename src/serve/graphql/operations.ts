import {
  type ArgumentNode,
  type DocumentNode,
  getOperationAST,
  type GraphQLSchema,
  type OperationDefinitionNode,
  OperationTypeNode,
  parse,
} from 'graphql';
import { type CompiledQuery, compileQuery, isCompiledQuery } from 'graphql-jit';
import { LRUCache } from 'lru-cache';
import { checkQuery, fieldsIn } from '../access/limits.js';
import { partOf, type Part } from './parts.js';

/** Compiling takes as long as dozens of runs, so it is for the short queries that keep coming. */
const RUNS_BEFORE_COMPILING = 3;
const MOST_COMPILED = { characters: 5000, fields: 2000 };
const MAX_FIELDS_KEPT = 10_000;
/** A text's tokens take about as much memory as a compiled field for each of these. */
const CHARACTERS_A_FIELD = 50;

/** How a request names an operation. */
export interface OperationText {
  readonly source: string;
  readonly operationName?: string | null;
  /** By default, the whole. */
  readonly part?: Part;
}

/** A valid operation, with all that can be worked out once for all its runs. */
export class Operation {
  readonly isMutation: boolean;
  readonly fieldCount: number;
  /** The names of its fields of Query or Mutation, whether or not a directive skips them. */
  readonly rootFields: readonly string[];
  /** Those of all its fields, as often as fragments spread them. */
  readonly arguments: readonly ArgumentNode[];
  readonly #compiled = new Map<GraphQLSchema, CompiledQuery | undefined>();
  #runs = 0;
  #isWithinLimits = false;

  constructor(
    readonly text: OperationText,
    readonly document: DocumentNode,
    readonly definition: OperationDefinitionNode,
  ) {
    const fields = fieldsIn(document, definition);
    this.isMutation = definition.operation === OperationTypeNode.MUTATION;
    this.fieldCount = fields.length;
    this.rootFields = fields.flatMap(({ field, depth }) => (depth === 0 ? field.name.value : []));
    this.arguments = fields.flatMap(({ field }) => field.arguments ?? []);
  }

  /** Those for users and the public, who may send a text that came with a key first. */
  checkLimits(): void {
    if (!this.#isWithinLimits) checkQuery(this.text.source, true);
    this.#isWithinLimits = true;
  }

  /** Counts a run, and gives the query's code once it has been compiled. */
  compiledFor(schema: GraphQLSchema): CompiledQuery | undefined {
    const { characters, fields } = MOST_COMPILED;
    if (this.#runs++ < RUNS_BEFORE_COMPILING || this.text.source.length > characters || this.fieldCount > fields)
      return undefined;
    if (!this.#compiled.has(schema)) {
      const result = compileQuery(schema, this.document, this.definition.name?.value, {
        disablingCapturingStackErrors: true,
      });
      this.#compiled.set(schema, isCompiledQuery(result) ? result : undefined);
    }
    return this.#compiled.get(schema);
  }
}

const keyOf = ({ source, operationName, part }: OperationText) =>
  `${part ?? ''}${operationName ? `${operationName.length} ${operationName}` : ' '}${source}`;

/** The operations that have lately been run. */
export class Operations {
  readonly #known = new LRUCache<string, Operation>({
    maxSize: MAX_FIELDS_KEPT,
    sizeCalculation: ({ fieldCount, text }) => fieldCount + Math.ceil(text.source.length / CHARACTERS_A_FIELD),
  });

  find(text: OperationText): Operation | undefined {
    return this.#known.get(keyOf(text));
  }

  /** For a text that is known to be valid, and to have such an operation. */
  of(text: OperationText, parsed?: DocumentNode): Operation {
    const known = this.find(text);
    if (known) return known;
    const whole = parsed ?? parse(text.source);
    const document = text.part ? partOf(whole, text.part, text.operationName) : whole;
    const definition = getOperationAST(document, text.operationName);
    if (!definition) throw new Error('The text has no such operation');
    const operation = new Operation(text, document, definition);
    this.#known.set(keyOf(text), operation);
    return operation;
  }
}
