import { Arg, Args, Ctx, FieldResolver, Int, Query, Resolver, Root } from 'type-graphql';
import { ItemConnection, RecommendationConnection } from '../schema/connection.type.js';
import { ItemsArgs, ProspectsArgs, ResourcesArgs, VariantsArgs } from '../schema/list.args.js';
import { ItemListArgs } from '../schema/ranking.args.js';
import { PathStep } from '../schema/recommendation.type.js';
import { Item as ItemType, Resource as ResourceType } from '../schema/resource.type.js';
import { Prospect } from '../schema/user.type.js';
import { given } from '../src/common/given.js';
import type { ItemListRequest } from '../src/recommend/queries/request.js';
import type { Item } from '../src/recommend/results/resource.js';
import type { ReadContext } from '../src/serve/access/request-context.js';
import { IdArg } from './arguments.js';

const FirstArg = (defaultValue: number) =>
  Arg('first', () => Int, { defaultValue, description: 'How many to return.' });

@Resolver(() => ItemType)
export class CatalogueResolver {
  @Query(() => ItemType, { nullable: true, description: 'An item of the catalogue, or null.' })
  item(@Ctx() { engine }: ReadContext, @IdArg('id', 'Its id, or that of an alias or a variant.') id: string) {
    return engine.item(id);
  }

  @Query(() => ItemConnection, { description: 'The catalogue, by IRI, or with `search` the best matches first.' })
  items(@Ctx() { engine }: ReadContext, @Args(() => ItemsArgs) args: ItemsArgs) {
    return engine.items(given(args));
  }

  @Query(() => ResourceType, { nullable: true, description: 'Anything that the graph mentions, or null.' })
  resource(@Ctx() { engine }: ReadContext, @IdArg('id', 'A plain id means the item, where there is one.') id: string) {
    return engine.resource(id);
  }

  @Query(() => [ResourceType], {
    description: 'Finds topics and other resources by any of their labels, for an interest picker.',
  })
  resources(@Ctx() { engine }: ReadContext, @Args(() => ResourcesArgs) args: ResourcesArgs) {
    return engine.resources(given(args));
  }

  @FieldResolver(() => [PathStep], {
    description: 'A few facts for a card, the most telling first, each of another property.',
  })
  keyFacts(@Root() item: Item, @FirstArg(3) first: number) {
    return item.keyFacts(first);
  }

  @FieldResolver(() => [PathStep], { description: 'Its facts, by property, each with where it comes from.' })
  allFacts(@Root() item: Item, @FirstArg(100) first: number) {
    return item.allFacts(first);
  }

  @FieldResolver(() => [ItemType], { description: 'The sizes, colours and the like in which it can be had.' })
  variants(@Root() item: Item, @Args(() => VariantsArgs) args: VariantsArgs) {
    const { first, where } = given(args);
    return item.variants(first, where);
  }

  @FieldResolver(() => RecommendationConnection, { description: 'More like this one, with the reasons.' })
  similarItems(@Ctx() { engine }: ReadContext, @Root() item: Item, @Args(() => ItemListArgs) args: ItemListRequest) {
    return engine.similarItems(item, given(args));
  }

  @FieldResolver(() => RecommendationConnection, {
    description: 'What shares orders with this item. Without such orders, what the same people chose.',
  })
  boughtTogether(@Ctx() { engine }: ReadContext, @Root() item: Item, @Args(() => ItemListArgs) args: ItemListRequest) {
    return engine.boughtTogether(item, given(args));
  }

  @FieldResolver(() => [Prospect], {
    description: 'The users who are most likely to want it, and have not seen it. For the admin only.',
  })
  prospects(@Ctx() { engine }: ReadContext, @Root() item: Item, @Args(() => ProspectsArgs) args: ProspectsArgs) {
    return engine.prospects(item, given(args));
  }
}
