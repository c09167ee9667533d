import { isDeepStrictEqual } from 'node:util';
import { atOnce, type Work } from '../../common/scheduling/pacing.js';
import type { Change, StoredQuad } from '../definitions/change.js';
import { feedbackOf, isFeedback } from '../definitions/feedback.js';
import { isBookkeeping } from '../definitions/settings/bookkeeping.js';
import { settingOf, SETTINGS_GRAPH, type Section } from '../definitions/settings/quads.js';
import { INFERRED_GRAPH, isFetchedGraph } from '../definitions/source.js';
import { rdfs } from '../rdf/vocabulary.js';
import { GraphChange } from './graph-change.js';
import { Graph } from './graph.js';
import { ratingScaleOf } from './interactions/scales.js';
import { Tables } from './tables/tables.js';

/** Past this many quads in one change, reading the tables anew is the quicker way. */
export const MAX_INCREMENTAL = 20_000;

/** A structure in which less than this share has changed is handed over with its changes. */
const WORTH_SHARING = 1 / 32;

export const INDEXED_SECTIONS: readonly Section[] = ['itemClass', 'userClass', 'role', 'attribute', 'chain', 'domain'];

/** The record in memory. Every query reads this, and never the disk. */
export class GraphIndex {
  #tables: Tables;
  #graph?: Graph;

  constructor(tables = new Tables(), graph?: Graph) {
    this.#tables = tables;
    this.#graph = graph;
  }

  /** Both are good until the next change: ask again rather than keep them. The dictionary always stays. */
  get tables(): Tables {
    return this.#tables;
  }

  get graph(): Graph {
    return (this.#graph ??= atOnce(Graph.of(this.tables)));
  }

  /** The graph, if that needs no long work. */
  get warmGraph(): Graph | undefined {
    return this.#graph?.isWarm ? this.#graph : undefined;
  }

  /** Reads other tables aside, while queries go on with the present ones. Nothing may write meanwhile. */
  *switchTo(tables: Tables): Work {
    const graph = yield* Graph.of(tables);
    if (this.warmGraph) yield* graph.warmUp();
    this.#tables = tables;
    this.#graph = graph;
  }

  /** Builds the indexes that requests need, where a change has dropped any. Nothing may write meanwhile. */
  *warmUp(): Work {
    const graph = this.#graph ?? (yield* Graph.of(this.#tables));
    yield* (this.#graph ??= graph).warmUp();
  }

  /**
   * The graph's parts for other threads, as they are in the last step of this work. Writes may go on until then. Their
   * bulk is in shared memory, where this thread reads it too.
   */
  *share(): Work<unknown[]> {
    for (let graph; graph !== this.graph;) {
      graph = this.graph;
      for (const structure of graph.shareables)
        if (structure.ownBytes > WORTH_SHARING * structure.sharedBytes) yield* structure.share();
    }
    return this.graph.parts('thread');
  }

  apply({ remove, add }: Change): void {
    const { tables } = this;
    const scale = ratingScaleOf(tables);
    const changed: Record<'facts' | 'events' | 'settings', StoredQuad[]> = { facts: [], events: [], settings: [] };
    const note = (quad: StoredQuad) => {
      if (!this.#graph) return;
      if (this.#changesEveryIndex(this.#graph, quad) || changed.facts.length + changed.events.length > MAX_INCREMENTAL)
        this.#graph = undefined;
      else if (quad.graph !== SETTINGS_GRAPH) changed[isFeedback(quad) ? 'events' : 'facts'].push(quad);
      else if (!isBookkeeping(settingOf(quad).section)) changed.settings.push(quad);
    };
    for (const quad of remove) {
      tables.remove(quad);
      note(quad);
    }
    for (const quad of add) {
      tables.add(quad);
      note(quad);
    }
    if (!this.#graph) return;
    const { terms } = tables;
    const nodesOf = ({ subject, predicate, object }: StoredQuad) => ({
      subject: terms.find(subject),
      predicate: terms.find(predicate),
      object: terms.find(object),
    });
    const facts = changed.facts.map(nodesOf);
    const events = changed.events.map((quad) => ({
      ...nodesOf(quad),
      order: tables.events.numberOf(feedbackOf(quad).order),
    }));
    this.#graph.caches.follow(
      (['facts', 'events', 'settings'] as const).filter((table) => changed[table].length > 0),
      new GraphChange(this.#graph, facts, events, !isDeepStrictEqual(scale, ratingScaleOf(tables))),
    );
  }

  #changesEveryIndex({ classes, terms }: Graph, quad: StoredQuad): boolean {
    if (quad.graph === SETTINGS_GRAPH) return INDEXED_SECTIONS.includes(settingOf(quad).section);
    if (quad.predicate !== rdfs('subClassOf') || isFetchedGraph(quad.graph) || quad.graph === INFERRED_GRAPH)
      return false;
    return classes.has(terms.find(quad.object)) || this.tables.settings.get('userClasses').length > 0;
  }
}
