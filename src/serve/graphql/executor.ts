import {
  execute,
  type ExecutionArgs,
  type ExecutionResult,
  type GraphQLError,
  type GraphQLSchema,
  lexicographicSortSchema,
} from 'graphql';
import { buildSchema } from '../../../resolvers/build-schema.js';
import { asSubgraph } from '../../../resolvers/subgraph.js';
import { SemrecError } from '../../common/errors.js';
import { within } from '../../common/scheduling/deadline.js';
import { Budget, withBudget } from '../access/budget.js';
import { isUntrusted } from '../access/caller.js';
import { guard } from '../access/guard.js';
import { checkArguments } from '../access/limits.js';
import { RateLimited } from '../access/rates.js';
import type { ReadContext } from '../access/request-context.js';
import type { ReadNote } from '../engine/reader.js';
import { executeMutation } from './mutations.js';
import { Operations, type Operation } from './operations.js';
import { publicError } from './public-error.js';

export type Variables = Readonly<Record<string, unknown>>;

/** What came of an operation, as plain data. */
export interface Answer {
  readonly status: number;
  readonly json: string;
  readonly hasErrors: boolean;
  /** In seconds, where a field was refused for its rate. */
  readonly retryAfter?: number;
  /** For the writer's thread to act on. */
  readonly notes?: readonly ReadNote[];
  /** Of a query with a budget: how long it ran, and whether a list was cut short. */
  readonly milliseconds?: number;
  readonly hasHurried?: boolean;
}

/** Where a variable has a default, null may reach a place that allows none. Only graphql-js refuses that. */
const nullsDefault = ({ definition: { variableDefinitions = [] } }: Operation, variables: Variables) =>
  variableDefinitions.some(({ variable, defaultValue }) => defaultValue && variables[variable.name.value] === null);

function evaluate(operation: Operation, args: ExecutionArgs, variables: Variables) {
  const compiled = nullsDefault(operation, variables) ? undefined : operation.compiledFor(args.schema);
  const result = compiled?.query(undefined, args.contextValue, variables);
  // Compiled code that refuses the variables has run nothing. graphql-js has the words for that which clients know.
  return result && ('data' in result || 'then' in result) ? result : execute(args);
}

function formatted(error: GraphQLError) {
  const { message, extensions } = publicError(error.nodes && !error.path ? error : error.originalError);
  return { message, locations: error.locations, path: error.path, extensions };
}

function answerOf({ data, errors }: ExecutionResult): Answer {
  const json = JSON.stringify({ errors: errors?.map(formatted), data });
  const cause = data === null ? errors?.[0].originalError : undefined;
  if (cause instanceof RateLimited) return { status: 429, json, hasErrors: true, retryAfter: cause.seconds };
  return { status: data === undefined ? 400 : 200, json, hasErrors: errors !== undefined };
}

function refusal(error: unknown): Answer {
  if (!(error instanceof SemrecError)) throw error;
  return { status: 413, json: JSON.stringify({ errors: [publicError(error)] }), hasErrors: true };
}

/** The one route by which an operation is run, on any thread. */
export class Executor {
  /** The admin's, who is spared the wrapping of each field. */
  readonly schema: GraphQLSchema;
  readonly operations = new Operations();
  readonly #guarded: GraphQLSchema;

  constructor({ subgraph = false } = {}) {
    this.schema = subgraph ? asSubgraph(buildSchema()) : buildSchema();
    // Sorting is graphql-js's way to copy every type.
    this.#guarded = withBudget(guard(lexicographicSortSchema(this.schema)));
  }

  async run(operation: Operation, variables: Variables, context: ReadContext): Promise<Answer> {
    const isLimited = isUntrusted(context.caller);
    const budget = isLimited && !operation.isMutation ? new Budget() : undefined;
    const args = {
      schema: context.caller.role === 'admin' ? this.schema : this.#guarded,
      document: operation.document,
      operationName: operation.text.operationName,
      variableValues: variables,
      contextValue: { ...context, budget },
    };
    let answer: Answer;
    try {
      if (isLimited) checkArguments(operation, variables);
      const result = await (operation.isMutation
        ? executeMutation(args)
        : within(budget, () => evaluate(operation, args, variables)));
      answer = budget?.refusal ? refusal(budget.refusal) : { ...answerOf(result), notes: context.notes };
    } catch (error) {
      answer = refusal(error);
    }
    return { ...answer, milliseconds: budget?.milliseconds, hasHurried: budget?.hasHurried };
  }
}
