import { memo } from '../../common/collections.js';
import { isOverdue } from '../../common/scheduling/deadline.js';
import type { Strategy } from '../../knowledge/definitions/strategy.js';
import { hasOrders } from '../../knowledge/index/interactions/purchases.js';

import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Boost } from '../profile/boost.js';
import { focusOf, type Profile } from '../profile/profile.js';
import { faded, ledByRequest, shortened } from '../profile/recency.js';
import { groupBoosts } from '../profile/rules.js';
import { ItemBiases } from '../ratings/baseline.js';
import { Predictor } from '../ratings/predictor.js';
import { ScoringContext } from '../sources/context.js';
import { Workspace } from '../sources/workspace.js';
import {
  autoBlend,
  cartBlend,
  companionsBlend,
  rawBlend,
  similarityBlend,
  untrainedParameters,
  type Blend,
} from './blend/blend.js';
import type { PlacedModel } from './placed-model.js';
import { Ranking } from './ranking.js';
import { Scratch } from './sinks.js';

/** A list that begins after its request's time is up starts from no more than these. */
const SEEDS_WHEN_OVERDUE = 12;

/** A model, or the lack of one, ready to rank and to predict with. It never changes: a new model makes a new recommender. */
export class Recommender {
  readonly #blends = new Map<Strategy, Blend>();
  readonly #auto: Record<'person' | 'item' | 'product' | 'cart' | 'companions', Blend>;
  readonly #biases: ItemBiases;
  readonly workspace = new Workspace();
  readonly #scratch = new Scratch();

  constructor(private readonly model: PlacedModel) {
    const { sources, blend, groupNames, ratings } = model;
    const person = autoBlend(groupNames, sources ? blend : { parameters: untrainedParameters(), ...blend });
    this.#auto = {
      person,
      item: similarityBlend(groupNames, false),
      product: similarityBlend(groupNames, true),
      cart: cartBlend(person),
      companions: companionsBlend(groupNames),
    };
    this.#biases = new ItemBiases(ratings);
  }

  ranking(
    graph: UserItemGraph,
    profile: Profile,
    strategy: Strategy = 'AUTO',
    requested: readonly Boost[] = [],
  ): Ranking {
    const { halfLife } = this.model;
    const isBlended = strategy === 'AUTO' || strategy === 'NEW';
    // A named strategy has no popularity to fall back on, so with fewer seeds its list could be empty.
    const walked = isBlended && isOverdue() ? shortened(graph, profile, SEEDS_WHEN_OVERDUE) : profile;
    const context = new ScoringContext(graph, ledByRequest(faded(graph, walked, halfLife)), this.workspace, this.model);
    const asked = isBlended ? this.#autoBlendFor(context) : memo(this.#blends, strategy, () => rawBlend(strategy));
    const { blend, walks } = this.#walksUnder(asked, context);
    const boosts = strategy === 'POPULAR' ? requested : requested.concat(groupBoosts(context));
    return new Ranking(context, blend, walks, boosts, this.#scratch);
  }

  predictor(graph: UserItemGraph, profile: Profile): Predictor {
    return new Predictor(graph, profile, this.#biases);
  }

  #walksUnder(blend: Blend, context: ScoringContext): Pick<Ranking, 'blend' | 'walks'> {
    const { sources, fallback } = blend;
    const walks = sources.map((source) =>
      source && !context.profile.rejectedKinds.has(source.kind)
        ? source.walk(context, this.model.sources?.[source.name])
        : undefined,
    );
    const isServed =
      !fallback || sources.some((source, n) => source && walks[n] && fallback.without.includes(source.kind));
    return isServed ? { blend, walks } : this.#walksUnder(fallback.blend, context);
  }

  #autoBlendFor({ graph, profile }: ScoringContext): Blend {
    const hasCart = profile.cart.length > 0;
    if (!focusOf(profile)) return this.#auto[hasCart ? 'cart' : 'person'];
    return this.#auto[hasCart ? 'companions' : hasOrders(graph) ? 'product' : 'item'];
  }
}
