import { Float, ID, InputType, ObjectType } from 'type-graphql';
import type { RequirementRelation } from '../src/knowledge/definitions/constraint.js';
import type { Value } from '../src/knowledge/rdf/term.js';
import { RelationEnum } from './enums.js';
import { Defaulted, Optional, Required } from './field.js';
import { JsonScalar, ValueScalar } from './scalars.js';

@InputType({ description: 'A circle on the Earth.' })
class Area {
  @Required(() => Float, 'Of its centre, in degrees.') latitude!: number;

  @Required(() => Float, 'Of its centre, in degrees.') longitude!: number;

  @Required(() => Float, 'Its radius.') kilometres!: number;
}

@InputType({
  description: 'Everything given must hold. An item that lacks the property fails every test but `exists: false`.',
})
export class Constraint {
  @Optional(() => [Constraint], 'Each of these holds.') all?: Constraint[];

  @Optional(() => [Constraint], 'At least one of these holds.') any?: Constraint[];

  @Optional(() => Constraint, 'This does not hold.') not?: object;

  @Optional(() => [ID], 'A property, or a chain of up to four. One of its values must pass all of the tests.')
  property?: string[];

  @Optional(() => [ValueScalar], 'Text matches whatever its letter case, and a resource by its id or its label.')
  oneOf?: Value[];

  @Optional(() => ValueScalar, 'A number or a date. Inclusive.') min?: Value;

  @Optional(() => ValueScalar, 'A number or a date. Inclusive.') max?: Value;

  @Optional(() => ID, 'This concept or any narrower one. Without a property, in any feature.') within?: string;

  @Optional(() => String, 'Text to find, in any letter case. Without a property, in a label.') contains?: string;

  @Optional(() => Area, 'Where the value lies. Without a property, where the item does.') near?: Area;

  @Optional(() => Boolean, 'Whether the item has the property at all.') exists?: boolean;
}

@InputType({ description: 'Raises or lowers the items that meet a constraint, and removes none.' })
export class Preference {
  @Required(() => Constraint, 'Which items.') where!: Constraint;

  @Defaulted(() => Float, 1, 'What is added to their scores. Negative to lower them.') weight!: number;
}

@InputType({ description: 'A property to sort by. Items without it come last.' })
export class Order {
  @Required(() => ID, 'The property.') property!: string;

  @Defaulted(() => Boolean, false, 'The largest first.') descending!: boolean;
}

@ObjectType({
  description: 'How a property of users bears on items. It applies to every request of a user who has it.',
})
@InputType('RequirementInput', { description: 'How a property of users bears on items.' })
export class Requirement {
  @Required(() => ID, 'Such as `maxBudget`.') userProperty!: string;

  @Required(() => [ID], 'Such as `price`, or a chain.') itemProperty!: string[];

  @Required(() => RelationEnum, 'How the item’s value must stand to the user’s.') relation!: RequirementRelation;

  @Optional(() => ID, 'Items outside this domain pass.') domain?: string;
}

@InputType({ description: 'A constraint that holds for everyone, and is never offered for relaxing.' })
export class PolicyInput {
  @Required(() => String, 'Such as "in stock". `explain` gives it.') name!: string;

  @Required(() => Constraint, 'What must hold.') where!: Constraint;

  @Optional(() => ID, 'Items outside this domain pass.') domain?: string;
}

@ObjectType({ description: 'A constraint that holds for everyone.' })
export class Policy {
  @Required(() => String, 'Such as "in stock".') name!: string;

  @Required(() => JsonScalar, 'What must hold, as a `Constraint`.') where!: object;

  @Optional(() => ID, 'Items outside this domain pass.') domain?: string;
}
