import { ArgsType, ID, Int } from 'type-graphql';
import type { ArgumentDeclaration } from '../src/knowledge/definitions/arguments/declaration.js';
import { DECLARED_ARGUMENTS, type ArgumentName } from '../src/knowledge/definitions/arguments/requests.js';
import { Constraint, Preference } from './constraint.input.js';
import { SCALARS, withFields } from './declared.js';
import { FeedbackKindEnum, StrategyEnum } from './enums.js';
import { Defaulted, Optional, Required } from './field.js';
import { InterestInput } from './write.input.js';

const TYPES = {
  ...SCALARS,
  Strategy: StrategyEnum,
  FeedbackKind: FeedbackKindEnum,
  Constraint,
  Preference,
  InterestInput,
};

/** A class decorator that adds some of the declared arguments. */
export const withArguments = (
  isWanted: (argument: ArgumentDeclaration, name: ArgumentName) => unknown,
): ClassDecorator =>
  withFields(
    TYPES,
    DECLARED_ARGUMENTS.filter(([name, argument]) => isWanted(argument, name)).map(([name, argument]) => ({
      ...argument,
      name,
    })),
  );

export const withArgumentsNamed = (...names: ArgumentName[]): ClassDecorator =>
  withArguments((_, name) => names.includes(name));

@ArgsType()
@withArguments(() => true)
export class RecommendationsArgs {}

@ArgsType()
@withArguments(({ group }) => group !== 'user')
export class UserRecommendationsArgs {}

@ArgsType()
@withArguments(({ group }) => group !== 'profile')
export class ItemListArgs {}

@ArgsType()
@withArgumentsNamed('user', 'recent', 'cart')
export class RowsArgs {
  @Required(() => [String], 'One for each row, in order. At most 20.')
  scenarios!: string[];

  @Optional(() => ID, 'The item whose page it is. Rows of its similar items need it, and the others leave it out.')
  item?: string;
}

@ArgsType()
@withArguments(({ group }) => group !== 'page')
export class ExplainArgs {
  @Required(() => ID, 'The item to ask about.')
  item!: string;

  @Optional(
    () => Int,
    'The size of a page, by default 10. `diversity`, `surprises`, pins and caps are followed for 20 pages, and then the rank is by score.',
  )
  first?: number;
}

@ArgsType()
export class PathsArgs {
  @Required(() => ID, 'Where to start. A plain id means the item, where there is one.')
  from!: string;

  @Required(() => ID, 'Where to end.')
  to!: string;

  @Defaulted(() => Int, 4, 'The longest chain to look for, up to 6.')
  maxSteps!: number;

  @Defaulted(() => Int, 5, 'How many to return.')
  first!: number;
}
