import { Float, ID, InputType, Int, ObjectType } from 'type-graphql';
import type { FeedbackKind } from '../src/knowledge/definitions/feedback.js';
import type { Value } from '../src/knowledge/rdf/term.js';
import { FeedbackKindEnum } from './enums.js';
import { Defaulted, Optional, Required } from './field.js';
import { DateTimeScalar, ValueScalar } from './scalars.js';

@InputType({ description: 'How much somebody cares for a topic.' })
export class InterestInput {
  @Required(() => ID, 'A topic, a category, or any other value that items have.')
  topic!: string;

  @Defaulted(() => Float, 1, 'From -1 (dislike) to 1.')
  weight!: number;

  @Optional(() => String, 'When the interest holds, such as "work". Leave it out for always.')
  context?: string;
}

@InputType({ description: 'One thing that a user did.' })
export class FeedbackInput {
  @Required(() => ID, 'Who did it.')
  user!: string;

  @Required(() => ID, 'What it was done to.')
  item!: string;

  @Defaulted(() => FeedbackKindEnum, 'LIKE', 'What was done.')
  kind!: FeedbackKind;

  @Optional(() => Float, 'The rating, or how many times.')
  value?: number;

  @Optional(
    () => DateTimeScalar,
    'When. By default, now. A time ahead counts as now, and one over a day ahead as unknown.',
  )
  at?: Date;

  @Optional(() => String, 'Kept with the event.')
  context?: string;

  @Optional(
    () => ID,
    'Identifies the event, so that a retry counts once. Without it or an order, user, item, kind and time do.',
  )
  id?: string;

  @Optional(
    () => ID,
    'The `listId` of the list that the item was chosen from. It is credited only for its own items and user.',
  )
  list?: string;

  @Optional(() => ID, 'Events with one order were bought together. Each item of it counts once, however it arrives.')
  order?: string;

  @Optional(
    () => Float,
    'What was paid for all of a CONSUME, or paid back for a RETURN. It is revenue only from a key.',
  )
  amount?: number;
}

@InputType({
  description:
    'All values of one property. Give `values` for literals or `resources` for links; an empty list removes it.',
})
export class FactInput {
  @Required(() => ID, 'The property, such as `schema:author` or a plain name.')
  property!: string;

  @Optional(() => [ValueScalar], 'Texts, numbers, booleans or dates.')
  values?: Value[];

  @Optional(() => [ID], 'Other items, or any resources.')
  resources?: string[];
}

@InputType({ description: 'An item or a user. Properties that are not named stay as they are.' })
export class EntityInput {
  @Required(() => ID, 'A plain id, a prefixed name or an IRI.')
  id!: string;

  @Optional(() => String, 'Replaces its `rdfs:label`.')
  label?: string;

  @Optional(() => ID, 'Replaces its `rdf:type`.')
  class?: string;

  @Optional(() => [FactInput], 'Each replaces all values of its property.')
  facts?: FactInput[];
}

@ObjectType({
  description: 'What a mutation changed. An event and a fact each count as one statement.',
  simpleResolvers: true,
})
export class WriteResult {
  @Required(() => Int, 'How many statements were added.')
  added!: number;

  @Required(() => Int, 'How many statements were removed.')
  removed!: number;
}
