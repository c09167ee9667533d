import { Arg, FieldResolver, Float, ID, Resolver, Root, type ClassType } from 'type-graphql';
import { PathStep } from '../schema/recommendation.type.js';
import { Item, PropertyValues, Resource as ResourceType } from '../schema/resource.type.js';
import { ValueScalar } from '../schema/scalars.js';
import { User } from '../schema/user.type.js';
import { given } from '../src/common/given.js';
import type { Value } from '../src/knowledge/rdf/term.js';
import type { Resource } from '../src/recommend/results/resource.js';
import { IdArg, LanguageArg } from './arguments.js';

const PropertyArg = () => IdArg('property', 'A property, such as `schema:author` or a plain name.');

/** The fields that read a thing's facts, which items, users and other resources all have. */
function describedResolver(type: ClassType): ClassType {
  @Resolver(() => type)
  class DescribedResolver {
    @FieldResolver(() => String, {
      description: 'From the usual label properties, or else a readable form of the IRI.',
    })
    label(@Root() thing: Resource, @LanguageArg() language?: string): string {
      return thing.label(given(language));
    }

    @FieldResolver(() => String, {
      nullable: true,
      description: 'One value of a property as text, in the nearest language.',
    })
    text(
      @Root() thing: Resource,
      @PropertyArg() property: string,
      @LanguageArg() language?: string,
    ): string | undefined {
      return thing.text(property, given(language));
    }

    @FieldResolver(() => Float, { nullable: true, description: 'One value of a property as a number.' })
    number(@Root() thing: Resource, @PropertyArg() property: string): number | undefined {
      return thing.number(property);
    }

    @FieldResolver(() => [ResourceType], { description: 'Every value of a property, as a resource.' })
    resources(@Root() thing: Resource, @PropertyArg() property: string): Resource[] {
      return thing.resources(property);
    }

    @FieldResolver(() => [PropertyValues], {
      description: 'The values of several properties, for a form that is made at run time.',
    })
    properties(
      @Root() thing: Resource,
      @Arg('ids', () => [ID], { description: 'Up to 200 properties.' }) ids: string[],
    ) {
      return thing.properties(ids);
    }

    @FieldResolver(() => [PathStep], { description: 'Every value of a property, with where it comes from.' })
    facts(@Root() thing: Resource, @PropertyArg() property: string) {
      return thing.facts(property);
    }

    @FieldResolver(() => [ValueScalar], { description: 'Every value of a property.' })
    values(@Root() thing: Resource, @PropertyArg() property: string): Value[] {
      return thing.values(property);
    }
  }
  return DescribedResolver;
}

export const describedResolvers = [Item, User, ResourceType].map(describedResolver);
