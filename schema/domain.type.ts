import { ArgsType, Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { PropertyRole } from '../src/knowledge/definitions/roles.js';
import type { ValueType } from '../src/recommend/results/domain.js';
import { PropertyRoleEnum, ValueTypeEnum } from './enums.js';
import { BasedOn, Defaulted, Optional, Required, Version } from './field.js';
import { Facet } from './narrowing.type.js';
import { withArgumentsNamed } from './ranking.args.js';
import { Recommendation } from './recommendation.type.js';
import { JsonScalar } from './scalars.js';
import { RatingScale } from './settings.type.js';

@ObjectType({ description: 'A property of a domain’s items or of users, with what a form needs.' })
export class DescribedProperty {
  @Required(() => ID, 'As constraints and `upsertItems` take it.') property!: string;

  @Required(() => String, 'Its name in words.') label!: string;

  @Required(() => ValueTypeEnum, 'That of most of its values.') type!: ValueType;

  @Required(() => Boolean, 'Whether some have several values of it.') isMultiple!: boolean;

  @Required(() => PropertyRoleEnum, 'What it is used for.') role!: PropertyRole;

  @Required(() => Float, 'How much it counts in this domain.') weight!: number;

  @Optional(() => String, 'What stood beside its numbers in a table.') unit?: string;

  @Required(() => Facet, 'Its range, and up to 1,000 values with their counts.') facet!: Facet;
}

@ObjectType({ description: 'One kind of thing to recommend: a declared domain, or an item class.' })
export class Domain {
  @Required(() => ID, 'As `domain` arguments take it.') id!: string;

  @Required(() => Int, 'How many items it has.') itemCount!: number;

  @Required(() => [ID], 'Its items are the instances of these and of their subclasses.') itemClasses!: string[];

  @Optional(() => RatingScale, 'Null where there is no rating and no scale.') ratingScale?: RatingScale;

  @Required(() => [DescribedProperty], 'The declared ones first, then the others that its items have.')
  features!: DescribedProperty[];

  @Required(() => [DescribedProperty], 'The declared ones, or else all that users have.')
  userAttributes!: DescribedProperty[];

  @Required(() => [ID], 'Its classes and properties that no fact has, which may be slips.') unknownNames!: string[];

  @Version() version?: string;
}

@InputType({ description: 'A property, and how much it counts.' })
class WeighedPropertyInput {
  @Required(() => ID, 'The property.') property!: string;

  @Optional(() => String, 'For forms.') label?: string;

  @Optional(() => Float, 'From 0 to 10, and by default 1. It multiplies the strength of the values.') weight?: number;

  @Optional(() => PropertyRoleEnum, 'Where the default role is not wanted.') role?: PropertyRole;
}

@InputType({ description: 'One kind of thing to recommend.' })
export class DomainInput {
  @Required(() => ID, 'Any text, such as `films`.') id!: string;

  @Optional(() => String, 'For people.') label?: string;

  @Required(() => [ID], 'Their instances become items.') itemClasses!: string[];

  @Optional(() => [WeighedPropertyInput], 'Properties that are not named count as usual.')
  features?: WeighedPropertyInput[];

  @Optional(() => [WeighedPropertyInput], 'Where some are named, only they count in this domain.')
  userAttributes?: WeighedPropertyInput[];

  @Optional(() => RatingScale, 'Of the ratings of its items.') ratingScale?: RatingScale;

  @Optional(() => JsonScalar, 'How `semrec import --domain` reads its tables.') mapping?: unknown;

  @BasedOn() version?: string;
}

@ObjectType({ description: 'The part of a bundle that is from one domain.' })
export class BundlePart {
  @Required(() => Domain, 'Which domain.') domain!: Domain;

  @Required(() => [Recommendation], 'The best first.') nodes!: Recommendation[];
}

@ArgsType()
@withArgumentsNamed('likes', 'interests', 'exclude')
export class BundleArgs {
  @Optional(() => ID, 'What the bundle is built around. Without it, the asker’s whole profile.') item?: string;

  @Optional(() => ID, 'What they have seen is left out, and their requirements hold.') user?: string;

  @Optional(() => [ID], 'By default, all.') domains?: string[];

  @Defaulted(() => Int, 1, 'How many items from each domain, up to 50.') first!: number;
}
