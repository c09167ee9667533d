import { inBatches } from '../../common/collections.js';
import { isBand } from '../../knowledge/index/features/bands.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { namesClass } from '../../knowledge/naming/property-words.js';
import { isLiteral } from '../../knowledge/rdf/term.js';
import type { Crawl } from './crawl.js';
import { ITEM_PROFILER, profile } from './profiler.js';
import { fetchedQuads, Search } from './search.js';

const LINKS_A_WRITE = 2000;

/** What a run was asked about, by what each thing is. */
export interface Subjects {
  readonly items: readonly Node[];
  readonly users: readonly Node[];
  readonly topics: readonly Node[];
}

export function fromAnnotations(graph: Graph, items: Iterable<Node>): Search {
  const search = new Search();
  for (const item of items) {
    for (const { propertyPath, value, facts } of graph.extractor.extract(item)) {
      const term = graph.terms.term(value);
      const isConcept = !isLiteral(term) && !isBand(term) && !graph.items.has(value) && !graph.users.has(value);
      // The document of a class is a whole vocabulary.
      if (isConcept && !namesClass(graph.roles.words(propertyPath))) search.arriveAt(value, fetchedQuads(graph, facts));
    }
  }
  return search;
}

function fromInterests(graph: Graph, users: Iterable<Node>, topics: readonly Node[]): Search {
  const search = new Search();
  for (const topic of topics) search.arriveAt(topic);
  for (const user of users) {
    for (const { topic } of graph.interests.of(user))
      if (!graph.users.has(topic) && !isLiteral(graph.terms.term(topic))) search.arriveAt(topic);
  }
  return search;
}

/** Takes the searches to that depth, always the one with the smaller frontier first, so that a budget goes furthest. */
async function deepen(crawl: Crawl, stage: string, searches: readonly Search[], depth: number): Promise<void> {
  for (;;) {
    const open = searches.filter((search) => search.depth < depth && search.frontier.length > 0);
    const next = open.sort((a, b) => a.depth - b.depth || a.frontier.length - b.frontier.length).at(0);
    if (!next) return;
    await profile(crawl, next.frontier, {
      stage: `${stage}, step ${next.depth + 1}`,
      setup: ITEM_PROFILER,
      followsSameAs: false,
      isBudgeted: true,
    });
    next.advance(crawl.graph);
  }
}

/**
 * Looks up the concepts within `depth` steps of the subjects. Then it searches on from interests and from annotations
 * at once, and keeps the facts that join the two. Returns how many of those are new.
 */
export async function link(crawl: Crawl, { items, users, topics }: Subjects, depth: number): Promise<number> {
  await deepen(
    crawl,
    'Following links',
    [fromInterests(crawl.graph, users, topics), fromAnnotations(crawl.graph, items)],
    depth,
  );

  // New interests are to meet every item, and new items every interest.
  const { graph } = crawl;
  const sides = [fromInterests(graph, items.length > 0 ? graph.users : users, topics)];
  if (depth === 0 || sides[0].frontier.length === 0) return 0;
  sides.push(fromAnnotations(graph, users.length + topics.length > 0 ? graph.items : items));
  if (sides[1].frontier.length === 0) return 0;
  await deepen(crawl, 'Linking', sides, graph.settings.get('linkDepth'));

  // A topic may have taken another name on the way.
  const { aliases } = crawl.graph;
  const reached = sides.map((side) => new Set(Array.from(side.reached, (topic) => aliases.canonical(topic))));
  const isMeeting = (topic: Node) => reached.every((some) => some.has(aliases.canonical(topic)));
  const links = sides.flatMap((side) => side.waysTo(crawl.graph, [...side.reached].filter(isMeeting)));
  let kept = 0;
  for (const batch of inBatches(links, LINKS_A_WRITE))
    kept += (await crawl.base.execute({ type: 'keepLinks', links: batch })).added;
  return kept;
}
