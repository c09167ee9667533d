import type { CachedDocument, Claims, Finding, Lookup } from '../../knowledge/definitions/document.js';
import { findingSource } from '../../knowledge/definitions/source.js';
import { isHttp } from '../../knowledge/definitions/web-source.js';
import type { Graph } from '../../knowledge/index/graph.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { blankIri, literalOf, textOf, type Quad, type Term } from '../../knowledge/rdf/term.js';
import { foaf, IDENTITY_LINKS, owl, skos, wi } from '../../knowledge/rdf/vocabulary.js';
import { isNewFinding } from '../../knowledge/writing/web.js';
import { isExampleHost } from './addresses.js';
import type { Crawl } from './crawl.js';
import { publicName } from './public-names.js';
import { sourceFor } from './questions.js';
import { isOurs } from './retrieval.js';

/** What one document claims of one thing. */
interface Profile {
  readonly document: string;
  readonly claims?: Claims;
  /** The source has never answered, so nothing is known either way. */
  readonly isUnknown: boolean;
}

/** What sets one profiler apart from another. */
interface Setup {
  /** Where else to look, beside a thing's own names. */
  lookups(graph: Graph, node: Node): Lookup[];
  readonly absorb?: (crawl: Crawl, subject: Term, profiles: readonly Profile[]) => Promise<unknown>;
}

const linksOf = ({ tables, aliases, terms }: Graph, node: Node, ...predicates: Term[]): Term[] =>
  aliases
    .names(node)
    .flatMap((name) => tables.facts.localObjects(name, tables.vocabulary(...predicates)))
    .map((link) => terms.term(link));

/** Whether a link to `name` would make `node` one with somebody or something else of ours. */
function isAnotherOfOurs(graph: Graph, name: Term, node: Node): boolean {
  const other = graph.terms.find(name);
  return other !== node && isOurs(graph, other) && isOurs(graph, node);
}

async function storeFound(crawl: Crawl, finding: Finding, subject: Term, facts: readonly Quad[]): Promise<void> {
  if (isNewFinding(crawl.graph.tables, finding, subject, facts))
    await crawl.base.execute({ type: 'storeFinding', finding, subject, facts });
}

/** What ties a thing to the public names that local facts point to in other words: by `schema:sameAs`, or by a page's address. */
function tiesOf(graph: Graph, node: Node): Quad[] {
  const { tables, terms } = graph;
  const subject = terms.term(node);
  const own = findingSource('names', subject);
  const stated = graph.aliases
    .names(node)
    .flatMap((name) => tables.facts.from(name, tables.vocabulary(...IDENTITY_LINKS)))
    .filter((row) => tables.facts.isLocal(row) && tables.sourceOf(tables.facts.graph.get(row)) !== own)
    .map((row) => tables.facts.quadAt(row));
  const aliases = new Set([
    subject,
    ...stated.filter(({ predicate }) => predicate === owl('sameAs')).map(({ object }) => object),
  ]);
  const names = new Set([subject, ...stated.map(({ object }) => object)].flatMap((link) => publicName(link) ?? []));

  return (
    [...names]
      .sort()
      .filter((name) => !aliases.has(name) && !isAnotherOfOurs(graph, name, node))
      // Whichever points to the other is the one shown, and a topic reads better than the page about it.
      .map((name) => (!isOurs(graph, node) && name === publicName(subject) ? [name, subject] : [subject, name]))
      .map(([from, to]) => ({ subject: from, predicate: owl('sameAs'), object: to, graph: '' }))
  );
}

/** A source may well hold a name in its namespace that is not spelled as usual. */
const isFetchable = (graph: Graph, name: Term) =>
  isHttp(name) && (publicName(name) === name || sourceFor(graph.settings.get('webSources'), name) !== undefined);

/** A thing's public aliases, or where it has none, its own IRI. */
function namesToLookUp(graph: Graph, node: Node, isSelfDescribed: boolean): Term[] {
  const [own, ...others] = graph.aliases.names(node).map((name) => graph.terms.term(name));
  const tied = tiesOf(graph, node).flatMap(({ subject, object }) => [subject, object]);
  const linked = [...new Set([...others, ...tied])].filter((name) => name !== own && isFetchable(graph, name));
  const hasPlace = isFetchable(graph, own) && !isExampleHost(new URL(own).hostname);
  const isWorthAsking =
    (linked.length === 0 && isSelfDescribed) || sourceFor(graph.settings.get('webSources'), own) !== undefined;
  return hasPlace && isWorthAsking ? [own, ...linked] : linked;
}

/** The IRIs by which web sources know a thing: those that it has, and those that its links will give it. */
export const namesAtSources = (graph: Graph, node: Node): Term[] =>
  namesToLookUp(graph, node, false).filter((name) => sourceFor(graph.settings.get('webSources'), name));

