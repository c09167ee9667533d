import { Ctx, Float, Mutation, Resolver } from 'type-graphql';
import type { Context } from '../src/serve/access/request-context.js';

@Resolver()
export class UpkeepResolver {
  @Mutation(() => Boolean, {
    description: 'Writes this node’s record anew, so that nothing deleted stays on its disk. Writes go on meanwhile.',
  })
  async compact(@Ctx() { engine }: Context) {
    await engine.writes.compact();
    return true;
  }

  @Mutation(() => Float, {
    description:
      'Reads this node’s whole record, compares it with the index, and counts its statements. Writes wait meanwhile.',
  })
  check(@Ctx() { engine }: Context) {
    return engine.writes.check();
  }
}
