import { memo } from '../../common/collections.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { TopicLink } from '../../knowledge/index/taxonomy/hierarchy.js';
import { factStep, mainPredicate, reversed, stepsOut, type Trace } from '../paths/path.js';
import { stepsToInterest, type KnownInterest, type KnownInterests } from '../profile/known-interests.js';
import { isRejected, type Profile } from '../profile/profile.js';

// After Codina and Ceccaroni (2010), whose slides give one step. docs/taxonomies.md states our rule for several.

const MAX_STEPS = 12;
/** About what is left of a match one level down. */
const NARROWER_SHARE = 0.7;

/** An interest that an annotation matches, and the way up to it. */
interface InterestMatch {
  readonly interest: KnownInterest;
  readonly similarity: number;
  readonly way: readonly { readonly from: Node; readonly link: TopicLink }[];
}

/** Matches items' annotations against some interests. */
export class TaxonomyMatcher {
  readonly #matches = new Map<Feature, InterestMatch[]>();
  readonly #byValue = new Map<Node, KnownInterest>();

  constructor(
    private readonly context: { graph: UserItemGraph; profile: Profile },
    private readonly known: KnownInterests,
  ) {
    for (const interest of known.values())
      for (const value of context.graph.taxonomy.valuesOf(interest.topic))
        this.#byValue.set(value, known.get(value) ?? interest);
  }

  /** With what the match's interest is multiplied by, and its place among those of the feature. */
  forEachMatch(
    item: Node,
    visit: (match: InterestMatch, share: number, feature: Feature, place: number) => void,
  ): void {
    const { features, taxonomy } = this.context.graph;
    let relevance = 0;
    features.forEach(item, (feature, strength) => {
      if (this.#matchesOf(feature).length > 0 || taxonomy.isConcept(feature)) relevance += strength;
    });
    features.forEach(item, (feature, strength) => {
      const matches = this.#matchesOf(feature);
      matches.forEach((match, n) =>
        visit(match, (match.similarity * strength) / relevance / matches.length, feature, n),
      );
    });
  }

  /** The features at or below the interests, the nearest first, each with roughly its worth. */
  *featuresBelow(interests: readonly KnownInterest[]): Generator<{ feature: Feature; weight: number }> {
    const { taxonomy, features } = this.context.graph;
    const concepts = new Map(interests.map(({ topic, weight }) => [topic, weight]));
    for (const [concept, weight] of concepts) {
      for (const value of taxonomy.valuesOf(concept))
        for (const feature of features.withValue(value)) yield { feature, weight };
      for (const { to, relation } of taxonomy.hierarchy.linksOf(concept))
        if ((relation === 'narrower' || relation === 'same') && !concepts.has(to))
          concepts.set(to, NARROWER_SHARE * weight);
    }
  }

  /** A perfect match, or else on each way up the nearest interest. */
  #matchesOf(feature: Feature): InterestMatch[] {
    return this.#matches.get(feature) ?? memo(this.#matches, feature, () => this.#match(feature));
  }

  #match(feature: Feature): InterestMatch[] {
    const { graph, profile } = this.context;
    const value = graph.features.value.get(feature);
    if (isRejected(graph, profile, feature)) return [];
    const perfect = this.#byValue.get(value);
    if (perfect) return [{ interest: perfect, similarity: 1, way: [] }];
    const concept = graph.taxonomy.conceptOf(value);
    if (graph.items.has(concept)) return [];
    // Most annotations have no interest above them, which is quicker to see than the way to one.
    return graph.taxonomy.ancestorsOf(concept).some((ancestor) => this.known.has(ancestor)) ? this.#climb(concept) : [];
  }

  #climb(concept: Node): InterestMatch[] {
    const { profile } = this.context;
    const { taxonomy, settings, terms } = this.context.graph;
    const matches: InterestMatch[] = [];
    const seen: Set<Node> = new Set();
    const stopsOf = ({ way }: Pick<InterestMatch, 'way'>) => way.map(({ from }) => from);
    let layer: (Omit<InterestMatch, 'interest'> & { node: Node })[] = [{ node: concept, similarity: 1, way: [] }];
    for (let steps = 0; steps <= MAX_STEPS && layer.length > 0; steps++) {
      layer.sort((a, b) => b.similarity - a.similarity || terms.compareLists(stopsOf(a), stopsOf(b)));
      layer = layer.flatMap(({ node, similarity, way }) => {
        if (seen.has(node) || profile.rejected.has(node)) return [];
        seen.add(node);
        const interest = this.known.get(node);
        if (interest) matches.push({ interest, similarity, way });
        const factorOf = ({ relation }: TopicLink) =>
          relation === 'same' ? 1 : 1 - settings.levelDiscount(taxonomy.levelOf(node));
        return (interest ? [] : taxonomy.waysUp(node)).map((link) => ({
          node: link.to,
          similarity: similarity * factorOf(link),
          way: [...way, { from: node, link }],
        }));
      });
    }
    return matches;
  }

  trace(feature: Feature, place: number, item: Node, isAgainst: boolean): Trace {
    const { interest, way } = this.#matchesOf(feature)[place];
    const { graph, profile } = this.context;
    const value = way.at(0)?.from ?? interest.topic;
    const annotation = stepsOut(graph, item, graph.features.extracted(item, feature).facts, value);
    const up = way.map(({ from, link }) => factStep(graph, link.fact, from, link.to, link.inverse));
    const isPerfect = way.every(({ link }) => link.relation === 'same');
    const cause = (
      {
        stated: ['INTEREST', 'DISINTEREST'],
        learned: ['LEARNED_INTEREST', 'LEARNED_DISINTEREST'],
        inferred: ['INFERRED_INTEREST', 'INFERRED_DISINTEREST'],
      } as const
    )[interest.basis][Number(isAgainst)];
    return {
      steps: [...stepsToInterest(graph, profile.user, interest), ...reversed([...annotation, ...up])],
      wording: {
        shape: isPerfect ? 'INTEREST' : 'NARROWER_INTEREST',
        cause,
        seed: interest.topic,
        predicate: mainPredicate(graph, annotation),
        value,
        item,
      },
    };
  }
}
