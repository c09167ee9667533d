import { addTo, reachable } from '../../common/collections.js';
import { atOnce } from '../../common/scheduling/pacing.js';
import { DIRECT } from '../../knowledge/definitions/change.js';
import type { Claims, Copy } from '../../knowledge/definitions/document.js';
import { SOURCE_GRAPH } from '../../knowledge/definitions/source.js';
import { isHttp } from '../../knowledge/definitions/web-source.js';
import { Graph } from '../../knowledge/index/graph.js';
import { Tables } from '../../knowledge/index/tables/tables.js';
import { withoutFragment } from '../../knowledge/rdf/ids.js';
import { blankIri, isBlank, isLiteral, textOf, type Term, type Triple } from '../../knowledge/rdf/term.js';
import {
  COMMON_PREFIXES,
  foaf,
  HEARSAY_LABEL,
  LABEL_PROPERTIES,
  owl,
  usualSpelling,
} from '../../knowledge/rdf/vocabulary.js';
import type { WebResponse } from './http-client.js';
import { addressKey, topicOf } from './topic.js';

export interface Admitted {
  readonly facts: Triple[];
  readonly claims: Copy['claims'];
}

export interface Provenance {
  /** What was asked about. A document speaks too for the IRIs that add a fragment to this. */
  readonly about: Term;
  /** The name to file it under. */
  readonly as: Term;
  readonly blankScope: string;
  /** Where the document was found. Absent for an endpoint's answer, whose shape the admin chose. */
  readonly page?: Pick<WebResponse, 'url' | 'names' | 'isAboutIt'>;
  /** Whether a name is that of one of our users or items. */
  readonly isOurs: (name: Term) => boolean;
  readonly isErased: (name: Term) => boolean;
}

const MAX_INTERESTS = 1000;
const MAX_SAME_AS = 3;
/** Links between wiki pages, and Wikidata's reified statements: most of a document's size, and never a reason. */
const NOISE =
  /^http:\/\/(dbpedia\.org\/ontology\/wikiPage(?!Redirects)|dbpedia\.org\/property\/wikiPage|www\.wikidata\.org\/(prop\/P|entity\/P\d+s$))/;

const isInterest = (predicate: Term) =>
  predicate === foaf('interest') ||
  predicate === foaf('topic_interest') ||
  usualSpelling(predicate).startsWith(COMMON_PREFIXES.wi);

const isLabel = ({ predicate, object }: Triple) =>
  isLiteral(object) && LABEL_PROPERTIES.includes(usualSpelling(predicate));

/** A document cannot so much as name a plain id, a setting, feedback, or another source's blank node. */
function withoutOurNames(triples: readonly Triple[], blankScope: string): Triple[] {
  const isCrossDomain = (term: Term) => !/^urn:semrec:/i.test(term) || term.startsWith(blankIri(blankScope, ''));
  return triples.filter(({ subject, predicate, object }) => [subject, predicate, object].every(isCrossDomain));
}

/** Gives one spelling to what was asked about, wherever redirects have led. */
function renamer({ about, as, page }: Provenance): (term: Term) => Term {
  const asked = [about, ...(page?.names ?? [])].map(addressKey);
  const found = page && addressKey(page.url);
  return (term) => {
    if (!term.startsWith('http')) return term;
    if (asked.includes(addressKey(term))) return as;
    const base = withoutFragment(term);
    const isMoved = addressKey(base) === found && (base !== term || !page?.isAboutIt);
    if (!page || (!asked.includes(addressKey(base)) && !isMoved)) return term;
    return base === term ? as : withoutFragment(about) + term.slice(base.length);
  };
}

/** Reads interests as the index does, in tables that nothing else sees. */
function interestReader(triples: readonly Triple[]): (person: Term) => Claims['interests'] {
  if (!triples.some(({ predicate }) => isInterest(predicate))) return () => [];
  const tables = new Tables();
  for (const triple of triples)
    if (triple.predicate !== owl('sameAs')) tables.add({ ...triple, graph: SOURCE_GRAPH, generation: DIRECT });
  const { interests, terms } = atOnce(Graph.of(tables));
  return (person) =>
    interests
      .of(terms.find(person))
      .map(({ topic, weight, context }) => ({ topic: textOf(terms.term(topic)), weight, context }))
      .filter(({ topic }) => isHttp(topic))
      .slice(0, MAX_INTERESTS);
}

/**
 * What may be stored of a document: its description of what was asked about, and what it calls the things that
 * this leads to. Identity and interests are set aside as claims, for the profilers to judge.
 */
export function admit(stated: readonly Triple[], provenance: Provenance): Admitted {
  const { about, as, page, blankScope, isOurs, isErased } = provenance;
  const renamed = renamer(provenance);
  const triples = withoutOurNames(stated, blankScope)
    .filter(({ predicate }) => !NOISE.test(predicate))
    .map(({ subject, predicate, object }) => ({ subject: renamed(subject), predicate, object: renamed(object) }))
    .filter(({ subject }) => !isErased(subject));
  const descriptions = new Map<Term, Triple[]>();
  for (const triple of triples) addTo(descriptions, triple.subject, triple);

  const topic = topicOf(as, descriptions, page !== undefined && !page.isAboutIt);
  const originalOf = (subject: Term) => (subject === as ? topic : subject);
  const roots = [
    as,
    ...[...descriptions.keys()].filter((subject) => page && subject !== as && withoutFragment(subject) === about),
  ];
  const isRoot = new Set(roots);
  const factsOf = (subject: Term): Triple[] => {
    const own = (descriptions.get(originalOf(subject)) ?? []).map((fact) => ({ ...fact, subject }));
    if (!page || isRoot.has(subject) || isBlank(subject))
      return own.filter(({ predicate }) => predicate !== owl('sameAs') && !isInterest(predicate));
    return isOurs(subject) ? [] : own.filter(isLabel).map((label) => ({ ...label, predicate: HEARSAY_LABEL }));
  };
  const facts = [...reachable(roots, (subject) => factsOf(subject).map(({ object }) => object))].flatMap(factsOf);

  const interestsOf = interestReader(triples);
  const claimsOf = (root: Term): Claims => ({
    interests: interestsOf(originalOf(root)),
    sameAs: (descriptions.get(originalOf(root)) ?? [])
      .flatMap(({ predicate, object }) =>
        predicate === owl('sameAs') && isHttp(object) && object !== root ? object : [],
      )
      .slice(0, MAX_SAME_AS),
  });
  const claims = roots.map((root) => [root, claimsOf(root)] as const);
  return {
    facts,
    claims: Object.fromEntries(claims.filter(([, { interests, sameAs }]) => interests.length + sameAs.length > 0)),
  };
}
