import { Arg, Args, Ctx, FieldResolver, Int, Query, Resolver, Root } from 'type-graphql';
import { RecommendationConnection } from '../schema/connection.type.js';
import { ExplainArgs, PathsArgs, RecommendationsArgs } from '../schema/ranking.args.js';
import {
  Explanation,
  Recommendation as RecommendationType,
  RecommendationPath as PathType,
} from '../schema/recommendation.type.js';
import type { Recommendation, RecommendationPath } from '../src/engine/recommendation.js';
import { given, LanguageArg, type Context } from './arguments.js';

@Resolver(() => RecommendationType)
export class RecommendationResolver {
  @Query(() => RecommendationConnection, {
    description: 'Ranks items for a stored user, for a visitor described in the request, or for both together.',
  })
  recommendations(@Ctx() { engine }: Context, @Args(() => RecommendationsArgs) args: RecommendationsArgs) {
    return engine.recommend(given(args));
  }

  @Query(() => Explanation, {
    description: 'Why an item stands where it does in `recommendations`, or why it is absent.',
  })
  explain(@Ctx() { engine }: Context, @Args(() => ExplainArgs) args: ExplainArgs) {
    return engine.explain(args.item, given(args));
  }

  @FieldResolver(() => [PathType], {
    description: 'Largest absolute contribution first, after a surprise’s label. Computed only when selected.',
  })
  paths(
    @Root() recommendation: Recommendation,
    @Arg('first', () => Int, { defaultValue: 3, description: 'How many to return, up to 1,000.' }) first: number,
    @Arg('skip', () => Int, { defaultValue: 0, description: 'How many to pass over.' }) skip: number,
  ) {
    return recommendation.paths(first, skip);
  }
}

@Resolver(() => PathType)
export class PathResolver {
  @Query(() => [PathType], {
    description: 'The most informative connections between any two resources. None passes through a user.',
  })
  paths(@Ctx() { engine }: Context, @Args(() => PathsArgs) args: PathsArgs) {
    return engine.paths(args);
  }

  @FieldResolver(() => String, {
    description: 'Plain text, fit to show: "You liked Alien, also directed by Ridley Scott."',
  })
  sentence(@Root() path: RecommendationPath, @LanguageArg() language?: string): string {
    return path.sentence(given(language));
  }
}
