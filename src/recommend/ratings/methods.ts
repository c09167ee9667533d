import { addTo, memo, sum } from '../../common/collections.js';
import type { PathKind } from '../../knowledge/definitions/path-kind.js';
import type { Feature } from '../../knowledge/index/features/features.js';
import { levelled, supportedGroups } from '../../knowledge/index/interactions/minimum-support.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import { topByWeight } from '../../knowledge/index/tables/top-by-weight.js';
import type { Trace } from '../paths/path.js';
import type { WeightedPath } from '../paths/weighted-path.js';
import { confidenceIn, supportOf } from '../profile/known-interests.js';
import { isRejected, type Profile, type Seed } from '../profile/profile.js';
import type { TaxonomyMatcher } from '../sources/taxonomy-matcher.js';
import { attributeTrace, ownAttributes } from '../sources/traces/attributes.js';
import { alsoChosenTrace, groupTrace } from '../sources/traces/people.js';
import { sharedFactTrace } from '../sources/traces/shared-fact.js';
import type { OwnRating, Raters } from './raters.js';

/** All that is worked out once for one person. */
export interface Asker {
  readonly graph: UserItemGraph;
  readonly profile: Profile;
  readonly own: readonly OwnRating[];
  /** Their interests, where what was learned counts by how far it lies from their usual feedback. */
  readonly interests: () => { readonly matcher: TaxonomyMatcher; readonly usual: number };
}

/** The same, with what is worked out once for one item. */
export interface Question extends Asker {
  readonly item: Node;
  /** Live, from its raters. */
  readonly itemBias: number;
  readonly raters: Raters;
}

/** Before the method's weight. */
export interface RatingPath extends Partial<Pick<WeightedPath, 'anchor' | 'feature'>> {
  readonly weight: number;
  readonly trace: () => Trace;
}

/** One family of paths. Each gives a mean of residuals, shrunk towards zero where it rests on little. */
export interface Method {
  readonly kind: PathKind;
  /** In the blend, before training. */
  readonly usualWeight: number;
  paths(question: Question): RatingPath[];
}

const NEIGHBOURS = 50;
const SHRINKAGE = { userKnn: 0.5, facts: 1.5, audience: 0.3, attribute: 20, itemKnn: 0.5, coRaters: 100 };

/** User → people whose ratings correlate with theirs → item: UserKNN with Pearson correlation (Resnick et al. 1994). */
export const userKnn: Method = {
  kind: 'SIMILAR_TASTE',
  usualWeight: 0.5,
  paths(question) {
    const { graph, item, itemBias, raters } = question;
    const opinions = new Map(raters.people.map(({ node, opinion }) => [node, opinion]));
    const correlated = topByWeight(graph, [...opinions.keys()], (_, n) => raters.people[n].correlation, NEIGHBOURS);
    const closest = levelled(graph.interactions, correlated);
    const weight =
      sum(closest.map((one) => one.weight * ((opinions.get(one.node) ?? 0) - itemBias))) /
      (sum(closest.map((one) => one.weight)) + SHRINKAGE.userKnn);
    const shape = weight < 0 ? 'RATED_LOWER' : 'RATED_HIGHER';
    return [{ weight, trace: () => groupTrace(question, 'ratesAs', shape, item, closest.length) }];
  },
};

/** Rated item → the people who think well of both → item, by the square of the cosine of their fans. */
const sameAudience: Method = {
  kind: 'SIMILAR_TASTE',
  usualWeight: 0.5,
  paths({ graph, profile, item, own, raters: { coRatings, fans } }) {
    const links = own.flatMap(({ seed, residual }) => {
      const count = coRatings.get(seed.item)?.fans ?? 0;
      const likeness = count ** 2 / (fans * Math.max(count, graph.interactions.fans(seed.item)));
      return count > 0 ? [{ seed, residual, count, likeness }] : [];
    });
    const total = sum(links.map(({ likeness }) => likeness)) + SHRINKAGE.audience;
    return links.map(({ seed, residual, count, likeness }) => ({
      weight: (residual * likeness) / total,
      anchor: seed.item,
      trace: () => alsoChosenTrace(graph, profile.user, seed, count, item, true),
    }));
  },
};

