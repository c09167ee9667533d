import { Arg, ID } from 'type-graphql';
import { BASED_ON } from '../schema/field.js';

export const VersionArg = () => Arg('version', () => ID, { nullable: true, description: BASED_ON });

export const IdArg = (name: string, description: string) => Arg(name, () => ID, { description });

export const SAID_IN =
  'The BCP 47 tag of the language that it is in, which is English where there is none for the one asked.';

export const LanguageArg = () =>
  Arg('language', () => String, {
    nullable: true,
    description: 'A BCP 47 tag: `en` finds `en-GB`. By default, English.',
  });
