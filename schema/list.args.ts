import { ArgsType, ID, Int } from 'type-graphql';
import type { PathKind } from '../src/knowledge/definitions/path-kind.js';
import type { Origin } from '../src/recommend/paths/path.js';
import { Constraint, Order } from './constraint.input.js';
import { OriginEnum, PathKindEnum } from './enums.js';
import { Defaulted, Optional, Required } from './field.js';
import { withArgumentsNamed } from './ranking.args.js';

@ArgsType()
export class PageArgs {
  @Defaulted(() => Int, 20, 'How many to return, up to 1,000.')
  first!: number;

  @Optional(() => String, 'A cursor from an earlier page.')
  after?: string;
}

@ArgsType()
export class UsersArgs extends PageArgs {
  @Optional(() => String, 'Words to find in a label, whatever their case and accents.')
  search?: string;
}

@ArgsType()
@withArgumentsNamed('domain', 'where', 'relax')
export class ItemsArgs extends UsersArgs {
  @Optional(() => [Order], 'Up to five properties to sort by.') orderBy?: Order[];

  @Defaulted(() => Boolean, false, 'Keep the items that a policy hides, such as those out of stock.')
  ignorePolicies!: boolean;
}

@ArgsType()
export class ProspectsArgs {
  @Optional(() => Constraint, 'Only the users whose own facts meet this, such as consent or a region.')
  where?: Constraint;

  @Defaulted(() => Int, 10, 'How many to return, up to 1,000. A shorter page is the last.') first!: number;

  @Optional(() => String, 'The `cursor` of the last prospect of the page before.') after?: string;
}

@ArgsType()
export class VariantsArgs {
  @Optional(() => Constraint, 'Only those that meet this, such as the filter of a list.') where?: Constraint;

  @Defaulted(() => Int, 100, 'How many to return, up to 1,000.') first!: number;
}

@ArgsType()
export class ResourcesArgs {
  @Required(() => String, 'Words to find in a label, whatever their case and accents.')
  search!: string;

  @Optional(() => ID, 'Only instances of this class or of its subclasses.')
  class?: string;

  @Defaulted(() => Int, 20, 'How many to return, up to 1,000.')
  first!: number;
}

@ArgsType()
export class InterestsArgs {
  @Optional(() => String, 'Only those held in this context, or always.') context?: string;

  @Optional(() => [OriginEnum], 'Only those that came to be known in these ways.') origins?: Origin[];

  @Defaulted(() => Int, 100, 'How many learned and inferred ones to return, up to 1,000.') first!: number;
}

@ArgsType()
export class SomePathsArgs {
  @Defaulted(() => Int, 3, 'How many to return, up to 1,000.') first!: number;

  @Defaulted(() => Int, 0, 'How many to pass over.') skip!: number;
}

@ArgsType()
export class ReasonArgs {
  @Required(() => ID, 'Whose it is.') user!: string;

  @Optional(() => ID, 'One of a path’s `because`.') because?: string;

  @Optional(() => PathKindEnum, 'Or a whole kind of path.') kind?: PathKind;
}