/** Rated item → the people who rated both → item: item-based neighbours by the correlation of residuals (Koren 2008). */
const itemKnn: Method = {
  kind: 'SIMILAR_TASTE',
  usualWeight: 0.5,
  paths({ graph, profile, item, own, raters: { coRatings } }) {
    const links = own.flatMap(({ seed, residual }) => {
      const both = coRatings.get(seed.item)?.residuals;
      const likeness = both?.shrunkBy(SHRINKAGE.coRaters) ?? 0;
      return both && likeness > 0 ? [{ seed, residual, count: both.pairs, likeness }] : [];
    });
    const total = sum(links.map(({ likeness }) => likeness)) + SHRINKAGE.itemKnn;
    return links.map(({ seed, residual, count, likeness }) => ({
      weight: (residual * likeness) / total,
      anchor: seed.item,
      trace(): Trace {
        const { steps, wording } = alsoChosenTrace(graph, profile.user, seed, count, item);
        return { steps, wording: { ...wording, shape: 'RATED_ALIKE' } };
      },
    }));
  },
};

/** Rated item → fact ← item, by each fact's term in the cosine of the two. */
export const sameFacts: Method = {
  kind: 'SHARED_FACT',
  usualWeight: 1.4,
  paths({ graph, profile, item, own }) {
    const { features, users } = graph;
    const wanted = new Map(
      [...features.of(item)].filter(
        ([feature]) =>
          !users.has(features.value.get(feature)) && !isRejected(graph, profile, feature) && features.idf(feature) > 0,
      ),
    );
    const shared = own.flatMap(({ seed, residual }) => {
      const byIdentity = new Map<number, { seed: Seed; residual: number; feature: Feature; likeness: number }>();
      features.forEach(seed.item, (feature, strength) => {
        const product = strength * (wanted.get(feature) ?? 0) * features.idf(feature) ** 2;
        if (product === 0) return;
        const path = memo(byIdentity, features.identityOf(feature), () => ({ seed, residual, feature, likeness: 0 }));
        path.likeness += product / (features.norm(seed.item) * features.norm(item));
      });
      return [...byIdentity.values()];
    });
    const total = sum(shared.map(({ likeness }) => likeness)) + SHRINKAGE.facts;
    return shared.map(({ seed, residual, feature, likeness }) => ({
      weight: (residual * likeness) / total,
      anchor: seed.item,
      feature,
      trace: () => sharedFactTrace(graph, profile.user, seed, feature, item),
    }));
  },
};

/** User → attribute → the people who have it and rated the item → item. */
export const sameAttributes: Method = {
  kind: 'SIMILAR_PROFILE',
  usualWeight: 0.7,
  paths(question) {
    const { graph, profile, item, itemBias, raters } = question;
    const mine = ownAttributes(graph, { ...profile, domain: graph.domains.declaredFor(item) });
    const groups = new Map<Feature, { node: Node; strength: number; residual: number }[]>();
    for (const { node, opinion } of mine.size > 0 ? raters.people : []) {
      for (const [feature, strength] of graph.profiles.of(node))
        if (mine.has(feature)) addTo(groups, feature, { node, strength, residual: opinion - itemBias });
    }
    const total = sum([...mine.values()]);
    return Array.from(groups, ([feature, all]) => {
      const members = supportedGroups(graph.interactions, all, ({ node }) => node).flat();
      const lean =
        sum(members.map(({ strength, residual }) => strength * residual)) /
        (sum(members.map(({ strength }) => strength)) + SHRINKAGE.attribute);
      return {
        weight: (lean * (mine.get(feature) ?? 0)) / Math.sqrt(total),
        anchor: graph.profiles.value.get(feature),
        trace(): Trace {
          const { steps, wording } = attributeTrace(question, feature, item, members.length);
          return {
            steps,
            wording: { ...wording, shape: lean < 0 ? 'ATTRIBUTE_RATED_LOWER' : 'ATTRIBUTE_RATED_HIGHER' },
          };
        },
      };
    });
  },
};

/** Taxonomy matching. */
export const concepts: Method = {
  kind: 'INTEREST',
  usualWeight: 0.2,
  paths({ graph, profile, item, interests }) {
    if (graph.features.count(item) === 0 || profile.seeds.size + profile.interests.length === 0) return [];
    const { matcher, usual } = interests();
    const paths: RatingPath[] = [];
    matcher.forEachMatch(item, ({ interest }, share, feature, place) => {
      const worth =
        supportOf(interest) === Infinity ? interest.weight : (interest.weight - usual) * confidenceIn(interest);
      const trace = () => matcher.trace(feature, place, item, worth < 0);
      paths.push({ weight: worth * share, anchor: interest.topic, feature, trace });
    });
    return paths;
  },
};

export const METHODS = [userKnn, sameAudience, sameFacts, sameAttributes, concepts, itemKnn];
