import { Arg, Args, Ctx, FieldResolver, ID, Int, Mutation, Query, Resolver, Root } from 'type-graphql';
import { FeedbackConnection, RecommendationConnection, UserConnection } from '../schema/connection.type.js';
import { StrategyEnum } from '../schema/enums.js';
import { InterestsArgs, PageArgs, UsersArgs } from '../schema/list.args.js';
import { UserRecommendationsArgs } from '../schema/ranking.args.js';
import { RatingPrediction } from '../schema/recommendation.type.js';
import { Interest, SimilarUser, User as UserType, Visitor } from '../schema/user.type.js';
import { given } from '../src/common/given.js';
import type { Strategy } from '../src/knowledge/definitions/strategy.js';
import type { RankingRequest } from '../src/recommend/queries/request.js';
import type { User } from '../src/recommend/results/user.js';
import type { Context, ReadContext } from '../src/serve/access/request-context.js';
import { IdArg } from './arguments.js';

@Resolver(() => UserType)
export class UserResolver {
  @Query(() => UserType, { nullable: true, description: 'A stored user, or null.' })
  user(@Ctx() { engine }: ReadContext, @IdArg('id', 'Their id, or that of an alias.') id: string) {
    return engine.user(id);
  }

  @Query(() => UserConnection, { description: 'All users, by IRI, or with `search` the best matches first.' })
  users(@Ctx() { engine }: ReadContext, @Args(() => UsersArgs) args: UsersArgs) {
    return engine.users(given(args));
  }

  @FieldResolver(() => [Interest], {
    description: 'The stated ones, strongest first; then the learned and inferred, best founded first.',
  })
  interests(@Root() user: User, @Args(() => InterestsArgs) args: InterestsArgs) {
    return user.interests(given(args));
  }

  @FieldResolver(() => RatingPrediction, {
    nullable: true,
    description:
      'What they would give an item, leaving aside any rating of theirs. Null where nobody has rated anything.',
  })
  predictedRating(
    @Ctx() { engine }: ReadContext,
    @Root() user: User,
    @IdArg('item', 'The item.') item: string,
    @Arg('strategy', () => StrategyEnum, {
      defaultValue: 'AUTO',
      description: 'Which paths count. POPULAR gives the baseline.',
    })
    strategy: Strategy,
  ) {
    return engine.predictRating(user, item, strategy);
  }

  @FieldResolver(() => [SimilarUser], { description: 'By what their resource contexts share. For the admin only.' })
  similarUsers(
    @Ctx() { engine }: ReadContext,
    @Root() user: User,
    @Arg('first', () => Int, { defaultValue: 10, description: 'How many to return, up to 100.' }) first: number,
  ) {
    return engine.similarUsers(user, first);
  }

  @FieldResolver(() => FeedbackConnection, { description: 'Newest first.' })
  feedback(@Root() user: User, @Args(() => PageArgs) args: PageArgs) {
    return user.feedback(given(args));
  }

  @FieldResolver(() => RecommendationConnection, { description: 'As `Query.recommendations`, for this user.' })
  recommendations(
    @Ctx() { engine }: ReadContext,
    @Root() user: User,
    @Args(() => UserRecommendationsArgs) args: RankingRequest,
  ) {
    return engine.recommend({ ...given(args), user: user.id });
  }

  @Query(() => ID, {
    nullable: true,
    description: 'The id of the user whose token this is, whether or not anything is stored of them.',
  })
  tokenHolder(@Ctx() { engine, caller }: ReadContext) {
    return caller.user && engine.graph.ids.idOfTerm(caller.user, 'user');
  }

  @Mutation(() => Visitor, {
    description: 'A new user and their token, good for 30 days, where the public role is on.',
  })
  newVisitor(@Ctx() { visitors }: Context) {
    return visitors?.add();
  }

  @FieldResolver(() => String, { description: 'All that is stored of them, as N-Quads.' })
  export(@Ctx() { engine }: ReadContext, @Root() user: User) {
    return engine.exportUser(user);
  }
}
