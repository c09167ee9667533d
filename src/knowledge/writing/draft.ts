import { memo } from '../../common/collections.js';
import { DIRECT, type Change, type StoredQuad, type WriteResult } from '../definitions/change.js';
import { feedbackTriple, type FeedbackEvent } from '../definitions/feedback.js';
import { settingQuad, type Section } from '../definitions/settings/quads.js';
import { Settings, type SettingsSection } from '../definitions/settings/settings.js';
import { MUTATIONS, sourceGraph } from '../definitions/source.js';
import type { GraphIndex } from '../index/graph-index.js';
import type { Graph } from '../index/graph.js';
import type { Node } from '../index/tables/dictionary.js';
import type { QuadTable } from '../index/tables/quad-table.js';
import type { Row } from '../index/tables/row-index.js';
import type { Tables } from '../index/tables/tables.js';
import { storable, type Term, type Triple } from '../rdf/term.js';

/** A change in the making. It reads the current state, and alters nothing. */
export class Draft {
  readonly tables: Tables;
  readonly #removedFacts = new Set<Row>();
  readonly #removedEvents = new Set<Row>();
  /** By subject and predicate, then by object and graph. */
  readonly #addedFacts = new Map<string, Map<Term, StoredQuad>>();
  readonly #addedEvents: StoredQuad[] = [];
  readonly #settings = new Map<Section, Map<string, string | undefined>>();

  constructor(private readonly index: GraphIndex) {
    this.tables = index.tables;
  }

  get graph(): Graph {
    return this.index.graph;
  }

  addFact({ subject, predicate, object }: Triple, source = MUTATIONS, originalGraph = ''): void {
    for (const term of [subject, predicate, object]) storable(term);
    const quad = { subject, predicate, object, graph: sourceGraph(source, originalGraph), generation: DIRECT };
    const stored = this.tables.facts.find(quad);
    if (stored) this.#removedFacts.delete(stored);
    else memo(this.#addedFacts, `${subject} ${predicate}`, () => new Map()).set(`${object} ${quad.graph}`, quad);
  }

  /** A conclusion goes only with its premises. */
  removeFacts(rows: Iterable<Row>): void {
    for (const row of rows) if (!this.tables.facts.isInferred(row)) this.#removedFacts.add(row);
  }

  /** Leaves the subject with these values of the property and no others, whatever local source stated them. */
  replaceValues(subject: Term, predicate: Term, objects: readonly Term[], source: string): void {
    const { facts, terms } = this.tables;
    const wanted = new Set(objects);
    const stored = facts
      .from(terms.find(subject), this.tables.vocabulary(predicate))
      .filter((row) => !facts.isFetched(row));
    this.removeFacts(stored.filter((row) => !wanted.has(terms.term(facts.object.get(row)))));
    this.#addedFacts.delete(`${subject} ${predicate}`);
    for (const object of objects) this.addFact({ subject, predicate, object }, source);
  }

  /** Replaces the event's other versions. */
  putEvent(event: FeedbackEvent): void {
    const { events, terms } = this.tables;
    const graph = sourceGraph(MUTATIONS);
    const versions = events.replacedBy(event);
    this.removeEvents(versions.filter((row) => !events.holds(row, event)));
    if (versions.some((row) => events.holds(row, event) && events.graph.get(row) === terms.find(graph))) return;
    this.#addedEvents.push({ ...feedbackTriple(event), graph, generation: DIRECT });
  }

  removeEvents(rows: Iterable<Row>): void {
    for (const row of rows) this.#removedEvents.add(row);
  }

  /** Undefined takes the setting away. */
  set(section: Section, key: string, value: string | undefined): void {
    if (value !== undefined) settingQuad({ section, key, value: storable(value) });
    memo(this.#settings, section, () => new Map()).set(storable(key), value);
  }

  /** As it will be. */
  entry(section: Section, key: string): string | undefined {
    const written = this.#settings.get(section);
    return written?.has(key) ? written.get(key) : this.tables.entriesIn(section).get(key);
  }

  /** These sections as they will be, or undefined where none of them is written. */
  nextSettings(...sections: SettingsSection[]): Settings | undefined {
    if (!sections.some((section) => this.#settings.has(section))) return undefined;
    const next = new Settings();
    for (const section of sections)
      for (const [key, value] of new Map([
        ...this.tables.settings.section(section),
        ...(this.#settings.get(section) ?? []),
      ]))
        if (value !== undefined) next.set({ section, key, value });
    return next;
  }

  /** A thing's own node and its aliases, in the present state. */
  namesOf(term: Term): readonly Node[] {
    const node = this.graph.nodeOf(term);
    return node ? this.graph.aliases.names(node) : [];
  }

  /** How many more events and facts a user will have than now, under any of their names. */
  growthOf(user: Term): Record<'events' | 'facts' | 'merges', number> {
    const { facts, events, terms } = this.tables;
    const names = new Set([user, ...this.namesOf(user).map((node) => terms.term(node))]);
    const added = (quads: readonly StoredQuad[]) => quads.filter(({ subject }) => names.has(subject)).length;
    const removed = (table: QuadTable, rows: Iterable<Row>) =>
      [...rows].filter((row) => names.has(terms.term(table.subject.get(row)))).length;
    return {
      events: added(this.#addedEvents) - removed(events, this.#removedEvents),
      facts: added(this.#factsToAdd) - removed(facts, this.#removedFacts),
      merges: [...(this.#settings.get('merged')?.values() ?? [])].filter((into) => into && names.has(into)).length,
    };
  }

  get #factsToAdd(): StoredQuad[] {
    return [...this.#addedFacts.values()].flatMap((quads) => [...quads.values()]);
  }

  finish(): { change: Change; result: WriteResult } {
    const { facts, events } = this.tables;
    const remove = [
      ...Array.from(this.#removedFacts, (row) => facts.quadAt(row)),
      ...Array.from(this.#removedEvents, (row) => events.quadAt(row)),
    ];
    const add = [...this.#factsToAdd, ...this.#addedEvents];
    const result = { added: add.length, removed: remove.length };
    for (const [section, entries] of this.#settings) {
      for (const [key, value] of entries) {
        const stored = this.tables.entriesIn(section).get(key);
        if (stored === value) continue;
        if (stored !== undefined) remove.push(settingQuad({ section, key, value: stored }));
        if (value !== undefined) add.push(settingQuad({ section, key, value }));
      }
    }
    return { change: { remove, add }, result };
  }
}
