import { Arg, Args, Ctx, FieldResolver, ID, Int, Query, Resolver, Root } from 'type-graphql';
import { RecommendationConnection } from '../schema/connection.type.js';
import { SomePathsArgs } from '../schema/list.args.js';
import { ExplainArgs, PathsArgs, RecommendationsArgs } from '../schema/ranking.args.js';
import {
  Basis,
  Explanation,
  RecommendationPath as PathType,
  RatingPrediction,
  Reason as ReasonType,
  Recommendation as RecommendationType,
} from '../schema/recommendation.type.js';
import { given } from '../src/common/given.js';
import type { List, RankedPage } from '../src/recommend/queries/recommending.js';
import type { RankingRequest } from '../src/recommend/queries/request.js';
import type { Reason } from '../src/recommend/results/reason.js';
import type { RecommendationPath } from '../src/recommend/results/recommendation-path.js';
import type { Recommendation } from '../src/recommend/results/recommendation.js';
import type { ReadContext } from '../src/serve/access/request-context.js';
import { LanguageArg, SAID_IN } from './arguments.js';

@Resolver(() => RecommendationType)
export class RecommendationResolver {
  @Query(() => RecommendationConnection, {
    description: 'Ranks items for a stored user, for a visitor described in the request, or for both together.',
  })
  recommendations(@Ctx() { engine }: ReadContext, @Args(() => RecommendationsArgs) args: RankingRequest) {
    return engine.recommend(given(args));
  }

  @Query(() => Explanation, {
    description: 'Why an item stands where it does in `recommendations`, or why it is absent.',
  })
  explain(@Ctx() { engine }: ReadContext, @Args(() => ExplainArgs) args: ExplainArgs) {
    return engine.explain(args.item, given(args));
  }

  @FieldResolver(() => [ReasonType], {
    description: 'The paths, grouped as a person would say them, best first. All of them together add up to the score.',
  })
  reasons(
    @Root() recommendation: Recommendation,
    @Arg('first', () => Int, { defaultValue: 3, description: 'How many to return, up to 1,000.' }) first: number,
  ) {
    return recommendation.reasons(first);
  }

  @FieldResolver(() => [PathType], {
    description: 'Largest absolute contribution first, after a surprise’s label. Computed only when selected.',
  })
  paths(@Root() recommendation: Recommendation, @Args(() => SomePathsArgs) { first, skip }: SomePathsArgs) {
    return recommendation.paths(first, skip);
  }
}

@Resolver(() => ReasonType)
export class ReasonResolver {
  @FieldResolver(() => String, {
    description: 'Plain text, fit to show as it is: "Directed by Ridley Scott, like Alien, which you liked."',
  })
  sentence(@Root() reason: Reason, @LanguageArg() language?: string): string {
    return reason.sentence(given(language));
  }

  @FieldResolver(() => String, { description: `Of \`sentence\`. ${SAID_IN}` })
  sentenceLanguage(@Root() reason: Reason, @LanguageArg() language?: string): string {
    return reason.sentenceLanguage(given(language));
  }

  @FieldResolver(() => [PathType], { description: 'The proof. Largest absolute contribution first.' })
  paths(@Root() reason: Reason, @Args(() => SomePathsArgs) { first, skip }: SomePathsArgs) {
    return reason.paths(first, skip);
  }
}

@Resolver(() => RatingPrediction)
export class RatingResolver {
  @FieldResolver(() => [PathType], { description: 'Largest absolute contribution first.' })
  paths(@Root() prediction: Pick<Recommendation, 'paths'>, @Args(() => SomePathsArgs) { first, skip }: SomePathsArgs) {
    return prediction.paths(first, skip);
  }
}

@Resolver(() => RecommendationConnection)
export class PageResolver {
  @FieldResolver(() => Basis, { description: 'Which kind of evidence applied.' })
  basis(@Root() page: RankedPage) {
    return page.basis();
  }

  @FieldResolver(() => ID, {
    description: 'New for each list. Send it as `list` with feedback on these items, for `report`.',
  })
  listId(@Root() list: List) {
    return list.listId();
  }
}

@Resolver(() => PathType)
export class PathResolver {
  @Query(() => [PathType], {
    description: 'The most informative connections between any two resources. None passes through a user.',
  })
  paths(@Ctx() { engine }: ReadContext, @Args(() => PathsArgs) args: PathsArgs) {
    return engine.paths(args);
  }

  @FieldResolver(() => String, {
    description: 'Plain text, fit to show: "You liked Alien, also directed by Ridley Scott."',
  })
  sentence(@Root() path: RecommendationPath, @LanguageArg() language?: string): string {
    return path.sentence(given(language));
  }

  @FieldResolver(() => String, { description: `Of \`sentence\`. ${SAID_IN}` })
  sentenceLanguage(@Root() path: RecommendationPath, @LanguageArg() language?: string): string {
    return path.sentenceLanguage(given(language));
  }
}
