import { Float, ID, ObjectType } from 'type-graphql';
import type { Value } from '../src/knowledge/rdf/term.js';
import { Optional, Required } from './field.js';
import { ValueScalar } from './scalars.js';

@ObjectType({ description: 'Something that can be recommended.', simpleResolvers: true })
export class Item {
  @Required(() => ID, 'The plain id that the item was given, or else its IRI.')
  id!: string;

  @Required(() => String, "The item's IRI, by which RDF files can refer to it.")
  iri!: string;

  @Optional(() => String, 'The address of its picture, from a property such as `image` or `thumbnail`.')
  image?: string;

  @Optional(() => String, 'The address of its page, from a property such as `url` or `link`.')
  url?: string;

  @Optional(() => Float, 'Its sale price, or else its price. Among variants and offers, the lowest.')
  price?: number;

  @Optional(() => String, 'Where the catalogue gives it.')
  currency?: string;

  @Optional(() => Item, 'Set where this is a variant. Lists offer the product.')
  product?: Item;
}

@ObjectType({
  description: 'Anything in the graph: a topic, a category, a predicate, or a plain value such as a year.',
  simpleResolvers: true,
})
export class Resource {
  @Required(() => ID, 'Unique among all resources and plain values. Accepted wherever an ID is.')
  id!: string;

  @Optional(() => String, 'Null for a plain value.')
  iri?: string;

  @Required(() => ValueScalar, 'A plain value as it is, and anything else as its id.')
  value!: Value;

  @Optional(() => Item, 'Set where this resource is an item.')
  item?: Item;
}

@ObjectType({ description: 'The values that a thing has for one property.', simpleResolvers: true })
export class PropertyValues {
  @Required(() => ID, 'As it was asked for.')
  property!: string;

  @Required(() => [Resource], 'Empty where it has none.')
  values!: Resource[];

  @Required(() => Boolean, 'Whether a rule concluded any of them.')
  isInferred!: boolean;
}
