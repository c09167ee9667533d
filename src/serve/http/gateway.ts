import type { ApolloServerOptionsWithGateway } from '@apollo/server';
import { execute, type ExecutionResult } from 'graphql';
import type { Context } from '../access/request-context.js';
import type { Executor } from './executor.js';

/** With the result of a query that has been run already, and has errors for Apollo to report. */
export type ApolloContext = Context & { readonly result?: ExecutionResult };

/**
 * The gateway option is Apollo's only way to take another executor, while keeping its parsing, validation, errors and
 * status codes. test/library-insides.test.ts holds what we assume of it.
 */
export const gatewayTo = (executor: Executor): ApolloServerOptionsWithGateway<ApolloContext>['gateway'] => ({
  load: () =>
    Promise.resolve({
      async executor({ source, document, operation, request: { operationName, variables }, ...rest }) {
        const context = rest.context as ApolloContext;
        // graphql-js says why no operation could be chosen.
        if (!operation) return execute({ schema: executor.schema, document, operationName });
        return context.result ?? executor.execute({ source, operationName, document, operation }, variables, context);
      },
    }),
  onSchemaLoadOrUpdate(listener) {
    listener({ apiSchema: executor.schema, coreSupergraphSdl: '' });
    return () => undefined;
  },
  stop: () => Promise.resolve(),
});
