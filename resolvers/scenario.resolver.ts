import { Arg, Args, Ctx, FieldResolver, Mutation, Query, Resolver, Root } from 'type-graphql';
import { Experiment, ExperimentArgs, ListOutcomes } from '../schema/experiment.type.js';
import { RowsArgs } from '../schema/ranking.args.js';
import { JsonScalar } from '../schema/scalars.js';
import { PreviewScenarioArgs, Row as RowType, Scenario, ScenarioInput } from '../schema/scenario.type.js';
import { WriteResult } from '../schema/write.input.js';
import { given } from '../src/common/given.js';
import type { Row } from '../src/recommend/queries/rows.js';
import type { Context, ReadContext } from '../src/serve/access/request-context.js';
import { LanguageArg, SAID_IN, VersionArg } from './arguments.js';

@Resolver(() => RowType)
export class RowResolver {
  @Query(() => [RowType], { description: 'The rows of one page, in order, with no item twice.' })
  rows(@Ctx() { engine }: ReadContext, @Args(() => RowsArgs) args: RowsArgs) {
    return engine.rows(given(args));
  }

  @Query(() => RowType, { description: 'What a scenario would show if it were saved. No report counts it.' })
  previewScenario(@Ctx() { engine }: ReadContext, @Args(() => PreviewScenarioArgs) args: PreviewScenarioArgs) {
    return engine.previewScenario(given(args));
  }

  @FieldResolver(() => String, { description: 'Plain text, such as: Because you watched Alien' })
  title(@Root() row: Row, @LanguageArg() language?: string): string {
    return row.title(given(language));
  }

  @FieldResolver(() => String, { description: `Of \`title\`. ${SAID_IN}` })
  titleLanguage(@Root() row: Row, @LanguageArg() language?: string): string {
    return row.titleLanguage(given(language));
  }
}

@Resolver(() => Scenario)
export class ScenarioResolver {
  @FieldResolver(() => JsonScalar, { description: 'All of it, as `setScenario` takes it, with its version.' })
  document(@Root() scenario: Scenario) {
    return scenario;
  }

  @Query(() => Experiment, { description: 'Compares the variants of one scenario, in one phase.' })
  experiment(@Ctx() { engine }: Context, @Args(() => ExperimentArgs) args: ExperimentArgs) {
    return engine.outcomes.experiment(given(args));
  }

  @Query(() => [Scenario], { description: 'The saved sets of arguments.' })
  scenarios(@Ctx() { engine }: Context) {
    return engine.scenarios;
  }

  @Query(() => [ListOutcomes], { description: 'Clicks and purchases for each scenario, beside those of its holdout.' })
  report(@Ctx() { engine }: Context) {
    return engine.outcomes.report();
  }

  @Mutation(() => Scenario, { description: 'Saves a set of arguments, or replaces the one with its name.' })
  setScenario(
    @Ctx() { engine }: Context,
    @Arg('scenario', () => ScenarioInput, { description: 'All of it.' }) scenario: ScenarioInput,
  ) {
    return engine.setScenario(given(scenario));
  }

  @Mutation(() => WriteResult, { description: 'Removes a scenario, with its figures.' })
  removeScenario(
    @Ctx() { engine }: Context,
    @Arg('name', () => String, { description: 'Its name.' }) name: string,
    @VersionArg() version?: string,
  ) {
    return engine.execute({ type: 'removeScenario', name, version: given(version) });
  }
}
