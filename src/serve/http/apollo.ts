import { ApolloServer, HeaderMap, type HTTPGraphQLResponse } from '@apollo/server';
import {
  ApolloServerPluginCacheControlDisabled,
  ApolloServerPluginInlineTraceDisabled,
  ApolloServerPluginLandingPageDisabled,
  ApolloServerPluginSchemaReportingDisabled,
  ApolloServerPluginUsageReportingDisabled,
} from '@apollo/server/plugin/disabled';
import { execute } from 'graphql';
import { LRUCache } from 'lru-cache';
import type { IncomingMessage } from 'node:http';
import { MAX_TOKENS } from '../access/limits.js';
import type { Executor, Variables } from '../graphql/executor.js';
import type { Operation } from '../graphql/operations.js';

const PERSISTED_CHARACTERS = 10_000_000;

/** A request that may be run. */
export interface Admitted {
  readonly operation: Operation;
  readonly variables: Variables;
  readonly contentType: string;
}

interface Listener {
  onValid(operation: Operation, variables: Variables): void;
}

/**
 * Apollo reads a request as GraphQL over HTTP has it, validates it, and words any refusal. It runs nothing: its gateway
 * option hands the operation to us instead. test/library-insides.test.ts holds what we assume of that.
 */
export class Apollo extends ApolloServer<Listener> {
  readonly #texts: LRUCache<string, string>;

  constructor({ schema, operations }: Pick<Executor, 'schema' | 'operations'>) {
    const texts = new LRUCache<string, string>({
      maxSize: PERSISTED_CHARACTERS,
      sizeCalculation: (text) => text.length + 100,
    });
    super({
      gateway: {
        load: () =>
          Promise.resolve({
            async executor({ source, document, operation, request: { operationName, variables }, context }) {
              // graphql-js says why no operation could be chosen.
              if (!operation) return execute({ schema, document, operationName });
              (context as Listener).onValid(operations.of({ source, operationName }, document), variables ?? {});
              return { data: {} };
            },
          }),
        onSchemaLoadOrUpdate(listener) {
          listener({ apiSchema: schema, coreSupergraphSdl: '' });
          return () => undefined;
        },
        stop: () => Promise.resolve(),
      },
      documentStore: null,
      persistedQueries: {
        cache: {
          get: (key) => Promise.resolve(texts.get(key)),
          set: (key, text) => Promise.resolve(void texts.set(key, text)),
          delete: (key) => Promise.resolve(texts.delete(key)),
        },
      },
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
    });
    this.#texts = texts;
  }

  /** The text that a client has registered under the hash in this extension, as an automatic persisted query. */
  persisted({ version, sha256Hash }: Record<string, unknown>): string | undefined {
    return version === 1 && typeof sha256Hash === 'string' ? this.#texts.get(`apq:${sha256Hash}`) : undefined;
  }

  async admit(request: IncomingMessage, url: URL, body: unknown): Promise<Admitted | HTTPGraphQLResponse> {
    let valid: Omit<Admitted, 'contentType'> | undefined;
    const headers = new HeaderMap(Object.entries(request.headers).map(([name, value]) => [name, String(value)]));
    const response = await this.executeHTTPGraphQLRequest({
      httpGraphQLRequest: { method: request.method ?? 'GET', headers, search: url.search, body },
      context: () => Promise.resolve({ onValid: (operation, variables) => (valid = { operation, variables }) }),
    });
    const contentType = response.headers.get('content-type');
    return valid && contentType && (response.status ?? 200) === 200 ? { ...valid, contentType } : response;
  }
}
