import { reachable } from '../../common/collections.js';
import type { Term } from '../rdf/term.js';
import type { Effect } from './derived.js';
import type { FeatureExtractor } from './features/feature-extractor.js';
import type { Aliases } from './identity/aliases.js';
import type { Variants } from './identity/variants.js';
import type { Node } from './tables/dictionary.js';
import type { NodeTriple, Statements } from './tables/statements.js';

interface Inputs extends Statements {
  readonly aliases: Aliases;
  readonly variants: Variants;
  readonly extractor: FeatureExtractor;
}

const endsOf = ({ subject, object }: NodeTriple) => [subject, object];

/** The facts and events that one write added or removed, and the nodes that this has a bearing on. */
export class GraphChange {
  /** Those with other aliases or another product than before. The indexes of both fill it in. */
  readonly relinked = new Set<Node>();
  /** Those that joined or left the items or the users. Membership fills it in. */
  readonly moved = new Set<Node>();
  #touched?: Set<Node>;
  #described?: Node[];
  #redescribed?: Set<Node>;

  constructor(
    private readonly graph: Inputs,
    readonly facts: readonly NodeTriple[],
    readonly events: readonly (NodeTriple & { readonly order: Node })[],
    readonly hasNewRatingScale: boolean,
  ) {}

  factsBy(iri: Term): NodeTriple[] {
    const predicate = this.graph.terms.find(iri);
    return this.facts.filter((fact) => fact.predicate === predicate);
  }

  get endsOfFacts(): Node[] {
    return this.facts.flatMap(endsOf);
  }

  /** All that the write mentions or relinks. */
  get touched(): Set<Node> {
    return (this.#touched ??= this.withRepresentatives([
      ...this.relinked,
      ...this.endsOfFacts,
      ...this.events.flatMap(endsOf),
    ]));
  }

  /** Those whose own facts read differently. That includes what points to a relinked node or to a new annotation. */
  get described(): Node[] {
    if (this.#described) return this.#described;
    const { facts, extractor } = this.graph;
    const annotations = this.facts.filter(({ predicate }) => extractor.isStrength(predicate));
    const pointing = [...this.relinked, ...annotations.map(({ subject }) => subject)].flatMap((target) =>
      facts.byObject.rows(target).map((row) => facts.subject.get(row)),
    );
    return (this.#described = [...this.relinked, ...pointing, ...this.facts.map(({ subject }) => subject)]);
  }

  /** Those whose features may differ. */
  get redescribed(): Set<Node> {
    const { variants, extractor } = this.graph;
    return (this.#redescribed ??= variants.withKin([...this.moved, ...extractor.dependents(this.described)]));
  }

  /** These nodes, with their representatives and their products. */
  withRepresentatives(nodes: Iterable<Node>): Set<Node> {
    const { aliases, variants } = this.graph;
    return reachable(nodes, (node) => [...aliases.representatives(node), variants.productOf(node)]);
  }

  /** Adds to one of the sets that the indexes fill in, and tells what that means for the index. */
  note(set: 'relinked' | 'moved', nodes: readonly Node[]): Effect {
    for (const node of nodes) this[set].add(node);
    return nodes.length > 0 ? 'changed' : 'unchanged';
  }
}
