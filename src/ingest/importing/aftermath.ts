import { inTurn } from '../../common/collections.js';
import { forEach, type Work } from '../../common/scheduling/pacing.js';
import type { Change, StoredQuad } from '../../knowledge/definitions/change.js';
import { SETTINGS_GRAPH } from '../../knowledge/definitions/settings/quads.js';
import { HOLDS_BACK, Marks, type FactAt } from '../../knowledge/index/catalogue/holds.js';
import { Graph } from '../../knowledge/index/graph.js';
import { isPublished } from '../../knowledge/index/privacy/publication.js';
import { BitSet } from '../../knowledge/index/tables/bit-set.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Row } from '../../knowledge/index/tables/row-index.js';
import { Tables } from '../../knowledge/index/tables/tables.js';
import { rdf, semrec } from '../../knowledge/rdf/vocabulary.js';
import type { Outcome, Reconciliation } from './reconciliation.js';
import type { Stage } from './stage.js';

const isSetting = ({ graph }: StoredQuad) => graph === SETTINGS_GRAPH;

/**
 * The knowledge base as an import would leave it. It lays the import over the present state and copies neither, so
 * that a small import into a large catalogue is planned quickly.
 */
export class Aftermath {
  /** The rows of present facts that go. */
  readonly #gone: BitSet;
  readonly #goneEvents: BitSet;
  /** Of the facts that are written beside the staged ones, such as overridden values that come back. */
  readonly #directPredicates = new Set<Node>();
  readonly #type: Node[];

  private constructor(
    readonly present: Graph,
    /** Of the import's own statements, under the settings as they will be. */
    readonly brought: Graph,
    readonly stage: Stage,
    private readonly reconciliation: Reconciliation,
    private readonly direct: Change,
  ) {
    this.#gone = new BitSet(inTurn(reconciliation.facts.replaced, reconciliation.facts.superseded));
    this.#goneEvents = new BitSet(reconciliation.events.replaced);
    this.#type = present.vocabulary(rdf('type'));
  }

  static *of(present: Graph, stage: Stage, reconciliation: Reconciliation, direct: Change): Work<Aftermath> {
    const tables = new Tables(present.terms, stage.tables.facts, stage.tables.events);
    for (const entry of present.settings.all()) tables.setEntry(entry);
    yield* forEach(direct.remove, (quad) => isSetting(quad) && tables.remove(quad));
    yield* forEach(direct.add, (quad) => isSetting(quad) && tables.add(quad));
    const aftermath = new Aftermath(present, yield* Graph.of(tables), stage, reconciliation, direct);
    yield* forEach(
      direct.add,
      (quad) => isSetting(quad) || aftermath.#directPredicates.add(present.terms.intern(quad.predicate)),
    );
    return aftermath;
  }

  /** The import's facts that are published, or that the record has already. */
  *statedFacts(): Generator<FactAt> {
    const { restated, overruled, tables } = this.stage;
    for (const row of this.#stated(this.reconciliation.facts)) if (!overruled.has(row)) yield [tables.facts, row];
    for (const row of restated.rows()) yield [restated, row];
  }

  /** The import's events that are published, or that the record has already, as rows of `brought`. */
  statedEvents(): Generator<Row> {
    return this.#stated(this.reconciliation.events);
  }

  *#stated({ present, staged, rejected }: Outcome): Generator<Row> {
    for (const row of staged.rows()) if (!rejected.has(row) || present.findRowOf(staged, row)) yield row;
  }

  /** The local ones, by any of these predicates. */
  factsOf(subject: Node, predicates: readonly Node[]): FactAt[] {
    return this.#remaining(this.present.facts.from(subject, predicates), this.brought.facts.from(subject, predicates));
  }

  /** Of the local facts that the subject has now and keeps. */
  keptPredicatesOf(subject: Node): Node[] {
    return this.#remaining(this.present.facts.bySubject.rows(subject), []).map(([table, row]) =>
      table.predicate.get(row),
    );
  }

  /** Whether any local fact has this predicate. */
  uses(predicate: Node): boolean {
    const [present, staged] = [this.present, this.brought].map(({ facts }) => facts.matching(undefined, predicate));
    return this.#directPredicates.has(predicate) || this.#remaining(present, staged).length > 0;
  }

  /** Whether it is an item, or a variant of one. */
  isInCatalogue(node: Node): boolean {
    const { present, brought } = this;
    const types = this.factsOf(node, this.#type).map(([table, row]) => table.object.get(row));
    if (types.some((type) => present.classes.has(type) || brought.classes.has(type))) return true;
    if (types.includes(present.terms.find(semrec('Removed')))) return false;
    const product = brought.variants.productOf(brought.aliases.representative(node));
    return brought.items.has(product) || this.#stays(node) || this.#stays(product);
  }

  #stays(node: Node): boolean {
    const { present, brought } = this;
    // The first item class ends the rule that everything with feedback is an item.
    if (present.classes.areSet !== brought.classes.areSet || !this.wasInCatalogue(node)) return false;
    const { facts, events, classes } = present;
    return !classes.areSet && events.byObject.count(node) > 0
      ? events.byObject.some(node, (row) => !this.#goneEvents.has(row))
      : !facts.from(node, this.#type).some((row) => this.#gone.has(row));
  }

  wasInCatalogue(node: Node): boolean {
    const { resources, aliases } = this.present;
    return this.present.inCatalogue(resources.itemsNamed(node).at(0) ?? aliases.representative(node));
  }

  isUser(node: Node): boolean {
    return [this.present, this.brought].some(({ users, aliases }) => users.has(aliases.representative(node)));
  }

  publishes(predicate: Node): boolean {
    const { present, brought } = this;
    const isOnlyFetched = () =>
      brought.facts.uses.get(predicate) === 0 && present.facts.uses.get(predicate) > 0 && !this.uses(predicate);
    return isPublished(brought.settings, present.terms.term(predicate), isOnlyFetched);
  }

  marks(): Marks {
    const { present, brought, direct } = this;
    const [stored, staged] = [present, brought].map(({ facts, terms }) =>
      facts.matching(undefined, terms.find(HOLDS_BACK)),
    );
    const isMark = ({ predicate }: StoredQuad) => predicate === HOLDS_BACK;
    const lifted = [...direct.remove].filter(isMark).map((quad) => present.facts.find(quad));
    const staying = this.#remaining(
      stored.filter((row) => !lifted.includes(row)),
      staged,
    );
    return new Marks(present, [...staying.map(([table, row]) => table.quadAt(row)), ...[...direct.add].filter(isMark)]);
  }

  #remaining(presentRows: readonly Row[], stagedRows: readonly Row[]): FactAt[] {
    const { present, brought, reconciliation } = this;
    return [
      ...presentRows
        .filter((row) => present.facts.isLocal(row) && !this.#gone.has(row))
        .map((row): FactAt => [present.facts, row]),
      ...stagedRows.filter((row) => !reconciliation.facts.rejected.has(row)).map((row): FactAt => [brought.facts, row]),
    ];
  }
}
