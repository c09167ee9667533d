import { compareText, memo } from '../../common/collections.js';
import { countWhere, forEach, type Work } from '../../common/scheduling/pacing.js';
import type { HeldBack, ImportChanges, ImportPlan } from '../../knowledge/definitions/import.js';
import { isInForce, type HoldBy } from '../../knowledge/index/catalogue/holds.js';
import { classAndSubclasses } from '../../knowledge/index/catalogue/item-classes.js';
import { describesThings } from '../../knowledge/index/privacy/publication.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { rdf } from '../../knowledge/rdf/vocabulary.js';
import type { Aftermath } from './aftermath.js';

// What an import means for the catalogue, and for what users and the public can read.

type Disclosure = Pick<
  ImportPlan,
  'publicProperties' | 'unpublishedProperties' | 'publicColumns' | 'ignoredAttributes'
>;

/** The stored things that a class becomes the item class of. */
function newInstances({ present, brought }: Aftermath): Node[] {
  const { facts, settings } = present;
  return brought.settings.itemClasses
    .filter((iri) => !settings.itemClasses.includes(iri))
    .flatMap((iri) => [...classAndSubclasses(present, iri)])
    .flatMap((type) => facts.localSubjects(type, present.vocabulary(rdf('type'))));
}

/** What the import describes or gives a class, and the products of those. */
function* describedIn(after: Aftermath): Work<BitSet> {
  const { variants } = after.brought;
  const nodes = new BitSet(newInstances(after));
  yield* forEach(after.statedFacts(), ([facts, row]) => {
    nodes.add(facts.subject.get(row));
    nodes.add(variants.productOf(facts.subject.get(row)));
  });
  return nodes;
}

export function* changesIn(after: Aftermath): Work<ImportChanges> {
  const { present, brought } = after;
  const described = yield* describedIn(after);
  const named = described.clone();
  yield* forEach(after.statedEvents(), (row) => {
    named.add(brought.events.subject.get(row));
    named.add(brought.events.object.get(row));
  });
  const items = new BitSet();
  const counts = { newItems: 0, knownItems: 0, newUsers: 0 };
  yield* forEach(named.array(), (node) => {
    if (after.isInCatalogue(node)) items.add(node);
    if (brought.aliases.representative(node) !== node) return;
    if (after.isUser(node) && !present.users.has(present.aliases.representative(node))) counts.newUsers++;
    if (!items.has(node)) return;
    if (!after.wasInCatalogue(node)) counts.newItems++;
    else if (described.has(node)) counts.knownItems++;
  });
  const isStray = (row: number) => !items.has(brought.events.object.get(row));
  return { ...counts, strayEvents: yield* countWhere(after.statedEvents(), isStray) };
}

/** An item that is held back for several reasons counts under each. */
export function* heldBackIn(after: Aftermath): Work<HeldBack[]> {
  const marks = after.marks();
  if (marks.predicates.length === 0) return [];
  const now = Date.now();
  const groups = new Map<string, Omit<HeldBack, 'count'> & { items: Set<Node> }>();
  yield* forEach((yield* describedIn(after)).array(), (node) => {
    const holds = marks.holdsOf((predicates) => after.factsOf(node, predicates)).filter((hold) => isInForce(hold, now));
    if (holds.length === 0 || !after.isInCatalogue(node)) return;
    for (const { property: iri, reason, isOverruled } of holds) {
      const property = after.brought.ids.idOfTerm(iri, 'property');
      memo(groups, `${property} ${reason}`, () => ({
        property,
        reason,
        isOverruled,
        items: new Set<Node>(),
      })).items.add(node);
    }
  });
  return [...groups]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, { items, ...group }]) => ({ ...group, count: items.size }));
}

export function releasedIn(after: Aftermath): Work<number> {
  const { withdrawn, aliases } = after.present;
  const marks = after.marks();
  const now = Date.now();
  const holdsNow = (hold: HoldBy) => isInForce(hold, now) && !hold.isOverruled;
  const staysHeld = (name: Node) => marks.holdsOf((predicates) => after.factsOf(name, predicates)).some(holdsNow);
  return countWhere(
    withdrawn.bits.array(),
    (node) => withdrawn.holdsOn(node).length > 0 && after.isInCatalogue(node) && !aliases.names(node).some(staysHeld),
  );
}

/** Sorts an import's properties by who can read them. Those of users alone are left out: no user reads another's. */
export function* disclosureIn(after: Aftermath): Work<Disclosure> {
  const { present, brought, stage } = after;
  const { terms, ids } = brought;
  const predicates = new Set<Node>();
  const isPerson = (node: Node) => after.isUser(node) && !after.isInCatalogue(node);
  const people = new Map<Node, boolean>();
  const attributes = new Set<Node>();
  yield* forEach(after.statedFacts(), ([facts, row]) => {
    const [subject, predicate] = [facts.subject.get(row), facts.predicate.get(row)];
    const isIgnored = !attributes.has(predicate) && present.roles.attributeUse(predicate) === 'IGNORED';
    if (isIgnored || !predicates.has(predicate))
      (memo(people, subject, () => isPerson(subject)) ? attributes : predicates).add(predicate);
  });
  yield* forEach(newInstances(after), (node) => {
    if (after.isInCatalogue(node)) for (const predicate of after.keptPredicatesOf(node)) predicates.add(predicate);
  });
  // A column that is empty or not read may have values from before, and a setting may concern any property.
  const columns = Array.from(stage.columns, ([name, iri]) => ({ name, predicate: terms.intern(iri) }));
  const isConcerned = (node: Node) =>
    columns.some(({ predicate }) => predicate === node) ||
    after.publishes(node) !== present.privacy.view.publishes(node);
  yield* forEach(present.facts.predicates, (node) => {
    if (!predicates.has(node) && isConcerned(node) && after.uses(node)) predicates.add(node);
  });
  const named = (isOpen: boolean) =>
    [...predicates]
      .filter((node) => describesThings(terms.term(node)) && after.publishes(node) === isOpen)
      .map((node) => ids.idOf(node, 'property'))
      .sort();
  return {
    publicProperties: named(true),
    unpublishedProperties: named(false),
    ignoredAttributes: [...attributes]
      .filter((node) => present.roles.attributeUse(node) === 'IGNORED')
      .map((node) => ids.idOf(node, 'property'))
      .sort(),
    publicColumns: columns.filter(({ predicate }) => after.publishes(predicate)).map(({ name }) => name),
  };
}
