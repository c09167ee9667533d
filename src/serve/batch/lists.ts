import { stringify } from 'csv-stringify/sync';
import { inBatches } from '../../common/collections.js';
import { at, badInput, quoted } from '../../common/errors.js';
import { checkCount } from '../../knowledge/definitions/limits.js';
import { isGuestIri } from '../../knowledge/definitions/visitor.js';
import type { Graph } from '../../knowledge/index/graph.js';
import { UserScope } from '../../knowledge/index/privacy/user-scope.js';
import { NONE, type Node } from '../../knowledge/index/tables/dictionary.js';
import type { Value } from '../../knowledge/rdf/term.js';
import type { Threads } from '../../learn/jobs/threads.js';
import { recommend } from '../../recommend/queries/recommending.js';
import type { RankingRequest } from '../../recommend/queries/request.js';
import { withScenario } from '../../recommend/queries/scenarios.js';
import type { Recommender } from '../../recommend/ranking/recommender.js';
import { CARD_FIELDS } from '../../recommend/results/card.js';
import type { Reason } from '../../recommend/results/reason.js';
import type { RecommendationPath } from '../../recommend/results/recommendation-path.js';
import type { Recommendation } from '../../recommend/results/recommendation.js';
import type { Resource } from '../../recommend/results/resource.js';

export const LIST_FORMATS = ['csv', 'jsonl'] as const;

/** Of an item's reasons, and in JSON of its paths. */
export const USUAL_COUNT = 3;

/** For every user's list. */
export interface ListsRequest extends Omit<RankingRequest, 'user' | 'after' | 'scope' | 'subset' | 'merchandising'> {
  readonly format: (typeof LIST_FORMATS)[number];

  /** How many reasons for each item. */
  readonly reasons?: number;
  /** How many paths under each reason, and for each item. */
  readonly paths?: number;
  readonly language?: string;
  /** Facts to give with each item. */
  readonly properties?: readonly string[];
}

export interface ListTask {
  readonly users: readonly Node[];
  readonly request: ListsRequest;
}

const USERS_A_TASK = 100;

/** A spreadsheet would run a cell that begins as a formula does. */
const csvOf = (rows: (string | number)[][]) =>
  stringify(rows, { cast: { string: (text) => (/^[=+\-@\t\r]/.test(text) ? `'${text}` : text) } });

/** A CSV file has no place for paths, so there `paths` counts its columns of reasons. */
const reasonCountOf = ({ format, reasons, paths }: ListsRequest) =>
  reasons ?? (format === 'csv' ? paths : undefined) ?? USUAL_COUNT;

/** A list is sent to its user, so it names only what they may read. */
function listOf(graph: Graph, recommender: Recommender, node: Node, request: ListsRequest) {
  const user = graph.ids.idOf(node, 'user');
  const scope = new UserScope(graph, node);
  const { nodes } = recommend(graph, recommender, withScenario(graph, { ...request, user }).request);
  return { user, entries: nodes.flatMap((entry) => entry.within(scope) ?? []) };
}

/** What a card shows is found as for a page, whatever the catalogue calls it. */
function valuesOf({ item }: Recommendation, property: string): Value[] {
  const field = CARD_FIELDS.find((name) => name === property);
  return field
    ? [item[field] ?? []].flat()
    : item.resources(property).map((one) => (one.iri ? one.label() : one.value));
}

function jsonOf(entry: Recommendation, request: ListsRequest) {
  const { language, paths, properties } = request;
  const named = (resource: Resource) => ({ id: resource.id, label: resource.label(language) });
  const worded = (part: Reason | RecommendationPath) => ({
    kind: part.kind,
    contribution: part.contribution,
    sentence: part.sentence(language),
    ...(language && { sentenceLanguage: part.sentenceLanguage(language) }),
  });
  return {
    ...named(entry.item),
    score: entry.score,
    ...(properties && {
      properties: Object.fromEntries(
        properties.map((property) => {
          const values = valuesOf(entry, property);
          return [property, values.length > 1 ? values : (values.at(0) ?? null)];
        }),
      ),
    }),
    reasons: entry.reasons(reasonCountOf(request)).map((reason) => ({
      ...worded(reason),
      basedOn: reason.basedOn.map(named),
      about: reason.about ? named(reason.about) : null,
      ...(paths && { pathCount: reason.pathCount, paths: reason.paths(paths).map(worded) }),
    })),
    paths: paths === 0 ? [] : entry.paths(paths ?? USUAL_COUNT).map(worded),
  };
}

function cellsOf(entry: Recommendation, request: ListsRequest): (string | number)[] {
  const length = reasonCountOf(request);
  // A cell has no sign, so what speaks against an item would pass for a reason.
  const reasons = (length > 0 ? entry.reasons(length) : []).filter(({ contribution }) => contribution >= 0);
  const sentences = Array.from({ length }, (_, n) => reasons.at(n)?.sentence(request.language) ?? '');
  const facts = (request.properties ?? []).map((property) => {
    const values = valuesOf(entry, property);
    return values.length === 1 && typeof values[0] === 'number' ? values[0] : values.join(' | ');
  });
  return [entry.item.id, entry.item.label(request.language), entry.score, ...sentences, ...facts];
}

export function textOfLists(
  graph: Graph,
  recommender: Recommender,
  users: readonly Node[],
  request: ListsRequest,
): string {
  const textOf = (node: Node) => {
    const { user, entries } = listOf(graph, recommender, node, request);
    return request.format === 'jsonl'
      ? `${JSON.stringify({ user, items: entries.map((entry) => jsonOf(entry, request)) })}\n`
      : csvOf(entries.map((entry, n) => [user, n + 1, ...cellsOf(entry, request)]));
  };
  return users.map(textOf).join('');
}

/** The lists of one moment, in the order of the users' IRIs. It runs only a little ahead of its reader. */
export async function* allLists(
  graph: Graph,
  trainer: { readonly recommender: Recommender; rankers(): Threads },
  request: ListsRequest,
): AsyncGenerator<string> {
  // A bad request is refused before anything is written.
  checkCount('paths', request.paths ?? 0);
  const length = checkCount('reasons', reasonCountOf(request));
  recommend(graph, trainer.recommender, withScenario(graph, request).request);
  const anybody = new UserScope(graph, NONE);
  for (const property of request.properties ?? []) {
    if (CARD_FIELDS.some((name) => name === property)) continue;
    at('property', () => graph.properties.known(property));
    if (!anybody.follows([property]))
      throw badInput(`users may not read ${quoted(property)}; \`semrec publish\` opens it`);
  }
  const reachable = graph.users.sorted.filter((user) => !isGuestIri(graph.terms.term(user)));
  const batches = [...inBatches(reachable, USERS_A_TASK)];
  const threads = trainer.rankers();
  const reasons = Array.from({ length }, (_, n) => `reason ${n + 1}`);
  try {
    if (request.format === 'csv')
      yield csvOf([['user', 'rank', 'item', 'label', 'score', ...reasons, ...(request.properties ?? [])]]);
    const running: Promise<string>[] = [];
    for (const users of batches) {
      const text = threads.run<string>({ users, request } satisfies ListTask);
      // It is awaited in its turn, and must not count as unhandled before that.
      text.catch(() => undefined);
      if (running.push(text) > 2 * threads.count) yield* running.splice(0, 1);
    }
    yield* running;
  } finally {
    await threads.close();
  }
}
