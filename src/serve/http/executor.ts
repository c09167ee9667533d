import {
  execute,
  type ExecutionArgs,
  type ExecutionResult,
  GraphQLError,
  type GraphQLSchema,
  Kind,
  lexicographicSortSchema,
  OperationTypeNode,
} from 'graphql';
import { SemrecError } from '../../common/errors.js';
import { within } from '../../common/scheduling/deadline.js';
import { Budget, withBudget } from '../access/budget.js';
import { isUntrusted, type Caller } from '../access/caller.js';
import { guard } from '../access/guard.js';
import { checkArguments, checkNesting } from '../access/limits.js';
import type { Context } from '../access/request-context.js';
import { CompiledQueries, type Operation } from './compiled-queries.js';
import { executeMutation } from './mutations.js';

/** No meter can break off the compiler, which takes time with the number of fields. */
const MAX_COMPILED_FIELDS = { admin: 2000, others: 150 };

/** graphql-jit takes a null in `@include` or `@skip` for false, where the specification has an error. */
const hasNullSwitch = ({ variableDefinitions = [] }: Operation['operation'], given: ExecutionArgs['variableValues']) =>
  variableDefinitions.some(
    ({ variable, defaultValue }) => defaultValue?.kind === Kind.BOOLEAN && given?.[variable.name.value] === null,
  );

function refusal(error: unknown): ExecutionResult {
  if (!(error instanceof SemrecError)) throw error;
  return { errors: [new GraphQLError(error.message, { extensions: { code: error.code, http: { status: 413 } } })] };
}

/** Runs valid operations: those of users and the public under a meter, and queries that keep coming as compiled code. */
export class Executor {
  /** The admin is neither checked nor metered, and is spared the wrapping of each field. */
  readonly #admins: CompiledQueries;
  readonly #others: CompiledQueries;

  constructor(readonly schema: GraphQLSchema) {
    // Sorting is graphql-js's way to copy every type.
    const copy = lexicographicSortSchema(schema);
    this.#admins = new CompiledQueries(schema, MAX_COMPILED_FIELDS.admin);
    this.#others = new CompiledQueries(withBudget(guard(copy)), MAX_COMPILED_FIELDS.others);
  }

  /** A query that such a caller has lately run, which therefore needs no parsing or validation. */
  known(caller: Caller, source: string, operationName?: string | null): Operation | undefined {
    return this.#queriesOf(caller).find(source, operationName);
  }

  async execute(
    asked: Operation,
    variables: ExecutionArgs['variableValues'],
    context: Context,
  ): Promise<ExecutionResult> {
    const { document, operation } = asked;
    const queries = this.#queriesOf(context.caller);
    const isWrite = operation.operation === OperationTypeNode.MUTATION;
    const budget = isUntrusted(context.caller) && !isWrite ? new Budget() : undefined;
    const args = {
      schema: queries.schema,
      document,
      operationName: operation.name?.value,
      variableValues: variables,
      contextValue: { ...context, budget },
    };
    try {
      checkNesting(variables);
      if (isUntrusted(context.caller)) checkArguments(document, operation, variables ?? {});
      if (isWrite) return await executeMutation(args);
      const compiled = hasNullSwitch(operation, variables) ? undefined : queries.compiledFor(asked);
      const quick = compiled && (await within(budget, () => compiled.query(undefined, args.contextValue, variables)));
      const result = quick && !quick.errors ? quick : await within(budget, () => execute(args));
      return budget?.refusal ? refusal(budget.refusal) : result;
    } catch (error) {
      return refusal(error);
    } finally {
      if (budget) context.onBusy?.(budget.milliseconds);
    }
  }

  #queriesOf(caller: Caller): CompiledQueries {
    return caller.role === 'admin' ? this.#admins : this.#others;
  }
}
