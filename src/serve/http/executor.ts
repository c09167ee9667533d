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
import type { CompiledQuery } from 'graphql-jit';
import { SemrecError } from '../../common/errors.js';
import { holdingEffects } from '../../common/scheduling/effects.js';
import { Meter } from '../../common/scheduling/metering.js';
import { inTurns } from '../../common/scheduling/pacing.js';
import { isUntrusted, type Caller } from '../access/caller.js';
import { guard } from '../access/guard.js';
import { checkArguments, checkNesting } from '../access/limits.js';
import { metering } from '../access/metered-schema.js';
import type { Context } from '../access/request-context.js';
import { CompiledQueries, type Operation } from './compiled-queries.js';
import { executeMutation } from './mutations.js';

type Run = () => ExecutionResult | Promise<ExecutionResult>;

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

function attempt(compiled: CompiledQuery, { contextValue, variableValues }: ExecutionArgs): ReturnType<Run> {
  try {
    return compiled.query(undefined, contextValue, variableValues);
  } catch {
    return { errors: [] };
  }
}

/** A compiled query that fails is run again by graphql-js, whose errors are the ones that clients know. */
async function read(args: ExecutionArgs, compiled?: CompiledQuery, meter?: Meter): Promise<ExecutionResult> {
  async function outcomeOf(run: Run) {
    const { result, effects } = meter ? await inTurns(meter, () => holdingEffects(run)) : holdingEffects(run);
    return { result: await result, effects };
  }
  const quick = compiled && (await outcomeOf(() => attempt(compiled, args)));
  const { result, effects } = quick && !quick.result.errors ? quick : await outcomeOf(() => execute(args));
  for (const effect of effects) effect();
  return result;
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
    this.#others = new CompiledQueries(metering(guard(copy)), MAX_COMPILED_FIELDS.others);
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
    const meter = isUntrusted(context.caller) ? new Meter() : undefined;
    const args = {
      schema: queries.schema,
      document,
      operationName: operation.name?.value,
      variableValues: variables,
      contextValue: context,
    };
    const prepare = () => {
      checkNesting(variables);
      if (meter) checkArguments(document, operation, variables ?? {});
      return hasNullSwitch(operation, variables) ? undefined : queries.compiledFor(asked);
    };
    try {
      const compiled = meter ? meter.turn(prepare) : prepare();
      const isWrite = operation.operation === OperationTypeNode.MUTATION;
      return await (isWrite ? executeMutation(args) : read(args, compiled, meter));
    } catch (error) {
      return refusal(error);
    } finally {
      if (meter) context.onBusy?.(meter.milliseconds);
    }
  }

  #queriesOf(caller: Caller): CompiledQueries {
    return caller.role === 'admin' ? this.#admins : this.#others;
  }
}
