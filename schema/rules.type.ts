import { ObjectType } from 'type-graphql';
import { Optional, Required, Version } from './field.js';

@ObjectType({ description: 'One SWRL rule.' })
class Rule {
  @Required(() => String, 'Its label, or its set and its number. Inferred steps give this as their source.')
  name!: string;

  @Required(() => [String], 'The classes and properties in its body that nothing has, so that it concludes nothing.')
  unknownNames!: string[];

  @Required(() => Boolean, 'Whether it weighs items when a list is ranked, and so concludes no facts.')
  isAdvice!: boolean;
}

@ObjectType({ description: 'Rules that were set together.' })
export class RuleSet {
  @Required(() => String, '"RDF" for the rules that are stated as facts.') name!: string;

  @Optional(() => String, 'As it was written. Null for rules in RDF.') swrl?: string;

  @Version() version?: string;

  @Required(() => [Rule], 'In their order.') rules!: Rule[];
}
