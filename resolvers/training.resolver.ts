import { Arg, Args, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import { EvaluateArgs, Evaluation } from '../schema/evaluation.type.js';
import { TrainingStatus } from '../schema/training.type.js';
import { given } from '../src/common/given.js';
import type { Context } from '../src/serve/access/request-context.js';

@Resolver()
export class TrainingResolver {
  @Query(() => TrainingStatus, { description: 'How training is going, and what it has learned.' })
  training(@Ctx() { engine }: Context) {
    return engine.trainer.status;
  }

  @Mutation(() => TrainingStatus, { description: 'Starts training in the background, unless it is running already.' })
  async train(
    @Ctx() { engine }: Context,
    @Arg('wait', () => Boolean, { defaultValue: false, description: 'Answer only when the run has ended.' })
    wait: boolean,
    @Arg('refresh', () => Boolean, {
      defaultValue: false,
      description: 'Fit only the links and factors, and keep the blend where there is one. That is much quicker.',
    })
    refresh: boolean,
  ) {
    // The status tells of a failure.
    const ended = engine.trainer.train({ refresh }).catch(() => undefined);
    if (wait) await ended;
    return engine.trainer.status;
  }

  @Mutation(() => Evaluation, {
    description:
      'Hides some feedback, trains on the rest, and measures each strategy. It changes nothing that is stored.',
  })
  evaluate(@Ctx() { engine }: Context, @Args(() => EvaluateArgs) args: EvaluateArgs) {
    return engine.evaluate(given(args));
  }
}
