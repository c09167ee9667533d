import { badInput, quoted, SemrecError } from '../../common/errors.js';
import { didYouMean } from '../../common/suggestions.js';
import { checkDomain, type DomainDocument, type WeightedProperty } from '../definitions/domain.js';
import { argumentsIn } from '../definitions/scenario.js';
import type { Settings } from '../definitions/settings/settings.js';
import { WHOLE_CATALOGUE } from '../index/catalogue/known-classes.js';
import type { Graph } from '../index/graph.js';
import { foldedName, localName, plainIdOf } from '../rdf/ids.js';
import type { Term } from '../rdf/term.js';
import { spellingsOf, usualSpelling } from '../rdf/vocabulary.js';
import type { Draft } from './draft.js';
import { propertyTerm } from './feedback.js';

/** `age` means `foaf:age` where nothing has a plain `age`, and no other property is called so. */
export function meantBy(graph: Graph, id: string): Term {
  const term = propertyTerm(graph, id);
  const { facts, terms } = graph.tables;
  const used = facts.predicates
    .filter((node) => facts.uses.get(node) > 0)
    .map((node) => usualSpelling(terms.term(node)));
  const namesakes = new Set(used.filter((iri) => foldedName(localName(iri)) === foldedName(localName(term))));
  return plainIdOf(term) && namesakes.size === 1 ? [...namesakes][0] : term;
}

export function setDomain(draft: Draft, domain: DomainDocument): void {
  const { graph } = draft;
  const resolved = (properties?: readonly WeightedProperty[]) =>
    properties?.map((entry) => ({ ...entry, property: usualSpelling(meantBy(graph, entry.property)) }));
  checkDomain(domain);
  const stored: DomainDocument = {
    ...domain,
    itemClasses: domain.itemClasses.map((id) => usualSpelling(graph.ids.term(id, 'resource'))),
    features: resolved(domain.features),
    userAttributes: resolved(domain.userAttributes),
  };
  draft.set('domain', domain.id, JSON.stringify(stored));
}

/** Its items' facts and feedback stay. */
export function removeDomain(draft: Draft, id: string): void {
  const { settings } = draft.tables;
  if (!settings.section('domain').has(id))
    throw new SemrecError(
      'NOT_FOUND',
      `no domain ${quoted(id)} has been declared.${didYouMean(id, settings.section('domain').keys())}`,
    );
  draft.set('domain', id, undefined);
}

/** Refuses a change of domains or item classes that would leave a scenario, a policy or a requirement without its domain. */
export function checkDomainsInUse(draft: Draft): void {
  const next = draft.nextSettings('domain', 'itemClass');
  if (!next) return;
  const { ids, tables, terms } = draft.graph;
  const { settings } = tables;
  const isKnown = (id: string, { domains, itemClasses }: Settings) => {
    const iri = usualSpelling(ids.term(id, 'resource'));
    return (
      domains.some((domain) => domain.id === id) ||
      (itemClasses.length === 0 ? id === WHOLE_CATALOGUE : itemClasses.includes(iri))
    );
  };
  // Any class that has instances will do as a domain, unless the id is that of a declared one.
  const isClass = (id: string) =>
    !settings.section('domain').has(id) &&
    spellingsOf(ids.term(id, 'resource')).some((iri) => tables.mentions(terms.find(iri)));
  const uses = [
    ...settings.scenarios.flatMap((scenario) =>
      argumentsIn(scenario).map(({ domain }) => ({ domain, user: `the scenario ${quoted(scenario.name)}` })),
    ),
    ...(draft.nextSettings('policies') ?? settings).get('policies').map(({ name, domain }) => ({
      domain,
      user: `the policy ${quoted(name)}`,
    })),
    ...(draft.nextSettings('requirements') ?? settings).get('requirements').map(({ userProperty, domain }) => ({
      domain,
      user: `the requirement on ${quoted(userProperty)}`,
    })),
  ];
  for (const { domain, user } of uses)
    if (domain !== undefined && isKnown(domain, settings) && !isKnown(domain, next) && !isClass(domain))
      throw badInput(`${user} uses the domain ${quoted(domain)}, which would be gone; change that first`);
}
