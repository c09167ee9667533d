import { needsWriter } from '../../../resolvers/build-schema.js';
import type { Context } from '../access/request-context.js';
import { mayAsk } from '../access/rules.js';
import type { Answer, Executor, Variables } from '../graphql/executor.js';
import type { Operation } from '../graphql/operations.js';
import { joined } from '../graphql/parts.js';
import type { ReaderPool } from './reader-pool.js';

export interface Threads {
  readonly executor: Executor;
  /** Without them, this thread answers everything. */
  readonly readers?: ReaderPool;
}

export interface Call {
  readonly operation: Operation;
  readonly variables: Variables;
  readonly context: Context;
  /** Whether its caller has stopped waiting. */
  readonly isAbandoned: () => boolean;
}

/** Runs an operation on a reader, but for what only this thread can do. */
export function answerOn({ executor, readers }: Threads, call: Call): Promise<Answer> {
  const { operation, variables, context, isAbandoned } = call;
  const { text, rootFields } = operation;
  const { caller } = context;
  if (!readers || operation.isMutation) return executor.run(operation, variables, context);
  // A field that will be refused anyway can be refused anywhere.
  if (!rootFields.some((name) => needsWriter(name) && mayAsk(caller.role, name)))
    return readers.answer({ text, variables, caller }, isAbandoned);
  if (rootFields.every(needsWriter)) return executor.run(operation, variables, context);
  return Promise.all([
    readers.answer({ text: { ...text, part: 'reader' }, variables, caller }, isAbandoned),
    executor.run(executor.operations.of({ ...text, part: 'writer' }, operation.document), variables, context),
  ]).then(([reader, writer]) => ({
    ...reader,
    json: joined({ reader: reader.json, writer: writer.json }),
    hasErrors: reader.hasErrors || writer.hasErrors,
  }));
}
