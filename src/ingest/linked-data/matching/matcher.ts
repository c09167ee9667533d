import { isDeepStrictEqual } from 'node:util';
import { addTo, inBatches } from '../../../common/collections.js';
import type { Hit, Lookup } from '../../../knowledge/definitions/document.js';
import type { Match } from '../../../knowledge/definitions/match.js';
import type { WebSource } from '../../../knowledge/definitions/web-source.js';
import type { Graph } from '../../../knowledge/index/graph.js';
import { currentMatch, linkOf, REJECTED } from '../../../knowledge/index/identity/matches.js';
import { readableName } from '../../../knowledge/index/identity/resources.js';
import type { Node } from '../../../knowledge/index/tables/dictionary.js';
import type { Term } from '../../../knowledge/rdf/term.js';
import type { Crawl } from '../crawl.js';
import { namesAtSources } from '../profiler.js';
import { templateFor } from '../questions.js';
import { isOurs } from '../retrieval.js';
import { classesAt, cluesOf, labelsAtSource, traitsAtSource, type Clues } from './clues.js';
import { doubtAbout, judge, type Found, type Judged } from './judge.js';
import { scanPatternOf } from './names.js';

/** The ways to look for an item, the surest and cheapest first. */
export const WAYS = ['id', 'name', 'scan'] as const;
type Way = (typeof WAYS)[number];

export interface Matching {
  readonly source: WebSource;
  /** Without this, no label is sent. */
  readonly byName: boolean;
}

/** The search for one item. */
interface ItemSearch {
  readonly item: Node;
  readonly clues: Clues;
  readonly rejected: readonly Term[];
  readonly found: Map<Term, Found>;
  judged: Judged[];
  /** A request failed, so the item waits for the next run. */
  isIncomplete?: boolean;
  /** There are more candidates than were looked at. */
  isCommon?: boolean;
}

const MAX_CANDIDATES = 20;
const MATCHES_A_WRITE = 500;

export const isUnlinked = (graph: Graph, item: Node): boolean => namesAtSources(graph, item).length === 0;

export function lookupsBy(way: Way, { source, byName }: Matching, clues: Clues): Lookup[] {
  const { identifiers, label, title } = clues;
  const canAsk = (lookup: Lookup) => Boolean(templateFor(source, lookup));
  if (way === 'id') return identifiers.map((id) => ({ type: way, ...id, source: source.name })).filter(canAsk);
  const classes = classesAt(source, clues.classes).join(' ');
  if (!byName || !label || !title || !classes) return [];
  // A year in brackets is never part of a source's label, but a qualifier may be.
  const names = [title.name, ...title.alternatives, ...(way === 'name' && !/\(\d{4}\)/.test(label) ? [label] : [])];
  return [...new Set(names)]
    .filter((name) => way === 'name' || scanPatternOf(name))
    .map((name) => ({ type: way, name: name.slice(0, 500), class: classes, source: source.name }))
    .filter(canAsk);
}

function isSettled({ judged, found, isIncomplete }: ItemSearch): boolean {
  if (isIncomplete) return true;
  return judged.length > 0 && !doubtAbout(judged) && (found.get(judged[0].iri)?.by !== undefined || judged[0].isSure);
}

/** Asks for candidates, fetches what the source says of them, and judges them. */
async function findCandidates(
  crawl: Crawl,
  way: Way,
  matching: Matching,
  searches: readonly ItemSearch[],
): Promise<void> {
  const asked = searches.flatMap((search) =>
    lookupsBy(way, matching, search.clues).map((lookup) => ({ search, lookup })),
  );
  const stage = way === 'id' ? 'Matching identifiers' : 'Matching names';
  const answers = await crawl.fetch(
    stage,
    asked.map(({ lookup }) => lookup),
  );
  const offers: { search: ItemSearch; hit: Hit; lookup: Lookup }[] = [];
  asked.forEach(({ search, lookup }, n) => {
    const hits = answers[n]?.copy?.hits;
    // A public endpoint may find a scan too costly, and the index of labels has then had its say.
    if (!hits && way !== 'scan') search.isIncomplete = true;
    const open = (hits ?? []).filter(({ iri }) => !search.rejected.includes(iri));
    if (open.length > MAX_CANDIDATES) search.isCommon = true;
    offers.push(...open.slice(0, MAX_CANDIDATES).map((hit) => ({ search, hit, lookup })));
  });
  const descriptions = await crawl.fetch(
    'Comparing candidates',
    offers.map(({ hit }) => ({ type: 'description', about: hit.iri })),
  );
  await crawl.each('Comparing candidates', [...offers.entries()], ([n, { search, hit, lookup }]) => {
    const { graph } = crawl;
    if (!descriptions[n]?.copy) search.isIncomplete = true;
    const before = search.found.get(hit.iri);
    const labels = [...new Set([...hit.labels, ...(before?.labels ?? []), ...labelsAtSource(graph, hit.iri)])];
    search.found.set(hit.iri, {
      iri: hit.iri,
      label: labelsAtSource(graph, hit.iri).at(0) ?? labels.at(0) ?? readableName(hit.iri),
      labels,
      otherNames: [...hit.otherNames, ...(before?.otherNames ?? [])],
      by: lookup.type === 'id' ? lookup : before?.by,
      ...traitsAtSource(graph, hit.iri, labels),
    });
  });
  await crawl.each(
    'Comparing candidates',
    searches,
    (search) => (search.judged = judge(search.clues, [...search.found.values()])),
  );
}

