import { ArgsType, ID, Int, ObjectType } from 'type-graphql';
import type { Value } from '../src/knowledge/rdf/term.js';
import { Defaulted, Optional, Required } from './field.js';
import { ValueScalar } from './scalars.js';

@ObjectType({
  description: 'A constraint to drop, or, where `min` or `max` is set, the nearest bound that admits an item.',
})
class ConstraintChange {
  @Required(() => [ID], 'The property or chain that the constraint tests; of several, the first.') property!: string[];

  @Optional(() => ValueScalar, 'The new lower bound.') min?: Value;

  @Optional(() => ValueScalar, 'The new upper bound.') max?: Value;

  @Required(() => String, 'Fit for a button: "Raise the max budget to 15,490."') sentence!: string;

  @Required(() => Boolean, 'Whether it comes from the user’s profile, and not from `where`.') isOfRequirement!: boolean;

  @Required(() => Boolean, 'True where only the admin gets it. Its sentence then names no property.')
  isClosed!: boolean;
}

@ObjectType({ description: 'Changes that together give results, none of which could be left out.' })
export class Relaxation {
  @Required(() => [ConstraintChange], 'One for each constraint.') changes!: ConstraintChange[];

  @Required(() => Int, 'How many items the request then finds.') matchCount!: number;

  @Required(
    () => String,
    'Send this as `relax` with the same request to apply the changes, stored requirements included.',
  )
  token!: string;
}

@ObjectType({ description: 'One value of a facet.' })
class FacetValue {
  @Required(() => ValueScalar, 'As `oneOf` takes it.') value!: Value;

  @Required(() => String, 'As a person would read it.') label!: string;

  @Required(() => Int, 'How many of the items have it.') count!: number;
}

@ObjectType({ description: 'What the items of a list have for one property.' })
export class Facet {
  @Required(() => [ID], 'The property or chain, as it was asked for.') property!: string[];

  @Required(() => String, 'Its name in words.') label!: string;

  @Required(() => Int, 'How many of the items have it.') count!: number;

  @Optional(() => ValueScalar, 'The lowest number or date.') min?: Value;

  @Optional(() => ValueScalar, 'The highest number or date.') max?: Value;

  @Required(() => Int, 'How many different values there are.') valueCount!: number;

  @Required(() => [FacetValue], 'The commonest first.') values!: FacetValue[];
}

@ArgsType()
export class FacetArgs {
  @Required(() => [[ID]], 'Up to 30 properties or chains.') properties!: string[][];

  @Defaulted(() => Int, 20, 'How many values to return of each.') first!: number;

  @Defaulted(
    () => Boolean,
    false,
    'Count each facet without the request’s tests of that same property, as tick boxes need.',
  )
  ignoreOwn!: boolean;
}
