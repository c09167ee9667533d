import { ApolloServer, type DocumentStore } from '@apollo/server';
import { ApolloServerErrorCode, unwrapResolverError } from '@apollo/server/errors';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import type { DocumentNode } from 'graphql';
import { LRUCache } from 'lru-cache';
import { MAX_TOKENS } from '../access/limits.js';
import type { Executor } from './executor.js';
import { gatewayTo, type ApolloContext } from './gateway.js';
import { publicError } from './respond.js';

export const MAX_CHARACTERS_KEPT = 500_000;

/** Apollo's own store does not count a document's text and comments, which it keeps alive. */
function documentStore(): DocumentStore {
  const documents = new LRUCache<string, DocumentNode>({
    maxSize: MAX_CHARACTERS_KEPT,
    sizeCalculation: ({ loc }) => loc?.end ?? 1,
  });
  return {
    get: (key) => Promise.resolve(documents.get(key)),
    set: (key, document) => Promise.resolve(void documents.set(key, document)),
    delete: (key) => Promise.resolve(documents.delete(key)),
  };
}

export class Apollo extends ApolloServer<ApolloContext> {
  constructor(readonly executor: Executor) {
    super({
      gateway: gatewayTo(executor),
      documentStore: documentStore(),
      // No cookie admits anybody, so a forged request could do no more than the public can.
      csrfPrevention: false,
      introspection: true,
      includeStacktraceInErrorResponses: false,
      stopOnTerminationSignals: false,
      parseOptions: { maxTokens: MAX_TOKENS },
      plugins: [
        ApolloServerPluginCacheControlDisabled(),
        ApolloServerPluginInlineTraceDisabled(),
        ApolloServerPluginLandingPageDisabled(),
        ApolloServerPluginSchemaReportingDisabled(),
        ApolloServerPluginUsageReportingDisabled(),
      ],
      formatError: (formatted, error) =>
        formatted.extensions?.code === ApolloServerErrorCode.INTERNAL_SERVER_ERROR &&
        (formatted.path ?? formatted.locations)
          ? { ...formatted, ...publicError(unwrapResolverError(error)) }
          : formatted,
    });
  }
}
