import { memo, reachable } from '../../../common/collections.js';
import { pathOf } from '../../definitions/category.js';
import { namesConcept, namesSubject } from '../../naming/property-words.js';
import { plainIri } from '../../rdf/ids.js';
import { isLiteral, textOf } from '../../rdf/term.js';
import { isBand } from '../features/bands.js';
import type { Feature, Features } from '../features/features.js';
import type { Relation, Roles } from '../features/roles.js';
import type { Aliases } from '../identity/aliases.js';
import { NONE, type Node } from '../tables/dictionary.js';
import type { Statements } from '../tables/statements.js';
import type { Hierarchy, TopicLink } from './hierarchy.js';

const DEEPEST = 12;

/** The hierarchy read as levels of concepts. It lasts as long as the hierarchy does. */
export class Taxonomy {
  readonly #levels = new Map<Node, number>();
  readonly #ancestors = new Map<Node, Node[]>();
  readonly #concepts = new Map<Feature, boolean>();

  constructor(
    private readonly graph: { tables: Statements; aliases: Aliases; roles: Roles; features: Features },
    readonly hierarchy: Hierarchy,
  ) {}

  /** A text stands for the plain id of the same name. */
  conceptOf(value: Node): Node {
    const { tables, aliases } = this.graph;
    const term = tables.terms.term(value);
    const twin = isLiteral(term) ? tables.terms.find(plainIri('resource', pathOf(textOf(term)).join(' > '))) : NONE;
    return aliases.canonical(tables.mentions(twin) ? twin : value);
  }

  /** The concept itself, and the texts that stand for it. */
  valuesOf(concept: Node): Node[] {
    const { aliases, features } = this.graph;
    const { terms } = this.graph.tables;
    return [
      ...new Set([concept, ...aliases.names(concept).flatMap((name) => features.valuesCalled(terms.term(name)))]),
    ];
  }

  isConcept(feature: Feature): boolean {
    return this.#concepts.get(feature) ?? this.#classify(feature);
  }

  #classify(feature: Feature): boolean {
    const { roles, features } = this.graph;
    const { terms } = this.graph.tables;
    return memo(this.#concepts, feature, () => {
      const propertyPath = features.propertyPath.get(feature);
      const value = features.value.get(feature);
      const isPlaced = this.hierarchy
        .linksOf(this.conceptOf(value))
        .some(
          ({ relation, fact }) =>
            relation === 'narrower' || !namesSubject(roles.words(this.graph.tables.facts.predicate.get(fact))),
        );
      return !isBand(terms.term(value)) && (namesConcept(roles.words(propertyPath)) || isPlaced);
    });
  }

  toward(concept: Node, relation: Relation): TopicLink[] {
    return this.hierarchy.linksOf(concept).filter((link) => link.relation === relation);
  }

  waysUp(concept: Node): TopicLink[] {
    return [...this.toward(concept, 'broader'), ...this.toward(concept, 'same')];
  }

  /** The concept, and all that those ways lead to. */
  ancestorsOf(concept: Node): readonly Node[] {
    return memo(this.#ancestors, concept, () => [
      ...reachable([concept], (below) => this.waysUp(below).map(({ to }) => to)),
    ]);
  }

  /** 1 for a root, by the shortest way up. In a cycle that has no root, 2. */
  levelOf(concept: Node): number {
    return memo(this.#levels, concept, () => {
      const seen = new Set([concept]);
      for (let level = 1, layer = [concept]; layer.length > 0; level++) {
        const parents = layer.map((one) => this.toward(one, 'broader'));
        if (level === DEEPEST || parents.some(({ length }) => length === 0)) return level;
        layer = parents
          .flat()
          .map(({ to }) => to)
          .filter((parent) => !seen.has(parent) && seen.add(parent));
      }
      return 2;
    });
  }
}