/** Where a representative is described. */
export function lookupsFor(graph: Graph, setup: Setup, node: Node): Lookup[] {
  const further = setup.lookups(graph, node);
  const names = namesToLookUp(graph, node, further.length === 0);
  return [...further, ...names.map((about) => ({ type: 'description' as const, about }))];
}

function profileIn(lookup: Lookup, document?: CachedDocument): Profile {
  const subject = 'about' in lookup ? (lookup.type === 'description' && lookup.as) || lookup.about : '';
  return {
    document: document?.id ?? '',
    claims: document?.copy?.claims[subject],
    isUnknown: !document?.copy && !document?.isGone,
  };
}

export interface Profiling {
  readonly stage: string;
  readonly setup: Setup;
  /** Goes on to the other names that a thing's documents give it. */
  readonly followsSameAs: boolean;
  readonly isBudgeted: boolean;
}

/** Looks up what the Web of Data says of these things, all at once so that they can share requests. */
export async function profile(crawl: Crawl, starts: readonly Node[], profiling: Profiling): Promise<void> {
  const { stage, setup, followsSameAs, isBudgeted } = profiling;
  const representative = (start: Node) => crawl.graph.aliases.representative(start);
  await crawl.each(stage, starts, (start) => {
    const node = representative(start);
    return storeFound(crawl, 'names', crawl.graph.terms.term(node), tiesOf(crawl.graph, node));
  });
  const things: { node: Node; lookups: Lookup[]; profiles: Profile[] }[] = [];
  await crawl.each(stage, starts.map(representative), (node) =>
    things.push({ node, lookups: lookupsFor(crawl.graph, setup, node), profiles: [] }),
  );
  type Thing = (typeof things)[number];
  const gather = async (lookupsOf: (thing: Thing) => Lookup[]) => {
    const asked = things.flatMap((thing) => lookupsOf(thing).map((lookup) => ({ thing, lookup })));
    const documents = await crawl.fetch(
      stage,
      asked.map(({ lookup }) => lookup),
      isBudgeted,
    );
    asked.forEach(({ thing, lookup }, n) => thing.profiles.push(profileIn(lookup, documents[n])));
  };
  await gather(({ lookups }) => lookups);

  // A stranger's `owl:sameAs` merges nothing: what the other name's document says is filed under this one.
  const underOtherNames = ({ lookups, profiles }: Thing): Lookup[] => {
    const names = lookups.map((lookup) => (lookup.type === 'description' ? lookup.about : undefined));
    const isNew = (other: Term) => !names.includes(other) && !isOurs(crawl.graph, crawl.graph.nodeOf(other));
    return names.flatMap((as, n) =>
      (as ? (profiles[n].claims?.sameAs ?? []) : []).filter(isNew).map((about) => ({ type: 'description', about, as })),
    );
  };
  if (followsSameAs) await gather(underOtherNames);
  const { absorb } = setup;
  if (absorb)
    await crawl.each(stage, things, ({ node, profiles }) => absorb(crawl, crawl.graph.terms.term(node), profiles));
}

/** For items, and for the concepts that describe them. */
export const ITEM_PROFILER: Setup = {
  lookups: (graph, node) =>
    linksOf(graph, node, skos('exactMatch'))
      .filter(isHttp)
      .filter((iri) => !isExampleHost(new URL(iri).hostname))
      .map((about) => ({ type: 'description', about })),
};

function interestFacts(user: Term, profiles: readonly Profile[]): Quad[] {
  const interests = profiles.flatMap(({ document, claims }) =>
    (claims?.interests ?? []).map((interest) => ({ ...interest, document })),
  );
  return interests.flatMap(({ topic, weight, context, document }, n) => {
    const node = blankIri(findingSource('interests', user), String(n));
    const details = [
      [wi('topic'), publicName(topic) ?? topic],
      [wi('weight'), literalOf(weight)],
      ...(context ? [[wi('context'), `"${context}"`]] : []),
    ];
    return [
      { subject: user, predicate: wi('preference'), object: node, graph: document },
      ...details.map(([predicate, object]) => ({ subject: node, predicate, object, graph: document })),
    ];
  });
}

export const USER_PROFILER: Setup = {
  lookups: (graph, node) =>
    linksOf(graph, node, foaf('openid'))
      .map(textOf)
      .filter(isHttp)
      .flatMap((about) =>
        graph.settings
          .get('webSources')
          .filter(({ openIds }) => openIds)
          .map(({ name }) => ({ type: 'openId', about, source: name })),
      ),

  async absorb(crawl, user, profiles) {
    // They may have been deleted while their profile was on its way.
    if (!crawl.graph.users.has(crawl.graph.nodeOf(user))) {
      await crawl.base.execute({ type: 'dropDocuments', ids: profiles.map(({ document }) => document) });
      return;
    }
    const facts = interestFacts(user, profiles);
    // A source that cannot be reached has not taken anything back.
    if (facts.length > 0 || !profiles.some(({ isUnknown }) => isUnknown))
      await storeFound(crawl, 'interests', user, facts);
  },
};
