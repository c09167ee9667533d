import type { Settings } from '../../definitions/settings/settings.js';
import { isCatalogueFact } from '../../naming/disclosure.js';
import { foldedName, localName, plainIdOf } from '../../rdf/ids.js';
import type { Term } from '../../rdf/term.js';
import { COMMON_PREFIXES, HIDDEN_FROM, rdf, rdfs, skos, usualSpelling } from '../../rdf/vocabulary.js';
import { isRelation, isStructural } from '../features/roles.js';
import { PUBLIC_DATA } from '../identity/aliases.js';
import { Ids } from '../identity/ids.js';
import type { Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';

/** A plain name means one property in any letter case. */
export const propertyKey = (iri: Term): string => (plainIdOf(iri) ? foldedName(localName(iri)) : usualSpelling(iri));

/** The spelling under which the admin's choice is kept. */
export const publicationKey = (settings: Settings, property: Term): Term =>
  [...settings.section('published').keys()].find((other) => propertyKey(other) === propertyKey(property)) ??
  usualSpelling(property);

/** A column called "comment" is somebody's note, but these are meant for readers. */
const FOR_READERS = [rdfs('comment'), rdf('first'), skos('related'), skos('inScheme'), skos('scopeNote')];

/** Whether it is public where the admin has said nothing of it. */
export const isUsuallyPublic = (iri: Term): boolean =>
  iri !== HIDDEN_FROM &&
  (isStructural(iri) ||
    isRelation(iri) ||
    FOR_READERS.includes(iri) ||
    iri.startsWith(COMMON_PREFIXES.semrec) ||
    PUBLIC_DATA.test(iri) ||
    isCatalogueFact(iri));

/** What the admin has said of it, in so many words or by its role. Undefined where they have said nothing. */
export function chosenPublication(settings: Settings, property: Term): boolean | undefined {
  const role = settings.roleOf(usualSpelling(property));
  if (role === 'PRIVATE') return false;
  const choice = settings.section('published').get(publicationKey(settings, property));
  if (choice) return choice === 'true';
  return role === 'BROADER' || role === 'NARROWER' || undefined;
}

/** Whether users and the public may read it. What was only ever fetched was public where it came from. */
export const isPublished = (settings: Settings, property: Term, isOnlyFetched = () => false): boolean =>
  chosenPublication(settings, property) ?? (isUsuallyPublic(usualSpelling(property)) || isOnlyFetched());

export const isOfInterests = (iri: Term): boolean =>
  [COMMON_PREFIXES.wi, COMMON_PREFIXES.wo].some((base) => usualSpelling(iri).startsWith(base));

/** Labels and structure go without saying. */
export const describesThings = (property: Term): boolean =>
  !isStructural(usualSpelling(property)) &&
  !isRelation(property) &&
  !isOfInterests(property) &&
  !property.startsWith(COMMON_PREFIXES.semrec);

/** By id, without labels and structure. */
export function propertiesInUse(tables: Statements): Record<'open' | 'closed', string[]> {
  const { facts, terms, settings } = tables;
  const ids = new Ids(tables);
  const used = facts.predicates.filter((node) => facts.uses.get(node) > 0 && describesThings(terms.term(node)));
  const isOpen = (node: Node) =>
    isPublished(settings, terms.term(node), () => facts.matching(undefined, node).every((row) => facts.isFetched(row)));
  const idsOf = (nodes: Node[]) => nodes.map((node) => ids.idOf(node, 'property')).sort();
  return { open: idsOf(used.filter(isOpen)), closed: idsOf(used.filter((node) => !isOpen(node))) };
}
