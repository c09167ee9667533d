import { placed, quoted, SemrecError } from '../../../common/errors.js';
import type { DomainDocument } from '../../definitions/domain.js';
import type { Term } from '../../rdf/term.js';
import { spellingsOf, usualSpelling } from '../../rdf/vocabulary.js';
import type { ItemGraph } from '../readers.js';
import type { NodeSet } from '../tables/node-set.js';

export function noSuchClass({ domains }: ItemGraph, id: string): SemrecError {
  const known = domains.all.map((domain) => domain.id);
  const hint = known.length > 0 ? ` The domains are ${known.join(', ')}.` : '';
  return new SemrecError('NOT_FOUND', `there is no class ${quoted(id)}.${hint}`);
}

/** A class that nothing mentions is more likely a slip than meant. */
export function knownClass(graph: ItemGraph, argument: string, id: string): Term {
  const { ids, terms, mentions, classes } = graph;
  const iri = ids.term(id, 'resource');
  const nodes = spellingsOf(iri).map((spelling) => terms.find(spelling));
  if (nodes.some((node) => mentions(node) || classes.has(node))) return iri;
  throw placed(argument, noSuchClass(graph, id));
}

/** The id of the one domain that there is where no item class is set. */
export const WHOLE_CATALOGUE = 'items';

export const isDomainId = ({ domains: { all } }: ItemGraph, id: string): boolean =>
  all.length > 0 ? all.some((domain) => domain.id === id) : id === WHOLE_CATALOGUE;

/** By its id, or by any class. */
export function domainNamed(graph: ItemGraph, id: string, isStrict = true): DomainDocument {
  if (isDomainId(graph, id)) return graph.domains.all.find((domain) => domain.id === id) ?? { id, itemClasses: [] };
  const iri = usualSpelling(isStrict ? knownClass(graph, 'domain', id) : graph.ids.term(id, 'resource'));
  return { ...graph.domains.all.find(({ itemClasses }) => itemClasses.includes(iri)), id: iri, itemClasses: [iri] };
}

export function itemsOfDomain(graph: ItemGraph, id?: string, isStrict = true): NodeSet {
  const classes = id === undefined ? [] : domainNamed(graph, id, isStrict).itemClasses;
  return classes.length > 0 ? graph.domains.itemsOf(classes) : graph.items;
}
