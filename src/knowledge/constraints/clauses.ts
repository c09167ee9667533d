import { crc32 } from 'node:zlib';
import { compareText } from '../../common/collections.js';
import { quoted } from '../../common/errors.js';
import {
  boundOf,
  checkConstraints,
  conjunctsOf,
  quantityIn,
  testsIn,
  type Constraint,
  type Requirement,
} from '../definitions/constraint.js';
import { itemsOfDomain } from '../index/catalogue/known-classes.js';
import type { Scope } from '../index/privacy/scope.js';
import type { ItemGraph } from '../index/readers.js';
import type { BitSet } from '../index/tables/bit-set.js';
import type { Node } from '../index/tables/dictionary.js';
import { isLiteral, valueOf, type Value } from '../rdf/term.js';

/** One thing that must hold, and that is named, dropped or loosened as a whole. */
export interface Clause {
  /** What a token knows it by. */
  readonly key: number;
  readonly constraint: Constraint;
  readonly origin: 'request' | 'requirement' | 'policy';
  /** A requirement's user property, or a policy's name. */
  readonly name?: string;
  /** In place of the sentence that its constraint would give. */
  readonly objection?: string | ((item: Node) => string);
  /** Items outside it pass. */
  readonly scope?: { readonly bits: BitSet };
}

const inFixedOrder = (_: string, value: unknown): unknown =>
  value instanceof Object && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)))
    : value;

const keyOf = (content: object) => crc32(JSON.stringify(content, inFixedOrder));

const scopeOf = (graph: ItemGraph, domain?: string) =>
  domain === undefined ? undefined : itemsOfDomain(graph, domain, false);

export function requestClauses(where: Constraint = {}): Clause[] {
  checkConstraints([where]);
  const clauses = conjunctsOf(where).map((constraint): Clause => ({
    key: keyOf(constraint),
    constraint,
    origin: 'request',
  }));
  return [...new Map(clauses.map((clause) => [clause.key, clause])).values()];
}

/** Whether the caller may know of every property and topic that it tests. */
export const isWithin = (scope: Scope, constraint: Constraint): boolean =>
  testsIn(constraint).every(
    ({ property, within }) =>
      (!property || scope.follows(property)) && (within === undefined || scope.knowsTopic(within)),
  );

/** Whether it tests nothing PRIVATE, and nothing of users. */
const isDiscreet = ({ privacy, properties }: ItemGraph, constraint: Constraint) =>
  testsIn(constraint).every(
    ({ property }) => !property || privacy.isDiscreet(property.map((id) => properties.nodesOf(id))),
  );

/** A clause on something closed holds as a policy does, since a relaxation would give its bound away, and has no words. */
export const seenWithin = (scope: Scope, clause: Clause): Clause =>
  isWithin(scope, clause.constraint)
    ? clause
    : { ...clause, origin: 'policy', name: undefined, objection: 'Not offered here.' };

const NEVER_MET: Constraint = { not: {} };

function hidingClauses({ withdrawn, ids }: ItemGraph): Clause[] {
  const objection = (item: Node) => {
    const hold = withdrawn.holdsOn(item).at(0);
    return hold ? `Held back by its ${quoted(ids.idOfTerm(hold.property, 'property'))}.` : 'Hidden or expired.';
  };
  return withdrawn.isEmpty ? [] : [{ key: 0, constraint: NEVER_MET, origin: 'policy', objection, scope: withdrawn }];
}

export const policyClauses = (graph: ItemGraph): Clause[] => [
  ...graph.settings.get('policies').map(({ name, where, domain }): Clause => ({
    key: 0,
    constraint: where,
    origin: 'policy',
    name,
    objection: isDiscreet(graph, where) ? undefined : `Fails the policy ${quoted(name)}.`,
    scope: scopeOf(graph, domain),
  })),
  ...hidingClauses(graph),
];

/** Of several bounds, the strictest holds. Of several choices, any will do. */
function constraintFor({ itemProperty: property, relation }: Requirement, values: readonly Value[]): Constraint {
  const ascending = () =>
    values.map((value) => ({ value, place: boundOf(value).value })).sort((a, b) => a.place - b.place);
  switch (relation) {
    case 'AT_MOST':
      return { property, max: ascending()[0].value };
    case 'AT_LEAST':
      return { property, min: ascending()[values.length - 1].value };
    case 'ONE_OF':
      return { property, oneOf: values };
    case 'NONE_OF':
      return { not: { property, oneOf: values } };
    case 'CONTAINS':
      return { all: values.map((value) => ({ property, contains: String(value) })) };
    case 'WITHIN':
      return values.length === 1
        ? { property, within: String(values[0]) }
        : { any: values.map((value) => ({ property, within: String(value) })) };
  }
}

/** What a user's profile asks of items, stated or inferred. */
export function requirementClauses(graph: ItemGraph, user: Node): Clause[] {
  const { settings, resources, properties, terms, ids } = graph;
  const shown = (value: Node) => (isLiteral(terms.term(value)) ? valueOf(terms.term(value)) : ids.idOf(value));
  return (user ? settings.get('requirements') : []).flatMap((requirement): Clause[] => {
    const { userProperty: name, domain, relation } = requirement;
    // One person's "lots" must not break the lists that are made for everybody.
    const isUsable = (value: Value) => !relation.startsWith('AT_') || quantityIn(value) !== undefined;
    const values = resources.values(user, properties.nodesOf(name)).map(shown).filter(isUsable);
    if (values.length === 0) return [];
    const constraint = constraintFor(requirement, values);
    const clause: Clause = {
      key: keyOf(requirement),
      constraint,
      origin: 'requirement',
      name,
      scope: scopeOf(graph, domain),
    };
    // A relaxation would give the bound away, and so would an objection.
    const isUnspoken = (node: Node) => graph.roles.isPrivate(node) || graph.roles.attributeUse(node) === 'IGNORED';
    const isSecret = properties.nodesOf(name).some(isUnspoken) || !isDiscreet(graph, constraint);
    return [isSecret ? { ...clause, origin: 'policy', objection: 'Fails a requirement.' } : clause];
  });
}
