import { quoted, SemrecError } from '../../common/errors.js';
import type { Exposure } from '../../knowledge/definitions/arguments/declaration.js';
import { DECLARED_ARGUMENTS } from '../../knowledge/definitions/arguments/requests.js';
import { checkConstraints, type Constraint } from '../../knowledge/definitions/constraint.js';
import type { InterestInput } from '../../knowledge/definitions/feedback.js';
import { isDomainId, noSuchClass } from '../../knowledge/index/catalogue/known-classes.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { namesLatitude, namesLocation, namesLongitude } from '../../knowledge/naming/property-words.js';
import type { Term } from '../../knowledge/rdf/term.js';
import { spellingsOf } from '../../knowledge/rdf/vocabulary.js';
import type { AccessScope } from './access-scope.js';
import { forbidden } from './caller.js';

// What a user or the public may send. Whatever is closed to them is answered as if it did not exist.

/** Gives what the resolver gets in place of a value that was sent, or throws. */
export type ArgumentRule = (value: never, scope: AccessScope) => unknown;
export type ArgumentRules = Partial<Record<string, ArgumentRule>>;

/** It names nothing stored, or all that it leads to is screened on the way out. */
export const PLAIN: ArgumentRule = (value) => value;

export const plain = (names: string): ArgumentRules =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, PLAIN]));

const checking =
  <T>(check: (value: T, scope: AccessScope) => unknown) =>
  (value: T, scope: AccessScope): T => {
    check(value, scope);
    return value;
  };

type IdResolver = (scope: AccessScope, id: string) => Term;

const asItem: IdResolver = ({ graph }, id) => graph.ids.term(id, 'item');
const asTopic: IdResolver = ({ graph }, id) => graph.ids.resourceTerm(id);
const asGround: IdResolver = ({ graph }, id) => graph.ids.anyTerm(id, ['item', 'resource', 'property']);

/** It refuses the unknown too, or which of several complaints came first would tell the two apart. */
const existing = (termOf: IdResolver, lack: string) =>
  checking((id: string, scope) => {
    if (!scope.knows(termOf(scope, id))) throw new SemrecError('NOT_FOUND', `${lack} ${quoted(id)}`);
  });

/** For lists in which the engine passes over ids that name nothing. */
const unhidden = (termOf: IdResolver) => (ids: readonly string[], scope: AccessScope) =>
  ids.filter((id) => !scope.isHidden(termOf(scope, id)));

export const ownUser = (id: string, scope: AccessScope): string => scope.own(id);
export const item = existing(asItem, 'there is no item');
export const ground = existing(asGround, 'there is nothing called');

export const resource = existing(({ graph }, id) => graph.ids.anyTerm(id), 'there is no resource');

export const itemClass = checking((id: string, scope) => {
  const { graph } = scope;
  const isSeen = (iri: Term) => graph.classes.has(graph.terms.find(iri)) || scope.knows(iri);
  if (!isDomainId(graph, id) && !spellingsOf(graph.ids.term(id, 'resource')).some(isSeen)) throw noSuchClass(graph, id);
});

export const chain = checking((properties: readonly string[], scope) => {
  checkConstraints([{ property: properties, exists: true }]);
  for (const id of properties) scope.graph.properties.known(id, scope);
  if (!scope.follows(properties)) throw forbidden(`${quoted(properties.join('/'))} leads to users.`);
});

const property = checking((id: string, scope) => chain([id], scope));

export const each =
  <T>(rule: (value: T, scope: AccessScope) => T) =>
  (values: readonly T[], scope: AccessScope): T[] =>
    values.map((value) => rule(value, scope));

/** Its size is checked before its parts are walked. */
const constraint = checking((where: Constraint) => checkConstraints([where]));

/** Coordinates are found by following these properties, whatever the request names. */
const area = checking((_: unknown, { graph: { roles, facts, privacy } }) => {
  const { view } = privacy;
  const isClosed = (node: Node) =>
    [namesLocation, namesLatitude, namesLongitude].some((names) => names(roles.words(node))) && !view.publishes(node);
  if (facts.predicates.some(isClosed)) throw forbidden('Places are private.');
});

export const adminsAlone = checking((isAsked: boolean) => {
  if (isAsked) throw forbidden('this is for the admin.');
});

export const PAGE = plain('first after');

const BY_EXPOSURE: Record<Exposure, ArgumentRule> = {
  plain: PLAIN,
  user: ownUser,
  items: unhidden(asItem),
  grounds: unhidden(asGround),
  interests: (interests: readonly InterestInput[], scope) =>
    interests.filter(({ topic }) => !scope.isHidden(asTopic(scope, topic))),
  properties: each(property),
  domain: itemClass,
  constraint,
};
export const RANKING: ArgumentRules = Object.fromEntries(
  DECLARED_ARGUMENTS.map(([name, { exposure }]) => [name, BY_EXPOSURE[exposure]]),
);

/** By input type. What a user writes is checked as a whole, by the rule of its mutation. */
export const INPUTS: Partial<Record<string, ArgumentRules>> = {
  Constraint: {
    ...plain('all any not oneOf min max contains exists'),
    property: chain,
    within: existing(asTopic, 'there is no concept'),
    near: area,
  },
  Area: plain('latitude longitude kilometres'),
  Preference: { ...plain('weight'), where: constraint },
  Order: { ...plain('descending'), property },
  InterestInput: plain('topic weight context'),
  FeedbackInput: plain('user item kind value at context id list order amount'),
  EntityInput: plain('id class label facts'),
  FactInput: plain('property values resources'),
};
