import { Ctx, Query, Resolver } from 'type-graphql';
import { Overview, Source } from '../schema/overview.type.js';
import type { Context } from '../src/serve/access/request-context.js';

@Resolver()
export class OverviewResolver {
  @Query(() => Overview, { description: 'Counts, days and coverage. It reads every event, so do not poll it.' })
  overview(@Ctx() { engine }: Context) {
    return engine.overview();
  }

  @Query(() => [Source], { description: 'Each source, with its size and its date.' })
  sources(@Ctx() { engine }: Context) {
    return engine.sources();
  }
}
