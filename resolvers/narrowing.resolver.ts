import { Arg, Args, FieldResolver, Int, Resolver, Root, type ClassType } from 'type-graphql';
import { ItemConnection, RecommendationConnection } from '../schema/connection.type.js';
import { Facet, FacetArgs, Relaxation } from '../schema/narrowing.type.js';
import type { NarrowablePage } from '../src/recommend/results/narrowing.js';

function narrowingResolver(type: ClassType): ClassType {
  @Resolver(() => type)
  class NarrowingResolver {
    @FieldResolver(() => [Relaxation], {
      description: 'Where nothing satisfies the constraints: the smallest changes that would give results.',
    })
    relaxations(
      @Root() page: NarrowablePage<unknown>,
      @Arg('first', () => Int, { defaultValue: 5, description: 'How many to return, up to 100.' }) first: number,
    ) {
      return page.narrowing.relaxations(first);
    }

    @FieldResolver(() => [Facet], {
      description: 'Value counts and ranges over all items that the request allows, for drawing filters.',
    })
    facets(@Root() page: NarrowablePage<unknown>, @Args(() => FacetArgs) args: FacetArgs) {
      return page.narrowing.facets(args);
    }
  }
  return NarrowingResolver;
}

export const narrowingResolvers = [RecommendationConnection, ItemConnection].map(narrowingResolver);
