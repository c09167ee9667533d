import { Arg, Ctx, Mutation, Query, Resolver } from 'type-graphql';
import { RuleSet } from '../schema/rules.type.js';
import { JsonScalar } from '../schema/scalars.js';
import { Settings, SettingsInput } from '../schema/settings.type.js';
import { given } from '../src/common/given.js';
import type { Context } from '../src/serve/access/request-context.js';

@Resolver()
export class SettingsResolver {
  @Query(() => Settings, { description: 'How this knowledge base is read.' })
  settings(@Ctx() { engine }: Context) {
    return engine.settings;
  }

  @Query(() => JsonScalar, {
    nullable: true,
    description: 'How the last table of items or users under this source was read.',
  })
  mapping(
    @Ctx() { engine }: Context,
    @Arg('source', () => String, { description: 'Its name.' }) source: string,
    @Arg('ofFeedback', () => Boolean, { defaultValue: false, description: 'Ask for that of its feedback.' })
    ofFeedback: boolean,
  ) {
    return engine.mappingOf(source, ofFeedback ? 'feedback' : 'entities');
  }

  @Query(() => [RuleSet], { description: 'The SWRL rules that apply.' })
  ruleSets(@Ctx() { engine }: Context) {
    return engine.ruleSets;
  }

  @Mutation(() => Settings, { description: 'Changes item classes, property roles, sentences or the rating scale.' })
  async updateSettings(
    @Ctx() { engine }: Context,
    @Arg('settings', () => SettingsInput, { description: 'What to change.' }) settings: SettingsInput,
  ) {
    await engine.execute({
      type: 'updateSettings',
      settings: { ...given(settings), ratingScale: settings.ratingScale },
    });
    return engine.settings;
  }
}
