import { ArgsType, ID, Int } from 'type-graphql';
import { Defaulted, Optional, Required } from './field.js';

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
export class ItemsArgs extends UsersArgs {
  @Optional(() => ID, 'An item class. Its subclasses count too.')
  domain?: string;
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
