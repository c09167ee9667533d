import { memo, sum } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import type { Lookup } from '../../knowledge/definitions/document.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { DocumentCache } from './cache.js';
import type { Budget } from './crawl.js';
import type { HttpClient } from './http-client.js';
import { fromAnnotations, type Subjects } from './linker.js';
import { cluesOf } from './matching/clues.js';
import { isUnlinked, lookupsBy, WAYS, type Matching } from './matching/matcher.js';
import { ITEM_PROFILER, lookupsFor, USER_PROFILER } from './profiler.js';
import type { Question } from './questions.js';
import { routeKeyOf } from './route.js';

export interface Forecast {
  readonly requests: number;
  readonly seconds: number;
  /** Some are to Wikimedia, and will not be sent without one. */
  readonly needsContact: boolean;
}

/** What cannot be known before the first answers. Our catalogues of books and films bring from 1.5 to 7. */
const CONCEPTS_AN_ITEM = 4;
const SECONDS_A_REQUEST = { query: 1, document: 0.4 };
/** A host that the admin names is taken to be near. */
const NEAR = 0.2;

interface Plan extends Budget {
  readonly depth: number;
  readonly matchings: readonly Matching[];
}

/** About what a run would cost. It sends nothing. */
export function* forecast(
  graph: Graph,
  { cache, client }: { cache: DocumentCache; client: HttpClient },
  { items, users, topics }: Subjects,
  { depth, matchings, requests: budget }: Plan,
): Work<Forecast> {
  const routes = new Map<string, { question: Question; count: number }>();
  const add = (question: Question, count: number) =>
    (memo(routes, routeKeyOf(question), () => ({ question, count: 0 })).count += count);
  const seen = new Set<string>();
  const unanswered = (lookups: readonly Lookup[]) =>
    lookups
      .map((lookup) => cache.questionFor(lookup))
      .filter((one) => !seen.has(one.id) && seen.add(one.id) && !cache.answered(one));
  let left = depth > 0 ? budget : 0;
  const addBudgeted = (question: Question, count: number) => {
    add(question, Math.min(left, count));
    left = Math.max(0, left - count);
  };
  const addSubject = (question: Question) => (add(question, 1), addBudgeted(question, CONCEPTS_AN_ITEM));

  yield* forEach(users, (user) => unanswered(lookupsFor(graph, USER_PROFILER, user)).forEach(addSubject));
  yield* forEach([...items, ...topics], (thing) =>
    unanswered(lookupsFor(graph, ITEM_PROFILER, thing)).forEach(addSubject),
  );
  yield* forEach(items, (item) => {
    if (!isUnlinked(graph, item)) return;
    const clues = cluesOf(graph, item);
    for (const matching of matchings) {
      const searches = unanswered(WAYS.flatMap((way) => lookupsBy(way, matching, clues)));
      for (const question of searches) add(question, 1);
      const about = matching.source.namespace;
      if (searches.length > 0 && about) addSubject(cache.questionFor({ type: 'description', about }));
    }
  });
  yield* forEach(fromAnnotations(graph, items).frontier, (concept) =>
    unanswered(lookupsFor(graph, ITEM_PROFILER, concept)).forEach((question) => addBudgeted(question, 1)),
  );

  const costs = Array.from(routes.values(), ({ question: { url, query }, count }) => {
    const requests = Math.ceil(count / (query?.room ?? 1));
    const address = new URL(url);
    const { atOnce, millisecondsApart } = client.mannersAt(address);
    const usual = query ? SECONDS_A_REQUEST.query : SECONDS_A_REQUEST.document / atOnce;
    const each = Math.max(usual * (client.allowed.has(address) ? NEAR : 1), millisecondsApart / 1000);
    return { requests, seconds: requests * each, needsContact: requests > 0 && client.needsContact(address) };
  });
  return {
    requests: sum(costs.map(({ requests }) => requests)),
    seconds: Math.ceil(sum(costs.map(({ seconds }) => seconds))),
    needsContact: costs.some(({ needsContact }) => needsContact),
  };
}