/** Tells why an item's best candidate may be another item's. Confirmed ones can share it, as editions do. */
function rivalry(graph: Graph, searches: readonly ItemSearch[]): (search: ItemSearch) => string | undefined {
  const suitors = new Map<Term, ItemSearch[]>();
  for (const search of searches) if (search.judged.length > 0) addTo(suitors, search.judged[0].iri, search);
  // A namesake is a rival even where this run was not asked about it.
  const namesakes = new Map<string, Node[]>();
  const nameOf = (item: Node) =>
    `${graph.resources.localTypes(item).join()} ${graph.resources.label(item).toLowerCase()}`;
  for (const item of suitors.size > 0 ? graph.items : [])
    if (!linkOf(graph, item)) addTo(namesakes, nameOf(item), item);

  return (search) => {
    const [{ iri, score, isConfirmed }] = search.judged;
    const holder = graph.nodeOf(iri);
    if (graph.users.has(holder) || graph.items.has(graph.terms.find(iri)))
      return 'It is one of your items or users itself.';
    const isContested =
      isOurs(graph, holder) ||
      (namesakes.get(nameOf(search.item))?.length ?? 0) > 1 ||
      suitors.get(iri)?.some((other) => other !== search && other.judged[0].score >= score);
    return isContested && !isConfirmed ? 'It fits another of your items as well.' : undefined;
  };
}

function outcomeOf(search: ItemSearch, source: WebSource, rivalTo: (search: ItemSearch) => string | undefined): Match {
  const { judged, rejected, isCommon } = search;
  const candidates = judged.slice(0, MAX_CANDIDATES).map(({ iri, label, why }) => ({ iri, label, why }));
  const match = { source: source.name, candidates, rejected };
  if (judged.length === 0)
    return { ...match, why: rejected.length > 0 ? REJECTED : `${source.name} has nothing that fits.` };
  const doubt =
    (rejected.length > 0 ? REJECTED : undefined) ??
    (isCommon && !judged[0].isSure ? 'Too many things have this name.' : undefined) ??
    doubtAbout(judged) ??
    rivalTo(search);
  return doubt ? { ...match, why: doubt } : { ...match, link: judged[0].iri, why: judged[0].why };
}

/** Looks for the items that have no link, and links those whose match is certain. Gives the items that it looked for. */
export async function matchItems(crawl: Crawl, matching: Matching, items: readonly Node[]): Promise<Node[]> {
  const { source, byName } = matching;
  const matchOf = (item: Node) => currentMatch(crawl.graph, crawl.graph.tables.bookkeeping, item);
  const searches: ItemSearch[] = [];
  await crawl.each('Reading names and identifiers', items, (item) => {
    const { graph } = crawl;
    if (!isUnlinked(graph, item)) return;
    const clues = cluesOf(graph, item);
    if (WAYS.some((way) => lookupsBy(way, matching, clues).length > 0))
      searches.push({ item, clues, rejected: matchOf(item)?.rejected ?? [], found: new Map(), judged: [] });
    else if (byName)
      crawl.noteFailure(
        graph.terms.term(item),
        clues.label
          ? `${source.name} has no class for it; add one to the source's classes`
          : 'it has no label to match',
      );
  });
  for (const way of WAYS)
    await findCandidates(
      crawl,
      way,
      matching,
      searches.filter((search) => !isSettled(search)),
    );

  const complete = searches.filter(({ isIncomplete }) => !isIncomplete);
  const rivalTo = rivalry(crawl.graph, complete);
  const news = complete.flatMap((search) => {
    const [match, before] = [outcomeOf(search, source, rivalTo), matchOf(search.item)];
    // To find nothing by one way takes nothing from what another has found.
    const isNews = match.candidates.length > 0 || !before?.candidates.length;
    return isNews && !isDeepStrictEqual(match, before) ? [[crawl.graph.terms.term(search.item), match] as const] : [];
  });
  for (const matches of inBatches(news, MATCHES_A_WRITE)) await crawl.base.execute({ type: 'storeMatches', matches });
  return complete.map(({ item }) => item);
}
