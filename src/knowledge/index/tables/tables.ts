import { memo } from '../../../common/collections.js';
import type { StoredQuad } from '../../definitions/change.js';
import { feedbackOf, isFeedback } from '../../definitions/feedback.js';
import { Bookkeeping, isBookkeeping, READ_SECTIONS } from '../../definitions/settings/bookkeeping.js';
import {
  settingOf,
  settingQuad,
  SETTINGS_GRAPH,
  type Section,
  type Setting,
} from '../../definitions/settings/quads.js';
import type { Sections } from '../../definitions/settings/sections.js';
import { Settings } from '../../definitions/settings/settings.js';
import { isEnrichment, readSourceGraph } from '../../definitions/source.js';
import type { Term } from '../../rdf/term.js';
import { spellingsOf } from '../../rdf/vocabulary.js';
import type { Archive } from './archive.js';
import { BitSet } from './bit-set.js';
import { Dictionary, type Node } from './dictionary.js';
import { EventTable } from './event-table.js';
import { FactTable } from './fact-table.js';
import type { Row } from './row-index.js';
import type { Statements } from './statements.js';

/** The record's quads in memory, with nothing derived from them. */
export class Tables implements Statements {
  readonly settings = new Settings();
  readonly bookkeeping = new Bookkeeping();
  /** By graph. Every step that is shown asks for one. */
  readonly #origins = new Map<Node, ReturnType<typeof readSourceGraph>>();

  constructor(
    readonly terms = new Dictionary(),
    readonly facts = new FactTable(terms),
    public events = new EventTable(terms),
  ) {}

  get statementCount(): number {
    return this.facts.statedSize + this.events.size;
  }

  add(quad: StoredQuad): void {
    if (quad.graph === SETTINGS_GRAPH) this.setEntry(settingOf(quad));
    else if (isFeedback(quad)) this.events.add(feedbackOf(quad), quad.graph, quad.generation);
    else this.facts.add(quad);
  }

  remove(quad: StoredQuad): void {
    if (quad.graph === SETTINGS_GRAPH) return this.#holderOf(settingOf(quad).section).unset(settingOf(quad));
    const table = isFeedback(quad) ? this.events : this.facts;
    const row = table.find(quad);
    if (row) table.remove(row);
  }

  /** Those of the settings and of the bookkeeping, which are stored alike. */
  entries(): Setting[] {
    return [...this.settings.all(), ...this.bookkeeping.all()];
  }

  entriesIn(section: Section): ReadonlyMap<string, string> {
    return this.#holderOf(section).section(section);
  }

  setEntry(entry: Setting): void {
    this.#holderOf(entry.section).set(entry);
  }

  #holderOf(section: Section): Sections<Section> {
    return isBookkeeping(section) ? this.bookkeeping : this.settings;
  }

  *quads(): Generator<StoredQuad> {
    for (const setting of this.entries()) yield settingQuad(setting);
    for (const row of this.facts.rows()) if (!this.facts.isInferred(row)) yield this.facts.quadAt(row);
    for (const row of this.events.rows()) yield this.events.quadAt(row);
  }

  mentions(node: Node): boolean {
    const { facts, events } = this;
    return (
      facts.bySubject.count(node) +
        facts.byObject.count(node) +
        events.bySubject.count(node) +
        events.byObject.count(node) >
      0
    );
  }

  knows(node: Node): boolean {
    return this.mentions(node) || this.facts.uses.get(node) > 0;
  }

  vocabulary(...iris: Term[]): Node[] {
    return iris.flatMap(spellingsOf).map((iri) => this.terms.intern(iri));
  }

  documentOf(fact: Row): string | undefined {
    const { source, originalGraph } = this.#originOf(this.facts.graph.get(fact));
    return (isEnrichment(source) && originalGraph) || undefined;
  }

  sourceOf(graph: Node): string {
    return this.#originOf(graph).source;
  }

  #originOf(graph: Node): ReturnType<typeof readSourceGraph> {
    return this.#origins.get(graph) ?? memo(this.#origins, graph, () => readSourceGraph(this.terms.term(graph)));
  }

  get usedNodes(): BitSet {
    const used = new BitSet(this.facts.predicates);
    for (const table of [this.facts, this.events])
      for (const row of table.rows()) for (const node of table.nodesAt(row)) used.add(node);
    return used;
  }

  /** For a file, give the nodes that are in use. Another thread gets only the bookkeeping that ranking reads. */
  transfer(archive: Archive, used?: BitSet): void {
    this.terms.transfer(archive, used);
    archive.keepAll(this.facts, this.events);
    const read = READ_SECTIONS.flatMap((section) =>
      Array.from(this.bookkeeping.section(section), ([key, value]): Setting => ({ section, key, value })),
    );
    const entries = archive.keep(used ? this.entries() : [...this.settings.all(), ...read]);
    if (archive.isReading) for (const entry of entries) this.setEntry(entry);
  }
}
