import { textIn, type Localized, type Sentence } from '../../knowledge/definitions/localized.js';
import type { UserItemGraph } from '../../knowledge/index/readers.js';
import type { Node } from '../../knowledge/index/tables/dictionary.js';
import type { Seed } from '../profile/profile.js';
import { glossaryOf } from './glossary.js';
import type { Topic } from './language.js';
import { actionOf, spoken } from './sentences.js';

/** What the title of a row is made from. */
export interface Heading {
  readonly topic: Topic;
  /** An item, or the value of a fact. */
  readonly anchor?: Node;
  readonly propertyPath?: Node;
  /** What the person did to the anchor. */
  readonly seed?: Seed;
}

/** Words a row's title. The admin's own is used unless it needs an anchor that the row has not got. */
export function titleOf(
  graph: UserItemGraph,
  heading: Heading,
  own?: readonly Localized[],
  language?: string,
): Sentence {
  const { topic, anchor, propertyPath, seed } = heading;
  const glossary = glossaryOf(graph);
  const { titles, name, tag } = spoken(language);
  const label = anchor ? glossary.nameOf(anchor, language) : '';
  const template = textIn(own, language);
  if (template && (anchor || !template.text.includes('{anchor}')))
    return { ...template, text: template.text.replaceAll('{anchor}', () => label) };
  const text = titles[topic]({
    anchor: anchor && !propertyPath ? name(label, glossary.kindOfItem(anchor).kind) : label,
    action: seed && actionOf(graph, seed.kind, seed.item, seed.event),
    property: propertyPath ? glossary.propertyName(propertyPath, language) : '',
    meaning: propertyPath ? glossary.meaningOf(propertyPath) : undefined,
  });
  return { text, language: tag };
}
