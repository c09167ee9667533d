import { ArgsType, Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { RowKind } from '../src/knowledge/definitions/scenario.js';
import { RecommendationConnection } from './connection.type.js';
import { Constraint } from './constraint.input.js';
import { RowKindEnum } from './enums.js';
import { BasedOn, Defaulted, Optional, Required, Version } from './field.js';
import { withArguments } from './ranking.args.js';
import { JsonScalar } from './scalars.js';

@InputType({
  description:
    'Arguments of `recommendations`. A request’s own replace these, but its filters, preferences and exclusions add to them.',
})
@withArguments(({ scenario }) => scenario)
class ScenarioArguments {}

@InputType({ description: 'Words of your own, in one language.' })
class Localized {
  @Required(() => String, 'Plain text, of up to 300 characters.')
  text!: string;

  @Optional(() => String, 'A BCP 47 tag. By default, English.')
  language?: string;
}

@InputType()
abstract class Timed {
  @Optional(() => String, 'A date or a time in ISO 8601, from which it holds. Without a zone, it is UTC.')
  from?: string;

  @Optional(() => String, 'The last day or moment on which it holds.')
  until?: string;
}

@InputType()
abstract class Worded extends Timed {
  @Optional(() => [Localized], 'What a customer reads in place of "Featured."')
  reason?: Localized[];
}

@InputType({ description: 'Puts an item in a place, for everybody to whom the list could offer it.' })
class PinInput extends Worded {
  @Required(() => ID, 'Which item.')
  item!: string;

  @Defaulted(() => Int, 1, 'From 1, counted across pages. Where the scenario or a variant has `first`, at most that.')
  place!: number;
}

@InputType({ description: 'Raises or buries the items that meet a constraint.' })
class BoostInput extends Worded {
  @Required(() => Constraint, 'Which items. No customer is told of it.')
  where!: Constraint;

  @Required(() => Float, 'What their scores gain, from -1,000 to 1,000.')
  weight!: number;
}

@InputType({ description: 'Limits the share of a page that one brand, one category or the like may have.' })
class CapInput extends Timed {
  @Required(() => ID, 'Such as `brand`.')
  property!: string;

  @Optional(() => [String], 'The values to limit, by label or id. By default, each.')
  values?: string[];

  @Required(() => Float, 'From 0 to 1. One item is always allowed.')
  share!: number;
}

@InputType({ description: 'What a share of a scenario’s users get instead.' })
class VariantInput {
  @Required(() => String, 'As `experiment` reports it.')
  name!: string;

  @Required(() => Float, 'From 0 to 1. Those who are left over get the variant `default`.')
  share!: number;

  @Defaulted(() => ScenarioArguments, {}, 'These win over the scenario’s and the request’s.')
  arguments!: ScenarioArguments;
}

@InputType({ description: 'What one place in a frontend shows.' })
export class ScenarioInput {
  @Required(() => String, 'Such as `home`.')
  name!: string;

  @Defaulted(() => ScenarioArguments, {}, 'What its requests need not say.')
  arguments!: ScenarioArguments;

  @Defaulted(() => Float, 0, 'The share of users who get popular items instead, always the same ones.')
  holdout!: number;

  @Optional(() => [VariantInput], 'Up to 10, for an experiment.')
  variants?: VariantInput[];

  @Optional(() => [Localized], 'In `rows`, in place of the built-in one. It may have `{anchor}`.')
  title?: Localized[];

  @Optional(() => RowKindEnum, 'What it shows in `rows`. By default, the person’s own list.')
  row?: RowKind;

  @Optional(() => ID, 'For MORE_OF_OWN_FACT: which fact, such as `author`. By default, the most telling.')
  property?: string;

  @Optional(() => [PinInput], 'Up to 100.')
  pins?: PinInput[];

  @Optional(() => [BoostInput], 'Up to 20.')
  boosts?: BoostInput[];

  @Optional(() => [CapInput], 'Up to 5.')
  caps?: CapInput[];

  @BasedOn()
  version?: string;
}

@ArgsType()
export class PreviewScenarioArgs {
  @Required(() => ScenarioInput, 'As `setScenario` would take it.')
  scenario!: ScenarioInput;

  @Optional(() => ID, 'Whose row it is.')
  user?: string;

  @Optional(() => ID, 'The item of the page, for a row about one.')
  item?: string;

  @Optional(() => String, 'One of its variants, or `holdout`. By default, `default`.')
  variant?: string;
}

@ObjectType({ description: 'What one place in a frontend shows.' })
export class Scenario {
  @Required(() => String, 'As `scenario` arguments take it.')
  name!: string;

  @Required(() => JsonScalar, 'As `setScenario` takes them.')
  arguments!: object;

  @Required(() => Float, 'The share of users who get popular items instead.')
  holdout!: number;

  @Version()
  version?: string;
}

@ObjectType({ description: 'One row of a page.' })
export class Row {
  @Required(() => String, 'Its name.')
  scenario!: string;

  @Required(() => RecommendationConnection, 'It may be empty, and is then not to be shown.')
  list!: object;
}
