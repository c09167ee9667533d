import type { Strategy } from '../../knowledge/definitions/strategy.js';
import { associationRules } from './association-rules.js';
import { crossDomainSvd } from './cross-domain-svd.js';
import { demographic } from './demographic.js';
import { directLinks } from './direct-links.js';
import { ease, easeOnTried } from './ease.js';
import { interestPaths } from './interest-paths.js';
import { latestChoices } from './latest-choices.js';
import { latestFacts } from './latest-facts.js';
import { markovChain } from './markov-chain.js';
import { popularity } from './popularity.js';
import { pureSvd } from './pure-svd.js';
import { recentPopularity } from './recent-popularity.js';
import { reminders } from './reminders.js';
import { repeatConsumption } from './repeat-consumption.js';
import { resourceAllocation } from './resource-allocation.js';
import { resourceContext } from './resource-context.js';
import { rp3beta } from './rp3beta.js';
import { ruleSuggestions } from './rule-suggestions.js';
import { seriesOrder } from './series-order.js';
import { social } from './social.js';
import type { Source } from './source.js';
import { taxonomyMatching } from './taxonomy-matching.js';
import { textAnnotation } from './text-annotation.js';
import { textSimilarity } from './text-similarity.js';
import { tfIdf } from './tf-idf.js';
import { transitionSvd } from './transition-svd.js';
import { trending } from './trending.js';

/** The blend's units, each with its worth before training. Sources that say much the same feed the same one. */
export const UNITS = { interests: 1, facts: 1, links: 0.5, taste: 1.2, people: 0.7, popularity: 0.4 };
export type Unit = keyof typeof UNITS;

export interface Registration {
  readonly source: Source;
  /** In AUTO before training: the unit that it feeds, and the total that counts as 1 there. Without one, AUTO leaves it out. */
  readonly auto?: readonly [unit: Unit, typical: number];
  /** The named strategies that add its paths up at their raw weights. */
  readonly strategies?: readonly Strategy[];
  /** Whether it counts in "more like this", which is about the item and not about a person. */
  readonly isOfItems?: boolean;
  /** Whether it counts where there is a cart to complete. What finds more of the same does not. */
  readonly isOfCarts?: boolean;
  /** Whether its weight is the same for every item, so that more of it is always better. Ranking relies on that for popularity. */
  readonly isUngated?: boolean;
}

/** Popularity comes last. Where two sources find the same path, the first one words it. */
export const REGISTRY: readonly Registration[] = [
  { source: interestPaths, auto: ['interests', 0.2], strategies: ['INTEREST_PATHS'] },
  { source: textAnnotation, auto: ['interests', 0.2], strategies: ['INTEREST_PATHS'] },
  { source: taxonomyMatching, strategies: ['TAXONOMY'] },
  { source: tfIdf, strategies: ['CONTENT'] },
  { source: resourceAllocation, auto: ['facts', 0.12], isOfItems: true },
  { source: textSimilarity, auto: ['facts', 0.5], strategies: ['CONTENT'], isOfItems: true },
  { source: directLinks, auto: ['links', 0.3], strategies: ['CONTENT'], isOfItems: true },
  { source: ruleSuggestions, auto: ['links', 0.1], strategies: ['CONTENT'], isOfItems: true, isOfCarts: true },
  { source: latestFacts, auto: ['facts', 0.2] },
  { source: seriesOrder, auto: ['links', 0.01], strategies: ['CONTENT'], isOfItems: true },
  { source: associationRules, auto: ['taste', 0.002], isOfCarts: true },
  { source: repeatConsumption, auto: ['taste', 0.003], strategies: ['AGAIN'], isOfCarts: true },
  { source: reminders, auto: ['taste', 0.02], isOfCarts: true },
  { source: markovChain, auto: ['taste', 0.03] },
  { source: transitionSvd, auto: ['taste', 0.03] },
  { source: ease, auto: ['taste', 0.06], strategies: ['COLLABORATIVE'], isOfItems: true, isOfCarts: true },
  { source: rp3beta, auto: ['taste', 0.04], strategies: ['COLLABORATIVE'], isOfItems: true, isOfCarts: true },
  { source: easeOnTried, auto: ['taste', 0.15], isOfItems: true },
  { source: pureSvd, auto: ['taste', 0.07] },
  { source: crossDomainSvd, auto: ['taste', 0.07] },
  { source: resourceContext, strategies: ['RESOURCE_CONTEXT'] },
  { source: demographic, auto: ['people', 0.06], strategies: ['DEMOGRAPHIC'] },
  { source: social, auto: ['people', 0.1] },
  { source: trending, strategies: ['TRENDING'] },
  { source: latestChoices, auto: ['popularity', 1], isOfCarts: true },
  { source: recentPopularity, auto: ['popularity', 0.3], isOfCarts: true, isUngated: true },
  {
    source: popularity,
    auto: ['popularity', 3],
    strategies: ['POPULAR'],
    isOfItems: true,
    isOfCarts: true,
    isUngated: true,
  },
];
