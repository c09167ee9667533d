import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { SemrecError, type ErrorCode } from '../common/errors.js';
import type { ImportOptions, ImportPart, ImportPlan, ImportSummary } from '../knowledge/definitions/import.js';
import type { MappingFamily, TableMapping } from '../knowledge/definitions/mapping.js';
import type { Evaluation, EvaluationOptions } from '../learn/jobs/evaluate.js';
import type { ListsRequest } from '../serve/batch/lists.js';
import type { Notice } from '../serve/http/notice.js';

/** What commands need, from the folder itself or from the server that holds it. */
export interface KnowledgeBase {
  import(parts: AsyncIterable<ImportPart>, options: ImportOptions): Promise<ImportSummary>;
  planImport(parts: AsyncIterable<ImportPart>, options: ImportOptions): Promise<ImportPlan>;
  export(source?: string): AsyncIterable<string | Buffer>;
  backup(): AsyncIterable<string | Buffer>;
  lists(request: ListsRequest): AsyncIterable<string | Buffer>;
  query<T>(query: string, variables: Record<string, unknown>): Promise<T>;
  evaluate(options: EvaluationOptions): Promise<Evaluation>;
  mappingOf(source: string, family: MappingFamily): Promise<TableMapping | undefined>;
  close(): Promise<void>;
}

export interface Answer<T> {
  readonly data: T;
  readonly errors?: readonly { message: string; extensions: { code: ErrorCode } }[];
}

/** The variables of the commands' own queries mean nothing to whoever typed the command. */
const OF_A_VARIABLE = /^Variable "\$\w+" got invalid value .* at "\w+\.(.+?)"; /s;

/** The pages of a query that takes `$after`, and calls its connection `page`. */
export async function* pagesOf<T>(base: KnowledgeBase, query: string, variables: object): AsyncGenerator<T[]> {
  type Page = { nodes: T[]; pageInfo: { hasNextPage: boolean; endCursor?: string } };
  for (let after: string | undefined, hasMore = true; hasMore;) {
    const { nodes, pageInfo } = (await base.query<{ page: Page }>(query, { ...variables, after })).page;
    yield nodes;
    ({ endCursor: after, hasNextPage: hasMore } = pageInfo);
  }
}

export function dataOf<T>({ data, errors }: Answer<T>): T {
  if (errors) throw new SemrecError(errors[0].extensions.code, errors[0].message.replace(OF_A_VARIABLE, '$1: '));
  return data;
}

async function read<T>(response: IncomingMessage): Promise<T> {
  const answer = await json(response).catch(() => {
    throw new SemrecError('UNAVAILABLE', `The server answered ${response.statusCode}, and not as semrec does.`);
  });
  return dataOf(answer as Answer<T>);
}

export class RemoteKnowledgeBase implements KnowledgeBase {
  constructor(private readonly notice: Notice) {}

  answers(): Promise<boolean> {
    return this.query('{ __typename }', {}).then(Boolean, () => false);
  }

  import(parts: AsyncIterable<ImportPart>, options: ImportOptions): Promise<ImportSummary> {
    return this.#sendParts(options, parts);
  }

  planImport(parts: AsyncIterable<ImportPart>, options: ImportOptions): Promise<ImportPlan> {
    return this.#sendParts(['dry run', options], parts);
  }

  export(source?: string): AsyncGenerator<Buffer> {
    return this.#download(`/admin/export${source === undefined ? '' : `?source=${encodeURIComponent(source)}`}`, []);
  }

  backup(): AsyncGenerator<Buffer> {
    return this.#download('/admin/export?backup', []);
  }

  lists(request: ListsRequest): AsyncGenerator<Buffer> {
    return this.#download('/admin/lists', [JSON.stringify(request)]);
  }

  async query<T>(query: string, variables: Record<string, unknown>): Promise<T> {
    return read(await this.#post('/graphql', [JSON.stringify({ query, variables })]));
  }

  async evaluate(options: EvaluationOptions): Promise<Evaluation> {
    return read(await this.#post('/admin/evaluate', [JSON.stringify(options)]));
  }

  async mappingOf(source: string, family: MappingFamily): Promise<TableMapping | undefined> {
    const { mapping } = await this.query<{ mapping: TableMapping | null }>(
      'query ($source: String!, $ofFeedback: Boolean!) { mapping(source: $source, ofFeedback: $ofFeedback) }',
      { source, ofFeedback: family === 'feedback' },
    );
    return mapping ?? undefined;
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  async #sendParts<T>(request: object, parts: AsyncIterable<ImportPart>): Promise<T> {
    async function* lines() {
      yield `${JSON.stringify(request)}\n`;
      for await (const part of parts) yield `${JSON.stringify(part)}\n`;
    }
    return read(await this.#post('/admin/import', lines()));
  }

  async *#download(path: string, body: Iterable<string>): AsyncGenerator<Buffer> {
    const response = await this.#post(path, body);
    if (response.statusCode !== 200) await read(response);
    try {
      yield* response as AsyncIterable<Buffer>;
    } catch (cause) {
      throw new SemrecError('UNAVAILABLE', 'The server broke off its answer. Its log has the cause.', { cause });
    }
  }

  /** A failure in `body` breaks the connection, which makes the server drop what it has received. */
  async #post(path: string, body: AsyncIterable<string> | Iterable<string>): Promise<IncomingMessage> {
    const headers = { authorization: `Bearer ${this.notice.key}`, 'content-type': 'application/json' };
    const request = (/^https:/i.test(this.notice.url) ? httpsRequest : httpRequest)(this.notice.url + path, {
      method: 'POST',
      headers,
      agent: false,
    });
    const [sent, answered] = await Promise.allSettled([pipeline(body, request), once(request, 'response')]);
    // The server may refuse before all is sent, and then its reason is the one that matters.
    if (answered.status === 'fulfilled') return answered.value[0] as IncomingMessage;
    throw sent.status === 'rejected' ? sent.reason : answered.reason;
  }
}
